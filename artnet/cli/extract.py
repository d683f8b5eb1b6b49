"""``artnet extract``"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from artnet.cli import options
from artnet.errors import ArtNetError, InputError, RefusedError
from artnet.text import as_message, squeeze

if TYPE_CHECKING:
    from artnet.extraction.extractor import Extractor
    from artnet.extraction.reading import Reading
    from artnet.web.page import Page

_EXAMPLES = 3


@click.command("extract")
@click.argument("source", metavar="FILE-OR-URL")
@click.option("--network", metavar="NETWORK", help="A network file, or a bundled site's name.")
@click.option("--url", metavar="URL", help="A saved page's address, if it does not say so itself.")
def command(source: str, network: str | None, url: str | None) -> None:
    """Show what one page gives, and which fields found nothing.

    The triples are those that a crawl would keep: Turtle on a terminal, N-Triples elsewhere. With
    no network, they are the page's embedded data and tags.

    \b
      artnet extract https://films.example/film/7
      artnet extract saved.html --network films.yaml --url https://films.example/film/7
    """
    from artnet.extraction.graph import extractor_for, route_of, triples
    from artnet.rdf.syntaxes import serialise

    extractor = extractor_for(network)
    try:
        page = _load(source, url, extractor)
        address, host, kind = route_of(page.url, extractor)
        if network and host not in extractor.network.hosts:
            hosts = ", ".join(each.base_url for each in extractor.network.hosts)
            raise InputError(f"{page.url} is not on {hosts}. Give the page's address with --url.")
        if host is None or kind is None:
            raise InputError(
                f"no pattern in {network} matches {address}, so a crawl would not fetch it. "
                "A pattern must match the whole path and query."
            )
        reading = extractor.read_whole(page, host, kind, address)
    except RefusedError as error:
        raise ArtNetError(f"{source} gives no triples: {error}") from error
    found = triples(reading)
    form = "ttl" if sys.stdout.isatty() else "nt"
    with options.writing(None) as file:
        file.write(serialise(found, form, extractor.network.prefixes).encode())
    _report(reading, len(found), extractor)


def _load(source: str, url: str | None, extractor: Extractor) -> Page:
    from artnet.extraction.graph import route_of
    from artnet.web.directives import read_directives
    from artnet.web.fetching import USER_AGENT, load_page
    from artnet.web.page import Page

    limits = extractor.network.limits
    user_agent = extractor.network.user_agent or USER_AGENT
    page = load_page(source, url, user_agent=user_agent, limits=limits, papers=True)
    url = page.url
    if url.startswith("file:"):
        stated = page.css('meta[property="og:url"][content^=http]::attr(content)').get(url)
        url = read_directives(page).canonical or stated
    host = route_of(url, extractor).host
    return Page(page.body, url, page.headers, charset=host.charset if host else None, limits=limits)


def _report(reading: Reading, count: int, extractor: Extractor) -> None:
    followed = sum(extractor.router.locate(link.url).kind is not None for link in reading.links)
    summary = f"{reading.url} ({reading.kind.name}): {count} triples"
    lines = [f"{summary}, {followed} links to follow" if extractor.network.hosts else summary]
    if empty := [name for name, filled in reading.filled.items() if not filled]:
        lines.append(f"Found nothing: {', '.join(empty)}")
    lines += (f"Second request ({part.name}): {url}" for url, part in reading.parts.items())
    details: dict[str, list[str]] = {}
    for reason, detail in reading.drops:
        details.setdefault(reason, []).append(squeeze(detail)[:200])
    for reason, each in details.items():
        shown = "; ".join(list(dict.fromkeys(filter(None, each)))[:_EXAMPLES])
        lines.append(f"Dropped, {reason} ({len(each)}): {shown}".removesuffix(": "))
    click.echo(as_message("\n".join(lines)), err=True)
