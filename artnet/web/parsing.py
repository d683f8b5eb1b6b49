"""Text to a tree, by the HTML standard and within a page's limits."""

import codecs
import re
import time
from itertools import islice
from random import Random

import turbohtml
from turbohtml import Comment, Element, Node, Text

from artnet.errors import RefusedError
from artnet.web.limits import Limits

NOT_MARKUP = (
    rb"(<!--.*?(?:-->|\Z)|<(script|style|textarea|title)(?:\s[^<>]*+)?(?<!/)>.*?(?:</\2|\Z))|"
)
"""Put before a pattern for a tag, it takes comments and raw text out of the way as group 1."""

_FLATTENED_AT = 512
"""Like Chromium, the parser makes siblings of the elements that would lie deeper."""
_DEEPEST = 2040
"""libxml2 builds no deeper tree."""
_REPARSED_AT = 400
_NEARLY_FLATTENED = "*/" * (_REPARSED_AT - 1) + "*[" + "*/" * 100 + "*]"
_SHORTEST_TAG = 3
_RANDOM = Random()
"""Its own, so that a seeded program draws the same numbers whatever it parses."""
_ALWAYS_QUICK = 256 * 1024
_CHUNK = 32 * 1024
_MOST_LEVELS = 10_000_000
"""The depths of all elements, added up. Whatever reads nested elements takes that many steps."""
_SECONDS = 2.0
_SECONDS_A_BYTE = 1e-7
_NEVER_CLOSED = re.compile(NOT_MARKUP + rb"</?(?:font|nobr)(?:\s[^<>]*+)?>", re.I | re.S)
_SELF_CLOSED = re.compile(
    NOT_MARKUP + rb"<(?!br[\s/])([a-z][\w:-]*+)((?:\s[^<>]*)?)/>", re.I | re.S
)


def as_utf8(html: str | bytes) -> bytes:
    """Return text or UTF-8 as bytes for the parser, with no byte order mark and no NUL."""
    try:
        source = html if isinstance(html, bytes) else html.encode()
    except UnicodeEncodeError:
        source = str(html).encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    # A form feed is white space to HTML, and XML has no place for it.
    return source.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").replace(b"\f", b" ")


def parse(source: bytes, limits: Limits, *, xhtml: bool = False) -> Element:
    """Return the ``<html>`` element of UTF-8. Raise RefusedError if the page is past a limit."""
    if len(source) > _SHORTEST_TAG * limits.elements:
        tags = source.count(b"<")
        if tags > 2 * limits.elements or tags - source.count(b"</") > limits.elements:
            raise _too_many_elements(limits)
    if xhtml:
        source = _SELF_CLOSED.sub(lambda tag: tag[1] or tag.expand(rb"<\3\4></\3>"), source)
    try:
        root = _parsed_in_time(source, limits)
        if not _check_size(root, len(source), limits):
            return root
        nesting = min(limits.nesting, _DEEPEST)
        if not _is_deeper(root, min(nesting, _FLATTENED_AT - 3)):
            return root
        root = _unflattened(source, nesting)
        # Old pages open a <font> on each line and never close one.
        if _is_deeper(root, nesting) and (bare := _NEVER_CLOSED.sub(rb"\1", source)) != source:
            root = _unflattened(bare, nesting)
    except MemoryError:
        raise _too_many_elements(limits) from None
    if _is_deeper(root, nesting):
        raise _too_deep(limits)
    return root


def _parsed(source: bytes | str, *, located: bool = False) -> Element:
    document = turbohtml.parse(
        source,
        encoding="utf-8" if isinstance(source, bytes) else None,
        scripting=True,
        source_locations=located,
        allow_declarative_shadow_roots=False,
    )
    root = document.root or Element("html")
    # With scripts on, as in a browser, this is text, and so cannot disturb what is around it.
    for noscript in document.select("noscript"):
        if noscript.select_one("*") is None and ("<" in (text := noscript.text) or "&" in text):
            content = list(turbohtml.parse_fragment(text, "body").children)
            noscript.clear()
            noscript.extend(content)
    return root


