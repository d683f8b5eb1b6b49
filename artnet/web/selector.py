"""parsel's selector for a page, whose queries may name a ``tbody`` that the source lacks."""

from collections.abc import Mapping
from typing import Any, Self

from lxml import etree
from parsel import Selector, SelectorList

from artnet.web.lxml_tree import PageElement, omitted_names


class PageSelector(Selector):
    """Leaves such a query to the element, which knows how to run it."""

    def xpath(
        self, query: str, namespaces: Mapping[str, str] | None = None, **variables: Any
    ) -> SelectorList[Self]:
        if not (isinstance(self.root, PageElement) and omitted_names(query)):
            return super().xpath(query, namespaces, **variables)
        known = {**self.namespaces, **(namespaces or {})}
        try:
            found = self.root.xpath(query, namespaces=known, smart_strings=False, **variables)
        except etree.XPathError as error:
            raise ValueError(f"XPath error: {error} in {query}") from None
        return SelectorList(
            type(self)(root=each, _expr=query, namespaces=self.namespaces, type="html")
            for each in (found if isinstance(found, list) else [found])
        )
