"""Choosing a store's pages by a URL or a pattern, as a user types it."""

import re
from dataclasses import dataclass
from typing import Self

from artnet.errors import InputError, RefusedError
from artnet.network.regexes import Regex
from artnet.network.router import site_of
from artnet.store.database import Database
from artnet.store.hosts import Hosts
from artnet.store.pages import Pages
from artnet.web.urls import WEB_SCHEMES, normalise, split_origin

_REGEX = re.compile(r"^\^|\.[*+]|\\|\[.+\]|\(.*\|.*\)|\)[?*+]")
_IRI = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:/|$))\S+", re.IGNORECASE)
_ANY_ORIGIN = r"https?://[^/]+"


@dataclass(frozen=True)
class UrlSelector:
    """One URL or IRI, or all the URLs that a regular expression matches whole."""

    url: str | None = None
    regex: Regex | None = None

    @classmethod
    def parse(cls, text: str, db: Database) -> Self:
        """Read a URL, one with ``*`` for any text, or a pattern as in a network file.

        One that begins with ``/`` is a path on any host.
        """
        text = text.strip()
        if not text:
            raise InputError("Give a URL or a pattern.")
        web = text.lower().startswith(WEB_SCHEMES)
        is_regex, origins = bool(_REGEX.search(text)), Origins(db)
        if web:
            url = origins.own_spelling(text)
            if (url and Pages(db).get(url)) or not (is_regex or "*" in text):
                if url is None:
                    raise InputError(f"'{text}' is not a valid URL.")
                return cls(url)
        elif _IRI.fullmatch(text) and not is_regex and "*" not in text:
            return cls(text)
        elif not is_regex and not text.startswith(("/", "*")):
            return cls.parse(f"http://{text}", db)
        if is_regex:
            pattern = text.removeprefix("^")
        else:
            # As the store spells URLs: escaped, and with the host in lower case.
            spelt = origins.own_spelling(text if web else f"http://host{text}") or text
            spelt = spelt if web else spelt.removeprefix("http://host") if text[0] == "/" else text
            pattern = ".*".join(map(re.escape, re.split(r"\*|%2A", spelt)))
        try:
            path = pattern.startswith("/")
            return cls(regex=Regex(f"{_ANY_ORIGIN}(?:{pattern})" if path else pattern))
        except re.error as error:
            raise InputError(f"'{text}' is not a valid pattern: {error.msg}.") from None

    def matches(self, url: str) -> bool:
        return bool(self.regex.fullmatch(url)) if self.regex else url == self.url


class Origins:
    """The store's spelling of each site, whether that is with https or www or without."""

    def __init__(self, db: Database) -> None:
        self._origins = set(Hosts(db).origins().values())
        self._sites = {site_of(origin): origin for origin in sorted(self._origins)}

    def own_spelling(self, url: str) -> str | None:
        """Return a URL as the store would have it, or None if it is no URL."""
        try:
            origin, path = split_origin(normalise(url))
        except RefusedError:
            return None
        if origin not in self._origins:
            origin = self._sites.get(site_of(origin), origin)
        return origin + path
