"""Looking around without a query: suggestions, and one tag with all that is known of it."""

import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from artnet.graph.folksonomy.concepts import Concept, Folksonomy, Neighbours
from artnet.graph.folksonomy.taggings import plain
from artnet.rdf.terms import Iri
from artnet.search.items import iri_of
from artnet.search.terms import terms
from artnet.semantics.wordnet import wordnet

_LAST = "\U0010ffff"
_LOOKED_AT = 500


class Suggestion(NamedTuple):
    """An item, which has a URL, or a tag, which has none."""

    label: str
    url: str | None = None


class TaggedItem(NamedTuple):
    """An item that has a tag."""

    url: str
    title: str
    taggers: int | None
    """How many people gave it the tag, where the site says."""


@dataclass(frozen=True)
class TagReport:
    """One tag."""

    concept: Concept
    spellings: list[tuple[str, int]]
    sense: Iri | None
    neighbours: Neighbours
    items: list[TaggedItem]
    """One page of them: the most given first, and then in an arbitrary, fixed order."""


def suggest(db: sqlite3.Connection, prefix: str, limit: int) -> list[Suggestion]:
    """Return the tags and the names that begin as typed, and then names with such words."""
    words = " ".join(terms(prefix)[:16])
    if not words:
        return []
    match = " ".join(f'"{word}" *' for word in words.split())
    tags = db.execute(
        """SELECT label, MAX(items) FROM (
            SELECT * FROM spellings WHERE plain >= :start AND plain < :start || :last LIMIT 20000
        ) GROUP BY concept ORDER BY SUM(items) DESC, label LIMIT :limit""",
        {"start": plain(prefix), "last": _LAST, "limit": (limit + 2) // 3},
    )
    items = db.execute(
        f"""SELECT label, url FROM items WHERE item IN (
            SELECT * FROM (SELECT item FROM items
                WHERE plain >= :words AND plain < :words || :last LIMIT {_LOOKED_AT})
            UNION SELECT * FROM (SELECT rowid FROM heads
                WHERE heads MATCH :match LIMIT {_LOOKED_AT})
        ) ORDER BY plain <> :words, INSTR(plain, :words) <> 1, authority DESC, LENGTH(plain), url
        LIMIT :limit""",
        {"words": words, "last": _LAST, "match": f"{{title names}}: ({match})", "limit": limit},
    )
    named = [Suggestion(label, iri_of(db, url)) for label, url in items.fetchall()]
    return [*(Suggestion(label) for label, _ in tags), *named][:limit]


def report(db: sqlite3.Connection, label: str, limit: int, offset: int) -> TagReport | None:
    """Return the tag that a label or a key names."""
    folksonomy = Folksonomy(db)
    concept = folksonomy.find(label)
    if concept is None:
        return None
    sense = folksonomy.sense(concept)
    rows = db.execute(
        """SELECT url, label, NULLIF(taggers, 0) FROM (
            SELECT * FROM tagged WHERE concept = ? ORDER BY taggers DESC, lot LIMIT ? OFFSET ?
        ) CROSS JOIN items USING (item)""",
        (concept.key, limit, offset),
    )
    return TagReport(
        concept,
        folksonomy.spellings(concept),
        None if sense is None else wordnet().iri(sense),
        folksonomy.neighbours(concept),
        list(map(TaggedItem._make, rows)),
    )