def _too_many_elements(limits: Limits) -> RefusedError:
    return RefusedError("too many elements", f"over {limits.elements:,}")


def _too_deep(limits: Limits) -> RefusedError:
    return RefusedError("nested too deeply", f"over {limits.nesting:,} elements")


def _parsed_in_time(source: bytes, limits: Limits) -> Element:
    """Parse a large page in chunks, between which the parser can be stopped.

    Below hundreds of unclosed elements, some tags take it quadratic time.
    """
    if len(source) <= _ALWAYS_QUICK:
        return _parsed(source)
    deadline = time.thread_time() + _SECONDS + len(source) * _SECONDS_A_BYTE
    with turbohtml.IncrementalParser() as parser:
        for at in range(0, len(source), _CHUNK):
            parser.feed(source[at : at + _CHUNK])
            if time.thread_time() > deadline:
                raise _too_deep(limits)
        document = parser.close()
    # In chunks, the parser cannot be told how to treat these two.
    if document.root is None or document.select("noscript") or b"shadowrootmode" in source:
        del document, parser
        return _parsed(source)
    return document.root


def _check_size(root: Element, source_size: int, limits: Limits) -> bool:
    """Refuse a tree that is too large, and tell whether it may be too deep or flattened.

    Measuring every element would cost half as much as the parse, so a sample says when to measure.
    It cannot miss a deep branch, whose lower half is a run of elements as long as its stride.
    """
    stride = max(min(limits.nesting, _FLATTENED_AT, limits.elements) // 2 - 1, 1)
    most = limits.elements // stride
    elements = islice(root.iter_elements(), _RANDOM.randrange(stride), None, stride)
    sample = list(islice(elements, most))
    if len(sample) >= most - 1 and root.xpath("count(//*) > $most", most=limits.elements):
        raise _too_many_elements(limits)
    # The standard copies an unclosed <a> or <b>, with its attributes, into each later block.
    left = 16_000_000 + 2 * source_size
    if stride * sum(map(_attribute_size, sample)) > left:
        for element in root.iter_elements():
            if (left := left - _attribute_size(element)) < 0:
                raise RefusedError("too many elements", "unclosed tags multiply the page's size")
    return any(next(islice(each.ancestors, stride, None), None) for each in sample)


def _attribute_size(element: Element) -> int:
    return sum(len(name) + len(element.attr(name) or "") for name in element.attrs)


def _is_deeper(root: Element, nesting: int) -> bool:
    level: list[Node] = [root]
    left = _MOST_LEVELS
    for depth in range(nesting):
        level = [c for node in level for c in node.children if not isinstance(c, Text | Comment)]
        if (left := left - depth * len(level)) < 0:
            return True
    return bool(level)


def _unflattened(source: bytes, nesting: int) -> Element:
    text = re.sub("\r\n?", "\n", source.decode(errors="replace"))
    root = _parsed(text, located=True)
    _parse_deep_branches(root, text, nesting)
    return root


def _parse_deep_branches(root: Element, text: str, nesting: int) -> None:
    """Parse each flattened branch again on its own, so that no value is cut off from its item."""
    found = root.xpath(_NEARLY_FLATTENED) if nesting >= _FLATTENED_AT - 3 else []
    done = 0
    for branch in found if isinstance(found, list) else ():
        if not isinstance(branch, Element) or (place := branch.source_location) is None:
            continue
        start, end = place.start_tag.end_offset, _end_of(branch, len(text))
        if done <= start < end:
            inner, done = text[start:end], end
            fragment = turbohtml.parse_fragment(inner, branch.tag, source_locations=True)
            _parse_deep_branches(fragment, inner, nesting - _REPARSED_AT)
            content = list(fragment.children)
            branch.clear()
            branch.extend(content)


def _end_of(element: Element, last: int) -> int:
    """Return where an element's content ends in the source, though it may have no end tag."""
    for each in (element, *element.ancestors):
        if (place := each.source_location) and place.end_tag:
            return place.end_tag.start_offset
        for sibling in each.next_siblings:
            if place := sibling.source_location:
                return place.start_tag.start_offset
    return last
