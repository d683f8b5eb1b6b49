"""Telling a page from a file that is not worth downloading or parsing."""

import codecs
import re

from artnet.errors import NotAPageError
from artnet.network.model import Kind
from artnet.web.documents.formats import UNLABELLED, Format, labelled, media_type

_PAPERS = ("application/pdf", "application/x-pdf")
_FEEDS = re.compile(r"(?:application|text)/(?:(?:rss\+|atom\+)?xml|feed\+json)")
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WIDE_START = re.compile(rb"<|^\0?[\[{]\0")
_SIGNATURES = (
    b"\xd0\xcf\x11\xe0",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"RIFF",
    b"OggS",
)


def refuse_type(content_type: str, kind: Kind) -> None:
    """Raise NotAPageError for a media type that this kind of page has no use for."""
    media = media_type(content_type)
    format = labelled(media)
    # Where the server does not know the type, the body has to tell.
    if format is Format.HTML or media in UNLABELLED:
        return
    if format is not None and (kind.has_rules or kind.role == "source" or kind.uses_json):
        return
    is_feed = format in (Format.XML, Format.JSON) and _FEEDS.fullmatch(media)
    if not (is_feed or (media in _PAPERS and _reads_papers(kind))):
        raise NotAPageError("not a page", media)


def refuse_body(body: bytes, kind: Kind) -> None:
    """Raise NotAPageError for a binary file that was sent as a page."""
    if body.startswith(b"%PDF-"):
        if not _reads_papers(kind):
            raise NotAPageError("not a page", "a PDF")
    elif body.startswith(_SIGNATURES) or (
        b"\0" in body[:64] and not _WIDE_START.search(body[:8]) and not body.startswith(_WIDE)
    ):
        raise NotAPageError("not a page", "binary data")


def _reads_papers(kind: Kind) -> bool:
    return "citations" in kind.embedded
