"""One spelling for each URL, with nothing changed that could change its meaning."""

import re
from collections.abc import Sequence
from fnmatch import translate
from functools import lru_cache

import ada_url

from artnet.errors import RefusedError

TRACKING_PARAMETERS = ("utm_*", "fbclid", "gclid", "jsessionid", "phpsessid")
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})|[^A-Za-z0-9\-._~:/?@!$&'()*+,;=]")


def normalise_url(url: str, base: str | None = None) -> str:
    """Return the one spelling of an http or https URL, or raise :class:`ArtNetError`."""
    return normalise(url, base)


def normalise(
    url: str, base: str | None = None, ignored: Sequence[str] = TRACKING_PARAMETERS
) -> str:
    """Normalise a URL, without the parameters that match ``ignored``. Raise RefusedError."""
    parsed = ada_url.URL(resolve(url, base))
    if parsed.protocol not in ("http:", "https:"):
        raise RefusedError("not http or https", url)
    unwanted = _matcher(tuple(ignored))
    pairs = [pair for pair in _ESCAPE.sub(_escape, parsed.search[1:]).split("&") if pair]
    pairs = [pair for pair in pairs if not unwanted.match(pair.partition("=")[0])]
    query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    return f"{parsed.origin}{_ESCAPE.sub(_escape, parsed.pathname)}{'?' if query else ''}{query}"


def resolve(href: str, base: str | None = None) -> str:
    """Return an absolute URL as a browser would, with any scheme and its fragment."""
    try:
        return ada_url.join_url(base, href) if base else ada_url.normalize_url(href)
    except ValueError:
        raise RefusedError("not a URL", href) from None


def split_origin(url: str) -> tuple[str, str]:
    """Split a normalised URL into ``scheme://host:port`` and its path with the query."""
    slash = url.index("/", 8)
    return url[:slash], url[slash:]


@lru_cache(maxsize=64)
def _matcher(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)) or "(?!)", re.IGNORECASE)


def _escape(found: re.Match[str]) -> str:
    if found[1] is None:
        return f"%{ord(found[0]):02X}"
    character = chr(int(found[1], 16))
    unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if unreserved else found[0].upper()
