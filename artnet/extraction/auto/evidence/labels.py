"""Values that stand beside a label: in an infobox, a definition list or a "Director: ..." line."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import HEADINGS, Box, Layout, Line
from artnet.extraction.auto.wording import key

_LONGEST_LABEL = 36
_COLON = re.compile(r"\s*[:：]\s*|\s*#\s*(?=\w)|\s[-–]\s(?=\w*\d)")
_SHORT_FORM = re.compile(r"([^\W\d]{2,4}\.|[^\W\d]+(?: [^\W\d]+){0,2}\.?) (?=[A-Z-]*\d)")
_CELLS = frozenset({"th", "td", "dt"})
_BEFORE_DIGITS = frozenset(
    {"sku", "isbn", "birthDate", "deathDate", "totalTime", "prepTime", "cookTime", "recipeYield"}
)
"""These labels need no colon, since a number follows them."""
_MOST_REPEATS = 3


class Labelled(NamedTuple):
    """A label's value: the pieces from ``start`` to ``end``, without the first ``skip`` letters."""

    line: Line
    start: int
    end: int
    skip: int = 0

    def lines(self, layout: Layout) -> list[str]:
        """Return the value's text, one line a string, without footnote marks."""
        spans = (
            layout.between(max(line.start, self.start), min(line.end, self.end))
            for line in layout.lines[self.line.index : self.line.index + 200]
            if line.start < self.end and line.end > self.start
        )
        text = re.sub(r"\[(?:\d{1,3}|[a-z]|(?:note|n|nb) \d+)\]", "", "\n".join(spans)[self.skip :])
        return list(filter(None, (each.strip(" :：|") for each in text.split("\n"))))


@cache
def _meanings() -> Mapping[str, str]:
    text = files(__package__).joinpath("data/labels.txt").read_text("utf-8")
    entries = re.findall(r"^(\w+): (.*(?:\n  .*)*)", text, re.MULTILINE)
    return {key(label): name for name, labels in reversed(entries) for label in labels.split(",")}


def meaning_of(label: str) -> str | None:
    """Return what a label announces: a name in ``data/labels.txt``."""
    if len(label) > _LONGEST_LABEL:
        return None
    return _meanings().get(key(label.replace("(s)", "")))


def find_labelled(layout: Layout, heading: Box | None) -> dict[str, Labelled]:
    """Return the first value for each meaning. A label that keeps coming back is a list's."""
    found: dict[str, list[Labelled]] = {}
    for line in layout.lines:
        is_aside = line.zone & h.FURNITURE and not line.zone & h.INFOBOX
        if is_aside or (heading and heading.tag in HEADINGS and heading.first == line.index):
            continue
        for meaning, value in _in_line(layout, line):
            found.setdefault(meaning, []).append(value)
    return {
        meaning: values[0]
        for meaning, values in found.items()
        if values[0].line.zone & h.INFOBOX
        or len({tuple(value.lines(layout)) for value in values[:12]}) < _MOST_REPEATS
    }


def table_rows(layout: Layout) -> Iterator[tuple[Line, Labelled]]:
    """Yield each label and value of the two-column tables and definition lists, known or not."""
    for line in layout.lines:
        if line.block.tag in _CELLS and line.size < 50 and line.block.last - line.block.first == 1:
            row = line.block.element.getparent()
            is_pair = line.block.tag == "dt" or (row is not None and len(row) == 2)
            if is_pair and (value := _beside(layout, line)):
                yield line, value


def _in_line(layout: Layout, line: Line) -> Iterator[tuple[str, Labelled]]:
    text = line.text
    if meaning := meaning_of(text):
        if value := _beside(layout, line):
            yield meaning, value
        return
    shown = [index for index in range(line.start, line.end) if layout.pieces[index].strip()]
    # A label in an element of its own may stand anywhere in the line, and ends the value before.
    marks = [
        i for i in shown[:-1] if layout.pieces[i].rstrip().endswith(":") and _is_own(layout, i)
    ]
    first = shown[0]
    is_set_apart = _is_own(layout, first) and not layout.owners[first].link
    if is_set_apart and len(shown) > 1 and first not in marks and line.size < 200:
        marks.insert(0, first)
    known = [(index, meaning_of(layout.pieces[index].strip())) for index in marks]
    if any(meaning for _, meaning in known):
        for (index, meaning), end in zip(known, [*marks[1:], line.end], strict=True):
            if meaning:
                yield meaning, Labelled(line, index + 1, end)
    elif (colon := _COLON.search(text, 0, _LONGEST_LABEL + 4)) and colon.end() < len(text):
        label = text[: colon.start()]
        # Shops put their own name before a code's label.
        is_code = meaning_of(label.partition(" ")[2]) == "sku"
        if meaning := meaning_of(label) or ("sku" if is_code else None):
            yield meaning, Labelled(line, line.start, line.end, colon.end())
    elif line.size < 100 and (short := _SHORT_FORM.match(text)):
        meaning = meaning_of(short[1]) or ""
        if meaning in _BEFORE_DIGITS:
            yield meaning, Labelled(line, line.start, line.end, short.end())


def _is_own(layout: Layout, index: int) -> bool:
    owner = layout.owners[index]
    return owner.end - owner.start == 1 and len(layout.pieces[index].strip()) <= _LONGEST_LABEL


def _beside(layout: Layout, line: Line) -> Labelled | None:
    """Return the value of a label that has a line to itself."""
    lines, box = layout.lines, line.block
    if line.index + 1 == len(lines) or (line.linked > 0.5 and box.tag not in _CELLS):
        return None
    while box.parent and box.tag not in _CELLS and box.parent.last - box.parent.first == 1:
        box = box.parent
    following, parent = lines[line.index + 1], box.parent
    if parent is None or following.index >= parent.last:
        return None
    value = next((b for b in following.block.ancestors() if b.parent is parent), following.block)
    size = parent.last - parent.first
    has_colon = line.text.endswith((":", "："))
    if box.tag in _CELLS and box.last - box.first == 1:
        if value.tag not in ("td", "dd"):
            return None
        last = value.last
        while value.tag == "dd" and last < parent.last and lines[last].block.tag == "dd":
            last += 1
    elif parent.first == line.index and (has_colon or box.tag not in HEADINGS or size < 4):
        last = parent.last if size < 40 else value.last
    elif has_colon or (box.tag not in (value.tag, "h1", "h2") and following.size < 80):
        last = value.last if value.first == following.index else following.index + 1
    else:
        return None
    end = following.index
    while end < min(last, len(lines)) and not _is_label(lines[end].text):
        end += 1
    return Labelled(line, following.start, lines[end - 1].end) if end > following.index else None


def _is_label(text: str) -> bool:
    label, colon, rest = text.partition(":")
    return bool(meaning_of(label)) or bool(colon and not rest)
