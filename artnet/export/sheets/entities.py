"""Entities as rows: a column for each field, and for each field of a nested node."""

import json
import math
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import groupby

from artnet.export.sheets.table import SEPARATOR, Cell
from artnet.rdf.encoded import NAMES, TYPE, is_synset, text_of
from artnet.rdf.ntriples import Triple, decode, encode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import ARTNET, XSD, shorten

UNTYPED = "untyped"

_DEEPEST = 4
"""A node that is nested deeper is shown by its name."""
_MOST_NODES = 2000
_NUMERIC = {XSD[name] for name in ("integer", "decimal", "double", "float", "int", "long", "gYear")}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?")
_TAGGING = encode(ARTNET.tagging)
_ABOUT_PAGES = tuple(map(encode, (ARTNET.relevance, ARTNET.matches, ARTNET.spam)))

Values = dict[str, list[Cell]]


class Entities:
    """A graph's subjects by type, held in a scratch database."""

    def __init__(
        self,
        db: sqlite3.Connection,
        triples: Iterable[Triple],
        prefixes: Mapping[str, str],
        kinds: Iterable[tuple[str, str, bool]] = (),
    ) -> None:
        """``kinds`` is as the store gives them. A record's kind stands in if it has no type."""
        self._db = db
        self._short = cache(lambda term: shorten(text_of(term), prefixes))
        self.name = lru_cache(maxsize=20_000)(self._find_name)
        """Return a subject's best name, or ``""``."""
        self.unshown = 0
        """How often a node was too deep, or one too many, to be given columns."""
        db.executescript(
            """CREATE TABLE triples (
                subject TEXT, predicate TEXT, object TEXT, PRIMARY KEY (subject, predicate, object)
            ) WITHOUT ROWID;
            CREATE TABLE kinds (
                subject TEXT, kind TEXT, record INT, PRIMARY KEY (subject, record, kind)
            ) WITHOUT ROWID;
            CREATE TABLE members (
                type TEXT, subject TEXT, PRIMARY KEY (type, subject)) WITHOUT ROWID"""
        )
        db.executemany("INSERT OR IGNORE INTO triples VALUES (?, ?, ?)", triples)
        db.executemany("INSERT OR IGNORE INTO kinds VALUES ('<' || ? || '>', ?, ?)", kinds)
        db.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", self._members())

    def types(self) -> dict[str, int]:
        """Return each type's short name and its number of entities, the greatest first."""
        sql = "SELECT type, COUNT(*) FROM members WHERE type <> '' GROUP BY 1 ORDER BY 2 DESC, 1"
        return dict(self._db.execute(sql))

    def rows(self, types: list[str] | None = None) -> Iterator[dict[str, Cell]]:
        """Yield a row for each entity of any of some types, or for every entity."""
        marks = "SELECT value FROM json_each(?)"
        sql = f"SELECT DISTINCT subject FROM members WHERE type IN ({marks}) ORDER BY 1"
        return self._rows(sql, json.dumps(types or [""]))

    def kinds(self) -> list[str]:
        """Return the kinds of entity and record, as the network file names them."""
        return [kind for (kind,) in self._db.execute("SELECT DISTINCT kind FROM kinds ORDER BY 1")]

    def rows_of_kind(self, kind: str) -> Iterator[dict[str, Cell]]:
        return self._rows("SELECT DISTINCT subject FROM kinds WHERE kind = ? ORDER BY 1", kind)

    def _rows(self, sql: str, value: str) -> Iterator[dict[str, Cell]]:
        for (subject,) in self._db.execute(sql, (value,)):
            values = self._values(subject, {subject}, 0)
            yield {"url": text_of(subject), **{name: _cell(v) for name, v in values.items()}}

    def said(self, subject: str) -> list[tuple[str, str]]:
        """Return a subject's predicates and objects, encoded."""
        sql = "SELECT predicate, object FROM triples WHERE subject = ?"
        return self._db.execute(sql, (subject,)).fetchall()

    def subjects(self, predicate: str) -> Iterator[str]:
        """Yield the entities that have a predicate."""
        sql = (
            "SELECT DISTINCT subject FROM triples WHERE predicate = ? AND subject < '_' ORDER BY 1"
        )
        return (subject for (subject,) in self._db.execute(sql, (predicate,)))

    def _members(self) -> Iterator[tuple[str, str]]:
        """Yield the types of each entity, and ``""`` for all. A nested node is no entity."""
        self._db.execute(
            "CREATE TABLE nested AS SELECT DISTINCT object FROM triples WHERE object >= '_'"
        )
        # Nor is a page of which only its relevance is known, such as a listing.
        rows = self._db.execute(
            """SELECT subject, CASE predicate WHEN ? THEN object END FROM triples t
            WHERE (subject < '_' OR subject NOT IN nested) AND (predicate NOT IN (?, ?, ?)
                OR EXISTS (SELECT 1 FROM kinds k WHERE k.subject = t.subject)) ORDER BY subject""",
            (TYPE, *_ABOUT_PAGES),
        )
        for subject, said in groupby(rows, lambda row: row[0]):
            types = [kind for _, kind in said if kind]
            # A WordNet class is as a rule the mapped twin of the entity's own type.
            own = [kind for kind in types if not is_synset(kind)] or types
            names = map(self._short, own) if own else [self._record_kind(subject) or UNTYPED]
            yield from ((name, subject) for name in ("", *names))

    def _record_kind(self, subject: str) -> str | None:
        sql = "SELECT MIN(kind) FROM kinds WHERE subject = ? AND record"
        kind: str | None = self._db.execute(sql, (subject,)).fetchone()[0]
        return kind

    def _values(self, subject: str, seen: set[str], depth: int) -> Values:
        values: Values = {}
        for predicate, said in groupby(self.said(subject), lambda row: row[0]):
            if predicate == _TAGGING:  # The table of tags has the counts.
                continue
            column = "type" if predicate == TYPE else self._short(predicate)
            parts = [self._parts(predicate, term, seen, depth) for _, term in said]
            for name in dict.fromkeys(name for part in parts for name in part):
                # An empty place keeps the values of neighbouring columns in step.
                cells = [cell for part in parts for cell in part.get(name, [""])]
                values[f"{column} {name}".rstrip()] = cells
        return values

    def _parts(self, predicate: str, term: str, seen: set[str], depth: int) -> Values:
        """Return one value under ``""``, and what belongs beside it under further names."""
        if term[0] == '"':
            return {"": [_plain(term)]}
        if predicate == TYPE:
            return {"": [self._short(term)]}
        if term[0] == "<":
            name = self.name(term)
            return {"": [term[1:-1]], "(name)": [name]} if name else {"": [term[1:-1]]}
        if term in seen or depth >= _DEEPEST or len(seen) > _MOST_NODES:
            self.unshown += term not in seen
            return {"": [self.name(term) or term]}
        seen.add(term)
        return {f"/ {name}": v for name, v in self._values(term, seen, depth + 1).items()}

    def _find_name(self, subject: str) -> str:
        sql = "SELECT object FROM triples WHERE subject = ? AND predicate = ? AND object < '<'"
        for predicate in NAMES:
            if row := self._db.execute(sql, (subject, predicate)).fetchone():
                return text_of(row[0])
        return ""


def _plain(encoded: str) -> Cell:
    """Return a literal as a number if a spreadsheet can hold it exactly, and else as text."""
    term = decode(encoded)
    assert isinstance(term, Literal)
    if term.datatype in _NUMERIC and (found := _NUMBER.fullmatch(term.text)):
        digits = len(found[1]) + len(found[2] or ".") - 1
        if digits <= 15 or term.datatype == XSD.double:
            number = float(term.text) if found[2] or found[3] or digits > 15 else int(term.text)
            return number if math.isfinite(number) else term.text
    return term.text


def _cell(values: list[Cell]) -> Cell:
    return values[0] if len(values) == 1 else SEPARATOR.join(map(str, values))
