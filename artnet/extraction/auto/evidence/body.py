"""The main text of a page: the element that holds most prose and least else, and then its lines."""

import re
from collections import defaultdict
from itertools import accumulate

from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import HEADINGS, Box, Layout, Line

_NOT_TEXT = h.NOT_MAIN & ~h.FORMER | h.INFOBOX
_SENTENCE_END = re.compile(r"[.!?…。！？:।؟][\"”“’'»«)\]]*$")
_POINTER = re.compile(
    r"\W*(?:(?:also )?read(?: more| also| next)?|see also|see more|related(?: \w+)?|more|watch"
    r"|don.t miss|(?:lesen sie|lies) auch|mehr zum thema|auch interessant|(?:[àa] )?lire aussi"
    r"|(?:lee|lea|ver) también|leggi anche|leia (?:também|mais)|lees ook|czytaj (?:też|także)"
    r"|čtěte také|читайте также|tags?|photos?|fotos?|image(?: credit)?|bild)\s*[:|–]",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"\W*(?:advertisement|anzeige|werbung|publicité|publicidad|pubblicità|reklama|loading|sponsored"
    r"|(?:story|article) continues.*|continue reading.*|share this.*|like this|related)\W*$"
    r"|(?:©|copyright (?:©|\(c\)|\d{4})|(?:sign up|subscribe) (?:for|to) (?:our|the)|click here"
    r"|follow .{2,40} on (?:twitter|facebook|instagram))",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"^(?i:by|von|par|por|door|published|posted|updated|veröffentlicht|aktualisiert)\b.{0,80}$"
    r"|^[^\d]{0,25}\d\d?\b.{1,16}\b20\d\d\b.{0,30}$"
)
"""A byline or a date on a line of its own."""
_PROSE = 70


def main_lines(layout: Layout, heading: Box | None) -> list[Line]:
    """Return the lines of the main text, without its title, captions, bylines and teasers."""
    root = _container(layout, heading)
    first = root.first
    lines = layout.lines[first : root.last]
    if heading is not None and root.holds(heading):
        before = sum(_weight(line) for line in layout.lines[first : heading.first])
        if before < 400:
            lines = layout.lines[heading.last : root.last]
    unwanted = _NOT_TEXT & ~root.zone
    teasers = _teasers(layout, root)
    kept = [
        line
        for line in lines
        if not (line.zone & unwanted and not _is_quoted(line)) and line.index not in teasers
    ]
    return _trimmed([line for line in kept if _is_text(line)])


def is_prose(line: Line) -> bool:
    """Return whether a line reads as running text."""
    is_long = line.size > 2 * _PROSE or (line.size > 40 and _SENTENCE_END.search(line.text))
    return bool(is_long) and line.linked < 0.6 and line.block.tag not in HEADINGS


def _weight(line: Line) -> float:
    """Return how much a line speaks for the element around it being the main text."""
    if line.zone & (h.FURNITURE | h.WIDGET):
        return -0.3 * min(line.size, 300) - 5
    if line.zone & (h.CAPTION | h.META | h.AUTHOR):
        return -5
    if line.linked > 0.6:
        return -0.6 * line.size - 10
    if is_prose(line):
        return line.size * (1 - line.linked)
    return 0.3 * line.size if line.block.tag in ("p", "li", "td", "pre") else -5


def _container(layout: Layout, heading: Box | None) -> Box:
    lines = layout.lines
    weights = [_weight(line) for line in lines]
    for box in _excerpts(layout):
        weights[box.first : box.last] = [min(w, 10) for w in weights[box.first : box.last]]
    if heading is not None:
        # Text before the title is of another item.
        for index in range(heading.first):
            weights[index] = min(weights[index], weights[index] * 0.3)
    sums = [0.0, *accumulate(weights)]

    def score(box: Box) -> float:
        return sums[min(box.last, len(lines))] - sums[box.first]

    def nearness(box: Box) -> float:
        gap = 0 if heading is None else max(0.0, prose[box.first] - prose[heading.first] - 500)
        return 1 / (1 + gap / 2000)

    prose = [0.0, *accumulate(max(0.0, weight) for weight in weights)]
    boxes = [box for box in layout.boxes if box.last > box.first and score(box) > 0]
    if not boxes:
        return layout.boxes[0]
    best = max(reversed(boxes), key=lambda box: score(box) * nearness(box))
    # An element inside it that has nearly all of its prose leaves out the matter around the text.
    chosen = best
    for box in boxes:
        if box.tag != "p" and box.last - box.first > 1 and chosen.holds(box):
            is_named = box.hints & h.CONTENT or box.tag == "article"
            if score(box) >= (0.65 if is_named else 0.85) * score(best):
                chosen = box
    return chosen


def _excerpts(layout: Layout) -> list[Box]:
    """Return the runs of small elements that each open with a link to another page of the site."""
    runs: dict[Box | None, list[Box]] = defaultdict(list)
    for box in layout.boxes:
        if 2 <= box.last - box.first <= 8 and box.tag in ("li", "div", "article"):
            lines = layout.lines[box.first : box.last]
            title = next((line for line in lines[:3] if line.linked > 0.9), None)
            if title and sum(line.size > _PROSE and line.linked < 0.5 for line in lines) == 1:
                hrefs = (x.element.get("href", "") for x in layout.links(title.start, title.end))
                if any(href.startswith(("/", layout.origin or "/")) for href in hrefs):
                    runs[box.parent].append(box)
    return [box for run in runs.values() if len(run) >= 3 for box in run]


def _teasers(layout: Layout, root: Box) -> set[int]:
    """Return the lines of inner elements that are mostly links, or that lead to another page."""
    dropped: set[int] = set()
    size = layout.length(root)
    for line in layout.lines[root.first : root.last]:
        if line.linked < 0.8 or line.index in dropped:
            continue
        for box in line.block.ancestors():
            if box is root or layout.length(box) * 3 > size or box.last - box.first > 40:
                break
            inside = layout.lines[box.first : box.last]
            if box.tag in ("div", "ul", "section", "article") and not _is_quoted(line):
                linked = sum(each.size * each.linked for each in inside)
                if linked > 0.4 * sum(each.size for each in inside):
                    dropped.update(range(box.first, box.last))
    return dropped


def _is_quoted(line: Line) -> bool:
    parent = line.block.parent
    return line.block.tag == "blockquote" or (parent is not None and parent.tag == "blockquote")


def _is_text(line: Line) -> bool:
    if line.size < 250 and (_NOTICE.match(line.text) or _POINTER.match(line.text)):
        return False
    if line.linked > 0.9 and not _is_quoted(line):
        return line.block.tag in ("td", "th") or line.text.startswith(("http", "www."))
    parent = line.block.parent
    is_figure = line.block.tag == "figure" or (parent is not None and parent.tag == "figure")
    return not is_figure or line.block.tag in ("blockquote", "pre")


def _trimmed(lines: list[Line]) -> list[Line]:
    """Cut the scraps before the first paragraph and after the last."""

    def belongs(line: Line) -> bool:
        if not is_prose(line) and _CREDIT.search(line.text):
            return False
        return is_prose(line) or line.block.tag in ("p", "li", "td", "pre", "dd", "blockquote")

    inner = [index for index, line in enumerate(lines) if belongs(line)]
    if not inner:
        return lines
    start = inner[0] - (inner[0] > 0 and lines[inner[0] - 1].block.tag in ("h2", "h3"))
    return lines[start : inner[-1] + 1]
