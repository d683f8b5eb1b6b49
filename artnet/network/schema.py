"""Every key of a network file. The loader takes its keys from here, and so do editors."""

from dataclasses import fields
from typing import Any

from artnet.network.model import OPTIONAL_SYNTAXES, SYNTAXES
from artnet.network.rules import VALUE_TYPES
from artnet.rdf.mapping import ROLES
from artnet.web.limits import Limits

Shape = dict[str, Any]


def _named(name: str) -> Shape:
    return {"$ref": f"#/definitions/{name}"}


def _either(*shapes: Shape) -> Shape:
    return {"anyOf": list(shapes)}


def _some(shape: Shape) -> Shape:
    return _either(shape, {"type": "array", "items": shape})


def _each(shape: Shape) -> Shape:
    return {"type": "object", "additionalProperties": shape}


# Every scalar is read as the text that was written, whatever type an editor takes it for.
_TEXT: Shape = {"type": ["string", "number", "boolean"]}
_TEXTS = _some(_TEXT)
_FLAG = _either({"type": "boolean"}, {"enum": ["yes", "no", "on", "off"]})
_COUNT: Shape = {"type": "integer", "minimum": 1}
_QUANTITY = _either({"type": "number", "minimum": 0}, {"type": "string", "pattern": r"^[.\d]"})
_RULES = _some(_either({"type": "string"}, _named("rule")))
_PATTERNS = _some(_either(_TEXT, _named("pattern")))
_FIELDS = (_each(_RULES), "Each predicate's rule, or rules to try in order.")
_SCRAPERS = (_TEXTS, "Python functions, as module.function, for what rules cannot say.")
_EMBEDDED = (
    _either(_FLAG, _some({"enum": [*SYNTAXES, *OPTIONAL_SYNTAXES]})),
    "The embedded syntaxes to read.",
)
_REVISIT = (_QUANTITY, "How old a page may grow before it is fetched again, such as 30d.")
_FOLLOW = (_either(_FLAG, _RULES), "The rules for the only links to follow, or false for none.")
_BOOKMARKS = (_named("bookmarks"), "A list of links on the page, each with its own tags.")

