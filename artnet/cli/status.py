"""``artnet status``."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from artnet.cli import options
from artnet.cli.hosts import hosts_table
from artnet.cli.tables import print_json, print_rows, print_table, table
from artnet.errors import InputError, nearest
from artnet.text import printable

if TYPE_CHECKING:
    from artnet.store import Store
    from artnet.store.checks import Failure
    from artnet.store.reports import RunSummary

_SOME, _ALL = 10, 2**31


@click.command("status")
@options.store
@click.option("--all", "whole", is_flag=True, help="List every page and value that was left out.")
@click.option(
    "--check",
    is_flag=True,
    help="Exit with 1 if an expectation fails, a change is held back or a host was given up.",
)
@click.option(
    "--missing", metavar="FIELD", help="List only the pages where this field found nothing."
)
@click.option("--held", is_flag=True, help="Show only what the held-back changes would do.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"]),
    default="table",
    help="How to print the result.",
)
def command(
    location: str, whole: bool, check: bool, missing: str | None, held: bool, form: str
) -> None:
    """Show how far a crawl has come, and how often each field is filled.

    It works while the crawl runs. A field that used to be filled and no longer is gets a warning.
    """
    from artnet.store import open_store
    from artnet.store.checks import failures

    if missing is not None and held:
        raise InputError("Give --missing or --held, not both.")
    with open_store(location) as store:
        failed = failures(store) if check or not (held or missing is not None) else []
        if missing is not None:
            _print_misses(store, missing, form)
        elif held:
            _print_held(store, whole, form)
        else:
            (_print_json if form == "json" else _print_tables)(store, failed, whole)
    if check and failed:
        click.echo(f"{len(failed):,} {'check' if len(failed) == 1 else 'checks'} failed.", err=True)
        raise click.exceptions.Exit(1)


def _print_json(store: "Store", failed: "list[Failure]", whole: bool) -> None:
    reports, most = store.reports, _ALL if whole else _SOME
    run = reports.run()
    print_json(
        {
            "run": run and run._asdict(),
            "hosts": [host._asdict() for host in reports.hosts()],
            "types": dict(reports.types()),
            "kinds": [
                dict(zip(("origin", "kind", "entities"), row, strict=True)) for row in _kinds(store)
            ],
            "triples": reports.triples(),
            "fields": [share._asdict() for share in reports.fields()],
            "not_read": [page._asdict() for page in reports.problems(most)],
            "dropped": [tally._asdict() for tally in reports.drops()],
            "held": [change.summary() for change in store.held.all()[:most]],
            "failed_checks": [failure._asdict() for failure in failed],
        }
    )


def _print_tables(store: "Store", failed: "list[Failure]", whole: bool) -> None:
    from artnet.rdf.vocabulary import shorten

    reports, most = store.reports, _ALL if whole else _SOME
    click.echo(f"{_latest(reports.run())} The pages say {reports.triples():,} triples.")
    fields, problems, held = reports.fields(), reports.problems(most + 1), store.held.all()
    shares = [(f.origin, f.owner, f.field, f.percent, f.pages) for f in fields]
    holds = [(change.url, _time(change.since), change.reason) for change in held[:most]]
    sections: list[tuple[Sequence[str], Sequence[Sequence[object]]]] = [
        hosts_table(reports.hosts()),
        (("host", "kind", "entities"), _kinds(store)),
        (("type", "entities"), [(shorten(iri), total) for iri, total in reports.types()]),
        (("host", "kind", "field", "filled", "of"), shares),
        (("dropped", "count", "example"), reports.drops()),
        (("page", "dropped", "text"), reports.dropped(_ALL) if whole else []),
        (("not read", "state", "cause"), problems[:most]),
        (("held back", "since", "why"), holds),
    ]
    for columns, rows in sections:
        if rows:
            click.echo()
            print_table(table(columns, rows))
    if max(len(problems), len(held)) > most:
        click.echo("There are more: --all lists them.")
    if held:
        click.echo("--held shows what would change, and `artnet accept` lets it through.")
    warnings = [share.warning for share in fields if share.dried_up]
    for line in (*warnings, *(f"Failed: {failure.message}" for failure in failed)):
        click.echo(f"\n{printable(line)}")


def _print_misses(store: "Store", field: str, form: str) -> None:
    from artnet.store.fill_rates import NESTED, FillRates, owner_name

    rates = FillRates(store.db)
    known = {share.field for share in rates.shares()}
    given = NESTED.join(part.strip() for part in field.split(">")) if field not in known else field
    # `price` will do for `schema:offers > schema:price`.
    endings = (f":{given}", NESTED + given)
    meant = [given] if given in known else sorted(n for n in known if n.endswith(endings))
    if not meant:
        raise InputError(f"No page was read with a field '{field}'. {nearest(field, known)}")
    rows = [
        (m.url, owner_name(m.kind, m.record), name, m.missing, m.of, m.why or "nothing was found")
        for name in meant
        for m in rates.misses(name)
    ]
    if rows or form == "json":
        print_rows(("url", "kind", "field", "missing", "of", "why"), rows, form)
    else:
        click.echo(f"No page lacks {printable(' or '.join(meant))}.", err=True)


def _print_held(store: "Store", whole: bool, form: str) -> None:
    changes = store.held.all()
    if form == "json":
        print_json([c.summary() | store.held.difference(c.page)._asdict() for c in changes])
        return
    most = _ALL if whole else _SOME
    cut = len(changes) > most
    for change in changes[:most]:
        visits = "1 visit" if change.visits == 1 else f"{change.visits:,} visits"
        click.echo(
            printable(f"{change.url}: {change.reason} ({visits} since {_time(change.since)})")
        )
        for sign, lines in zip("-+", store.held.difference(change.page), strict=True):
            cut = cut or len(lines) > most
            for line in lines[:most]:
                click.echo(f"  {sign} {printable(line)}")
    if cut or not changes:
        click.echo("There is more: --all shows it." if cut else "No change is held back.", err=True)


def _kinds(store: "Store") -> list[tuple[str, str, int]]:
    return [(*key, count) for key, count in sorted(store.entities.counts().items())]


def _time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def _latest(run: "RunSummary | None") -> str:
    if run is None:
        return "Nothing has been crawled yet."
    since = _time(run.started_at)
    if run.workers:
        return f"A crawl has been running since {since}, and has requested {run.requested:,} pages."
    return f"The last crawl began at {since}, and stopped: {run.reason or 'it was killed'}."
