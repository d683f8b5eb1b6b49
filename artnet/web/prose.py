"""The words of a page, as a reader sees them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from artnet.text import squeeze

# fmt: off
_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2",
    "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol",
    "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
})
_UNSEEN = frozenset({
    "annotation", "audio", "button", "canvas", "datalist", "head", "iframe", "noembed", "noframes",
    "noscript", "rp", "script", "select", "style", "svg", "template", "textarea", "title", "video",
})
# fmt: on
_MENU_TAGS = frozenset({"nav", "aside", "dialog"})
_MENU_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "dialog"}
)
_MENU_NAME = re.compile(
    r"(?:^|\s)(?!(?:has|with|no|is|tag|category)[-_])(?:[a-z0-9]+[-_]+){0,2}"
    r"(?:(?:main|top|sub|side|site|doc)?(?:nav(?:bar|box|igation|header|footer)?|menu)|sidebar"
    r"|footer|masthead|breadcrumbs?|cookies?[-_]?(?:banner|bar|notice|consent)|editsection"
    r"|headerlink|skip[-_]link|sr-only|screen-reader-text|visually-?hidden)(?:$|[\s_-])",
    re.IGNORECASE,
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MAIN = etree.XPath("//main[not(@hidden)] | //@role[. = 'main']/..")
_BREAK = "\0"  # The one character that no tree holds.
_LONGEST_NOTICE = 400
"""A short ``<noscript>`` asks for JavaScript. A long one is the content itself."""

_CONTEXT_WORDS = 25
_CONTEXT_CHARACTERS = 250
_CONTEXT_STEPS = 60


def main_text(tree: HtmlElement) -> str:
    """Return the visible text of a page's own content, one block a line."""
    heading = next(tree.iter("h1"), None)
    mains = _MAIN(tree)
    if len(mains) == 1 and (lines := _lines(mains[0], heading)):
        if heading is not None and mains[0] not in heading.iterancestors():
            inside = next(mains[0].iter("h1"), None) is not None
            lines = lines if inside else _lines(heading, heading) + lines
        return "\n".join(lines)
    return "\n".join(_lines(tree, heading))


def whole_text(element: HtmlElement) -> str:
    """Return all the text inside an element, and quickly."""
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def words_around(element: HtmlElement) -> str:
    """Return some words before and after an element, from its own block. The cost is bounded."""
    before, after = _gather(_before(element)), _gather(_after(element))
    left, right = "".join(reversed(before)), "".join(after)
    # Where the text was cut short, the outermost word may be a fragment.
    first = left[-_CONTEXT_CHARACTERS:].split()
    last = right[:_CONTEXT_CHARACTERS].split()
    if len(left) > _CONTEXT_CHARACTERS and len(first) > 1:
        del first[0]
    if len(right) > _CONTEXT_CHARACTERS and len(last) > 1:
        del last[-1]
    return " ".join(first[-_CONTEXT_WORDS:] + last[:_CONTEXT_WORDS])


def _lines(root: HtmlElement, heading: HtmlElement | None) -> list[str]:
    kept = {root} if heading is None else {root, heading, *heading.iterancestors()}
    size = 0
    pieces: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        tag = element.tag
        if tag in _BLOCKS:
            pieces.append(_BREAK)
        if event != "start":
            if element is not root and (tail := element.tail):
                pieces.append(tail)
            continue
        skipped = tag in _UNSEEN or _is_hidden(element)
        if tag == "noscript":
            skipped = len(whole_text(element)) < _LONGEST_NOTICE
        if not skipped and _is_menu(element, tag) and element not in kept:
            # A wrapper is often named after the sidebar that it makes room for.
            size = size or len(whole_text(root))
            skipped = tag == "nav" or not _is_most_of(element, size)
        if skipped and tag not in ("html", "body"):  # Scripts hide these while the page loads.
            walk.skip_subtree()
        elif text := element.text:
            pieces.append(text)
    return list(filter(None, map(squeeze, "".join(pieces).split(_BREAK))))


def _is_hidden(element: HtmlElement) -> bool:
    style = element.get("style")
    return element.get("hidden") is not None or bool(style and _HIDING_STYLE.search(style))


def _is_menu(element: HtmlElement, tag: object) -> bool:
    if tag in _MENU_TAGS:
        return True
    if tag in ("header", "footer"):
        return next(element.iterancestors("article", "main", "section"), None) is None
    for name, value in element.items():
        if name == "role" and value in _MENU_ROLES:
            return True
        named = name == "class" or (name == "id" and tag in ("div", "ul", "table", "td"))
        if named and len(value) < 200 and _is_menu_name(value):
            return True
    return False


@lru_cache(maxsize=4096)
def _is_menu_name(name: str) -> bool:
    return bool(_MENU_NAME.search(name))


def _is_most_of(element: HtmlElement, size: int) -> bool:
    own = len(whole_text(element))
    return own * 2 > size and own > 2 * sum(len(whole_text(a)) for a in element.iter("a"))


def _gather(pieces: Iterator[str | None]) -> list[str]:
    gathered, length = [], 0
    for piece in filter(None, islice(pieces, _CONTEXT_STEPS)):
        gathered.append(piece)
        length += len(piece)
        if length > _CONTEXT_CHARACTERS:
            break
    return gathered


def _before(element: HtmlElement) -> Iterator[str | None]:
    while (parent := element.getparent()) is not None:
        for sibling in element.itersiblings(preceding=True):
            yield sibling.tail
            if sibling.tag in _BLOCKS and sibling.tag != "br":
                return
            yield _inline_text(sibling)
        yield parent.text
        if parent.tag in _BLOCKS:
            return
        element = parent


def _after(element: HtmlElement) -> Iterator[str | None]:
    while (parent := element.getparent()) is not None:
        yield element.tail
        for sibling in element.itersiblings():
            if sibling.tag in _BLOCKS and sibling.tag != "br":
                return
            yield _inline_text(sibling)
            yield sibling.tail
        if parent.tag in _BLOCKS:
            return
        element = parent


def _inline_text(element: HtmlElement) -> str:
    if not isinstance(element.tag, str) or element.tag in _UNSEEN:
        return ""
    return " " if element.tag == "br" else whole_text(element)
