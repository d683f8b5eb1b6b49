"""ArtNet turns websites into an RDF knowledge graph.

The names in ``__all__`` are public. Each is imported when first used, so that the command line
starts at once.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_HOMES = {
    "ArtNetError": "artnet.errors",
    "Candidate": "artnet.focus.strategy",
    "Fact": "artnet.rdf.terms",
    "Iri": "artnet.rdf.terms",
    "Link": "artnet.web.links",
    "Literal": "artnet.rdf.terms",
    "Match": "artnet.graph.matching.graphs",
    "Page": "artnet.web.page",
    "Reading": "artnet.extraction.reading",
    "RecordTemplate": "artnet.extraction.learning",
    "Repair": "artnet.repairing",
    "Strategy": "artnet.focus.strategy",
    "Tag": "artnet.extraction.tags.tag",
    "Template": "artnet.extraction.learning",
    "Topic": "artnet.semantics.topic",
    "Visit": "artnet.focus.strategy",
    "extract": "artnet.extraction.graph",
    "find_tags": "artnet.extraction.tags",
    "learn": "artnet.extraction.learning",
    "learn_records": "artnet.extraction.learning",
    "match": "artnet.graph.matching.graphs",
    "normalise_url": "artnet.web.urls",
    "open_store": "artnet.api",
    "repair": "artnet.repairing",
    "similarity": "artnet.semantics.similarity",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'artnet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
