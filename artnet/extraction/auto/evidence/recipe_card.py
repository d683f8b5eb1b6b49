"""The ingredients and steps that a page shows, found by their headings, names and amounts."""

import re
from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import dropwhile, groupby, islice, takewhile
from operator import and_

from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.body import is_prose
from artnet.extraction.auto.evidence.labels import meaning_of
from artnet.extraction.auto.evidence.layout import HEADINGS, Box, Layout, Line
from artnet.extraction.auto.wording import words
from artnet.text import squeeze

_DIGIT = r"[\d¼½¾⅓⅔⅛]"
_AMOUNT = re.compile(rf"^\W{{0,3}}{_DIGIT}|{_DIGIT} ?(?:g|kg|ml|dl|l)\b|{_DIGIT} [^\W\d]+\.?$")
_SPOON = re.compile(
    rf"{_DIGIT} ?(?:cups?|tb?sp|t(?:able|ea)spoons?|EL|TL|c\. à|cuill|cucharad|cucchia|colher|łyż"
    r"|lží|lži|msk|tsk|spsk|eetlepel|theelepel)",
    re.IGNORECASE,
)
_SERVINGS = re.compile(r"(?i)(?:\w+ )?\d+ ?(?:servings?|people|person\w*|portion\w*)$")
_AFTER = re.compile(
    r"(?i)(?:recipe )?(?:notes?|tips?|nutrition\w*|video|equipment|comments?|related)\b"
)
_NOT_TEXT = h.FURNITURE | h.WIDGET | h.CAPTION
_LONGEST_INGREDIENT = 200