KEYS: dict[str, dict[str, tuple[Shape, str]]] = {
    "network": {
        "hosts": (_some(_named("host")), "The sites to crawl."),
        "prefixes": (_each(_TEXT), "Namespaces, beside those that are built in."),
        "mapping": (
            _each(_some(_either(_TEXT, _named("target")))),
            "For a term, the terms that its statements are also made with.",
        ),
        "ontologies": (_TEXTS, "RDF files to load beside the crawl, relative to this file."),
        "topic": (_TEXT, "Words or an ontology file. Every page gets a relevance to it."),
        "min_delay": (_QUANTITY, "The least delay that any host gets."),
        "user_agent": (_TEXT, "The User-Agent header."),
        "limits": (_named("limits"), "How much one page may cost."),
        "stop_tags": (_TEXTS, "Tags to leave out."),
        "keep_text": (_FLAG, "Keep each page's text in the store."),
    },
    "host": {
        "base_url": (_TEXT, "The site's address."),
        "seeds": (_TEXTS, "Where the crawl starts; the base URL unless given."),
        "sources": (_some(_either(_TEXT, _named("source"))), "Pages fetched for their links."),
        "entities": (_each(_named("entity")), "Pages that each describe one thing, by kind."),
        "delay": (_QUANTITY, "The time between requests; 1s unless given."),
        "concurrency": (_COUNT, "Requests in flight."),
        "language": (_TEXT, "The language of text, dates and numbers; else each page's own."),
        "charset": (_TEXT, "The encoding of pages that declare none."),
        "sources_first": (_FLAG, "Fetch waiting sources before waiting entities."),
        "obey_robots": (_FLAG, "Obey robots.txt."),
        "sitemaps": (_either(_FLAG, _TEXTS), "True for those in robots.txt, or their addresses."),
        "ignore_parameters": (_TEXTS, "Globs of the query parameters to remove from URLs."),
        "tags": (_either(_FLAG, _RULES), "False for no tags, or the rules that find them."),
        "embedded": _EMBEDDED,
    },
    "source": {
        "pattern": (_PATTERNS, "Regular expressions for the whole path and query."),
        "revisit": _REVISIT,
        "follow": _FOLLOW,
        "bookmarks": _BOOKMARKS,
    },
    "entity": {
        "pattern": (_PATTERNS, "Regular expressions for the whole path and query."),
        "type": (_TEXTS, "The entity's classes."),
        "weight": ({"type": "number", "exclusiveMinimum": 0}, "This kind's share of requests."),
        "revisit": _REVISIT,
        "fields": _FIELDS,
        "scrapers": _SCRAPERS,
        "parts": (_each(_named("part")), "Second requests that complete the entity, by name."),
        "follow": _FOLLOW,
        "bookmarks": _BOOKMARKS,
        "embedded": _EMBEDDED,
    },
    "pattern": {
        "match": (_TEXT, "A regular expression for the whole path and query."),
        "rewrite": (_TEXT, r"The one address for all that match; \1 is the first group."),
    },
    "part": {
        "link": (_RULES, "Finds the part's address on the entity's page."),
        "pattern": (_PATTERNS, "Lets `artnet extract` know the part by its address."),
        "fields": _FIELDS,
        "scrapers": _SCRAPERS,
        "embedded": _EMBEDDED,
    },
    "rule": {
        "css": (_TEXT, "A CSS selector."),
        "xpath": (_TEXT, "An XPath 1.0 expression. $url is the page's address."),
        "attr": (_TEXT, "The attribute to read in place of the text."),
        "without": (_TEXT, "A CSS selector for elements whose text is left out."),
        "split": (_TEXTS, "The separators between several values in one text."),
        "regex": (_TEXT, "Each match is a value: its first group, if it has groups."),
        "rewrite": (_TEXT, r"Builds the value from the regex's match; \1 is the first group."),
        "value": (_TEXT, "A constant, given if the rest of the rule finds anything."),
        "first": (_FLAG, "Keep only the first value."),
        "as": ({"enum": list(VALUE_TYPES)}, "The type of the values; text unless given."),
        "language": (_TEXT, "The language of these values, or none."),
        "required": (_FLAG, "Without this field, the page or nested node gives no triples."),
        "named": (_FLAG, "The text names a thing: the link's target, or else a nested node."),
        "type": (_TEXTS, "The classes of the link's target, or of the nested node."),
        "fields": (_FIELDS[0], "Describe each selected element as a nested node."),
        "all": (_RULES, "Rules whose values are all kept."),
        "then": (_RULES, "Rules to try in order inside each selected element."),
    },
    "bookmarks": {
        "each": (_RULES, "Selects each bookmark's element."),
        "link": (_RULES, "Finds the bookmarked address within that element."),
        "tags": (_RULES, "Finds the tags within that element."),
    },
    "target": {
        "to": (_TEXTS, "The terms to add."),
        "role": (_some({"enum": list(ROLES)}), "Where in a statement the mapping holds."),
    },
    "limits": {
        limit.name: (_QUANTITY, f"{limit.default} unless given.") for limit in fields(Limits)
    },
}
REQUIRED = {
    "network": ("hosts",),
    "host": ("base_url",),
    "source": ("pattern",),
    "entity": ("pattern",),
    "pattern": ("match",),
    "part": ("link",),
    "bookmarks": ("each", "link", "tags"),
    "target": ("to",),
}


def json_schema() -> Shape:
    """Return the JSON Schema of a network file, in the draft that editors know best."""
    sections = {
        section: {
            "type": "object",
            "properties": {
                key: {"description": meaning, **({"allOf": [shape]} if "$ref" in shape else shape)}
                for key, (shape, meaning) in keys.items()
            },
            "required": list(REQUIRED.get(section, ())),
            "additionalProperties": False,
        }
        for section, keys in KEYS.items()
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "ArtNet network file",
        **sections.pop("network"),
        "definitions": sections,
    }
