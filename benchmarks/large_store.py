"""A store of invented films, books and their makers, in the proportions of SemNet's network.

``python -m benchmarks.large_store [ENTITIES]`` makes one in the temporary folder, indexes it, and
prints its path. It is kept there for the next benchmark.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from filelock import FileLock

from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import SCHEMA, XSD
from artnet.store import Store, open_store
from tests.support.stores import facts, put

ENTITIES = 400_000
SHARES = {"film": 0.61, "person": 0.145, "book": 0.185, "author": 0.06}
HOSTS = {"film": "films", "person": "films", "book": "books", "author": "books"}

# The names that the example queries ask for. These people have the most credits.
STARS = ("Mira Thistledown", "Tobias Quillfeather", "Jan Větrník", "Ingrid Snowberry")
FIRST_FILM = "The Clockmaker's Goose"
GENRES = ("Drama", "Comedy", "Documentary", "Thriller", "Romance", "Action", "Horror", "Family")
WORDS = """river winter clock garden harbour letter mountain shadow station island window forest
    bridge doctor summer machine village mirror soldier ocean castle planet circus desert kitchen
    train storm horse wedding prison school money music dragon robot detective ghost journey"""
_SYLLABLES = [first + second for first in "bdfhklmnprstvzřš" for second in "aeiouá"]


def large_store(entities: int = ENTITIES) -> Path:
    """Return the path of a store with so many entities, making it unless it is already there."""
    path = Path(tempfile.gettempdir(), "artnet-benchmarks", f"{entities}.db")
    path.parent.mkdir(exist_ok=True)
    with FileLock(path.with_suffix(".making")), open_store(path, create=True) as store:
        if not store.state.get("benchmark"):
            fill(store, entities)
            store.state.set("benchmark", True)
    return path


def fill(store: Store, entities: int) -> None:
    """Record a page for each entity, with a dozen triples on average."""
    pages = _pages(entities)
    while batch := list(islice(pages, 2000)):
        store.db.write(
            lambda batch=batch: [
                put(store, url, facts(url, said), kind=kind, title=said["schema:name"].text)
                for kind, url, said in batch
            ]
        )


def url_of(kind: str, number: int) -> Iri:
    return Iri(f"https://{HOSTS[kind]}.example/{kind}/{number}")


def _pages(entities: int) -> Iterator[tuple[str, Iri, dict]]:
    counts = {kind: round(entities * share) for kind, share in SHARES.items()}
    chance = random.Random(1)
    words = WORDS.split()
    countries = ["Valdoria", *(_word(chance) for _ in range(60))]
    tags = [*words, *(f"{first} {second}" for first in words for second in words)]

    def skewed(count: int) -> int:
        """A few things are very common, and most are rare."""
        return int(count * chance.random() ** 1.7)

    def some(values: list[str] | tuple[str, ...], count: int) -> list[Literal]:
        return [_english(values[skewed(len(values))]) for _ in range(count)]

    def credits(kind: str, count: int) -> list[Iri]:
        return [url_of(kind, skewed(counts[kind])) for _ in range(count)]

    def work(kind: Iri, name: str = "") -> dict:
        return {
            "rdf:type": kind,
            "schema:name": _english(name or f"The {chance.choice(words)} of {_word(chance)}"),
            "schema:datePublished": Literal(str(2025 - skewed(100)), XSD.gYear),
            "schema:genre": some(GENRES, chance.randint(1, 2)),
            "schema:keywords": [each.text for each in some(tags, chance.randint(0, 3))],
        }

    def person(number: int) -> dict:
        own = random.Random(number)
        name = STARS[number] if number < len(STARS) else f"{_word(own)} {_word(own)}"
        born = f"{own.randint(1900, 2005)}-{own.randint(1, 12):02}-{own.randint(1, 28):02}"
        return {
            "rdf:type": SCHEMA.Person,
            "schema:name": _english(name),
            "schema:birthDate": Literal(born, XSD.date),
            "schema:nationality": some(countries, 1),
            "schema:birthPlace": _word(own),
            "schema:description": _english(" ".join(own.choices(words, k=8))),
        }

    for number in range(counts["film"]):
        said = work(SCHEMA.Movie, FIRST_FILM if number == 0 else "") | {
            "schema:alternateName": Literal(f"{_word(chance)} {_word(chance)}", language="cs"),
            "schema:duration": Literal(f"PT1H{chance.randint(1, 59)}M", XSD.duration),
            "schema:countryOfOrigin": some(countries, 1),
            "schema:director": credits("person", 1),
            "schema:actor": credits("person", chance.randint(2, 9)),
        }
        yield "film", url_of("film", number), said
    for number in range(counts["person"]):
        yield "person", url_of("person", number), person(number)
    for number in range(counts["book"]):
        digits = f"9789{number:08}"
        check = -sum(int(digit) * (3 if i % 2 else 1) for i, digit in enumerate(digits)) % 10
        said = work(SCHEMA.Book) | {
            "schema:author": credits("author", 1),
            "schema:isbn": f"{digits}{check}",
            "schema:numberOfPages": Literal(str(chance.randint(60, 900)), XSD.integer),
            "schema:publisher": f"{chance.choice(words).title()} Press",
        }
        yield "book", url_of("book", number), said
    for number in range(counts["author"]):
        # Every tenth author is also on the film site.
        same = number % 10 == 9
        yield "author", url_of("author", number), person(number if same else entities + number)


def _word(chance: random.Random) -> str:
    return "".join(chance.choices(_SYLLABLES, k=3)).title()


def _english(text: str) -> Literal:
    return Literal(text, language="en")


if __name__ == "__main__":
    from artnet.graph.sparql.index import Index

    made = large_store(*map(int, sys.argv[1:]))
    with open_store(made) as opened:
        Index(opened).current()
    print(made)
