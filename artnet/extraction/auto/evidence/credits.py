"""Where an article's byline and date stand: near its title, or else at the end of its text."""

import re
from collections.abc import Iterator

from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import Box, Layout, Line

AT_END = 12
"""The least distance of anything that is not near the title."""
_PICTURE = re.compile(r"(?i)©|photo|foto|bild|image|illustra|quelle|credit|getty")


class CreditArea:
    """The lines and elements that may hold an article's credits, each with its distance."""

    def __init__(self, layout: Layout, heading: Box | None, top: int, body: list[Line]) -> None:
        self._layout = layout
        self._heading = heading
        self._top = top
        self.start, self._end = (body[0].index, body[-1].index) if body else (top, top)

    def boxes(self) -> Iterator[tuple[float, Box]]:
        """Yield the links, and the elements that are named as an author or a date."""
        for box in self._layout.boxes:
            if box.hints & (h.AUTHOR | h.DATE) or box.link is box:
                away = self._distance(box.first)
                if away is not None and not self._is_elsewhere(box):
                    yield away, box

    def lines(self) -> Iterator[tuple[float, Line]]:
        for line in self._layout.lines[max(0, self._top - 6) : max(self._end, self._top) + 16]:
            away = self._distance(line.index)
            is_title = self._heading and line.index == self._top
            if away is not None and not is_title and not self._is_elsewhere(line.block):
                yield away, line

    def _distance(self, index: int) -> float | None:
        top = self._top
        if top - 6 <= index <= max(self.start, top) + 6:
            return min(10.0, (top - index) * 1.5 if index < top else (index - top) / 2)
        return AT_END + abs(index - self._end) if -3 <= index - self._end <= 15 else None

    def _is_elsewhere(self, box: Box) -> bool:
        """Return whether an element credits a picture, a comment or another article."""
        layout, heading, zone = self._layout, self._heading, box.zone & (h.CAPTION | h.FURNITURE)
        if not zone or zone & (h.COMMENT | h.RELATED):
            return bool(zone)
        if heading and -2 <= box.first - self._top <= 5:
            return layout.length(box) > 100 or bool(_PICTURE.search(layout.text(box)))
        if zone & ~(h.FOOTER | h.ASIDE):
            return True
        # An article's own footer or margin is not the site's.
        article = next((each for each in box.ancestors() if each.tag == "article"), None)
        return article is None or (heading is not None and not article.holds(heading))
