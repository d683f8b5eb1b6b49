"""``artnet hosts``."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from artnet.cli import options
from artnet.cli.tables import print_rows
from artnet.errors import InputError, nearest

if TYPE_CHECKING:
    from artnet.store import Store
    from artnet.store.reports import HostProgress

_COLUMNS = ("host", "done", "due", "failed", "gone", "skipped", "stopped", "redirected")
_yes = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")


@click.group("hosts")
def command() -> None:
    """List a store's hosts, have one read again, or remove one."""


@command.command("list")
@options.store
@options.table_format
def list_hosts(location: str, form: str) -> None:
    """List the hosts, with how many of their pages are done, due and failed."""
    from artnet.store import open_store

    with open_store(location) as store:
        hosts = store.reports.hosts()
        print_rows(*(hosts_table(hosts) if form == "table" else (_COLUMNS, hosts)), form)


@command.command()
@click.argument("host")
@options.store
@_yes
def reset(host: str, location: str, yes: bool) -> None:
    """Have the next crawl read all of a host's pages again.

    Their triples stay until then. HOST is a name, such as films.example, or a URL.
    """
    question = "Have the next crawl read all pages of {} again?"
    with _chosen(location, host, None if yes else question) as (store, number, origin):
        store.hosts.reset(number)
    click.echo(f"All pages of {origin} are due.", err=True)


@command.command()
@click.argument("host")
@options.store
@_yes
def remove(host: str, location: str, yes: bool) -> None:
    """Remove a host, with its pages and all that they said.

    HOST is a name, such as films.example, or a URL. What they said stays in the store's history:
    `artnet forget` erases that too.
    """
    question = "Remove {}, with its pages and their triples?"
    with _chosen(location, host, None if yes else question) as (store, number, origin):
        store.hosts.remove(number)
    click.echo(f"Removed {origin}.", err=True)


def hosts_table(hosts: "list[HostProgress]") -> tuple[Sequence[str], Sequence[Sequence[object]]]:
    """Return columns and rows for people. As in a crawl's report, a redirect is not a page read."""
    columns = ("host", "read", "redirected", "due", "failed", "gone", "skipped", "stopped")
    return columns, [(h.origin, h.done - h.redirected, h.redirected, *h[2:7]) for h in hosts]


@contextmanager
def _chosen(location: str, name: str, question: str | None) -> Iterator[tuple["Store", int, str]]:
    """Yield the host that the user means and has confirmed, with no crawl at work."""
    from artnet.network.router import site_of
    from artnet.store import open_store
    from artnet.web.urls import normalise, split_origin

    with open_store(location) as store, store.db.crawl_lock():
        origins = store.hosts.origins()
        wanted = split_origin(normalise(name if "://" in name else f"http://{name}"))[0]
        found = [n for n, origin in origins.items() if origin == wanted and "://" in name]
        found = found or [n for n, origin in origins.items() if site_of(origin) == site_of(wanted)]
        if not found:
            raise InputError(
                f"{store.name} has no host {name}. {nearest(wanted, origins.values())}"
            )
        if len(found) > 1:
            raise InputError(f"{name} may mean {' or '.join(origins[n] for n in found)}. Give one.")
        if question and not click.confirm(question.format(origins[found[0]]), err=True):
            raise click.Abort
        yield store, found[0], origins[found[0]]
