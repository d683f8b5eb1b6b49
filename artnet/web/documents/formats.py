"""Which parser a page needs. The media type says, unless the first characters contradict it."""

import codecs
import re
from enum import StrEnum

from lxml.html import defs

from artnet.web.documents.json_text import PREAMBLE
from artnet.web.page import Page


class Format(StrEnum):
    """What a page's body is."""

    HTML = "HTML"
    XML = "XML"
    JSON = "JSON"
    JSON_LINES = "JSON Lines"
    CSV = "CSV"
    TEXT = "text"


UNLABELLED = frozenset((
    "", "text/plain", "application/octet-stream", "binary/octet-stream", "application/unknown",
    "unknown/unknown", "application/binary", "application/download", "application/x-download",
    "application/force-download", "*/*",
))  # fmt: skip
"""The media types that servers send when they do not know."""
_LABELS = (
    (Format.HTML, re.compile(r"text/html|application/xhtml\+xml")),
    (Format.JSON_LINES, re.compile(r".*(?:ndjson|ldjson|jsonl|json-?lines|json-seq)")),
    (Format.JSON, re.compile(r".*json")),
    (Format.XML, re.compile(r".*xml")),
    # Windows calls a CSV file an Excel sheet.
    (Format.CSV, re.compile(r".*(?:csv|tsv|-separated-values)|application/vnd\.ms-excel")),
    (Format.TEXT, re.compile(r"text/.*|application/(?:x-)?(?:java|ecma)script")),
)
_START = 4096
_PLAIN_HTML = re.compile(rb"\s*+<(?:!doctype html|html)", re.IGNORECASE)
_FIRST_TAG = re.compile(r"(?:\s|<\?.*?>|<!--.*?-->|<![^>\[]*+(?:\[.*?\])?\s*>)*+<([\w:.-]+)", re.S)
_HTML_ANYWHERE = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_JSON_START = re.compile(
    PREAMBLE.pattern
    + r"""(?:\{\s*(?:"|\}|$)|\[\s*(?:[\[\]{"]|$|(?:-?[\d.]+|true|false|null)\s*(?:,|\]\s*$)))"""
)
# A fragment of HTML may start with these. HTML's `data` and `search` are likelier roots of XML.
_HTML_TAGS = defs.tags | {"template", "main", "picture", "dialog", "slot"}
_FEEDS = ("rss", "feed", "rdf:RDF", "atom:feed")


def media_type(content_type: str) -> str:
    """Return a Content-Type header's media type, in lower case."""
    return content_type.replace(",", ";").replace("\n", ";").partition(";")[0].strip().lower()


def labelled(media: str) -> Format | None:
    """Return the format that a media type names, or None for one that cannot be read."""
    if media in UNLABELLED:
        return Format.TEXT
    return next((format for format, label in _LABELS if label.fullmatch(media)), None)


def format_of(page: Page) -> Format:
    """Return a page's format. Text that is no markup, JSON or labelled CSV is ``TEXT``."""
    if isinstance(page.body, bytes) and _PLAIN_HTML.match(page.body):
        return Format.HTML
    label = labelled(media_type(page.headers.get("content-type", ""))) or Format.TEXT
    start = _start(page)
    if start.startswith("<"):
        return _markup(start, label)
    if _JSON_START.match(start):
        return Format.JSON_LINES if label is Format.JSON_LINES else Format.JSON
    if label is Format.HTML or (label is not Format.CSV and _HTML_ANYWHERE.search(start)):
        return Format.HTML
    return Format.TEXT if label is Format.XML else label


def _start(page: Page) -> str:
    body = page.body
    if isinstance(body, bytes):
        if b"\0" in body[:4] or body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return page.html.lstrip()[:_START]
        return body.lstrip()[:_START].decode("utf-8-sig", "replace").lstrip()
    return body.lstrip("\ufeff \t\r\n")[:_START]


def _markup(start: str, label: Format) -> Format:
    found = _FIRST_TAG.match(start)
    root = found[1] if found else ""
    if root.lower() in ("html", "head", "body") or re.search("(?i)<!doctype html", start):
        return Format.HTML
    if label is Format.XML or root in _FEEDS:
        return Format.XML
    if root.lower() in _HTML_TAGS:
        return Format.XML if start.startswith("<?xml") and label is not Format.HTML else Format.HTML
    is_xml = start.startswith("<?xml") or (root and "-" not in root and label is not Format.HTML)
    return Format.XML if is_xml else Format.HTML
