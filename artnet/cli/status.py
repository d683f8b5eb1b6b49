from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from artnet.cli import options
from artnet.cli.hosts import COLUMNS
from artnet.cli.tables import print_json, print_table, table
from artnet.text import printable

if TYPE_CHECKING:
    from artnet.store.reports import Reports, RunSummary

_SOME, _ALL = 10, 2**31


@click.command("status")
@options.store
@click.option("--all", "whole", is_flag=True, help="List every page and value that was left out.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"]),
    default="table",
    help="How to print the result.",
)
def command(location: str, whole: bool, form: str) -> None:
    """Show how far a crawl has come, and how often each field is filled.

    It works while the crawl runs. A field that used to be filled and no longer is gets a warning.
    """
    from artnet.store import open_store

    with open_store(location) as store:
        (_print_json if form == "json" else _print_tables)(store.reports, whole)


def _print_json(reports: "Reports", whole: bool) -> None:
    run = reports.run()
    print_json(
        {
            "run": run and run._asdict(),
            "hosts": [host._asdict() for host in reports.hosts()],
            "types": dict(reports.types()),
            "triples": reports.triples(),
            "fields": [share._asdict() for share in reports.fields()],
            "not_read": [page._asdict() for page in reports.problems(_ALL if whole else _SOME)],
            "dropped": [tally._asdict() for tally in reports.drops()],
        }
    )


def _print_tables(reports: "Reports", whole: bool) -> None:
    from artnet.rdf.vocabulary import shorten

    click.echo(f"{_latest(reports.run())} The pages say {reports.triples():,} triples.")
    fields, problems = reports.fields(), reports.problems(_ALL if whole else _SOME + 1)
    shares = [(f.origin, f.kind, f.field, f"{f.filled / f.pages:.0%}", f.pages) for f in fields]
    sections: list[tuple[Sequence[str], Sequence[Sequence[object]]]] = [
        (COLUMNS, reports.hosts()),
        (("type", "entities"), [(shorten(iri), total) for iri, total in reports.types()]),
        (("host", "kind", "field", "filled", "of pages"), shares),
        (("dropped", "count", "example"), reports.drops()),
        (("page", "dropped", "text"), reports.dropped(_ALL) if whole else []),
        (("not read", "state", "cause"), problems if whole else problems[:_SOME]),
    ]
    for columns, rows in sections:
        if rows:
            click.echo()
            print_table(table(columns, rows))
    if len(problems) > _SOME and not whole:
        click.echo("There are more: --all lists them.")
    for share in fields:
        if share.dried_up:
            click.echo(f"\n{printable(share.warning)}")


def _latest(run: "RunSummary | None") -> str:
    if run is None:
        return "Nothing has been crawled yet."
    since = f"{datetime.fromtimestamp(run.started_at):%Y-%m-%d %H:%M}"
    if run.workers:
        return f"A crawl has been running since {since}, and has requested {run.requested:,} pages."
    return f"The last crawl began at {since}, and stopped: {run.reason or 'it was killed'}."
