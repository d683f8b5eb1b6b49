"""``artnet tags``."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from artnet.cli import options, tables
from artnet.errors import InputError
from artnet.rdf.vocabulary import shorten

if TYPE_CHECKING:
    from artnet.search import SearchIndex
    from artnet.search.browsing import TagReport


@click.command("tags")
@click.argument("label", metavar="[TAG]", nargs=-1)
@options.store
@options.table_format
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(1),
    help="Most tags, or most pages and neighbours of one.  [default: 50 in a table, else all]",
)
def command(label: tuple[str, ...], location: str, form: str, limit: int | None) -> None:
    """List the tags, or show one with its neighbours and pages.

    Spellings of one tag, such as sci-fi and SciFi, count as one. Any of them names it.
    """
    from artnet.cli.indexing import updated_index
    from artnet.store import open_store

    limit = limit or (50 if form == "table" else 2**31)
    with open_store(location) as store:
        index = updated_index(store)
        if label:
            _show(index, " ".join(label), form, limit)
        else:
            _list(index, form, limit)


def _list(index: "SearchIndex", form: str, limit: int) -> None:
    concepts, total = index.tags(limit), index.tag_count()
    if concepts or form != "table":
        tables.print_rows(("tag", "count"), [(c.label, c.items) for c in concepts], form)
    if not total:
        click.echo("The store has no tags.", err=True)
    elif total > len(concepts):
        click.echo(f"The first {len(concepts):,} of {total:,}. --limit shows more.", err=True)


def _show(index: "SearchIndex", label: str, form: str, limit: int) -> None:
    report = index.tag(label, limit)
    if report is None:
        near = [each.label for each in index.suggest(label[:3], 12) if each.url is None]
        advice = f"These begin alike: {', '.join(near)}." if near else "`artnet tags` lists them."
        raise InputError(f"No page has the tag '{label}'. {advice}")
    neighbours = {
        relation: [(neighbour.concept.label, neighbour.shared) for neighbour in found[:limit]]
        for relation, found in vars(report.neighbours).items()
    }
    if form == "json":
        tables.print_json(
            {
                "tag": report.concept.label,
                "iri": report.concept.iri,
                "count": report.concept.items,
                "sense": report.sense,
                "spellings": dict(report.spellings),
                **{relation: dict(found) for relation, found in neighbours.items()},
                "pages": [item._asdict() for item in report.items],
            }
        )
        return
    if form == "table":
        summary = tables.table(("", ""), _summary(report, neighbours))
        summary.show_header = False
        tables.print_table(summary)
        click.echo()
    columns: tuple[str, ...] = ("url", "title", "taggers")
    if form == "table" and not any(item.taggers for item in report.items):
        columns = columns[:2]
    tables.print_rows(columns, [item[: len(columns)] for item in report.items], form)
    if report.concept.items > len(report.items):
        shown = f"{len(report.items):,} of {report.concept.items:,}"
        click.echo(f"The first {shown} pages. --limit shows more.", err=True)


def _summary(
    report: "TagReport", neighbours: dict[str, list[tuple[str, int]]]
) -> Iterator[tuple[str, str]]:
    yield "tag", f"{report.concept.label} ({report.concept.items:,})"
    if report.sense:
        yield "sense", shorten(report.sense)
    spellings = report.spellings if len(report.spellings) > 1 else []
    for name, counts in {"spellings": spellings, **neighbours}.items():
        if counts:
            yield name, ", ".join(f"{label} ({count:,})" for label, count in counts)
