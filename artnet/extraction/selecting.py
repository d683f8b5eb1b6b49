"""What a rule finds on a page: elements, and their texts."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from lxml import etree
from lxml.html import HtmlElement

from artnet.errors import RefusedError
from artnet.network.rules import Rule
from artnet.text import squeeze
from artnet.web.page import Page

_T = TypeVar("_T")
_BLOCKS = frozenset(
    """address article aside blockquote br caption dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table
    td th title tr ul""".split()  # noqa: SIM905
)
_UNSEEN = frozenset(("script", "style", "template", "noscript", "rt", "rp"))
_VALUE_ATTRIBUTES = {"meta": "content", "img": "alt", "input": "value"}
_TYPED_ATTRIBUTES = {"time": "datetime", "data": "value", "meter": "value"}
_ADDRESS = re.compile(r"(?:https?:/)?/\S+")
_TIMESTAMP = re.compile(r"\d{9,}")
_THREE_PLACES = re.compile(r"-?\d+\.\d{3}")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


class Found(NamedTuple):
    """A text that a rule found, and the element that it came from, if it came from one."""

    text: str
    element: HtmlElement | None


def element_text(element: HtmlElement) -> str:
    """Return an element's text as a rule sees it: no scripts, and one space between words."""
    return _clean(" ".join(_lines(element)))


def texts(context: Page | HtmlElement, rules: Sequence[Rule]) -> list[str]:
    """Return the distinct texts of the first rule that finds any, before ``as`` converts them.

    Those of a link rule are addresses as the page writes them. Raise RefusedError if XPath fails.
    """
    found = _first_that_finds(*_place(context), rules, find)
    return list(dict.fromkeys(each.text for each in found))


def find_all(root: HtmlElement, rules: Sequence[Rule], url: str) -> list[Found]:
    """Return each text, with its element, of the first rule that finds any under an element."""
    return _first_that_finds(root, url, rules, find)


def elements(context: Page | HtmlElement, rules: Sequence[Rule]) -> list[HtmlElement]:
    """Return the elements of the first rule that selects any. Raise RefusedError if XPath fails."""
    return _first_that_finds(*_place(context), rules, select)


def _place(context: Page | HtmlElement) -> tuple[HtmlElement, str]:
    return (context.tree, context.url) if isinstance(context, Page) else (context, "")


def _first_that_finds(
    root: HtmlElement,
    url: str,
    rules: Sequence[Rule],
    read: Callable[[HtmlElement, Rule, str], Iterable[_T]],
) -> list[_T]:
    for rule in rules:
        if rule.all or rule.then:
            steps = members(root, rule, url)
            result = [x for at, each in steps for x in _first_that_finds(at, url, each, read)]
        else:
            result = list(islice(read(root, rule, url), 1 if rule.first else None))
        if result:
            return result
    return []


def members(root: HtmlElement, rule: Rule, url: str) -> list[tuple[HtmlElement, Sequence[Rule]]]:
    """Return what a rule with ``all`` or ``then`` stands for: where to try which rules."""
    if rule.all:
        return [(root, [member]) for member in rule.all]
    return [(element, rule.then) for element in select(root, rule, url)]


def select(root: HtmlElement, rule: Rule, url: str) -> list[HtmlElement]:
    """Return the elements that a rule's selector matches."""
    return [node for node in _nodes(root, rule, url) if not isinstance(node, str)]


def _nodes(root: HtmlElement, rule: Rule, url: str) -> list[HtmlElement | str]:
    """Return what a rule's selector matches; with no selector, that is the root itself."""
    if rule.selector is None:
        return [root]
    try:
        result = rule.selector(root, url=url)
    except (etree.XPathError, re.error, TypeError, ValueError) as error:
        raise RefusedError("selector failed", f"{rule.css or rule.xpath}: {error}") from None
    if isinstance(result, list):
        return [n if isinstance(n, str) or isinstance(n.tag, str) else n.text or "" for n in result]
    if isinstance(result, bool):
        return [str(result).lower()]
    if isinstance(result, float):
        return [] if result != result else [str(result).removesuffix(".0")]  # NaN is no match.
    return [str(result)]


