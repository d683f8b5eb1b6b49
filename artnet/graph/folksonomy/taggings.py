"""Which item has which tags, kept in SQLite so that memory stays level, and changed in batches."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import NamedTuple

from artnet.extraction.tags.tag import spelling_key
from artnet.graph.folksonomy.spellings import family, join
from artnet.text import fold

CROWDED = 200
"""An item with more tags than this says nothing of which go together."""

AMONG = "IN (SELECT value FROM json_each(?))"


class Tagged(NamedTuple):
    """An item, and for each of its labels how many people gave it, or 0."""

    item: int
    iri: str
    labels: Mapping[str, int]


def schema() -> str:
    """Return the SQL that makes the tables."""
    return files("artnet.graph.folksonomy").joinpath("schema.sql").read_text(encoding="utf-8")


def plain(label: str) -> str:
    """Return a label as it is looked up."""
    return fold(spelling_key(label))


def replace_taggings(db: sqlite3.Connection, batch: Iterable[Tagged]) -> None:
    """Give some items new tags, or none. The outcome does not depend on the order of batches."""
    batch = list(batch)
    items = {tagged.item for tagged in batch}
    ids = (json.dumps(sorted(items)),)
    changes = Counter(label for tagged in batch for label in tagged.labels)
    gone = db.execute(f"DELETE FROM taggings WHERE item {AMONG} RETURNING label", ids)
    changes.subtract(label for (label,) in gone)
    db.execute(f"DELETE FROM tagged_items WHERE item {AMONG}", ids)
    db.executemany(
        "INSERT INTO tagged_items VALUES (?, ?)",
        [
            (item, zlib.crc32(iri.encode()) if len(labels) <= CROWDED else -1)
            for item, iri, labels in batch
            if labels
        ],
    )
    db.executemany(
        "INSERT INTO taggings VALUES (?, ?, ?)",
        [(item, *tagging) for item, _, labels in batch for tagging in labels.items()],
    )
    for concept in _respell(db, changes):
        items.update(
            i for (i,) in db.execute("SELECT item FROM tagged WHERE concept = ?", (concept,))
        )
    _reassign(db, items)


def _respell(db: sqlite3.Connection, changes: Counter[str]) -> set[str]:
    """Count the labels anew, and return the concepts that a label has left."""
    families = set()
    for label, change in changes.items():
        if not change:
            continue
        sql = "UPDATE spellings SET items = items + ? WHERE label = ? RETURNING items, family"
        row = db.execute(sql, (change, label)).fetchone()
        if row is None:
            families.add(name := family(label))
            values = (label, plain(label), name, change)
            db.execute("INSERT INTO spellings VALUES (?, ?, ?, '', ?)", values)
        elif row[0] == 0:
            families.add(row[1])
            db.execute("DELETE FROM spellings WHERE label = ?", (label,))
    left = set()
    for name in families:
        before = dict(db.execute("SELECT label, concept FROM spellings WHERE family = ?", (name,)))
        for label, concept in join(before).items():
            if concept != before[label]:
                left.add(before[label])
                db.execute("UPDATE spellings SET concept = ? WHERE label = ?", (concept, label))
    return left - {""}


def _reassign(db: sqlite3.Connection, items: set[int]) -> None:
    ids = (json.dumps(sorted(items)),)
    gone = db.execute(f"DELETE FROM tagged WHERE item {AMONG} RETURNING concept", ids).fetchall()
    come = db.execute(
        f"""INSERT INTO tagged SELECT item, concept, lot, MAX(taggers)
        FROM tagged_items JOIN taggings USING (item) JOIN spellings USING (label)
        WHERE item {AMONG} GROUP BY item, concept RETURNING concept""",
        ids,
    )
    changes = Counter(come)
    changes.subtract(gone)
    db.executemany(
        "INSERT INTO concepts VALUES (?, ?) "
        "ON CONFLICT DO UPDATE SET items = items + excluded.items",
        [(concept, change) for (concept,), change in changes.items() if change],
    )
    db.execute("DELETE FROM concepts WHERE items = 0")
