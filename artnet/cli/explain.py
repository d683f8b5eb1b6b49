"""``artnet explain``"""

from typing import TYPE_CHECKING

import click

from artnet.cli import options, tables
from artnet.errors import ArtNetError, InputError
from artnet.rdf.vocabulary import shorten
from artnet.text import printable

if TYPE_CHECKING:
    from artnet.analysis.explanation import Explanation
    from artnet.store import Store

_COLUMNS = ("relevance", "url", "title", "depth")


@click.command("explain")
@click.argument("url", required=False)
@options.store
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "owl"]),
    default="table",
    show_default=True,
    help="csv is for the list, and owl (in Turtle) for one page's concepts.",
)
def command(url: str | None, location: str, form: str) -> None:
    """Show why a page scored as it did, and how it was reached.

    With no URL, list all the pages by relevance.

    \b
      artnet explain https://wiki.example/wiki/Owl
      artnet explain https://wiki.example/wiki/Owl --format owl > owl.ttl
      artnet explain --format csv > pages.csv
    """
    from artnet.store import open_store

    if form == ("csv" if url else "owl"):
        raise InputError(f"--format {form} needs {'no' if url else 'a'} URL.")
    with open_store(location) as store:
        if url is None:
            _list(store, form)
            return
        from artnet.analysis.explanation import explain

        found = explain(store, url)
    {"table": _show, "json": _show_json, "owl": _show_owl}[form](found)


def _list(store: "Store", form: str) -> None:
    if not store.state.get("topic"):
        raise ArtNetError(f"{store.name} has no relevance scores. Crawl into it with --topic.")
    pages = store.pages.by_relevance()
    tables.print_rows(_COLUMNS, ((p.relevance, p.url, p.title, p.depth) for p in pages), form)


def _show(found: "Explanation") -> None:
    page = found.page
    if page.relevance is None:
        state = "waiting in the frontier" if page.state == "new" else page.cause or page.state
        relevance = f"none ({state if found.topic_name else 'the crawl had no topic'})"
    else:
        verdict = "on the topic" if page.relevance >= 0.5 else "off the topic"
        relevance = f"{page.relevance:.3f}, {f'spam: {found.spam}' if found.spam else verdict}"
    lines = {
        "Page": page.url,
        "Title": page.title,
        "Topic": found.topic_name,
        "Senses": ", ".join(_senses(found)),
        "Relevance": relevance,
        "Words": ", ".join(f"{term} {amount:.2f}" for term, amount in found.terms.items()),
        "Strategy": found.strategy,
        "Its notes": ", ".join(
            f"{key} {value}"
            for key, value in found.notes.items()
            if not isinstance(value, list | dict)
        ),
    }
    for name, value in lines.items():
        if value:
            click.echo(f"{name:<11}{printable(value)}")
    if found.concepts:
        click.echo("\nConcepts matched. Evidence that totals 1 gives a relevance of 0.5.")
        rows = [(label, shorten(iri), evidence) for iri, label, evidence in found.concepts]
        tables.print_rows(("label", "concept", "evidence"), rows, "table")
    click.echo("\nThe shortest way that the crawl found from a seed")
    tables.print_rows(("url", "anchor", "priority", "relevance"), found.route, "table")


def _show_json(found: "Explanation") -> None:
    tables.print_json(
        {
            "url": found.page.url,
            "title": found.page.title,
            "state": found.page.state,
            "topic": found.topic_name,
            "senses": _senses(found),
            "relevance": found.page.relevance,
            "spam": found.spam,
            "words": found.terms,
            "concepts": [concept._asdict() for concept in found.concepts],
            "strategy": found.strategy,
            "notes": found.notes,
            "route": [hop._asdict() for hop in found.route],
        }
    )


def _show_owl(found: "Explanation") -> None:
    from artnet.rdf.ntriples import Triple, encode
    from artnet.rdf.syntaxes import serialise
    from artnet.rdf.terms import Iri
    from artnet.semantics.ontology_writing import related_concepts

    matched = [match.concept for match in found.concepts]
    ontology = found.topic.own_ontology if found.topic else None
    facts = related_concepts(Iri(found.page.entity), matched, ontology)
    with options.writing(None) as file:
        file.write(serialise((Triple(*map(encode, f[:3])) for f in facts), "ttl").encode())


def _senses(found: "Explanation") -> list[str]:
    from artnet.semantics.wordnet import wordnet

    return [f"wn:{wordnet().name(sense)}" for sense in (found.topic.senses if found.topic else ())]