def find(root: HtmlElement, rule: Rule, url: str) -> Iterator[Found]:
    """Yield each text that a rule finds under an element."""
    for node in _nodes(root, rule, url):
        element = None if isinstance(node, str) else node
        if rule.value is not None and rule.attr is None and rule.regex is None:
            if element is not None or node not in ("", "false"):
                yield Found(rule.value, element)
            continue
        whole = node if isinstance(node, str) else _content(node, rule)
        for piece in rule.separator.split(whole) if rule.separator else (whole,):
            for text in _matches(_clean(piece), rule):
                if text:
                    yield Found(rule.value or text, element)


def link_text(element: HtmlElement, rule: Rule) -> str:
    """Return what a link calls its target: its text, or else what stands in for its image."""
    images = (image.get("alt", "") for image in element.iter("img"))
    return _clean(_shown_text(element, rule)) or _clean(" ".join(images))


def _shown_text(element: HtmlElement, rule: Rule) -> str:
    """Return an element's text, without what the rule leaves out, with a line for each block."""
    unwanted = set(rule.unwanted(element)) if rule.unwanted else ()
    return "\n".join(filter(None, map(squeeze, _lines(element, unwanted))))


def _content(element: HtmlElement, rule: Rule) -> str:
    if rule.attr is not None:
        return element.get(rule.attr, "")
    if rule.value_type == "link" and rule.value is None:
        # An image that loads late has a stand-in as its src.
        if address := element.get("href") or element.get("data-src") or element.get("src"):
            return address
        if not rule.regex and (anchor := element.find(".//a[@href]")) is not None:
            return anchor.get("href", "")
        if not rule.regex and element.tag != "meta":
            # Words are no address, though they would resolve as one.
            return text if _ADDRESS.fullmatch(text := element_text(element)) else ""
    elif rule.value_type != "text" and not rule.regex and (exact := _for_machines(element, rule)):
        return exact
    if element.tag in _VALUE_ATTRIBUTES:
        return element.get(_VALUE_ATTRIBUTES[str(element.tag)], "")
    return _shown_text(element, rule)


def _for_machines(element: HtmlElement, rule: Rule) -> str | None:
    """Return a typed value as an attribute gives it, if one does."""
    time = element.find(".//time")
    if time is not None and element_text(time) == element_text(element):
        element = time
    exact: str = element.get(_TYPED_ATTRIBUTES.get(str(element.tag), "content"), "")
    if element.tag == "time" and _TIMESTAMP.fullmatch(exact):
        return None
    if rule.value_type == "decimal" and _THREE_PLACES.fullmatch(exact):
        return f"{exact}0"  # Here the point is no thousands mark, whatever the page's language.
    return exact


def _matches(text: str, rule: Rule) -> Iterator[str]:
    if rule.matcher is None:
        yield text
        return
    for match in rule.matcher.finditer(text):
        if rule.rewrite is not None:
            yield match.expand(rule.rewrite).strip() if match[0] else ""
        elif rule.matcher.groups:
            yield next((group for group in match.groups() if group is not None), "").strip()
        else:
            yield match[0].strip()


def _clean(text: str) -> str:
    return squeeze(text if text.isascii() else _INVISIBLE.sub("", text))


def _lines(element: HtmlElement, unwanted: Container[HtmlElement] = ()) -> list[str]:
    if not len(element):
        return [element.text or ""]
    lines: list[list[str]] = [[element.text or ""]]
    # A stack, as pages nest deeper than Python recurses. None stands for a line break.
    pending: list[HtmlElement | str | None] = list(reversed(element))
    while pending:
        node = pending.pop()
        if node is None:
            lines.append([])
        elif isinstance(node, str):
            if node:
                lines[-1].append(node)
        else:
            pending.append(node.tail or "")
            if isinstance(node.tag, str) and node.tag not in _UNSEEN and node not in unwanted:
                edge = None if node.tag in _BLOCKS else ""
                # Raised cents, a power or a footnote's number are not more digits of a number.
                raised = node.tag == "sup" and (node.text or "")[:1].isdecimal()
                if raised and lines[-1] and lines[-1][-1][-1:].isdecimal():
                    lines[-1].append(" ")
                pending += (edge, *reversed(node), node.text or "", edge)
    return ["".join(line) for line in lines]
