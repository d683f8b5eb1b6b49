"""The links that leave a page."""

from dataclasses import dataclass, field

from lxml.html import HtmlElement

from artnet.drops import Drop
from artnet.text import squeeze
from artnet.web.page import Page


@dataclass(frozen=True, slots=True)
class Link:
    """A link to an absolute http or https URL, with no fragment."""

    url: str
    anchor: str = ""
    element: HtmlElement | None = field(default=None, compare=False, repr=False)

    @property
    def context(self) -> str:
        """The words before and after the anchor."""
        if self.element is None:
            return ""
        before, parent = self.element.getprevious(), self.element.getparent()
        left = before.tail if before is not None else parent.text if parent is not None else ""
        return squeeze(f"{(left or '')[-150:]} {(self.element.tail or '')[:150]}")


def find_links(page: Page, drops: list[Drop]) -> list[Link]:
    """Return the first link to each URL, in the page's order, and add the unusable to ``drops``."""
    links: dict[str, Link] = {}
    for element in page.tree.iter("a", "area"):
        if href := element.get("href", "").partition("#")[0]:
            url = page.resolve(href)
            if url is None or not url.startswith(("http://", "https://")):
                drops.append(Drop("not http or https" if url else "not a URL", href))
            elif url not in links:
                links[url] = Link(url, squeeze(element.text_content()), element)
    return list(links.values())
