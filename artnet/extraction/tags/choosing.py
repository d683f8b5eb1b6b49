"""Which of a page's lists of tags belong to its main item, and not to the site or to another."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from artnet.extraction.tags.keywords import Keywords
from artnet.extraction.tags.labels import text_of
from artnet.extraction.tags.lists import TagList, find_lists
from artnet.extraction.tags.signs import may_show_tags, name_words
from artnet.extraction.tags.tag import Tag, clean_label, spelling_key
from artnet.text import fold
from artnet.web.page import Page

ENOUGH = 2
"""The score that a list needs: one strong sign, with nothing against it."""
_CERTAIN = 4
"""Signs add up to no more, because a site's cloud has them all too."""

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_REGIONS = {
    "menu": r"(?:sub|main|top|mega)?(?:menu|nav|navbar|navigation)|breadcrumbs?|dropdown|offcanvas",
    "edge": r"(?:site|page)?(?:header|footer)|masthead|colophon|topbar|banner|contentinfo",
    "side": r"aside|side(?:bar)?s?|secondary|complementary|rail",
    "widget": r"widgets?",
    "cloud": r"(?:tag)?cloud|tagadelic|wolke|nuage|nube",
    "others": r"trend(?:ing|s)?|popular|hot|recommend\w*|teasers?|latest|recent|comments?|filters?"
    r"|facets?|related[-_]+(?:posts?|articles?|stories|news|products?)|(?:all|top)[-_]tags",
}
_REGION = re.compile(
    "(?<![a-z])(?:{})(?![a-z])".format("|".join(f"(?P<{k}>{v})" for k, v in _REGIONS.items()))
)
# Names that only sound like a region of the site.
_OWN_PART = re.compile(
    r"\S*(?:post|entry|article|story|content|single|question|product|recipe)[-_]+(?:header|footer)"
    r"|(?:has|with|no|without)[-_]\S+|elementor-widget\S*|\S*(?:text|btn|bg|color)-secondary"
    r"|\b(?:tag|category)-(?!cloud)\S+"
)
_SITE_WIDE = re.compile(
    r"\b(?:popul|trend|top\b|hot\b|all\b|alle\b|browse|beliebt|häufig|meist|aktuell|cloud|nuage"
    r"|nube|nuvem|tendenc|oblíben|nejčast|популярн|облако)|wolke|cloud|热门|人気"
)
_HOME = re.compile(r"(?:https?://[^/]+)?/|https?://[^/]+")
_SITE_TITLE = re.compile("(?:site|blog)[-_]?(?:title|name)|logo")
_FONT_SIZE = re.compile(r"font-size:\s*([\d.]+)")
_DIGITS = re.compile(r"\d+")


def shown_tags(page: Page, keywords: Keywords) -> list[Tag]:
    """Return the tags that a reader sees on the main item."""
    scored: list[tuple[int, TagList]] = []
    item = None
    for lists in find_lists(page) if may_show_tags(page) else ():
        if lists:
            item = item or _MainItem(page, keywords)
            scored = item.judge(lists)
            if max(score for score, _ in scored) > ENOUGH:
                break
    needed = max(ENOUGH, min(_CERTAIN, max((score for score, _ in scored), default=0)) - 1)
    return [tag for score, found in scored if score >= needed for tag in found.tags()]


