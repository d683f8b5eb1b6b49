"""Which of a page's lists of tags belong to its main item, and not to the site or to another."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from lxml.html import HtmlElement

from artnet.extraction.tags.keywords import Keywords, host_of
from artnet.extraction.tags.labels import text_of
from artnet.extraction.tags.layout import Branch, Layout, shape
from artnet.extraction.tags.lists import TagList, find_lists
from artnet.extraction.tags.signs import STRONG, places_of_signs
from artnet.extraction.tags.tag import Tag, clean_label, spelling_key
from artnet.text import fold
from artnet.web.page import Page

_ENOUGH = STRONG
"""The score that a list needs: one strong sign, with nothing against it."""
_CERTAIN = 4
"""Signs add up to no more, because a site's cloud has them all too."""
_AGREED = 2
"""What a list gains if the page declares the same keywords, which is the most that it can."""
_COSTS = {"menu": 3, "edge": 3, "side": 3, "widget": 2, "cloud": 1, "others": 3}

_SITE_WIDE = re.compile(
    r"\b(?:popul|trend|top\b|hot\b|all\b|alle\b|browse|beliebt|häufig|meist|aktuell|cloud|nuage"
    r"|nube|nuvem|tendenc|oblíben|nejčast|популярн|облако)|wolke|cloud|热门|人気"
)
_FONT_SIZE = re.compile(r"font-size:\s*([\d.]+)")


def shown_tags(page: Page, keywords: Keywords) -> list[Tag]:
    """Return the tags that a reader sees on the main item."""
    if not (places := places_of_signs(page)):
        return []
    judge = _Judge(page, keywords)
    scored, best = [], 0
    for lists in find_lists(page, places):
        scored = list(zip(judge.scores(lists), lists, strict=True))
        best = max((score for score, _ in scored), default=0)
        if best > _ENOUGH:
            break
    needed = max(_ENOUGH, min(_CERTAIN, best) - 1)
    return [tag for score, found in scored if score >= needed for tag in found.tags()]


class _Judge:
    """Weighs the signs for a list against what its place, its look and its words say."""

    def __init__(self, page: Page, keywords: Keywords) -> None:
        self._page = page
        self._keywords = keywords

    def scores(self, lists: list[TagList]) -> list[int]:
        branches = {found.holder: self._layout.branch(found.holder) for found in lists}
        shapes = {holder: shape(branch) for holder, branch in branches.items()}
        repeats = Counter(shapes.values())
        return [self._score(f, branches[f.holder], repeats[shapes[f.holder]]) for f in lists]

    def _score(self, found: TagList, branch: Branch, repeats: int) -> int:
        score = min(_CERTAIN, sum(found.signs.values())) - self._against_place(found, branch)
        if len(branch) > 1 and repeats > 2:
            score -= _CERTAIN
        if score + _AGREED < _ENOUGH or self._layout.is_teaser(branch) or self._leads_away(found):
            return 0
        score -= _against_look(found)
        if score + _AGREED < _ENOUGH or (score > _ENOUGH and "rel" in found.signs):
            return score
        return score + self._for_words(found, score)

    def _against_place(self, found: TagList, branch: Branch) -> int:
        regions = self._layout.regions(branch)
        if self._layout.is_within_item(branch):
            return _COSTS["others"] if "others" in regions else int(bool(regions - {"edge"}))
        if regions == {"edge"} and self._layout.is_small_part(branch, len(found.items)):
            return 0  # The item's own header or footer.
        # Far from the item, a mere "Topics" heads the site's sections.
        far = found.signs == {"label": STRONG} and len(branch) > 3
        return far + sum(_COSTS[region] for region in regions)

    def _for_words(self, found: TagList, score: int) -> int:
        labels = [clean_label(tag.label) for tag in found.tags()]
        if "rel" not in found.signs and sum(len(x.split()) for x in labels) > 4 * len(labels):
            return -3  # These are headlines.
        if 2 * sum(spelling_key(label) in self._declared for label in labels) > len(labels):
            return _AGREED
        if score == _ENOUGH - 1 and len(labels) > 1:
            return int(2 * sum(fold(label) in self._text for label in labels) >= len(labels))
        return 0

    def _leads_away(self, found: TagList) -> bool:
        """Tell whether links with only one sign, and that not ``rel``, go to another site."""
        if len(found.signs) > 1 or "rel" in found.signs or not found.items:
            return False
        there = host_of(self._page.resolve(found.items[0].get("href", "")) or "")
        return bool(there) and there.split(".")[-2:] != host_of(self._page.url).split(".")[-2:]

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._page, self._keywords.title)

    @cached_property
    def _declared(self) -> set[str]:
        labels = [tag.label for tag in (*self._keywords.tags(), *self._keywords.loose())]
        # WordPress and Ghost repeat a post's tags as its classes.
        names = (name for each in self._layout.spine for name in each.get("class", "").split())
        labels += [name[4:] for name in names if name.startswith("tag-")]
        return {spelling_key(label) for label in labels}

    @cached_property
    def _text(self) -> str:
        prose = self._layout.prose
        paragraphs = () if prose is None else prose.iterchildren("p")
        return fold(" ".join([self._page.title, *map(text_of, paragraphs)])[:10_000])


def _against_look(found: TagList) -> int:
    cost = 3 * _looks_site_wide(found)
    if not found.signs.keys() & {"rel", "label"}:
        cost += 3 * _in_sentence(found) + (len(found.items) == 1 and len(found.signs) == 1)
    return cost


def _looks_site_wide(found: TagList) -> bool:
    sizes = {size for item in found.items for size in _FONT_SIZE.findall(item.get("style", ""))}
    if len(sizes) > 1 or len(found.items) > 60:
        return True
    if "label" in found.signs:
        return False
    for element in (found.holder, *islice(found.holder.iterancestors(), 1)):
        for before in (element.getprevious(), next(iter(element), None)):
            if before is not None and before.find(".//a") is None and before.tag != "a":
                heading = text_of(before)
                if len(heading) < 40 and _SITE_WIDE.search(heading.lower()):
                    return True
    return False


def _in_sentence(found: TagList) -> bool:
    def before(item: HtmlElement) -> str | None:
        previous = item.getprevious()
        return found.holder.text if previous is None else previous.tail

    texts = (text for item in found.items for text in (before(item), item.tail))
    return any(len(text.split()) > 4 for text in texts if text)
