"""Reading the hosts of a network file, and their kinds of page."""

import re
from dataclasses import replace
from functools import partial
from urllib.parse import unquote, urlsplit

from artnet.errors import RefusedError
from artnet.network import scalars
from artnet.network.document import Entry, MistakeError, Section
from artnet.network.model import (
    ENTITY_REVISIT,
    OPTIONAL_SYNTAXES,
    SOURCE_REVISIT,
    SYNTAXES,
    Host,
    Kind,
    Pattern,
    whole_site,
)
from artnet.network.patterns import Claim, check_claims
from artnet.network.router import site_of
from artnet.network.rule_entries import read_bookmarks, read_field, read_links, read_rules
from artnet.network.rules import Rule
from artnet.network.scrapers import read_scraper
from artnet.web.urls import TRACKING_PARAMETERS, resolve, split_origin

_UNREAD_BASE = "https://host.invalid/"
"""Lets the rest of a host be checked when its ``base_url`` is wrong."""


def read_host(entry: Entry) -> Host | None:
    """Read one host, or only check it if it has no usable ``base_url``."""
    keys = entry.section("host")
    base_url = keys.one("base_url", scalars.address, _UNREAD_BASE)
    ignored = keys.one("ignore_parameters", _ignored, TRACKING_PARAMETERS)
    embedded = keys.one("embedded", _syntaxes, SYNTAXES)
    claims: list[Claim] = []
    entities = keys.named("entities", partial(_entity, embedded=embedded, claims=claims))
    sources = keys.some("sources", partial(_source, claims=claims))
    check_claims(claims, ignored)
    if not entities and not sources:
        entities = tuple(replace(k, embedded=embedded) for k in whole_site(base_url).entities)
    address = partial(scalars.address, base=base_url, ignored=ignored)
    seed = partial(_seed, base_url=base_url, ignored=ignored)
    sitemaps = keys.one(
        "sitemaps", lambda e: scalars.flag(e) if scalars.is_flag(e) else e.each(address), False
    )
    host = Host(
        base_url=base_url,
        seeds=keys.some("seeds", seed) if "seeds" in keys else (base_url,),
        entities=entities,
        sources=sources,
        delay=keys.one("delay", scalars.seconds, Host.delay),
        concurrency=keys.one("concurrency", scalars.count, None),
        language=keys.one("language", scalars.language, None),
        charset=keys.one("charset", scalars.charset, None),
        sources_first=keys.one("sources_first", scalars.flag, Host.sources_first),
        obey_robots=keys.one("obey_robots", scalars.flag, Host.obey_robots),
        sitemaps=sitemaps,
        ignore_parameters=ignored,
        tags=keys.one("tags", _tags, True),
        credentials=keys.one("base_url", lambda url: credentials(url.text()), None),
    )
    return None if base_url == _UNREAD_BASE else host


def credentials(url: str) -> tuple[str, str] | None:
    """Return the user and password that are written in a URL."""
    try:
        parts = urlsplit(resolve(url))
    except RefusedError:
        return None
    return (unquote(parts.username), unquote(parts.password or "")) if parts.username else None


def _seed(entry: Entry, base_url: str, ignored: tuple[str, ...]) -> str:
    url = scalars.address(entry, base_url, ignored)
    site = site_of(split_origin(base_url)[0])
    if site_of(split_origin(url)[0]) != site and base_url != _UNREAD_BASE:
        raise MistakeError(f"the seed {url} is not on {site}. Give its site a host of its own.")
    return url


def _ignored(entry: Entry) -> tuple[str, ...]:
    globs = entry.each(Entry.item)
    return tuple(
        g for glob in globs for g in (TRACKING_PARAMETERS if glob == "default" else [glob])
    )


def _tags(entry: Entry) -> bool | tuple[Rule, ...]:
    return scalars.flag(entry) if scalars.is_flag(entry) else read_rules(entry)


def _follow(entry: Entry) -> tuple[Rule, ...] | None:
    if scalars.is_flag(entry):
        return None if scalars.flag(entry) else ()
    return read_links(entry)


def _syntaxes(entry: Entry) -> tuple[str, ...]:
    if scalars.is_flag(entry):
        return SYNTAXES if scalars.flag(entry) else ()
    valid = (*SYNTAXES, *OPTIONAL_SYNTAXES)
    chosen = entry.each(partial(scalars.choice, valid=valid))
    return tuple(syntax for syntax in valid if syntax in chosen)


def _source(entry: Entry, claims: list[Claim]) -> Kind:
    keys = Section(pattern=entry) if entry.is_text else entry.section("source")
    return Kind(
        name="source",
        role="source",
        patterns=keys.one("pattern", partial(_patterns, kind=None, claims=claims), ()),
        revisit=keys.one("revisit", scalars.seconds, SOURCE_REVISIT),
        follow=keys.one("follow", _follow, None),
        bookmarks=keys.one("bookmarks", read_bookmarks, None),
    )


def _entity(entry: Entry, embedded: tuple[str, ...], claims: list[Claim]) -> Kind:
    if entry.key in ("source", "sitemap") or "." in entry.key:
        entry.complain(f"rename '{entry.key}': 'source', 'sitemap' and names with a dot are taken.")
    keys = entry.section("entity")
    revisit = keys.one("revisit", scalars.seconds, ENTITY_REVISIT)
    return Kind(
        name=entry.key,
        role="entity",
        patterns=keys.one("pattern", partial(_patterns, kind=entry.key, claims=claims), ()),
        revisit=revisit,
        weight=keys.one("weight", scalars.weight, Kind.weight),
        types=keys.some("type", scalars.term),
        fields=keys.named("fields", read_field),
        scrapers=keys.some("scrapers", read_scraper),
        parts=keys.named("parts", partial(_part, entity=entry.key, revisit=revisit)),
        follow=keys.one("follow", _follow, None),
        bookmarks=keys.one("bookmarks", read_bookmarks, None),
        embedded=keys.one("embedded", _syntaxes, embedded),
    )


def _part(entry: Entry, entity: str, revisit: float) -> Kind:
    keys = entry.section("part")
    return Kind(
        name=f"{entity}.{entry.key}",
        role="part",
        patterns=keys.one("pattern", partial(_patterns, kind=None, claims=[]), ()),
        revisit=revisit,
        fields=keys.named("fields", read_field),
        scrapers=keys.some("scrapers", read_scraper),
        link=keys.one("link", read_links, ()),
        embedded=keys.one("embedded", _syntaxes, ()),
    )


def _patterns(entry: Entry, kind: str | None, claims: list[Claim]) -> tuple[Pattern, ...]:
    if entry.node.value == []:
        raise MistakeError("the list has no pattern. Give it one, or remove the kind.")
    return entry.each(partial(_pattern, kind=kind, claims=claims))


def _pattern(entry: Entry, kind: str | None, claims: list[Claim]) -> Pattern | None:
    keys = Section(match=entry) if entry.is_text else entry.section("pattern")
    if (regex := keys.one("match", scalars.regex, None)) is None:
        return None
    pattern = Pattern(regex, keys.one("rewrite", partial(_rewrite, regex=regex), None))
    claims.append(Claim(pattern, kind, entry))
    return pattern


def _rewrite(entry: Entry, regex: re.Pattern[str]) -> str:
    template = scalars.template(entry, regex)
    if not template.startswith(("/", "\\")):
        raise MistakeError(f"'rewrite' gives a path, so it starts with '/', unlike '{template}'.")
    return template
