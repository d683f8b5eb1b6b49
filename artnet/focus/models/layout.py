"""Where links stand on their page: the lists that they form, and the headings over those."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lxml.html import HtmlElement

from artnet.text import squeeze
from artnet.web.links import Link
from artnet.web.page import Page, view_of

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INLINE = frozenset({"b", "i", "em", "strong", "font", "span", "code", "tt", "small", "big", "u"})
_LISTS = frozenset({"ul", "ol", "dl"})
_MENU_TAGS = frozenset({"nav", "aside", "footer"})
_MENU_NAME = re.compile(r"nav|menu|sidebar|footer|breadcrumb|banner", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_PATH_STEPS = 3
_LONGEST_LABEL = 24
_DEEPEST = 200
_LONGEST_HEADING = 100


class Position(NamedTuple):
    """A link's place on its page."""

    path: str
    """The nearest blocks around it, such as ``ul.people li``. A site's pages share these."""
    group: str
    """The same for the links of one list: those with one path under one heading."""
    size: int
    """How many links the group has."""
    peers: int
    """How many links of the page have the same path."""
    heading: str
    """The entry that its list is nested in, or else the last heading before it."""
    in_menu: bool
    listed: float
    """The share of the group's links that begin a line, as in a list and unlike in prose."""


class _Block(NamedTuple):
    """What an element passes on to the links inside it."""

    tag: str = ""
    steps: tuple[str, ...] = ()
    path: str = ""
    label: str = ""
    in_menu: bool = False


def positions(page: Page, links: Sequence[Link]) -> dict[str, Position]:
    """Return each link's position by its URL. Links with no element form one group."""
    if not links:
        return {}
    headings, heading = {}, ""
    for element in page.view.iter("a", *_HEADINGS):
        if element.tag == "a":
            headings[element] = heading
        else:
            heading = _text(element)
    blocks: dict[HtmlElement, _Block] = {}
    found, leading = [], Counter[tuple[str, str, bool]]()
    for link in links:
        if (anchor := _element(link)) is None:
            found.append(("", "", False))
            continue
        block = _block_of(anchor, blocks)
        # A link inside a heading belongs with the links in the other headings.
        above = "" if block.tag in _HEADINGS else headings.get(anchor, "")
        found.append((block.path, block.label or above, block.in_menu))
        leading[found[-1]] += _leads(anchor)
    sizes, peers = Counter(found), Counter(path for path, _, _ in found)
    shared = {
        (path, heading, menu): Position(
            path,
            f"{path}|{heading}",
            size,
            peers[path],
            heading,
            menu,
            leading[path, heading, menu] / size,
        )
        for (path, heading, menu), size in sizes.items()
    }
    return {link.url: shared[key] for link, key in zip(links, found, strict=True)}


def _element(link: Link) -> HtmlElement | None:
    place = vars(link).get("_place")
    return link.element if place is None else view_of(place[1])


def _block_of(link: HtmlElement, known: dict[HtmlElement, _Block]) -> _Block:
    """Describe a link's ancestors, each of which is looked at once for the whole page."""
    new: list[HtmlElement] = []
    element = link.getparent()
    while element is not None and element not in known and len(new) < _DEEPEST:
        new.append(element)
        element = element.getparent()
    block = _Block() if element is None else known.get(element, _Block())
    for element in reversed(new):
        tag = str(element.tag)
        if tag not in _INLINE:
            name = element.get("class", "")[:60]
            step = f"{tag}.{_NUMBER.sub('', name.partition(' ')[0])}" if name else tag
            # The body and its wrappers are often named after the menu that they make room for.
            menu = tag in _MENU_TAGS or element.get("role") == "navigation"
            menu = menu or (tag != "body" and bool(name) and bool(_MENU_NAME.search(name)))
            content = tag in ("main", "article") or element.get("role") == "main"
            steps = (*block.steps[1 - _PATH_STEPS :], step)
            block = _Block(
                tag,
                steps,
                " ".join(steps),
                (tag in _LISTS and _entry_above(element)) or block.label,
                menu or (block.in_menu and not content),
            )
        known[element] = block
    return block


def _leads(element: HtmlElement | None) -> bool:
    """Tell whether at most a short label, such as a number, stands before a link on its line.

    A link that closely follows another counts too, as in ``A | B | C``.
    """
    room = _LONGEST_LABEL
    while element is not None and room >= 0:
        before, parent = element.getprevious(), element.getparent()
        text = (parent.text if parent is not None else "") if before is None else before.tail
        if text and parent is not None and parent.tag == "pre" and "\n" in text:
            return len(text.rpartition("\n")[2].strip()) <= room
        room -= len((text or "").strip())
        if before is None:
            if parent is None or parent.tag not in _INLINE:
                break
        elif before.tag in _INLINE:
            room -= len(before.text or "") + 1
        else:
            break
        element = parent if before is None else before
    return element is not None and room >= 0


def _entry_above(nested: HtmlElement) -> str:
    """Return the text of the entry that a list is nested in, as in a table of contents."""
    item = nested.getparent()
    if item is None or item.tag not in ("li", "dd"):
        return ""
    if item.tag == "dd":
        term = item.getprevious()
        return _text(term) if term is not None and term.tag == "dt" else ""
    own = squeeze((item.text or "")[:_LONGEST_HEADING])
    return own or ("" if item[0] is nested or not isinstance(item[0].tag, str) else _text(item[0]))


def _text(element: HtmlElement) -> str:
    text = ""
    for piece in element.itertext():
        text += str(piece)
        if len(text) > 3 * _LONGEST_HEADING:
            break
    return squeeze(text)[:_LONGEST_HEADING]
