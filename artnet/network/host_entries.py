"""The hosts of a network file, and their kinds of page."""

from dataclasses import replace
from urllib.parse import unquote, urlsplit

from artnet.errors import RefusedError
from artnet.network import scalars
from artnet.network.access_entries import ACCESS, RENDERING
from artnet.network.document import Entry, MistakeError
from artnet.network.keys import (
    COUNT,
    FLAG,
    SECONDS,
    TERMS,
    Form,
    Key,
    Section,
    Values,
    flag_or,
    named,
    one_of,
    some,
    text,
)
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
from artnet.network.paging_entries import PAGES, POST
from artnet.network.patterns import Claim, check_claims
from artnet.network.router import site_of
from artnet.network.rule_entries import AT_LEAST, BOOKMARKS, FIELDS, ID, LINKS, RECORD, RULES
from artnet.network.scrapers import read_scraper
from artnet.web.decoding import forced
from artnet.web.urls import TRACKING_PARAMETERS, resolve, split_origin

_UNREAD_BASE = "https://host.invalid/"
"""Lets the rest of a host be checked when its ``base_url`` is wrong."""


def read_host(entry: Entry) -> Host | None:
    """Read one host, or only check it if it has no usable ``base_url``."""
    return HOST.read(entry.within(claims=[]))


def credentials(url: str) -> tuple[str, str] | None:
    """Return the user and password that are written in a URL."""
    try:
        parts = urlsplit(resolve(url))
    except RefusedError:
        return None
    return (unquote(parts.username), unquote(parts.password or "")) if parts.username else None


def _host(entry: Entry, values: Values) -> Host | None:
    base_url = values.setdefault("base_url", _UNREAD_BASE)
    check_claims(entry.scope["claims"], values.get("ignore_parameters", TRACKING_PARAMETERS))
    embedded, auto = values.pop("embedded", SYNTAXES), values.pop("auto", False)
    if not values.get("entities") and not values.get("sources"):
        (page,) = whole_site(base_url, auto=auto).entities
        values["entities"] = (replace(page, embedded=embedded, render=values.get("render")),)
    if base_url == _UNREAD_BASE:
        return None
    values.setdefault("seeds", (base_url,))
    return Host(**values, credentials=credentials(values.entries["base_url"].text()))


def _address(entry: Entry) -> str:
    ignored = entry.scope.get("ignore_parameters", TRACKING_PARAMETERS)
    return scalars.address(entry, entry.scope.get("base_url", _UNREAD_BASE), ignored)


def _seed(entry: Entry) -> str:
    url, base_url = _address(entry), entry.scope.get("base_url")
    if base_url and site_of(split_origin(url)[0]) != (site := site_of(split_origin(base_url)[0])):
        raise MistakeError(f"the seed {url} is not on {site}. Give its site a host of its own.")
    return url


def _forced(entry: Entry) -> str:
    if "charset" in entry.siblings:
        raise MistakeError("'force_charset' overrules 'charset'. Keep one.")
    return forced(scalars.charset(entry))


def _ignored(entry: Entry) -> tuple[str, ...]:
    globs = entry.each(Entry.item)
    return tuple(
        g for glob in globs for g in (TRACKING_PARAMETERS if glob == "default" else [glob])
    )


def _syntaxes(entry: Entry) -> tuple[str, ...]:
    chosen = _SYNTAXES.read(entry)
    return tuple(syntax for syntax in (*SYNTAXES, *OPTIONAL_SYNTAXES) if syntax in chosen)


def _source(entry: Entry, values: Values) -> Kind:
    defaults = {"patterns": (), "revisit": SOURCE_REVISIT, "auto": entry.scope.get("auto", False)}
    values.setdefault("render", entry.scope.get("render"))
    return Kind("source", "source", **defaults | values)


def _read_entity(entry: Entry) -> Kind:
    if entry.key in ("source", "sitemap") or "." in entry.key:
        entry.complain(f"rename '{entry.key}': 'source', 'sitemap' and names with a dot are taken.")
    return ENTITY.read(entry.within(entity=entry.key))


def _entity(entry: Entry, values: Values) -> Kind:
    defaults = {
        "patterns": (),
        "revisit": ENTITY_REVISIT,
        "embedded": entry.scope.get("embedded", SYNTAXES),
        "auto": entry.scope.get("auto", False),
        "render": entry.scope.get("render"),
    }
    if values.get("next") and f"{entry.key}.next" in (p.name for p in values.get("parts", ())):
        values.entries["parts"].complain(
            "rename the part 'next': the following pages are so named."
        )
    return Kind(entry.key, "entity", **defaults | values)


def _part(entry: Entry, values: Values) -> Kind:
    defaults = {"patterns": (), "revisit": entry.scope.get("revisit", ENTITY_REVISIT)}
    values.setdefault("render", entry.scope.get("render"))
    return Kind(f"{entry.scope['entity']}.{entry.key}", "part", **defaults | values)


def _patterns(entry: Entry) -> tuple[Pattern, ...]:
    if entry.node.value == []:
        raise MistakeError("the list has no pattern. Give it one, or remove the kind.")
    return entry.each(PATTERN.read)


