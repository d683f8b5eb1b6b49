"""Text to a tree, with libxml2, mended where it would lose or misplace what a browser shows."""

import codecs
import re
from functools import lru_cache

from lxml import etree
from lxml.html import HtmlComment, HtmlElement, HtmlProcessingInstruction

from artnet.errors import RefusedError

_ORDINARY_DEPTH = 256
"""Where libxml2 stops unless told to expect a huge tree. Then it stops at 2,048."""
_MOST_ATTRIBUTES = 2000
"""libxml2 takes time in the square of their number."""
_WINDOW = 16 * 1024
_HEAD_ELEMENTS = frozenset(
    {"title", "base", "link", "meta", "style", "script", "noscript", "template", "noframes"}
)
# The look-up of lxml.html calls into Python for every element that is touched; this one does not.
_CLASSES = etree.ElementDefaultClassLookup(HtmlElement, HtmlComment, HtmlProcessingInstruction)

_NOT_MARKUP = rb"(<!--.*?(?:-->|\Z)|<(script|style|textarea|title)[\s>].*?(?:</\2|\Z))|"
_EARLY_END = re.compile(_NOT_MARKUP + rb"</(?:body|html)(?:\s[^<>]*)?>", re.I | re.S)
_NEVER_CLOSED = re.compile(_NOT_MARKUP + rb"</?(?:font|wbr|nobr)(?:\s[^<>]*)?>", re.I | re.S)
_CROWDED_TAG = re.compile(
    _NOT_MARKUP
    + rb"""<[a-z](?:[^\s>"']++|"[^"]*+"|'[^']*+'|(?:\s++(?:[^\s>"']++|"[^"]*+"|'[^']*+')*+)"""
    + rb"{1,%d}+(?P<more>(?=\s))?)*+" % _MOST_ATTRIBUTES,
    re.I | re.S,
)


def parse(html: str | bytes, nesting: int) -> HtmlElement:
    """Return the ``<html>`` element of text or UTF-8. Raise RefusedError if it nests too deeply."""
    source = _utf8(html).replace(b"\0", b"")
    _refuse_crowded_tags(source)
    tree = _whole(source, nesting)
    if tree is None:
        # Old pages leave a <font> open in each row, which a browser closes and libxml2 does not.
        source = _NEVER_CLOSED.sub(rb"\1", source)
        tree = _whole(source, nesting)
    if tree is not None and _goes_on_after_its_end(tree):
        tree = _whole(_EARLY_END.sub(rb"\1", source), nesting)
    if tree is None:
        raise RefusedError("nested too deeply", f"over {nesting:,} elements")
    _gather_into_body(tree)
    return tree


def _utf8(html: str | bytes) -> bytes:
    if isinstance(html, bytes):
        # Since 2.14 libxml2 replaces bad bytes itself, which saves decoding most pages at all.
        if etree.LIBXML_VERSION >= (2, 14):
            return html.removeprefix(codecs.BOM_UTF8)
        html = html.decode(errors="replace")
    try:
        return html.removeprefix("\ufeff").encode()
    except UnicodeEncodeError:
        return html.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _refuse_crowded_tags(source: bytes) -> None:
    windows = range(0, len(source) - _WINDOW, _WINDOW)
    suspect = any(source.find(b">", at, at + _WINDOW) < 0 for at in windows)
    if suspect and any(tag["more"] is not None for tag in _CROWDED_TAG.finditer(source)):
        raise RefusedError("too many attributes", f"over {_MOST_ATTRIBUTES:,} in one tag")


def _whole(source: bytes, nesting: int) -> HtmlElement | None:
    """Parse all of the source, or return None if it nests too deeply."""
    for huge in (False, True):
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=huge, collect_ids=False)
        parser.set_element_class_lookup(_CLASSES)
        tree = etree.fromstring(source or b" ", parser)
        if not isinstance(tree, HtmlElement):
            return _whole(b"<html>", nesting)
        last = parser.error_log.last_error
        if last is None or last.level != etree.ErrorLevels.FATAL:
            measured = huge or nesting < _ORDINARY_DEPTH
            return None if measured and _deeper_than(nesting)(tree) else tree
    return None


@lru_cache(maxsize=8)
def _deeper_than(nesting: int) -> etree.XPath:
    return etree.XPath(f"boolean({'/*' * (min(nesting, 2048) + 1)})")


def _goes_on_after_its_end(tree: HtmlElement) -> bool:
    if next(tree.itersiblings("*"), None) is not None:
        return True
    return any(
        (body.tail or "").strip() or next(body.itersiblings("*"), None) is not None
        for body in tree.iterchildren("body")
    )


def _gather_into_body(tree: HtmlElement) -> None:
    """Move in what libxml2 left outside. It does not know that ``<main>`` ends the head."""
    early = [
        child
        for head in tree.iterchildren("head")
        for child in head.iterchildren("*")
        if child.tag not in _HEAD_ELEMENTS
    ]
    late = list(tree.itersiblings("*"))
    if early or late:
        body = tree.find("body")
        if body is None:
            body = etree.SubElement(tree, "body")
        body[:0] = early
        body.extend(late)
        etree.strip_tags(body, "html", "head", "body")
