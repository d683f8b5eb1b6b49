"""What MediaWiki sites, and Wikimedia's among them, expect of a crawler."""

import re
from urllib.parse import urlsplit

from artnet.errors import InputError
from artnet.web.messages import USER_AGENT

_WIKIMEDIA = re.compile(
    r"(?:.+\.)?(?:wiki(?:pedia|media|data|books|news|quote|source|versity|voyage|functions)"
    r"|wiktionary|mediawiki)\.org\.?"
)
_CONTACT = re.compile(r"\S@\S+\.\w|https?://\S|\bUser:\S")
_ARTICLE = re.compile(r"https?://[^/]+/(?:[\w-]+/)?(?:wiki|index\.php)/")


def lacks_contact(url: str, user_agent: str) -> bool:
    """Tell whether a URL is Wikimedia's, whose policy asks for a way to reach a bot's operator."""
    ours = "wik" in url and _WIKIMEDIA.fullmatch(urlsplit(url).hostname or "")
    return bool(ours) and not _CONTACT.search(user_agent)


def require_contact(url: str, user_agent: str) -> None:
    """Raise InputError if the User-Agent will not do for a URL's site."""
    if lacks_contact(url, user_agent):
        raise InputError(
            f"{urlsplit(url).hostname}: Wikimedia requires contact details in the User-Agent. Add "
            f"--user-agent '{USER_AGENT.partition(' ')[0]} (you@example.org)' with your address."
        )


def spell_title(url: str) -> str:
    """Escape the apostrophes in an article's URL, as MediaWiki's canonical addresses do.

    Wikipedia's links leave them bare, so one article would otherwise have two IRIs.
    """
    return url.replace("'", "%27") if "'" in url and _ARTICLE.match(url) else url
