"""Telling a page from a file that is not worth downloading or parsing."""

import codecs

from artnet.errors import NotAPageError
from artnet.network.model import Kind

_PAGES = ("", "text/html", "application/xhtml+xml")
_PAPERS = ("application/pdf", "application/x-pdf", "application/octet-stream")
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b", b"RIFF", b"OggS")


def refuse_type(content_type: str, kind: Kind) -> None:
    """Raise NotAPageError for a media type that this kind of page has no use for."""
    media = content_type.replace(",", ";").partition(";")[0].strip().lower()
    textual = media.startswith("text/") or media.endswith(("xml", "json"))
    # Rules of the user's own can read any text.
    if media in _PAGES or (textual and (kind.fields or kind.scrapers)):
        return
    if not (media in _PAPERS and _reads_papers(kind)):
        raise NotAPageError("not a page", media)


def refuse_body(body: bytes, kind: Kind) -> None:
    """Raise NotAPageError for a binary file that was sent as a page."""
    if body.startswith(b"%PDF-"):
        if not _reads_papers(kind):
            raise NotAPageError("not a page", "a PDF")
    elif body.startswith(_SIGNATURES) or (
        b"\0" in body[:64] and b"<" not in body[:8] and not body.startswith(_WIDE)
    ):
        raise NotAPageError("not a page", "binary data")


def _reads_papers(kind: Kind) -> bool:
    return "citations" in kind.embedded
