"""Invented things as two untidy sites would describe them, with the true pairs.

Each kind comes in families that look alike: a chain's branches, an album's tracks, namesakes, an
author's books. A site omits fields, abbreviates, mistypes and has things that the other lacks.
"""

import random
from collections.abc import Callable, Iterator

from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import RDF, SCHEMA, XSD

Thing = dict[str, object]
Statements = dict[str, list[tuple[str, str]]]

_SYLLABLES = [a + b + c for a in "bcdfghklmnprstvz" for b in "aeiou" for c in ("", "", "n", "r")]
_SHORT = {"Street": "St.", "Avenue": "Ave", "Limited": "Ltd", "Corporation": "Corp.", "and": "&"}


class Inventor(random.Random):
    """Draws words so that a few are very common and most are rare."""

    def word(self, stock: str, size: int) -> str:
        number = int(size ** self.random())
        return _word(f"{stock} {number}")

    def words(self, least: int, most: int) -> str:
        return " ".join(self.word("word", 30_000) for _ in range(self.randint(least, most)))

    def person(self) -> str:
        return f"{self.word('given', 2000)} {self.word('family', 100_000)}"

    def day(self, first: int, last: int) -> Literal:
        text = f"{self.randint(first, last)}-{self.randint(1, 12):02}-{self.randint(1, 28):02}"
        return Literal(text, XSD.date)

    def address(self, town: str) -> Thing:
        street = f"{self.word('street', 3000)} {self.choice(['Street', 'Avenue'])}"
        return {"streetAddress": f"{self.randint(1, 999)} {street}", "addressLocality": town}

    def phone(self) -> str:
        return f"{self.randint(200, 230)}-{self.randint(200, 999)}-{self.randint(0, 9999):04}"

    def family(self) -> range:
        return range(self.choice([1, 1, 1, 1, 2, 3, 6]))


_known_words: dict[str, str] = {}


def _word(seed: str) -> str:
    if seed not in _known_words:
        chance = random.Random(seed)
        _known_words[seed] = "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))).title()
    return _known_words[seed]


def _restaurants(chance: Inventor) -> Iterator[Thing]:
    name = f"{chance.words(1, 2)} {chance.choice(['Grill', 'Cafe', 'Bar and Kitchen', ''])}"
    cuisine, town = chance.word("cuisine", 30), chance.word("town", 300)
    for _ in chance.family():
        yield {
            "type": "Restaurant",
            "name": name,
            "servesCuisine": cuisine,
            "telephone": chance.phone(),
            "address": chance.address(chance.choice([town, chance.word("town", 300)])),
        }


def _tracks(chance: Inventor) -> Iterator[Thing]:
    artist, album, day = chance.person(), chance.words(1, 3), chance.day(1970, 2024)
    genre = chance.word("genre", 20)
    for _ in range(chance.randint(1, 10)):
        title = chance.words(1, 4)
        for version in ("", " (Live)")[: 1 + (chance.random() < 0.1)]:
            yield {
                "type": "MusicRecording",
                "name": title + version,
                "byArtist": {"name": artist},
                "inAlbum": {"name": album},
                "datePublished": day,
                "genre": genre,
                "duration": chance.randint(120, 420),
            }


def _companies(chance: Inventor) -> Iterator[Thing]:
    group, town = chance.words(1, 2), chance.word("town", 300)
    for branch in chance.sample(["Holdings", "Trading", "Energy", "Labs", "Foods", ""], 6)[
        : len(chance.family())
    ]:
        yield {
            "type": "Corporation",
            "name": f"{group} {branch} {chance.choice(['Limited', 'Corporation'])}",
            "foundingDate": chance.day(1900, 2020),
            "address": chance.address(town),
            "description": chance.words(8, 25),
        }


def _people(chance: Inventor) -> Iterator[Thing]:
    name, town = chance.person(), chance.word("town", 3000)
    for _ in chance.family():
        yield {
            "type": "Person",
            "name": chance.choice([name, f"{chance.word('given', 2000)} {name.split()[1]}"]),
            "birthDate": chance.day(1930, 2005),
            "birthPlace": {"name": town},
            "jobTitle": chance.word("job", 60),
        }


def _books(chance: Inventor) -> Iterator[Thing]:
    author, publisher, series = chance.person(), chance.word("press", 200), chance.words(2, 3)
    numbered = chance.random() < 0.3
    for volume in chance.family():
        yield {
            "type": "Book",
            "name": f"{series} Volume {volume + 1}" if numbered else chance.words(1, 5),
            "author": {"name": author},
            "publisher": publisher,
            "datePublished": chance.day(1990, 2020),
            "numberOfPages": Literal(str(chance.randint(90, 700)), XSD.integer),
        }


KINDS: dict[str, Callable[[Inventor], Iterator[Thing]]] = {
    "restaurants": _restaurants,
    "tracks": _tracks,
    "companies": _companies,
    "people": _people,
    "books": _books,
}


def twins(
    kind: str, size: int, overlap: float, seed: int = 1
) -> Iterator[tuple[int, str, Statements]]:
    """Yield about ``size`` things for each of two sites: the site, the IRI and the statements.

    The IRIs of a true pair end in the same number.
    """
    chance, number = Inventor(f"{kind} {seed}"), 0
    while number < size * (2 - overlap):
        for thing in KINDS[kind](chance):
            number += 1
            shared = chance.random() < overlap / (2 - overlap)
            for site in (0, 1) if shared else (chance.randrange(2),):
                term, statements = f"<https://site{site}.example/{number}>", {}
                _state(term, thing, chance, site, statements)
                yield site, term, statements


def _state(node: str, thing: Thing, chance: Inventor, site: int, statements: Statements) -> None:
    said = statements[node] = []
    for field, value in thing.items():
        if field == "type":
            said.append((encode(RDF.type), encode(SCHEMA[str(value)])))
        elif field != "name" and chance.random() < 0.15:
            continue
        elif isinstance(value, dict):
            inner = f"_:{field}{site}n{node.rpartition('/')[2][:-1]}"
            said.append((encode(SCHEMA[field]), inner))
            _state(inner, value, chance, site, statements)
        else:
            said.append((encode(SCHEMA[field]), encode(_written(value, chance, site))))


def _written(value: object, chance: Inventor, site: int) -> Literal:
    if isinstance(value, int):
        return Literal(f"PT{value + chance.choice([0, 0, 1, -1])}S", XSD.duration)
    if isinstance(value, Literal):
        if value.datatype == XSD.date and site and chance.random() < 0.4:
            return Literal(str(int(value.text[:4]) + (chance.random() < 0.1)), XSD.gYear)
        return value
    words = [_SHORT.get(each, each) if site else each for each in str(value).split()]
    luck, place = chance.random(), chance.randrange(len(words))
    if luck < 0.08 and words[place].isalpha():
        cut = chance.randrange(len(words[place]))
        words[place] = words[place][:cut] + chance.choice("aeiourst") + words[place][cut + 1 :]
    elif luck < 0.14 and len(words) > 2:
        del words[place]
    elif luck < 0.18 and len(words) > 1:
        words = [f"{words[-1]},", *words[:-1]]
    elif luck < 0.22:
        words.append(f"({chance.word('aside', 8)})")
    return Literal(" ".join(words).upper() if luck > 0.9 else " ".join(words))
