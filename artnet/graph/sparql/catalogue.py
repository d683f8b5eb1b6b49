"""Entities by name and by type, which SPARQL could find only by reading all of them."""

import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from artnet.graph.axioms import Axioms
from artnet.graph.inference import Node, stated_types, synset_label
from artnet.rdf.encoded import NAMES, TYPE, text_of
from artnet.text import fold, squeeze

_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE IF NOT EXISTS nodes (
        term TEXT PRIMARY KEY, label TEXT, key TEXT NOT NULL, typing INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS names (
        node INTEGER, key TEXT, rank INTEGER, PRIMARY KEY (node, key)) WITHOUT ROWID;
    -- The few different sets of types that nodes have. Terms are separated by spaces.
    CREATE TABLE IF NOT EXISTS typings (id INTEGER PRIMARY KEY, stated TEXT, types TEXT, size INT);
    CREATE TABLE IF NOT EXISTS classes (term TEXT PRIMARY KEY, label TEXT, size INT, parents TEXT);
"""
_INDEXES = ("nodes_key ON nodes (key, typing)", "names_key ON names (key)")
"""These are made last, which is quicker than keeping them in order row by row."""
_RANKS = {predicate: rank for rank, predicate in enumerate(NAMES)}
_LAST = "\U0010ffff"


@dataclass(frozen=True)
class Class:
    """A class that has members, by assertion or by inference. Terms are encoded."""

    term: str
    label: str | None
    size: int
    parents: tuple[str, ...]
    """The nearest classes above it."""


class Catalogue:
    """Finds nodes by name and by type. Terms are encoded.

    Threads may share one that is not writable.
    """

    def __init__(self, path: Path, *, writable: bool) -> None:
        uri = path.resolve().as_uri() + ("" if writable else "?immutable=1")
        self._db = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._lock = threading.Lock()
        if writable:
            self._db.executescript(_TABLES)
        rows = self._rows("SELECT id, stated, types, size FROM typings")
        self._typings: dict[tuple[str, str], int] = {(row[1], row[2]): row[0] for row in rows}
        self._sizes = Counter({row[0]: row[3] for row in rows})

    def __len__(self) -> int:
        return self._sizes.total()

    def __del__(self) -> None:
        self._db.close()

    @cached_property
    def classes(self) -> dict[str, Class]:
        """Every class that has members, the largest first."""
        rows = self._rows("SELECT * FROM classes ORDER BY size DESC, term")
        return {row[0]: Class(row[0], row[1], row[2], tuple(row[3].split())) for row in rows}

    def members(self, kind: str, offset: int = 0, limit: int = 50) -> list[tuple[str, str | None]]:
        """Return some members of a class with their labels, in the order of those."""
        typings = [str(n) for (_, types), n in self._typings.items() if kind in types.split()]
        return self._rows(
            f"SELECT term, label FROM nodes INDEXED BY nodes_key WHERE typing IN "
            f"({','.join(typings)}) ORDER BY key, typing, rowid LIMIT ? OFFSET ?",
            (limit, offset),
        )

    def labels(self, terms: Iterable[str]) -> dict[str, str]:
        """Return the best name of each of these terms that has one."""
        sql = "SELECT term, label FROM nodes WHERE term = ? AND label IS NOT NULL"
        return dict(row for term in set(terms) for row in self._rows(sql, (term,)))

    def named(self, name: str, limit: int, *, partly: bool = False) -> list[str]:
        """Return the nodes with this name, or with all its words, ignoring case and accents.

        Entities come before blank nodes and classes, and main names before others.
        """
        key = _key(name)
        words = key.split()[:20] or [key]
        test = " AND ".join(["instr(names.key, ?)"] * len(words)) if partly else "names.key = ?"
        rows = self._rows(
            f"SELECT term FROM names JOIN nodes ON nodes.rowid = node WHERE {test} GROUP BY term "
            "ORDER BY term GLOB '_*', term IN (SELECT term FROM classes), MIN(rank), term LIMIT ?",
            (*(words if partly else [key]), limit),
        )
        return [term for (term,) in rows]

    def stated_types(self) -> set[str]:
        """Return the classes that some node is asserted to have."""
        used = (stated for (stated, _), number in self._typings.items() if self._sizes[number])
        return {kind for stated in used for kind in stated.split()}

    def add(self, node: Node) -> None:
        """Enter a node that has a name or a type."""
        pairs = [each[1:] for each in node.asserted] + node.inferred
        names = sorted([(_RANKS[p], text_of(v)) for p, v in pairs if p in _RANKS and v[0] == '"'])
        types = " ".join(sorted([value for p, value in pairs if p == TYPE and value[0] == "<"]))
        if not names and not types:
            return
        stated = " ".join(sorted(stated_types(node.asserted)))
        typing = self._typings.setdefault((stated, types), len(self._typings))
        self._sizes[typing] += 1
        label = names[0][1] if names else None
        keys = [(_key(name), rank) for rank, name in names]
        row = (node.term, label, keys[0][0] if label else _LAST + node.term, typing)
        number = self._db.execute("INSERT INTO nodes VALUES (?, ?, ?, ?)", row).lastrowid
        self._db.executemany(
            "INSERT OR IGNORE INTO names VALUES (?, ?, ?)",
            [(number, *key) for key in keys],
        )

    def remove(self, term: str) -> None:
        sql = "DELETE FROM nodes WHERE term = ? RETURNING rowid, typing"
        for number, typing in self._rows(sql, (term,)):
            self._db.execute("DELETE FROM names WHERE node = ?", (number,))
            self._sizes[typing] -= 1

    def save(self, axioms: Axioms) -> None:
        """Count the members of each class, and write everything down."""
        for index in _INDEXES:
            self._db.execute(f"CREATE INDEX IF NOT EXISTS {index}")
        sizes: Counter[str] = Counter()
        for (stated, types), number in self._typings.items():
            row = (number, stated, types, self._sizes[number])
            self._db.execute("INSERT OR REPLACE INTO typings VALUES (?, ?, ?, ?)", row)
            sizes.update(dict.fromkeys(types.split(), self._sizes[number]))
        labels = self.labels(sizes)
        self._db.execute("DELETE FROM classes")
        for kind, size in (+sizes).items():
            label = labels.get(kind) or synset_label(kind)
            parents = " ".join(sorted(axioms.nearest_above(kind)))
            self._db.execute(
                "INSERT INTO classes VALUES (?, ?, ?, ?)", (kind, label, size, parents)
            )
        self._db.commit()

    def _rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()


def _key(name: str) -> str:
    return squeeze(fold(name.encode(errors="replace").decode())).replace("’", "'")
