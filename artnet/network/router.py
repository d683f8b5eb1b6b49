"""Where a URL belongs in a network: its one address, its host and its kind of page."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from artnet.errors import RefusedError
from artnet.network.model import SOURCE_REVISIT, Host, Kind, Network, Pattern, Role, whole_site
from artnet.web.mediawiki import spell_title
from artnet.web.urls import TRACKING_PARAMETERS, normalise, split_origin

_LETTERS = re.compile("(?:%[89A-F][0-9A-F])+")
SEED = Kind("source", "source", (), SOURCE_REVISIT, fingerprint="seed")
"""The kind of a seed that no pattern matches."""


class Route(NamedTuple):
    url: str
    """Normalised, and rewritten where a pattern says so."""
    host: Host | None
    kind: Kind | None
    """None for a URL that is not fetched."""


class Router:
    """Routes URLs. A host also owns its name with or without ``www.``, by http or https."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._hosts = {origin_of(host): host for host in network.hosts}
        self._sites = {site_of(origin): host for origin, host in reversed(self._hosts.items())}
        self._seeds: set[str] = set()
        self._seeds = {self._locate(seed).url for host in network.hosts for seed in host.seeds}
        # Cached, because nearly every link on a page was on an earlier page too.
        self.locate = lru_cache(maxsize=20_000)(self._locate)

    def host(self, origin: str) -> Host | None:
        """Return the host that owns an origin, if the network has one or its scope allows one."""
        host = self._hosts.get(origin) or self._sites.get(site_of(origin))
        if host is None and self._network.scope:
            name = origin.partition("://")[2]
            names = (name, name.rpartition(":")[0] or name)
            if any(fnmatchcase(n, glob) for glob in self._network.scope for n in names):
                return whole_site(f"{origin}/", auto=self._network.auto)
        return host

    def locate_alone(self, url: str) -> Route:
        """Route a URL that a user gives, with no page to say that it is a part or its next page."""
        route = self.locate(url)
        if route.host is None:
            return route
        path = split_origin(route.url)[1]
        for part in route.host.parts:
            if any(pattern.regex.fullmatch(path) for pattern in part.patterns):
                return route._replace(kind=part)
        first = None if route.kind else self.locate(route.url.partition("?")[0]).kind
        return route._replace(kind=first.following) if first and first.next else route

    def role_of(self, url: str) -> Role | None:
        """Return the role of the page at a URL, or None if a crawl would not fetch it."""
        try:
            kind = self.locate(url).kind
        except RefusedError:
            return None
        return kind.role if kind else None

    def _locate(self, url: str) -> Route:
        plain = spell_title(normalise(url, None, ()))
        host = self.host(split_origin(plain)[0])
        ignored = TRACKING_PARAMETERS if host is None else host.ignore_parameters
        url = normalise(plain, None, ignored) if "?" in plain or ";" in plain else plain
        if len(url) > self._network.limits.url_length:
            raise RefusedError("URL too long", url[:100])
        if host is None:
            return Route(url, None, None)
        origin, path = origin_of(host), split_origin(url)[1]
        for kind in (*host.entities, *host.sources):
            for pattern in kind.patterns:
                if found := pattern.regex.fullmatch(path) or _match_unescaped(pattern, path):
                    if pattern.rewrite is None:
                        return Route(origin + path, host, kind)
                    rewritten = normalise(origin + found.expand(pattern.rewrite), None, ignored)
                    return Route(rewritten, host, kind)
        return (
            Route(origin + path, host, SEED)
            if origin + path in self._seeds
            else Route(url, host, None)
        )


def origin_of(host: Host) -> str:
    """Return a host's ``scheme://name:port``."""
    return split_origin(host.base_url)[0]


def site_of(origin: str) -> str:
    """Return what an origin shares with its other spellings."""
    return origin.partition("://")[2].removeprefix("www.")


def _match_unescaped(pattern: Pattern, path: str) -> re.Match[str] | None:
    """Let a pattern spell ``/film/žena`` as the address bar shows it."""
    if "%" not in path or pattern.regex.pattern.isascii():
        return None
    return pattern.regex.fullmatch(_LETTERS.sub(lambda run: unquote(run[0]), path))
