"""Choosing a page's parser, and refusing what stands in place of the page."""

import re
from typing import NamedTuple

from artnet.errors import NotAPageError, OutageError, RefusedError
from artnet.network.model import Host, Kind
from artnet.web.directives import Directives, read_directives
from artnet.web.documents import Document
from artnet.web.documents.formats import UNLABELLED, Format, format_of, media_type
from artnet.web.documents.links import is_feed
from artnet.web.page import Page
from artnet.web.walls import refuse_wall

EMPTY = "empty page"
_SCRIPT = re.compile(r"\s*(?:(?:var|let|const) |[\w$.]+\s*[=(]\s*[\[{])")
_COMPLAINTS = ("error", "errors", "message", "detail")


class MovedError(RefusedError):
    """The page does nothing but send its reader to the URL in ``detail``."""


class Screened(NamedTuple):
    """A page that is fit to be read."""

    document: Document | None
    """None for HTML."""
    directives: Directives


def screen(page: Page, host: Host, kind: Kind, user_agent: str) -> Screened:
    """Raise RefusedError for a wall, an outage or broken data, and MovedError for a refresh."""
    is_empty = not page.body or page.body.isspace()
    document = None if is_empty else _document(page, host, kind)
    if document is None:
        refuse_wall(page)
    directives = read_directives(document or page, user_agent)
    if directives.refresh:
        raise MovedError("meta refresh", directives.refresh)
    if is_empty:
        media = media_type(page.headers.get("content-type", ""))
        if kind.first_pages and kind.reads_json and media != "text/html":
            return Screened(Document(page, Format.JSON_LINES), directives)  # The end of the list.
        # The server's script has died, so keep what the page said before.
        raise OutageError(EMPTY)
    if document is None and kind.reads_json and page.html.lstrip().startswith("<"):
        raise OutageError("HTML in place of data", page.title)
    return Screened(document, directives)


def refuse_error(page: Page) -> None:
    """Raise OutageError if JSON in which the rules found nothing holds an error message."""
    if not (isinstance(page, Document) and isinstance(page.root, dict)):
        return
    complaint = next(filter(None, map(page.root.get, _COMPLAINTS)), None)
    # An empty list beside a message such as "OK" is an honest last page.
    has_list = any(value == [] for name, value in page.root.items() if name not in _COMPLAINTS)
    is_plain = page.root.get("error") or page.root.get("errors")
    if complaint and (is_plain or not (has_list or isinstance(page.root.get("data"), dict))):
        raise OutageError("error in place of data", str(complaint)[:200])


def _document(page: Page, host: Host, kind: Kind) -> Document | None:
    format, media = format_of(page), media_type(page.headers.get("content-type", ""))
    is_markup = format is Format.HTML and (not kind.reads_json or "<" in page.html.lstrip()[:1])
    if is_markup:
        return None
    if format in (Format.HTML, Format.TEXT):
        if kind.reads_json and "script" not in media and not _SCRIPT.match(page.html):
            return _table(page, host)
        if media and not kind.has_rules and kind.role != "source":
            raise NotAPageError("not a page", media)
        return None
    try:
        document = Document(page, format, host.charset)
    except RefusedError:
        # Rules for text, and scrapers, need no parse. Nor was a sniffed format more than a guess.
        is_guess = media in UNLABELLED or media == "text/html"
        if kind.reads_json or kind.records or kind.next or not (is_guess or kind.has_rules):
            raise
        return None
    # On a site with no patterns a feed is a way in, and no thing of its own.
    is_seed = page.url in host.seeds and is_feed(document)
    if kind.has_rules or kind.uses_json or kind.role == "source" or is_seed:
        return document
    if media in ("", "text/html") and format is Format.XML:
        return None  # A fragment of HTML may start with any tag.
    raise (OutageError if media == "text/html" else NotAPageError)("not a page", media or format)


def _table(page: Page, host: Host) -> Document:
    """Read unlabelled text as CSV, unless it is rather a server's message."""
    document = Document(page, Format.CSV, host.charset)
    if not document.root and not any(mark in document.html for mark in ",;\t|"):
        raise OutageError("text in place of data", document.html.strip()[:200])
    return document
