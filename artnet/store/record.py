"""Writing down how a visit ended. A page's state, links and triples change together."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from artnet.drops import Drop
from artnet.extraction.statements import Statement
from artnet.store import aliases
from artnet.store.database import Section, atomic, next_revision
from artnet.store.values import Content, FrontierEntry, Lease, Outcome
from artnet.text import printable, without_passwords

_EXAMPLES = 3
"""How many different texts are kept for each reason on a page. The rest are only counted."""


class Record(Section):
    @atomic
    def settle(self, lease: Lease, worker: int, run: int, outcome: Outcome) -> bool:
        """End a lease. Return False, having changed nothing, if the worker no longer holds it."""
        revision = next_revision(self.db)
        now = revision / 1e6
        confirmed = outcome.state != "failed" and outcome.fingerprint is not None
        if not self.db.rows(
            "UPDATE pages SET queued = 0, worker = NULL, charged = 0, state = ?, cause = ?, "
            "run = ?, due_at = ?, fetched_at = COALESCE(?, fetched_at), "
            "fingerprint = COALESCE(?, fingerprint) WHERE id = ? AND worker = ? RETURNING id",
            (
                outcome.state,
                outcome.cause and _shown(outcome.cause),
                run,
                now + outcome.revisit,
                now if confirmed else None,
                outcome.fingerprint if confirmed else None,
                lease.id,
                worker,
            ),
        ):
            return False
        if outcome.content is not None:
            self._replace(lease, outcome.content, revision)
        return True

    def withdraw_parts(self, entity: Lease, kept: Sequence[FrontierEntry]) -> None:
        """Withdraw what an entity's parts said, but for those that its page still names."""
        sql = f"SELECT {', '.join(Lease._fields)} FROM pages WHERE about IS NOT NULL"
        rows = self.db.rows(f"{sql} AND parent = ? AND kind IS NOT NULL", (entity.id,))
        for part in map(Lease._make, rows):
            if (part.url, part.about) not in {(each.url, each.about) for each in kept}:
                self._replace(part, Content(), next_revision(self.db))
                self.db.rows(
                    "UPDATE pages SET kind = NULL, state = 'gone', queued = 0, worker = NULL, "
                    "due_at = NULL WHERE id = ?",
                    (part.id,),
                )

    def _replace(self, lease: Lease, content: Content, revision: int) -> None:
        if lease.state != "new":
            for table in ("links", "drops"):
                self.db.rows(f"DELETE FROM {table} WHERE page = ?", (lease.id,))
        if content.links:
            targets = printable("\n".join(map("\t".join, content.links)))
            self.db.rows("INSERT INTO links VALUES (?, ?)", (lease.id, targets))
        self.add_drops(lease.id, content.drops)
        if content.filled or lease.filled:
            self._count_fills(lease, content.filled)
        if content.statements is None:
            # The validators are those of an earlier page, which a 304 must not vouch for.
            sql = "UPDATE pages SET etag = NULL, last_modified = NULL WHERE id = ?"
            self.db.rows(sql, (lease.id,))
            return
        self._replace_triples(lease, content.statements, revision, content.adds)
        if lease.state != "new":
            self.db.rows("DELETE FROM texts WHERE page = ?", (lease.id,))
        if content.text:
            self.db.rows("INSERT INTO texts VALUES (?, ?)", (lease.id, printable(content.text)))
        self.db.rows(
            "UPDATE pages SET title = ?, relevance = ?, etag = ?, last_modified = ?, revision = ? "
            "WHERE id = ?",
            (
                content.title and printable(content.title),
                content.relevance,
                content.etag,
                content.last_modified,
                revision,
                lease.id,
            ),
        )
        if content.alias != lease.alias:
            self.db.rows("UPDATE pages SET alias = ? WHERE id = ?", (content.alias, lease.id))
            aliases.refresh(self.db, lease.url, revision)

    def add_drops(self, page: int, drops: Sequence[Drop]) -> None:
        """Count what a page left out, with the first few examples of each reason."""
        examples: dict[str, Counter[str]] = {}
        for reason, detail in drops:
            counts = examples.setdefault(reason, Counter())
            known = detail in counts or len(counts) < _EXAMPLES
            counts[detail if known else next(iter(counts))] += 1
        self.db.many(
            "INSERT INTO drops VALUES (?, ?, ?, ?)",
            [
                (page, _shown(reason), _shown(detail), count)
                for reason, counts in examples.items()
                for detail, count in counts.items()
            ],
        )

    def _replace_triples(
        self, lease: Lease, new: Collection[Statement], revision: int, adds: bool
    ) -> None:
        old = {}
        if lease.state != "new":
            sql = "SELECT subject, predicate, object, standing, id FROM triples WHERE page = ?"
            old = {r[:4]: r[4] for r in self.db.rows(f"{sql} AND removed IS NULL", (lease.id,))}
        self.db.many(
            "INSERT INTO triples (page, subject, predicate, object, standing, added) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            [
                (lease.id, *statement[:3], int(statement.standing), revision)
                for statement in dict.fromkeys(new)
                if old.pop(statement, None) is None
            ],
        )
        if old and not adds:
            sql = "UPDATE triples SET removed = ? WHERE id = ?"
            self.db.many(sql, [(revision, row) for row in old.values()])

    def _count_fills(self, lease: Lease, filled: Mapping[str, bool]) -> None:
        before = json.loads(lease.filled or "{}")
        text = json.dumps(filled) if filled else None
        self.db.rows("UPDATE pages SET filled = ? WHERE id = ?", (text, lease.id))
        self.db.many(
            """INSERT INTO streaks VALUES (?, ?, ?, 1, ?, ?, ?)
            ON CONFLICT (host, kind, field) DO UPDATE SET
                readings = streaks.readings + 1,
                fills = streaks.fills + excluded.fills,
                misses = (streaks.misses + 1) * excluded.misses,
                losses = (streaks.losses + excluded.losses) * excluded.misses""",
            [
                (lease.host, lease.kind, name, int(found), int(not found), int(lost))
                for name, found in filled.items()
                for lost in [before.get(name, False) and not found]
            ],
        )


def _shown(text: str) -> str:
    return printable(without_passwords(text[:2000])[:300])
