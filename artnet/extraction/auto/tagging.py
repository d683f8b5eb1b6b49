"""How a page's tags were found. Tags are read in a later step than its other statements."""

from collections.abc import Iterable, Mapping

from artnet.extraction.auto.methods import Method
from artnet.extraction.tags import tag_facts
from artnet.extraction.tags.tag import Tag
from artnet.rdf.terms import Fact, Iri
from artnet.rdf.vocabulary import SCHEMA


def tag_methods(subject: Iri, tags: Iterable[Tag], known: Mapping[Fact, str]) -> dict[Fact, str]:
    """Return the method of each tag's facts. ``known`` has those of the page's other facts."""
    keywords = (how for fact, how in known.items() if fact[:2] == (subject, SCHEMA.keywords))
    by_origin = {
        "embedded": next(keywords, Method.META),
        "meta": Method.META,
        "rel": Method.MICROFORMATS,
        "label": Method.LABEL,
        "class": Method.LAYOUT,
        "url": Method.LAYOUT,
    }
    return {
        fact: by_origin[tag.origin]
        for tag in tags
        if tag.origin in by_origin
        for fact in tag_facts(subject, [tag])
    }