def _pattern(entry: Entry, values: Values) -> Pattern | None:
    if "regex" not in values:
        return None
    pattern = Pattern(**values)
    entry.scope["claims"].append(Claim(pattern, entry.scope.get("entity"), entry))
    return pattern


def _rewrite(entry: Entry) -> str:
    if "regex" not in entry.siblings:
        return ""
    template = scalars.template(entry, entry.siblings["regex"])
    if not template.startswith(("/", "\\")):
        raise MistakeError(f"'rewrite' gives a path, so it starts with '/', unlike '{template}'.")
    return template


PATTERN = Section(
    "pattern",
    {
        "match": Key(
            text(scalars.regex),
            "A regular expression for the whole path and query.",
            "regex",
            required=True,
        ),
        "rewrite": Key(
            text(_rewrite), r"The one address for all that match; \1 is the first group."
        ),
    },
    _pattern,
    shorthand="match",
)
_PATTERNS = Key(
    some(PATTERN.form).read_by(_patterns),
    "Regular expressions for the whole path and query.",
    "patterns",
    required=True,
)
_SYNTAXES = some(one_of((*SYNTAXES, *OPTIONAL_SYNTAXES)))
_EMBEDDED = Key(
    flag_or(_SYNTAXES.read_by(_syntaxes), true=SYNTAXES, false=()),
    "The embedded syntaxes to read.",
)
_AUTO = Key(FLAG, "Read pages automatically, into one dialect of schema.org.")
_ANY_KIND = {
    "render": RENDERING,
    "records": Key(named(RECORD.form), "The entities that the page lists, by kind."),
    "scrapers": Key(
        some(text(read_scraper)), "Python functions, as module.function, for what rules cannot say."
    ),
    "next": Key(PAGES, "Finds the following page."),
}
_MATCHED_KIND = {
    "pattern": _PATTERNS,
    "revisit": Key(SECONDS, "How old a page may grow before it is fetched again, such as 30d."),
    "follow": Key(
        flag_or(LINKS, true=None, false=()),
        "The rules for the only links to follow, or false for none.",
    ),
    "bookmarks": Key(BOOKMARKS.form, "A list of links on the page, each with its own tags."),
    "auto": _AUTO,
    **_ANY_KIND,
}
SOURCE = Section(
    "source",
    {**_MATCHED_KIND, "post": Key(POST.form, "Ask for the page with a POST of this body.")},
    _source,
    shorthand="pattern",
)
PART = Section(
    "part",
    {
        "link": Key(LINKS, "Finds the part's address on the entity's page.", required=True),
        "pattern": _PATTERNS._replace(
            meaning="Lets `artnet extract` know the part by its address.", required=False
        ),
        "fields": FIELDS,
        "embedded": _EMBEDDED,
        **_ANY_KIND,
    },
    _part,
)
ENTITY = Section(
    "entity",
    {
        **_MATCHED_KIND,
        "id": ID,
        "type": Key(TERMS, "The entity's classes.", "types"),
        "weight": Key(
            Form({"type": "number", "exclusiveMinimum": 0}, scalars.weight),
            "This kind's share of requests.",
        ),
        "fields": FIELDS,
        "parts": Key(
            # A part's pattern routes no URL, so it claims none.
            named(PART.form.read_by(lambda entry: PART.read(entry.within(claims=[])))),
            "Second requests that complete the entity, by name.",
        ),
        "embedded": _EMBEDDED,
        "at_least": AT_LEAST,
    },
    _entity,
)
HOST = Section(
    "host",
    {
        "base_url": Key(text(scalars.address), "The site's address.", required=True),
        "ignore_parameters": Key(
            some(text()).read_by(_ignored),
            "Globs of the query parameters to remove from URLs.",
        ),
        "seeds": Key(some(text(_seed)), "Where the crawl starts; the base URL unless given."),
        "embedded": _EMBEDDED,
        "auto": _AUTO,
        **ACCESS,
        "entities": Key(
            named(ENTITY.form.read_by(_read_entity)),
            "Pages that each describe one thing, by kind.",
        ),
        "sources": Key(some(SOURCE.form), "Pages fetched for their links and records."),
        "delay": Key(SECONDS, "The time between requests; 1s unless given."),
        "concurrency": Key(COUNT, "Requests in flight."),
        "language": Key(
            text(scalars.language), "The language of text, dates and numbers; else each page's own."
        ),
        "charset": Key(text(scalars.charset), "The encoding of pages that declare none."),
        "force_charset": Key(
            text(_forced), "The encoding of every page, whatever it declares.", "charset"
        ),
        "sources_first": Key(FLAG, "Fetch waiting sources before waiting entities."),
        "obey_robots": Key(FLAG, "Obey robots.txt."),
        "sitemaps": Key(
            flag_or(some(text(_address))), "True for those in robots.txt, or their addresses."
        ),
        "tags": Key(flag_or(RULES), "False for no tags, or the rules that find them."),
    },
    _host,
)
