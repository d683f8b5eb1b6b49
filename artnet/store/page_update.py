"""Writing down how visits ended. A page's state, links and triples change together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from artnet.drops import Drop
from artnet.extraction.statements import Precedence, Statement
from artnet.store import fills
from artnet.store.aliases import AliasUpdate, Pointer
from artnet.store.database import Database, Row, key, marks
from artnet.store.held_changes import HeldChanges
from artnet.store.values import Content, Lease, Outcome, is_source, short_message
from artnet.text import printable

_EXAMPLES = 3
"""How many different texts are kept for each reason on a page. The rest are only counted."""


class PageUpdate:
    """The changes that some visits make. Making it reads the store, and :meth:`write` writes.

    In between, the caller locks the pages' rows. ``known`` are the ids of those with content.
    """

    def __init__(
        self, db: Database, visits: Sequence[tuple[Lease, Outcome]], known: Collection[int]
    ) -> None:
        self._db, self._visits, self._known = db, visits, known
        self._readings = [(lease, end.content) for lease, end in visits if end.content is not None]
        self._stated = [pair for pair in self._readings if pair[1].statements is not None]
        pointers = {
            lease.url: Pointer(end.content.alias, end.state == "done")
            for lease, end in visits
            if end.content and end.content.statements is not None
            if end.content.alias != lease.alias
        }
        self._aliases = AliasUpdate(db, pointers)
        self._replaced = [lease.id for lease, _ in self._stated if lease.id in known]
        self._statements = Statements(db, self._replaced)

    def write(self, run: int, revision: int) -> None:
        """End the leases, and record what the pages said."""
        # Pages that share a revision keep their order in `fetched_at`.
        for number, (lease, outcome) in enumerate(self._visits):
            now = (revision + number - len(self._visits) + 1) / 1e6
            columns = _visited(lease, outcome, run, now) | content_columns(
                outcome.content, revision
            )
            if lease.id not in self._known:  # Its columns are still empty.
                columns = {name: value for name, value in columns.items() if value is not None}
            self._db.execute(_end_lease(tuple(columns)), (*columns.values(), lease.id))
            if outcome.hold:
                HeldChanges(self._db).keep(lease.id, outcome.hold, now)
        settled = [lease.id for lease, end in self._visits if _is_final(end) and not end.hold]
        self._clear("held_changes", settled)
        self.write_contents(revision)

    def write_contents(self, revision: int) -> None:
        """Replace the rows that the pages have in other tables."""
        db, readings = self._db, self._readings
        for table in ("links", "drops"):
            self._clear(table, [lease.id for lease, _ in readings])
        self._clear("texts", self._replaced)
        db.many(
            "INSERT INTO links VALUES (?, ?)",
            [
                (lease.id, printable("\n".join(map("\t".join, content.links))))
                for lease, content in readings
                if content.links
            ],
        )
        if texts := [(lease.id, printable(c.text)) for lease, c in self._stated if c.text]:
            db.many("INSERT INTO texts VALUES (?, ?)", texts)
        add_drops(db, {lease.id: content.drops for lease, content in readings})
        self._statements.write([(lease.id, lease.kind, c) for lease, c in self._stated], revision)
        self._aliases.write(revision)

    def count_fills(self) -> None:
        """Update the fields' statistics. Workers share those rows, so do this last."""
        fills.update_statistics(self._db, self._readings)

    def _clear(self, table: str, pages: Iterable[int]) -> None:
        if known := [page for page in pages if page in self._known]:
            self._db.execute_among(f"DELETE FROM {table} WHERE page IN ({{}})", known)


