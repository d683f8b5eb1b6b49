"""The two kinds of element that a page offers, and what is spelt differently for each."""

from typing import TypeAlias

from lxml import etree
from lxml.html import HtmlElement
from turbohtml.etree import ElementView

Element: TypeAlias = HtmlElement | ElementView
"""An element of ``Page.tree`` or of ``Page.view``. Both have lxml's methods for walking a tree."""


def whole_text(element: Element) -> str:
    """Return all the text inside an element, hidden or not. This is the fastest way to get it."""
    if isinstance(element, ElementView):
        return element.node.text
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding=str, with_tail=False)