class RecipeCard:
    """The visible recipe of a page. Both lists are empty if there is none."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._titles = {
            line.index: meaning
            for line in layout.lines
            if not line.zone & h.FURNITURE & ~h.ASIDE and (meaning := _announces(line))
        }

    @property
    def is_whole(self) -> bool:
        """Whether it has ingredients with amounts, and steps."""
        amounts = _count_amounts(self.ingredients)
        return amounts >= 2 and amounts * 3 >= len(self.ingredients) and bool(self.steps)

    @cached_property
    def ingredients(self) -> list[str]:
        return [text for text in self._best_list[0] if not _SERVINGS.match(text)]

    @cached_property
    def steps(self) -> list[str]:
        for lines in self._sections("_steps", h.STEP):
            texts = self._entries(lines, 5000)
            if sum(map(len, texts)) > 60:
                return texts
        # Steps with no heading are the paragraphs that follow the ingredients.
        start = self._best_list[1]
        following = self._layout.lines[start : start + 100] if start else []
        rest = dropwhile(lambda line: not is_prose(line) or _AMOUNT.match(line.text), following)
        return [line.text for line in takewhile(_goes_on, rest) if line.linked < 0.5]

    @cached_property
    def _best_list(self) -> tuple[list[str], int]:
        """The ingredients, and the index of their first line."""
        sections = [lines for lines in self._sections("_ingredients", h.INGREDIENT) if lines]
        lists = [(self._entries(lines, _LONGEST_INGREDIENT), lines[0].index) for lines in sections]
        if all(_count_amounts(texts) < 2 for texts, _ in lists):
            lists += [([line.text for line in run], run[0].index) for run in self._measured_runs()]
        # Of two lists with the same amounts, the shorter has less besides them.
        return max(lists, key=lambda e: 3 * _count_amounts(e[0]) - len(e[0]), default=([], 0))

    def _sections(self, meaning: str, hint: int) -> Iterator[list[Line]]:
        """Yield the lines under each heading of this meaning, then those in elements so named."""
        lines = self._layout.lines
        titles = [lines[index] for index, each in self._titles.items() if each == meaning]
        # A blog tells its story under wordy headings, and gives the recipe last under plain ones.
        for title in sorted(titles, key=lambda t: (meaning_of(t.text) is None, -t.index))[:6]:
            ends = (box.last for box in title.block.ancestors() if box.last - title.index > 3)
            section: list[Line] = []
            for line in lines[title.index + 1 : min(next(ends, len(lines)), title.index + 150)]:
                tags = (line.block.tag, title.block.tag)
                is_peer = HEADINGS.issuperset(tags) and tags[0] <= tags[1] and not line.zone & hint
                is_other = self._titles.get(line.index, meaning) != meaning
                if is_other or _ends(line) or (is_peer and section):
                    break
                if line.index not in self._titles:
                    section.append(line)
            yield section
        other = (h.INGREDIENT | h.STEP | h.FURNITURE) & ~hint
        named = (line for line in lines if line.zone & hint and not line.zone & other)
        yield [line for line in islice(named, 150) if line.index not in self._titles]

    def _measured_runs(self) -> Iterator[list[Line]]:
        """Yield runs of short lines that are measured in spoons and cups, as ingredients are."""

        def form(line: Line) -> str:
            is_entry = line.size < 120 and not line.zone & _NOT_TEXT and not line.text.endswith(".")
            return line.block.tag if is_entry else ""

        for tag, group in groupby(self._layout.lines, form):
            run = list(group) if tag in ("li", "p") else []
            if sum(bool(_SPOON.search(line.text)) for line in run) >= 2:
                yield [line for line in run if not meaning_of(line.text.split()[0])]

    def _entries(self, lines: list[Line], longest: int) -> list[str]:
        """Return a section's list items or rows, or its paragraphs if it has neither."""
        # A zone that covers the whole section is the recipe's own, whatever it is called.
        everywhere = reduce(and_, (line.zone for line in lines), -1)
        lines = [line for line in lines if not line.zone & _NOT_TEXT & ~everywhere]
        rows: dict[Box, list[str]] = {}
        for line in lines:
            row = _row_of(line, is_ingredient=longest == _LONGEST_INGREDIENT)
            if row is not None and row.first >= lines[0].index:
                rows.setdefault(row, []).append(self._spaced(line))
        texts = [" ".join(parts) for parts in rows.values()]
        if len(texts) < 2:
            plain = [x for x in lines if x.block.tag not in HEADINGS and not x.text.endswith(":")]
            texts = [self._spaced(line) for line in plain]
            texts = texts[:1] + list(takewhile(lambda text: len(text) <= longest, texts[1:]))
        return [text.lstrip("▢☐•*–- ") for text in texts if 2 < len(text) <= longest]

    def _spaced(self, line: Line) -> str:
        """Return a line with the space after an amount that only a style sheet shows."""
        text = ""
        for piece in self._layout.pieces[line.start : line.end]:
            text += f" {piece}" if text[-1:].isdigit() and piece[:3].isalpha() else piece
        return squeeze(text)


def _row_of(line: Line, *, is_ingredient: bool) -> Box | None:
    near = list(islice(line.block.ancestors(), 4))
    row = next((box for box in near if box.tag in ("li", "tr")), None)
    if row is None and is_ingredient and line.block.tag == "div":
        # An amount and its ingredient, each in a block of its own.
        row = next((box for box in near if box.last - box.first == 2), None)
    return row


def _count_amounts(texts: list[str]) -> int:
    return sum(bool(_AMOUNT.search(text)) for text in texts)


def _announces(line: Line) -> str | None:
    if line.size > 70 or (line.linked > 0.5 and line.block.tag not in HEADINGS):
        return None
    meaning = meaning_of(line.text)
    is_title = line.block.tag in HEADINGS or line.text.endswith(":")
    if meaning is None and (is_title or line.size < 32) and not line.text[0].isdigit():
        parts = words(line.text) or [""]
        if parts[0] != "step" and (is_title or meaning_of(parts[0]) == "_ingredients"):
            starts = (parts[0], " ".join(parts[:3]), parts[-1])
            meaning = next(filter(None, map(meaning_of, starts)), None)
    return meaning if meaning in ("_ingredients", "_steps") else None


def _ends(line: Line) -> bool:
    return bool(_AFTER.match(line.text)) and (line.size < 30 or ":" in line.text[:12])


def _goes_on(line: Line) -> bool:
    return not (line.zone & _NOT_TEXT or line.block.tag in HEADINGS or _ends(line))
