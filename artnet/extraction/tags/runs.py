"""How far a sign reaches: what a named element holds, and what follows a label."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from artnet.extraction.tags.keywords import split_keywords
from artnet.extraction.tags.labels import holder_of, is_filler, text_of
from artnet.extraction.tags.signs import STRONG, label_sign, name_sign, split_label
from artnet.web.visibility import HIDDEN_TAGS

_NEVER = {"html", "body", "head", "meta", "link", "script", "style", "title", "svg", "form"}
_NEVER |= {"input", "select", "option", "textarea", "label", "code", "pre"}

_MOST = 500
_COMMA = re.compile("[,،、，]")
_FRAGMENT = re.compile("#.")
# The id of a section in a manual, such as `c.Parse.keywords`, repeats its subject.
_ANCHOR = re.compile(r"\w\.\w")
_CAPTION = re.compile("(?i)title|label|head|caption|name|text|intro")


class TagRun(NamedTuple):
    """Elements that hold a tag each, or else one text that lists several."""

    holder: HtmlElement
    items: Sequence[HtmlElement] = ()
    text: str = ""


def named_run(element: HtmlElement) -> TagRun | None:
    """Return what an element with a telling name holds, unless it is mostly something else."""
    if element.tag in _NEVER or _ANCHOR.search(element.get("id", "")):
        return None
    if element.tag == "a":
        return TagRun(element, [element])
    if not len(element) and not element.text:
        return _after_icon(element)
    if element.tag == "button":
        return TagRun(element, [element]) if _is_pill(element) else None
    text = text_of(element)
    if len(text) > 20 * _MOST:
        return None
    if links := list(element.iter("a")):
        other = len(text) - sum(len(text_of(link)) for link in links)
        return TagRun(element, links) if other <= 50 + 8 * len(links) else None
    if next(element.iterancestors("a", "pre", "code", "button"), None) is not None:
        return None
    if items := _plain_items(element):
        return TagRun(element, items)
    if _COMMA.search(text) and not len(element) and len(split_label(text)) == 1:
        return _written(element, text)
    return TagRun(element, [element]) if _is_pill(element) else None


def labelled_run(element: HtmlElement, label: str, *, inside: bool) -> TagRun | None:
    """Return the links or the words that follow a label such as "Tags:"."""
    holder = element if inside else element.getparent()
    if holder is None or holder.tag in _NEVER or not isinstance(holder.tag, str):
        return None
    for outer in (holder, *holder.iterancestors("a", "pre", "code", "label")):
        # A link that reads "Tags" is an entry of a menu, unless it only unfolds the list.
        if outer.tag in _NEVER or (outer.tag == "a" and outer.get("href", "#")[:1] != "#"):
            return None
    _, *rest = split_label(label)
    if not rest and not _stands_alone(element, label, inside):
        return None
    if rest and not is_filler(rest[0]):
        return _written(holder, rest[0])
    links: list[HtmlElement] = []
    repeated = False
    for place, text in islice(_following(element, inside), 4 * _MOST):
        if text is None:
            if links and _shape(place) != _shape(links[0]):
                break
            if _FRAGMENT.match(place.get("href", "#-")) or place.get("accesskey"):
                break
            if text_of(place):
                links.append(place)
        elif not is_filler(text):
            if links:
                break
            if label_sign(text) and not repeated:  # As beside an icon, or for screen readers.
                repeated = True
                continue
            if (parent := place.getparent()) is not None and (items := _plain_items(parent)):
                return TagRun(parent, items)
            return _written(holder, text)
    return TagRun(holder, links)


def _after_icon(icon: HtmlElement) -> TagRun | None:
    if icon.tag in ("i", "span") and name_sign(icon.get("class", "")) == STRONG:
        return labelled_run(icon, ":", inside=True)
    return None


def _is_pill(element: HtmlElement) -> bool:
    """Tell whether an element that is no link is one of several that are each called a tag."""
    name = element.get("class", "")
    if name_sign(name) < STRONG or "keyword" in name.lower() or len(element) > 1:
        return False
    near = islice(holder_of(element).iter(str(element.tag)), 20)
    return sum(other.get("class") == name for other in near) > 1


def _plain_items(holder: HtmlElement) -> list[HtmlElement]:
    """Return the children of a list of tags that are not links."""
    children = islice(holder.iterchildren("li", "span"), _MOST)
    items = [child for child in children if not label_sign(text_of(child))]
    if not 2 <= len(items) < _MOST or len({(item.tag, item.get("class")) for item in items}) > 1:
        return []
    return items if all(is_filler(item.tail) for item in items) else []


def _written(holder: HtmlElement, text: str) -> TagRun | None:
    """Return a text as a list, if it is one: a lone word after a label is often "none"."""
    text = text.strip().lstrip("—–:： ")
    labels = split_keywords(text)
    short = labels and labels != [text] and all(len(label.split()) <= 6 for label in labels)
    return TagRun(holder, text=text) if short else None


def _stands_alone(element: HtmlElement, label: str, inside: bool) -> bool:
    """Tell a label with no colon from the same word in a sentence or in a program."""
    if label.strip()[:1].islower() and not name_sign(element.get("class", "")):
        return inside and element.tag in ("div", "dt", "th", "h2", "h3", "h4", "h5", "h6")
    return True


def _following(element: HtmlElement, inside: bool) -> Iterator[tuple[HtmlElement, str | None]]:
    """Yield what comes next, within a few levels: links, and texts with their elements."""
    if inside:
        for child in element:
            yield from _contents(child)
    for _ in range(4):
        parent = element.getparent()
        if parent is None or (inside and _is_box(element)):
            return
        if inside and element.tail:
            yield parent, element.tail
        for sibling in element.itersiblings():
            yield from _contents(sibling)
        element, inside = parent, True


def _is_box(element: HtmlElement) -> bool:
    """Tell whether an element is the whole list, so that nothing after it belongs to it."""
    if element.tag not in ("div", "p", "ul", "section", "footer"):
        return False
    name = element.get("class", "")
    if name_sign(name) and not _CAPTION.search(name):
        return True
    return element.find("ul") is not None


def _contents(root: HtmlElement) -> Iterator[tuple[HtmlElement, str | None]]:
    waiting: list[HtmlElement | tuple[HtmlElement, str]] = [root]
    while waiting:
        element = waiting.pop()
        if isinstance(element, tuple):
            yield element
            continue
        if element.tail and (parent := element.getparent()) is not None:
            waiting.append((parent, element.tail))
        if element.tag == "a":
            yield element, None
        elif (
            isinstance(element.tag, str) and element.tag not in HIDDEN_TAGS and element.tag != "svg"
        ):
            waiting.extend(element.iterchildren(reversed=True))
            if element.text:
                yield element, element.text


def _shape(item: HtmlElement) -> tuple[object, ...]:
    return holder_of(item), getattr(item.getparent(), "tag", None), item.get("rel")