class _MainItem:
    """Where a page's main item lies, and what is known of it."""

    def __init__(self, page: Page, keywords: Keywords) -> None:
        self._page = page
        self._keywords = keywords
        self._prose = _main_prose(page)
        self._headline = _headline(page, keywords)
        self._spine = {
            element
            for start in (self._headline, self._prose, page.tree.find("body"), page.tree)
            if start is not None
            for element in (start, *start.iterancestors())
        }

    def judge(self, lists: list[TagList]) -> list[tuple[int, TagList]]:
        """Weigh the signs for each list against what its place and its look say."""
        paths = {found.holder: self._path(found.holder) for found in lists}
        patterns = {holder: _pattern(path) for holder, path in paths.items()}
        repeats = Counter(patterns.values())
        return [
            (self._score(found, paths[found.holder], repeats[patterns[found.holder]]), found)
            for found in lists
        ]

    def _score(self, found: TagList, path: list[HtmlElement], repeats: int) -> int:
        score = min(_CERTAIN, sum(found.signs.values())) - self._misplaced(path)
        if score < ENOUGH - 2 or self._in_teaser(path) or self._leads_away(found):
            return -1
        if len(path) > 1 and repeats > 2:
            score -= 4
        if found.signs == {"label": 2} and len(path) > 3 and not self._within_article(path[-1]):
            score -= 1
        if _looks_site_wide(found):
            score -= 3
        if not found.signs.keys() & {"rel", "label"}:
            score -= 3 * _in_sentence(found) + (len(found.items) == 1 and len(found.signs) == 1)
        if score < ENOUGH - 2 or score >= _CERTAIN - 1 and "rel" in found.signs:
            return score
        labels = [clean_label(tag.label) for tag in found.tags()]
        if "rel" not in found.signs and sum(len(x.split()) for x in labels) > 4 * len(labels):
            return score - 3  # These are headlines.
        if 2 * sum(spelling_key(label) in self._declared for label in labels) > len(labels):
            return score + 2
        if score == ENOUGH - 1 and len(labels) > 1:
            return score + (2 * sum(fold(label) in self._text for label in labels) >= len(labels))
        return score

    def _path(self, holder: HtmlElement) -> list[HtmlElement]:
        """Return the elements around a list that do not also hold the main item."""
        return list(takewhile(lambda e: e not in self._spine, (holder, *holder.iterancestors())))

    def _misplaced(self, path: list[HtmlElement]) -> int:
        if not path:
            return 0
        regions = {
            region
            for e in path
            for region in _regions(
                f"{e.tag} {e.get('class', '')} {e.get('id', '')} {e.get('role')}"
            )
        }
        if self._within_article(path[-1]):
            return 3 * ("others" in regions) + bool(regions & {"menu", "side", "widget", "cloud"})
        costs = {"menu": 3, "edge": 3, "side": 3, "widget": 2, "cloud": 1, "others": 3}
        return sum(costs[region] for region in regions)

    def _within_article(self, element: HtmlElement) -> bool:
        if element.getparent() is self._prose and element.getparent().tag != "body":
            return True
        return any(
            e.tag == "article" or "hentry" in e.get("class", "") for e in element.iterancestors()
        )

    def _in_teaser(self, path: list[HtmlElement]) -> bool:
        """Tell whether a list lies in an entry whose title links to another page."""
        for entry in path:
            titles = list(islice(entry.iter(*_HEADINGS), 4))
            if len(titles) > 3:
                return False
            if not titles or not (entry.tag in ("article", "li") or _has_twin(entry)):
                continue
            if entry.tag == "article" and self._headline is not None and len(titles) == 1:
                if titles[0].tag != "h1" and _has_twin(entry):
                    return True
            for title in titles:
                link = next(title.iter("a"), next(title.iterancestors("a"), None))
                if link is not None and path[0] not in link.iterancestors():
                    target = self._page.resolve(link.get("href", "")) or self._page.url
                    if urlsplit(target)[2:4] != urlsplit(self._page.url)[2:4]:
                        return True
        return False

    def _leads_away(self, found: TagList) -> bool:
        """Tell whether links with only one sign, and that not ``rel``, go to another site."""
        if len(found.signs) > 1 or "rel" in found.signs or not found.items:
            return False
        target = self._page.resolve(found.items[0].get("href", "")) or ""
        return target.startswith("http") and _site(target) != _site(self._page.url)

    @cached_property
    def _declared(self) -> set[str]:
        labels = [tag.label for tag in (*self._keywords.tags(), *self._keywords.loose())]
        # WordPress and Ghost repeat a post's tags as its classes.
        names = (name for element in self._spine for name in element.get("class", "").split())
        labels += [name[4:] for name in names if name.startswith("tag-")]
        return {spelling_key(label) for label in labels}

    @cached_property
    def _text(self) -> str:
        paragraphs = () if self._prose is None else self._prose.iterchildren("p")
        return fold(" ".join([self._page.title, *map(text_of, paragraphs)])[:10_000])


def _headline(page: Page, keywords: Keywords) -> HtmlElement | None:
    """Return the heading that the page's title repeats, or else its first ``<h1>``."""
    title = f"{page.title} {keywords.title}".casefold()
    best, longest = None, 0
    for heading in islice(page.tree.iter("h1", "h2", "h3"), 40):
        text = text_of(heading).casefold()
        if len(text) > longest and text in title and (heading.tag == "h1" or len(text) > 10):
            if not _names_the_site(heading):
                best, longest = heading, len(text)
    first = (heading for heading in page.tree.iter("h1") if not _names_the_site(heading))
    return next(first, None) if best is None else best


def _names_the_site(heading: HtmlElement) -> bool:
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    home = any(_HOME.fullmatch(link.get("href", "")) for link in links)
    return home or _SITE_TITLE.search(heading.get("class", "")) is not None


def _main_prose(page: Page) -> HtmlElement | None:
    """Return the element whose paragraphs hold the most text."""
    sizes: Counter[HtmlElement | None] = Counter()
    for paragraph in islice(page.tree.iter("p"), 300):
        sizes[paragraph.getparent()] += len(paragraph.text or "")
    best = sizes.most_common(1)
    return best[0][0] if best and best[0][1] > 400 else None


@lru_cache(maxsize=4096)
def _regions(names: str) -> frozenset[str]:
    words = _OWN_PART.sub("", name_words(names))
    regions = {found.lastgroup or "" for found in _REGION.finditer(words)}
    if re.search(r"(?:post|entry|article)[-_]+(?:header|footer)", names):
        regions.discard("edge")
    return frozenset(regions)


def _pattern(path: Iterable[HtmlElement]) -> tuple[object, ...]:
    return tuple((e.tag, _first_class(e)) for e in path)


def _first_class(element: HtmlElement) -> str:
    return _DIGITS.sub("", element.get("class", "").strip().partition(" ")[0])


def _has_twin(entry: HtmlElement) -> bool:
    near = (*islice(entry.itersiblings(), 2), *islice(entry.itersiblings(preceding=True), 2))
    return any(e.tag == entry.tag and _first_class(e) == _first_class(entry) for e in near)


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


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]
