"""Where a page's main item lies, and what the parts around it are."""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice, takewhile

from lxml.html import HtmlElement

from artnet.extraction.tags.labels import text_of
from artnet.extraction.tags.signs import name_words
from artnet.web.likeness import names_the_site
from artnet.web.page import Page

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
_ORIGIN = re.compile(r"^\w+://[^/?#]*")
_DIGITS = re.compile(r"\d+")

Branch = list[HtmlElement]
"""An element and those around it, up to the first that also holds the main item."""


class Layout:
    """The main item is where the headline and most of the prose are."""

    def __init__(self, page: Page, other_title: str) -> None:
        self._page = page
        self._headline = _headline(page, f"{page.title} {other_title}".casefold())
        self.spine = {page.view, *page.view.iterchildren("body"), *_lineage(self._headline)}
        """The elements that hold the main item."""
        self.prose = _main_prose(page)
        # On a blog's front page the longest post is still only one of the list.
        posts = [e for e in self.branch(self.prose) if e.tag == "article" and _has_twin(e)]
        if self.is_teaser(posts):
            self.prose = None
        self.spine.update(_lineage(self.prose))

    def branch(self, element: HtmlElement | None) -> Branch:
        """Return the elements around one that do not also hold the main item."""
        return list(takewhile(lambda each: each not in self.spine, _lineage(element)))

    def regions(self, branch: Branch) -> set[str]:
        """Return what a branch is part of: menu, edge, side, widget, cloud or others."""
        names = (
            f"{e.tag!s} {e.get('class', '')} {e.get('id', '')} {e.get('role')}" for e in branch
        )
        return {region for name in names for region in _regions(name)}

    def is_within_item(self, branch: Branch) -> bool:
        """Tell whether a branch grows from the main item, and not from the page around it."""
        around = list(branch[-1].iterancestors()) if branch else []
        if not around or (around[0] is self.prose and around[0].tag != "body"):
            return True
        return any(e.tag == "article" or "hentry" in e.get("class", "") for e in around)

    def is_small_part(self, branch: Branch, links: int) -> bool:
        """Tell whether a branch stands beside the headline or prose, with few other links."""
        parent = branch[-1].getparent()
        if parent is None or parent.tag == "body" or self._headline is None or self.prose is None:
            return False
        over_headline = set(_lineage(self._headline))
        item = next(element for element in _lineage(self.prose) if element in over_headline)
        return item in _lineage(parent) and sum(1 for _ in branch[-1].iter("a")) <= links + 10

    def is_teaser(self, branch: Branch) -> bool:
        """Tell whether a branch lies in an entry that stands for another page."""
        for entry in branch:
            titles = list(islice(entry.iter(*_HEADINGS), 4))
            if len(titles) > 3:  # A whole post, or a whole part of the page.
                return entry.tag == "article" and self._links_away(titles[0])
            listed = titles and (entry.tag in ("article", "li") or _has_twin(entry))
            if listed and any(map(self._links_away, titles)):
                return True
        return False

    def _links_away(self, title: HtmlElement) -> bool:
        link = next(title.iter("a"), next(title.iterancestors("a"), None))
        if link is None or link.get("rel") in ("author", "tag"):
            return False
        target = self._page.resolve(link.get("href", "")) or self._page.url
        return _place(target) != _place(self._page.url)


def shape(branch: Branch) -> tuple[object, ...]:
    """Return what the branches that one template repeats have in common."""
    return tuple((element.tag, _first_class(element)) for element in branch)


def _lineage(element: HtmlElement | None) -> list[HtmlElement]:
    return [] if element is None else [element, *element.iterancestors()]


def _place(url: str) -> tuple[str, str]:
    path, _, query = _ORIGIN.sub("", url).partition("#")[0].partition("?")
    return path.rstrip("/"), query


def _headline(page: Page, title: str) -> HtmlElement | None:
    """Return the heading that the page's title repeats, or else its first ``<h1>``."""
    best, longest = None, 0
    for heading in islice(page.view.iter("h1", "h2", "h3"), 40):
        text = text_of(heading).casefold()
        telling = len(text) > max(longest, 0 if heading.tag == "h1" else 10) and text in title
        if telling and not names_the_site(heading):
            best, longest = heading, len(text)
    first = (heading for heading in page.landmarks["h1"] if not names_the_site(heading))
    return next(first, None) if best is None else best


def _main_prose(page: Page) -> HtmlElement | None:
    """Return the element whose paragraphs hold the most text."""
    sizes: Counter[HtmlElement | None] = Counter()
    for paragraph in page.select("p", 300):
        sizes[paragraph.getparent()] += len(paragraph.text or "")
    best = sizes.most_common(1)
    return best[0][0] if best and best[0][1] > 400 else None


@lru_cache(maxsize=4096)
def _regions(names: str) -> frozenset[str]:
    words = _OWN_PART.sub("", name_words(names[:400]))
    regions = {found.lastgroup or "" for found in _REGION.finditer(words)}
    if re.search(r"(?:post|entry|article)[-_]+(?:header|footer)", names):
        regions.discard("edge")
    return frozenset(regions)


def _first_class(element: HtmlElement) -> str:
    return _DIGITS.sub("", element.get("class", "").strip().partition(" ")[0])


def _has_twin(entry: HtmlElement) -> bool:
    near = (*islice(entry.itersiblings(), 2), *islice(entry.itersiblings(preceding=True), 2))
    return any(e.tag == entry.tag and _first_class(e) == _first_class(entry) for e in near)
