"""Telling whether two pages show the same thing, so that a wrong canonical link is not believed."""

import re
from hashlib import blake2b

from lxml.html import HtmlElement

from artnet.text import fold
from artnet.web.page import Page
from artnet.web.visibility import is_shown, visible_text

_HOME = re.compile(r"(?:https?://[^/]+)?/|https?://[^/]+")
_SITE_TITLE = re.compile("(?:site|blog)[-_]?(?:title|name)|logo")
_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|pagina|stran[ak]|strona|страница) \d+(?: (?:\w{1,3} )?\d+)?\b"
)


def identity(page: Page) -> str:
    """Return a short digest of what a page calls its subject, or ``""`` if it has no name.

    That is its first heading that does not name the site, or else its title.
    """
    headings = (h for h in page.landmarks["h1"][:10] if is_shown(h) and not names_the_site(h))
    name = next(filter(None, map(visible_text, headings)), page.title)
    words = _PAGE_NUMBER.sub("", " ".join(re.findall(r"\w+", fold(name[:500])))).split()
    return blake2b(" ".join(words).encode(), digest_size=6).hexdigest() if words else ""


def names_the_site(heading: HtmlElement) -> bool:
    """Tell whether a heading is the site's logo, by its class or by its link to the home page."""
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    home = any(_HOME.fullmatch(link.get("href", "")) for link in links)
    return home or _SITE_TITLE.search(heading.get("class", "")) is not None
