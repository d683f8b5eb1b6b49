"""The title of a page's main item, and the heading that shows it."""

import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import urlsplit

from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import HEADINGS, Box, Layout
from artnet.extraction.auto.wording import key, plain_text, words

_SEPARATOR = re.compile(r"(\s+(?:[-–—·•»«›/~ǀ]|::?|--|>>?)\s+|\s*[|｜]\s*|:\s+)")
_LONGEST = 250


class Titles:
    """Compares the titles that a page declares with the headings that it shows."""

    def __init__(self, layout: Layout, stated: Iterable[str], sites: Iterable[str]) -> None:
        self._layout = layout
        host = (urlsplit(layout.page.url).hostname or "").removeprefix("www.")
        names = [layout.meta("og:site_name"), layout.meta("application-name"), *sites]
        names += [layout.text(box) for box in layout.boxes if _is_site_name(box, layout)][:3]
        self._host = key(host)
        self._sites = {key(name) for name in (*names, host, *host.split(".")[:-1])} - {""}
        titles = [*stated, layout.meta("og:title"), layout.meta("twitter:title"), layout.page.title]
        cleaned = (self.without_site(plain_text(title[: 4 * _LONGEST])) for title in titles)
        self.declared = [title for title in cleaned if key(title)]
        """The titles in the markup, best first, without the site's name."""

    def is_site(self, text: str) -> bool:
        """Return whether a text is the site's name."""
        name = key(text)
        return name in self._sites or name.removeprefix("www").removeprefix("the") in self._sites

    def without_site(self, title: str) -> str:
        """Return a title without the site's name, and without the slogan that follows that."""
        parts = _SEPARATOR.split(title.strip(" |"))
        for index in range(2, len(parts), 2):
            rest = "".join(parts[index:])
            is_cut = parts[index - 1].strip() != ":"
            if self.is_site(rest) or (is_cut and self._names_site(parts[index])):
                return "".join(parts[: index - 1])
        for index in range(len(parts) - 2, 0, -2):
            if self.is_site("".join(parts[:index])):
                return "".join(parts[index + 1 :])
        bracket = re.fullmatch(r"(.+) \(([^()]+)\)", title)
        return bracket[1] if bracket and self.is_site(bracket[2]) else "".join(parts)

    @cached_property
    def heading(self) -> Box | None:
        """The element that shows the title."""
        layout = self._layout
        declared = [set(words(title)) for title in self.declared if not self.is_site(title)]
        parts = {key(part) for title in self.declared for part in _SEPARATOR.split(title)[::2]}
        whole = {key(title) for title in self.declared}
        firsts = [box for box in layout.boxes if box.tag == "h1" and layout.length(box)]
        best, most = None, 0.5
        for box in layout.boxes:
            is_heading = box.tag in HEADINGS
            if not (is_heading or box.hints & h.TITLE) or not 0 < layout.length(box) < _LONGEST:
                continue
            text = layout.text(box)
            own, name = set(words(text)), key(text)
            if not own or self.is_site(text) or _is_site_name(box, layout):
                continue
            score = max(
                (2 * len(own & each) / (len(own) + len(each)) for each in declared), default=0
            )
            if name in whole or name in parts:
                score = 1.0 if name in whole else max(score, min(0.85, 0.2 + len(name) / 30))
            if box.tag == "h1" or "h1" in box.element.get("class", "").split():
                score += 0.45 + 0.2 * (len(firsts) == 1) + 0.1 * (len(own) > 3)
            else:
                score += 0.1 * is_heading + 0.05 * (box.tag == "h2")
            score += 0.1 * bool(box.hints & h.TITLE) - 0.45 * bool(box.zone & h.FURNITURE)
            if box.hints & h.TITLE and is_heading and _opens_article(box):
                score += 0.3
            if score > 0.05 and is_heading and _leads_prose(box, layout):
                score += 0.3
            if score > most + 0.02:
                best, most = box, score
        return best or self._plain_line(whole | {part for part in parts if len(part) > 15})

    @cached_property
    def shown(self) -> str:
        """The title as the heading shows it, without a kicker, badge or link beside it."""
        box, layout = self.heading, self._layout
        if box is None:
            return ""
        whole = {key(title): title for title in self.declared}
        text = plain_text(layout.text(box))
        shown = [index for index in range(box.start, box.end) if key(layout.pieces[index])][:12]
        spans = ((start, end) for start in shown for end in shown if start <= end)
        parts = (plain_text(layout.between(start, end + 1)) for start, end in spans)
        declared = [part for part in parts if key(part) in whole and len(part) * 2 > len(text)]
        if declared and len(key(shortest := min(declared, key=len))) < len(key(text)):
            return shortest.lstrip(":–- ")
        return self.without_site(re.sub(r"^\d\d?\.\d\d?\.\d{4} ?[-–:|] ", "", text))

    def _names_site(self, text: str) -> bool:
        name = key(text)
        if self.is_site(text):
            return True
        longer = (site for site in self._sites if len(site) > 4 and name.startswith(site))
        return len(name) > 4 and (
            any(len(name) < len(s) + 12 for s in longer) or name in self._host
        )

    def _plain_line(self, names: set[str]) -> Box | None:
        """Find a title that is set in bold or large type, with no heading element."""
        for line in self._layout.lines[:400]:
            is_plain = line.size < _LONGEST and not line.zone & h.FURNITURE and line.linked < 0.5
            if is_plain and key(line.text) in names and not self.is_site(line.text):
                bounds = line.start, line.index, None, line.end, line.index + 1, line.zone
                return Box(line.block.element, "div", line.block, 0, *bounds)
        return None


def _is_site_name(box: Box, layout: Layout) -> bool:
    if box.hints & h.SITE_NAME and box.first < 12:
        return 0 < layout.length(box) < 60
    if box.tag != "h1":
        return False
    links = layout.links(box.start, box.end)
    target = layout.page.resolve(links[0].element.get("href", "")) if links else None
    return bool(target and target != layout.page.url and urlsplit(target)[2:4] == ("/", ""))


def _leads_prose(box: Box, layout: Layout) -> bool:
    following = layout.lines[box.last : box.last + 8]
    return any(line.size > 150 and not line.zone & h.FURNITURE for line in following)


def _opens_article(box: Box) -> bool:
    return any(each.tag == "article" and box.first - each.first < 4 for each in box.ancestors())
