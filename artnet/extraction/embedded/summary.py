"""A name, a type and a few more schema.org statements for a page that has only meta elements."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from artnet.extraction.embedded.metas import OG, OPENGRAPH_PREFIXES
from artnet.rdf.terms import Fact, Iri, Literal, Term
from artnet.rdf.vocabulary import DCTERMS, RDF, SCHEMA

_ARTICLE, _BOOK, _VIDEO = (OPENGRAPH_PREFIXES[kind] for kind in ("article", "book", "video"))
_SOURCES = {
    SCHEMA.name: (SCHEMA.headline, DCTERMS.title, f"{OG}title"),
    SCHEMA.description: (DCTERMS.abstract, DCTERMS.description, f"{OG}description"),
    SCHEMA.image: (f"{OG}image",),
    SCHEMA.isbn: (f"{_BOOK}isbn",),
    SCHEMA.datePublished: (
        DCTERMS.issued,
        f"{_BOOK}release_date",
        f"{_VIDEO}release_date",
        f"{_ARTICLE}published_time",
    ),
}
_TYPES = {
    "book": "Book",
    "books.author": "Person",
    "books.book": "Book",
    "dataset": "Dataset",
    "music.album": "MusicAlbum",
    "music.playlist": "MusicPlaylist",
    "music.radio_station": "RadioStation",
    "music.song": "MusicRecording",
    "product": "Product",
    "product.item": "Product",
    "restaurant.restaurant": "Restaurant",
    "software": "SoftwareApplication",
    "thesis": "Thesis",
    "video.episode": "TVEpisode",
    "video.movie": "Movie",
    "video.tv_show": "TVSeries",
    # From OpenGraph's first version.
    "actor": "Person",
    "athlete": "Person",
    "author": "Person",
    "director": "Person",
    "movie": "Movie",
    "restaurant": "Restaurant",
    "tv_show": "TVSeries",
}
_SEPARATOR = r"\s[-|–—·•:»]{1,2}\s"


def summarise(facts: Sequence[Fact], subject: Iri) -> Iterator[Fact]:
    """Yield what the page's entity still lacks in schema.org's terms, and says in others."""
    said: dict[str, list[Term]] = defaultdict(list)
    for fact in facts:
        if fact.subject == subject:
            said[fact.predicate].append(fact.value)
    for predicate, sources in _SOURCES.items():
        if predicate not in said and (source := next((s for s in sources if s in said), None)):
            value = said[source][0]
            if predicate == SCHEMA.name and isinstance(value, Literal):
                value = _without_site(value, _texts(said, f"{OG}site_name"))
            yield Fact(subject, predicate, value)
    if RDF.type not in said and (name := _type(said)):
        yield Fact(subject, RDF.type, SCHEMA[name])


def _type(said: Mapping[str, list[Term]]) -> str | None:
    for kind in map(str.lower, _texts(said, f"{OG}type") + _texts(said, DCTERMS.type)):
        # Sites call every page an article, and every account a profile, so those need more.
        if kind == "article" and f"{_ARTICLE}published_time" in said:
            return "Article"
        if kind == "profile" and f"{OPENGRAPH_PREFIXES['profile']}last_name" in said:
            return "Person"
        if kind in _TYPES:
            return _TYPES[kind]
    return None


def _texts(said: Mapping[str, list[Term]], predicate: str) -> list[str]:
    return [value.text for value in said.get(predicate, ()) if isinstance(value, Literal)]


def _without_site(title: Literal, sites: list[str]) -> Literal:
    if not sites:
        return title
    site = re.escape(sites[0][:100])
    affix = re.compile(f"^{site}{_SEPARATOR}|{_SEPARATOR}{site}$", re.IGNORECASE)
    return title._replace(text=affix.sub("", title.text, count=1))
