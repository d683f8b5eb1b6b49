"""A rule's CSS selector or XPath expression, compiled for both forms of a page's tree."""

import re
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree
from lxml.html import HtmlElement
from parsel.csstranslator import css2xpath
from turbohtml import Document
from turbohtml.etree import ElementView, XPath

from artnet.errors import RefusedError
from artnet.web.lxml_tree import evaluate, omitted_names
from artnet.web.prose import whole_text

EXSLT = "http://exslt.org/regular-expressions"
_COMPOUND = r"(?=[a-z.#])(?:[a-z][a-z0-9]*+)?+(?:[.#][\w-]++)*+"
_PLAIN_CSS = re.compile(rf"{_COMPOUND}(?:(?: ?[>+,] ?| ){_COMPOUND})*+", re.ASCII)
"""Names, classes and ids, which the parser's own engine finds several times as fast as XPath."""
_MOST_OVERLAP = 16
"""How many times over, on average, the selected elements may hold the same content."""
_SMALL = 2_000_000


class Query:
    """Call it with an element. It raises what ``lxml.etree.XPath`` raises, or RefusedError."""

    def __init__(self, *, css: str | None = None, xpath: str = "", extensions: Any = None) -> None:
        self.path = xpath if css is None else css2xpath(css)
        self._omitted = omitted_names(self.path)
        self._on_tree = etree.XPath(
            self.path,
            namespaces={"re": EXSLT},
            smart_strings=False,
            extensions=extensions,
            regexp=extensions is None,
        )
        self._css = css
        self._plain_css = None
        if css is not None and _PLAIN_CSS.fullmatch(css):
            # Spelt as attributes, classes and ids keep their case on a page with no doctype too.
            self._plain_css = re.sub(
                r"#([\w-]+)", r'[id="\1"]', re.sub(r"\.([\w-]+)", r'[class~="\1"]', css)
            )

    @cached_property
    def runs_on_view(self) -> bool:
        """Whether it may be given an element of ``Page.view``, which spares building the tree.

        XPath that a user wrote may not: it can ask for comments, and for lxml's own functions.
        """
        return self._css is not None and not self._omitted and _for_view(self.path) is not None

    def __call__(self, at: HtmlElement, **variables: str) -> Any:
        if isinstance(at, ElementView):
            document = at.node.parent
            if self._plain_css and isinstance(document, Document):
                result = list(map(ElementView, document.select(self._plain_css)))
            else:
                result = _for_view(self.path)(at)
        else:
            result = evaluate(lambda each: self._on_tree(each, **variables), self._omitted, at)
        if isinstance(result, list) and len(result) > 2 * _MOST_OVERLAP:
            _refuse_overlap([node for node in result if not isinstance(node, str | tuple)])
        return result


@lru_cache(maxsize=4096)
def _for_view(path: str) -> Any:
    try:
        return XPath(path)
    except ValueError:
        return None


def _refuse_overlap(elements: list[HtmlElement]) -> None:
    """Refuse elements that lie deep inside one another, as they do when tags are left unclosed.

    Each would repeat the text of all the others.
    """
    selected = set(elements)
    layers: dict[HtmlElement | None, int] = {None: 0}
    for element in elements:
        chain: list[Any] = [element]
        while (parent := chain[-1].getparent()) not in layers:
            chain.append(parent)
        count = layers[parent]
        for each in reversed(chain):
            count = layers[each] = count + (each in selected)
    if max(layers.values()) <= _MOST_OVERLAP:
        return
    outermost = sum(_size(element) for element in elements if layers[element] == 1)
    left = max(_SMALL, _MOST_OVERLAP * outermost)
    for element in elements:
        if (left := left - _size(element)) < 0:
            raise RefusedError("too much repeated text", f"{len(elements):,} nested elements")


def _size(element: HtmlElement) -> int:
    """Return the work of reading an element, in characters."""
    if not isinstance(element.tag, str):
        return 0
    return len(whole_text(element)) + 20 * int(element.xpath("count(descendant::*)"))
