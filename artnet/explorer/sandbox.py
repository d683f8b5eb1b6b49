"""An archived page, copied so that it can be clicked on and can do nothing itself."""

from collections.abc import Iterator
from html import escape

from lxml.html import HtmlElement

from artnet.text import printable
from artnet.web.page import Page

POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
"""A second wall: the copy already has no script, and no address but those in its styles."""

_KEPT = frozenset(
    """a abbr address article aside b big blockquote br caption center cite code dd del dfn div dl
    dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i ins kbd label li main mark nav
    ol p pre q s samp section small span strong sub sup table tbody td tfoot th thead time tr tt u
    ul var""".split()  # noqa: SIM905
)
_BLOCKS = frozenset(("details", "dialog", "fieldset", "form", "legend", "summary"))
_LEFT_OUT = frozenset(
    """audio base canvas datalist embed frame iframe input link meta noembed noframes noscript
    object script select source svg template textarea title video""".split()  # noqa: SIM905
)
_ATTRIBUTES = frozenset(("align", "class", "colspan", "dir", "id", "lang", "rowspan", "style"))


def inert(page: Page, style: str, *, plain: bool = False) -> str:
    """Return the page written anew from known tags and attributes, under a stylesheet.

    Each piece of text and each image is a ``<x-value>``, whose ``data-element`` is the place of
    its element in ``page.tree.iter()``. A ``plain`` copy has none of the page's own styles, which
    may lay one text over another.
    """
    numbers = {element: number for number, element in enumerate(page.tree.iter())}
    parts = [f'<!doctype html><meta charset="utf-8"><title>Archived page</title>{_style(style)}']
    # A stack, as pages nest deeper than Python recurses.
    pending: list[HtmlElement | str] = [page.tree]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        else:
            pending += reversed(list(_copy(node, page, numbers[node], plain)))
    return "".join(parts)


def _copy(
    element: HtmlElement, page: Page, number: int, plain: bool
) -> Iterator[HtmlElement | str]:
    tag = element.tag
    if not isinstance(tag, str) or tag in _LEFT_OUT:
        return
    if tag == "style":
        yield "" if plain else _style(element.text or "")
    elif tag == "img":
        if (source := page.resolve(element.get("src", ""))) and source.startswith("http"):
            extra = f' class="artnet-image" data-text="{escape(source)}"'
            yield _value(element.get("alt", "").strip() or "image", number, extra)
    else:
        name = tag if tag in _KEPT or tag == "body" else "div" if tag in _BLOCKS else "span"
        kept = [(key, value) for key, value in element.items() if key in _ATTRIBUTES]
        kept = [pair for pair in kept if not (plain and pair[0] == "style")]
        attributes = "".join(f' {key}="{escape(printable(value))}"' for key, value in kept)
        bare = tag in ("html", "head")
        yield "" if bare else f"<{name}{attributes}>"
        yield _value(element.text, number)
        for child in element:
            yield from (child, _value(child.tail, number))
        yield "" if bare or name in ("br", "hr") else f"</{name}>"


def _value(text: str | None, number: int, extra: str = "") -> str:
    shown = escape(printable((text or "").replace("\r", "")))
    if not shown.strip():
        return shown
    return f'<x-value tabindex="0" role="button" data-element="{number}"{extra}>{shown}</x-value>'


def _style(css: str) -> str:
    return "<style>{}</style>".format(printable(css.replace("\r", "")).replace("<", r"\3c "))
