"""``artnet focus``"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from artnet.cli import options, tables
from artnet.cli.crawling import crawl, crawl_options
from artnet.errors import InputError
from artnet.focus import STRATEGIES

if TYPE_CHECKING:
    from artnet.focus.ranker import Ranker
    from artnet.focus.strategy import Strategy


class _Command(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Strategies"):
            formatter.write_dl(STRATEGIES.items())


@click.command("focus", cls=_Command)
@click.argument("seeds", metavar="URL...", nargs=-1)
@click.option("--topic", metavar="TEXT", help="Words, 'mouse (animal)', or a SKOS or OWL file.")
@click.option(
    "--example",
    metavar="FILE-OR-URL",
    multiple=True,
    help="A page on the topic. Give several.",
)
@options.model
@click.option(
    "--seeds",
    "seed_file",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Start from the URLs in a text or CSV file too.",
)
@click.option("--mediawiki", metavar="URL", help="Find seeds by searching this wiki.")
@click.option("--searxng", metavar="URL", help="Find seeds through this SearXNG instance.")
@click.option("--scope", metavar="GLOB", multiple=True, help="Also crawl these hosts; '*' for all.")
@click.option(
    "--threshold",
    metavar="SCORE",
    type=click.FloatRange(0, 1),
    help="Fetch no link whose priority is lower.",
)
@click.option("--strategy", metavar="NAME", help="One from the list below, or a dotted path.")
@click.option(
    "--option",
    metavar="KEY=VALUE",
    multiple=True,
    help="Set one of the strategy's options.",
)
@click.option(
    "--learnt",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the topic with the terms learnt, as SKOS.",
)
@options.table_format
@crawl_options
def command(learnt: Path | None, seed_file: Path | None, form: str, **given: Any) -> None:
    """Crawl from some pages, and fetch those on a topic first.

    A URL may be a sitemap's. The crawl stays on the seeds' hosts unless --scope says otherwise.
    Stop at any time: the same command goes on from there. Afterwards, `artnet explain` lists the
    pages by relevance.

    \b
    Examples:
      artnet focus https://wiki.example/ --topic "birds" --pages 500
      artnet focus --mediawiki https://wiki.example/ --topic "mouse (animal)"
    """
    for target in (learnt, given["output"]):
        _spare_the_topic(target, given["topic"])
    if learnt and learnt.suffix.lower() not in (".ttl", ".nt", ".jsonld"):
        raise InputError(f"{learnt}: end the name of --learnt with .ttl, .nt or .jsonld.")
    if seed_file:
        from artnet.web.seed_lists import read_seeds

        given["seeds"] = (*given["seeds"], *read_seeds(seed_file))
    run = crawl("artnet.spiders.focused.FocusedSpider", **given)
    strategy = cast("Ranker", run.recorder.ranker).strategy
    if learnt:
        _write_learnt(strategy, learnt)
    if rows := strategy.report():
        columns, cells = list(rows[0]), [list(row.values()) for row in rows]
        if str(given["output"]) == "-":
            tables.print_table(tables.table(columns, cells), stderr=True)
        else:
            tables.print_rows(columns, cells, form)


def _spare_the_topic(target: Path | None, topic: str | None) -> None:
    if target and topic and target.expanduser().resolve() == Path(topic).expanduser().resolve():
        raise InputError(
            f"{target} is the topic's own file, which ArtNet never changes. Name another."
        )


def _write_learnt(strategy: "Strategy", path: Path) -> None:
    from artnet.files import replacing
    from artnet.rdf.ntriples import Triple, encode
    from artnet.rdf.syntaxes import serialise
    from artnet.semantics.ontology_writing import learnt_ontology

    learnt = strategy.learnt()
    triples = (Triple(*map(encode, fact[:3])) for fact in learnt_ontology(strategy.topic, learnt))
    with replacing(path) as file:
        file.write(serialise(triples, path.suffix.lower()[1:]).encode())
    count = len({term for terms in learnt.values() for term in terms})
    click.echo(f"{'Learnt':<10}{count} terms, written to {path}", err=True)