class Statements:
    """The triples and entities that some pages have now, to be compared with their new ones."""

    def __init__(self, db: Database, pages: Sequence[int]) -> None:
        self._db = db
        self._triples: dict[int, dict[Row, int]] = defaultdict(dict)
        self._entities: dict[int, set[Row]] = defaultdict(set)
        current = "WHERE removed IS NULL AND page IN ({})"
        sql = f"SELECT page, id, {', '.join(Statement._fields)} FROM triples {current}"
        for row in db.among(sql, pages):
            self._triples[row[0]][row[2:]] = row[1]
        for row in db.among(f"SELECT page, entity, kind, main FROM entities {current}", pages):
            self._entities[row[0]].add(row[1:])

    def write(self, contents: Iterable[tuple[int, str, Content]], revision: int) -> None:
        """Write the difference, given each page's id, kind and content."""
        triples: list[Row] = []
        nested: list[Row] = []
        entities: list[Row] = []
        lost_triples: list[int] = []
        lost_entities: list[Row] = []
        for page, kind, content in contents:
            old = self._triples.pop(page, {})
            new = dict.fromkeys(content.statements or ())
            added = [each for each in new if old.pop(each, None) is None] if old else new
            triples += [
                (page, revision, s, p, o, int(rank), how)
                for s, p, o, rank, how, root, _ in added
                if not root
            ]
            nested += [(page, revision, *s[:3], int(s[3]), *s[4:]) for s in added if s[5]]
            before, now = self._entities.pop(page, set()), _entities(kind, content)
            entities += [(page, *entity, revision) for entity in now if entity not in before]
            if not content.adds:
                lost_triples += old.values()
                lost_entities += [(revision, e[0], page, *e) for e in before if e not in now]
        db = self._db
        db.execute_among("UPDATE triples SET removed = ? WHERE id IN ({})", lost_triples, revision)
        if lost_entities:
            # By the entity's index, since a listing has many rows.
            db.many(
                f"UPDATE entities SET removed = ? WHERE {key('entity')} = {key('?')} "
                "AND page + 0 = ? AND entity = ? AND kind = ? AND main = ? AND removed IS NULL",
                lost_entities,
            )
        # Python's sqlite3 is slow to bind None, so most rows leave their empty columns out.
        for rows in filter(None, (triples, nested)):
            db.many(_insert_triple(len(rows[0])), rows)
        db.many("INSERT INTO entities VALUES (?, ?, ?, ?, ?, NULL)", entities)


@cache
def _insert_triple(width: int) -> str:
    columns = ("page", "added", *Statement._fields)[:width]
    return f"INSERT INTO triples ({', '.join(columns)}) VALUES ({marks(columns)})"


@cache
def _end_lease(columns: tuple[str, ...]) -> str:
    changes = ", ".join(f"{name} = ?" for name in columns)
    return f"UPDATE pages SET queued = 0, worker = NULL, charged = 0, {changes} WHERE id = ?"


def add_drops(db: Database, drops: Mapping[int, Sequence[Drop]]) -> None:
    """Count what pages left out, with the first few examples of each reason."""
    examples: dict[tuple[int, str], Counter[str]] = {}
    for page, each in drops.items():
        for reason, detail in each:
            if (counts := examples.get((page, reason))) is None:
                counts = examples[page, reason] = Counter()
            known = detail in counts or len(counts) < _EXAMPLES
            counts[detail if known else next(iter(counts))] += 1
    if examples:
        db.many(
            "INSERT INTO drops VALUES (?, ?, ?, ?)",
            [
                (page, short_message(reason), short_message(detail), count)
                for (page, reason), counts in examples.items()
                for detail, count in counts.items()
            ],
        )


def _is_final(outcome: Outcome) -> bool:
    return outcome.state != "failed" and outcome.fingerprint is not None


def _visited(lease: Lease, outcome: Outcome, run: int, now: float) -> dict[str, object]:
    """Return the columns of ``pages`` that say how a visit ended."""
    columns: dict[str, object] = {
        "state": outcome.state,
        "cause": outcome.cause and short_message(outcome.cause),
        "run": run,
        "due_at": now + outcome.revisit,
    }
    if _is_final(outcome):
        columns |= {"fetched_at": now, "fingerprint": outcome.fingerprint}
    if lease.crashes:
        was_read = outcome.content or outcome.hold or outcome.state == "done"
        columns["crashes"] = 0 if was_read else lease.crashes
    return columns


def content_columns(content: Content | None, revision: int) -> dict[str, object]:
    """Return the columns of ``pages`` that come from a page's content."""
    if content is None:
        return {}
    columns: dict[str, object] = dict(zip(("filled", "fills"), fills.encode(content), strict=True))
    if content.statements is None:
        # The validators are those of an earlier page, which a 304 must not vouch for.
        return columns | {"etag": None, "last_modified": None}
    return columns | {
        "title": content.title and printable(content.title),
        "relevance": content.relevance,
        "etag": content.etag,
        "last_modified": content.last_modified,
        "alias": content.alias,
        "signature": content.signature,
        "heading": content.heading,
        "wrong_canonical": content.wrong_canonical,
        "revision": revision,
    }


def _entities(kind: str, content: Content) -> dict[Row, None]:
    """Where a page lists none, its entity is the subject of its own statements."""
    if content.entities or is_source(kind):
        return {(f"<{iri}>", name, int(main)): None for iri, name, main in content.entities}
    own = (s.subject for s in content.statements or () if s.precedence == Precedence.OWN)
    return {(subject, kind, 1): None for subject in own}
