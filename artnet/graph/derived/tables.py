"""The derived statements in SQLite, with a note of how they change."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from artnet.graph.folksonomy.taggings import AMONG
from artnet.rdf.ntriples import Triple

Changes = dict[Triple, bool]
"""Statements that came (True) or went (False)."""


class Tables:
    """An open transaction on the tables of ``schema.sql``."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.changes: Changes | None = None
        """If given, it is told of each statement that comes or goes."""

    def among(self, sql: str, keys: Collection[str]) -> Iterator[Any]:
        """Run a statement that ends in a column, for the rows where that is one of some keys."""
        return self.db.execute(f"{sql} {AMONG}", (json.dumps(list(keys)),))

    def replace(self, table: str, terms: Collection[str], rows: Iterable[tuple[Any, ...]]) -> bool:
        """Give some terms new rows in a table, and return whether that changed anything."""
        rows = sorted(rows)
        if rows == sorted(self.among(f"SELECT * FROM {table} WHERE term", terms)):
            return False
        self.among(f"DELETE FROM {table} WHERE term", terms)
        if rows:
            self.db.executemany(
                f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows
            )
        return True

    def add(self, triples: Iterable[Triple], *, of_concept: bool = False) -> None:
        """Enter statements that are not there yet."""
        sql = f"INSERT OR IGNORE INTO triples VALUES (?, ?, ?, {of_concept:d})"
        self.db.executemany(sql, self._noted(triples, added=True))

    def remove(self, triples: Iterable[Triple]) -> None:
        sql = "DELETE FROM triples WHERE subject = ? AND predicate = ? AND object = ?"
        self.db.executemany(sql, self._noted(triples, added=False))

    def _noted(self, triples: Iterable[Triple], *, added: bool) -> Iterable[Triple]:
        if self.changes is None:
            return triples
        triples = set(triples)
        for triple in triples:
            if self.changes.setdefault(triple, added) != added:
                del self.changes[triple]
        return triples
