"""One tag's element, read as a label and a count."""

import re
from itertools import islice

from lxml.html import HtmlElement

from artnet.extraction.tags.tag import Tag
from artnet.text import squeeze
from artnet.web.prose import whole_text
from artnet.web.visibility import HIDDEN_TAGS, is_for_screen_readers, is_hidden, raw_lines

_NUMBER = r"[0-9]{1,3}(?:[,. ][0-9]{3}){1,3}|[0-9]{1,9}"
_COUNT = re.compile(rf"[(\[×x]? ?({_NUMBER}) ?[)\]×x]?[ ,;|]*")
_BRACKETED = re.compile(r"(.+?) ?(?:\((\d{1,3}|\d{5,9})\)|× ?(\d{1,9}))")
_PEOPLE = re.compile(rf"({_NUMBER}) (?:people|persons?|users?|members?|times|votes?)\b")
_FILLER = re.compile(r"(?:[\W\d_]|\b(?:and|und|et|y|e|a|i|en|x)\b)*")
_DECORATION = re.compile(r"material-(?:icons|symbols)|tooltip")
_COUNTING = re.compile("count|num|badge|weight|votes|freq")


def text_of(element: HtmlElement) -> str:
    """Return an element's text on one line; none for a comment or a script."""
    if not isinstance(element.tag, str) or element.tag in HIDDEN_TAGS or element.tag == "svg":
        return ""
    return squeeze(whole_text(element))


def is_filler(text: str | None) -> bool:
    """Tell whether a text is no more than may stand between two tags."""
    return not text or text.isspace() or _FILLER.fullmatch(text) is not None


def read_label(item: HtmlElement, origin: str) -> Tag:
    """Return an element's tag, with the count that is shown in it or beside it."""
    count = None
    parts = [item.text or ""]
    for child in item:
        text = text_of(child)
        name = child.get("class") or ""
        counting = _COUNTING.search(name) or child.tag in ("sup", "small") or "(" in text
        if counting and (found := _COUNT.fullmatch(text)):
            count = _number(found[1])
        elif text and not (
            is_hidden(child) or is_for_screen_readers(name) or _DECORATION.search(name)
        ):
            parts += raw_lines(child)
        parts.append(child.tail or "")
    tag = counted(squeeze("".join(parts)), origin)
    for shown in (count, tag.count, _beside(item)):
        if shown is not None:
            return Tag(tag.label, origin, shown)
    return tag


def counted(text: str, origin: str) -> Tag:
    """Read ``jazz (12)`` as a tag with a count. Four digits in brackets are a year."""
    found = _BRACKETED.fullmatch(text)
    return Tag(found[1], origin, int(found[2] or found[3])) if found else Tag(text, origin)


def _beside(item: HtmlElement) -> int | None:
    after = item.getnext()
    texts = [item.get("data-count", ""), squeeze(item.tail or "")]
    if after is not None and after.tag not in ("a", item.tag) and not texts[1]:
        texts.append(text_of(after))
    for text in texts:
        if found := _COUNT.fullmatch(text):
            return _number(found[1])
    found = _PEOPLE.search(item.get("title", ""))
    return _number(found[1]) if found else None


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text))


def holder_of(item: HtmlElement) -> HtmlElement:
    """Return the nearest element that holds more than this one item and its count."""
    for _ in range(4):
        holder = item.getparent()
        if holder is None:
            break
        # lxml counts children one by one, and there may be thousands.
        if (
            holder.tag in ("ul", "ol", "p", "body")
            or next(islice(holder, 4, None), None) is not None
        ):
            return holder
        if not is_filler(holder.text) or not is_filler(item.tail):
            return holder
        for child in holder:
            if child is not item and not is_filler(text_of(child)):
                return holder
        item = holder
    return item
