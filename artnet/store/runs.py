"""Runs, their budgets, and the workers that share them."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from artnet.store.database import Section, atomic, lock, marks

LEASE_SECONDS = 30.0
"""A worker that has not been heard from for this long is dead, and its leases return."""
INTERRUPTED = "interrupted"


class Worker(NamedTuple):
    id: int
    run: int
    first: bool
    """No other worker was on the run when this one joined."""


class Runs(Section):
    @atomic
    def join(self, name: str, budget: int | None, *, lasting: bool = False) -> Worker:
        """Join the run of this name that is under way or was cut short, or else start one.

        A ``lasting`` run is joined even if it has ended, so that its budget holds for latecomers.
        """
        lock(self.db)
        now = self.db.now()
        # Where one crawl at a time is the rule, the caller holds the lock: the others are dead.
        self._bury(now - LEASE_SECONDS if self.db.shared else float("inf"))
        sql = "SELECT id, budget, reason FROM runs WHERE name = ? ORDER BY id DESC LIMIT 1"
        run, old_budget, reason = next(iter(self.db.rows(sql, (name,))), (None, None, ""))
        others = run is not None and self.db.rows("SELECT 1 FROM workers WHERE run = ?", (run,))
        unfinished = reason in (None, INTERRUPTED) and old_budget == budget
        if run is not None and (others or unfinished or lasting):
            self.db.rows(
                "UPDATE runs SET ended_at = NULL, reason = NULL, budget = COALESCE(?, budget) "
                "WHERE id = ?",
                (budget, run),
            )
        else:
            run = self.db.value(
                "INSERT INTO runs (name, started_at, budget) VALUES (?, ?, ?) RETURNING id",
                (name, now, budget),
            )
        worker = Worker(secrets.randbits(62) + 1, int(run or 0), not others)
        self._sign(worker)
        return worker

    @atomic
    def beat(self, worker: Worker, held: Collection[int]) -> None:
        """Show that a worker lives, and return the leases of those that do not.

        Its own leases beyond ``held`` return too: it never heard that it had got them.
        """
        lock(self.db)
        self._sign(worker)
        self._bury(self.db.now() - LEASE_SECONDS)
        leased = self.db.rows("SELECT id FROM pages WHERE worker = ?", (worker.id,))
        self.release(worker, [page for (page,) in leased if page not in held])

    @atomic
    def release(self, worker: Worker, pages: list[int], *, requested: bool = False) -> None:
        """Put leased pages back in the frontier, and off the budget unless ``requested``."""
        if pages:
            if not requested:
                self.refund(worker, pages)
            sql = "UPDATE pages SET worker = NULL, charged = 0 WHERE worker = ? AND id IN ({})"
            self.db.rows(sql.format(marks(pages)), (worker.id, *pages))

    @atomic
    def refund(self, worker: Worker, pages: list[int]) -> None:
        """Take leased pages off the budget, since they were not requested after all."""
        sql = "UPDATE pages SET charged = 0 WHERE worker = ? AND charged = 1 AND id IN ({})"
        if count := len(list(self.db.among(f"{sql} RETURNING id", pages, worker.id))):
            sql = "UPDATE runs SET requested = requested - ? WHERE id = ?"
            self.db.rows(sql, (count, worker.run))

    @atomic
    def leave(self, worker: Worker, reason: str) -> None:
        """Return a worker's leases. The last to leave ends the run."""
        lock(self.db)
        self._dismiss(worker)
        if not self.db.rows("SELECT 1 FROM workers WHERE run = ?", (worker.run,)):
            sql = "UPDATE runs SET ended_at = ?, reason = ? WHERE id = ?"
            self.db.rows(sql, (self.db.now(), reason, worker.run))

    def spent(self, run: int) -> bool:
        """Return whether a run has requested all the pages that it may."""
        return bool(self.db.rows("SELECT 1 FROM runs WHERE id = ? AND requested >= budget", (run,)))

    def busy_elsewhere(self, worker: Worker) -> bool:
        """Return whether another worker on the run holds a lease, and so may yet find links."""
        sql = (
            "SELECT 1 FROM workers w WHERE run = ? AND id <> ? AND EXISTS "
            "(SELECT 1 FROM pages WHERE worker = w.id AND worker IS NOT NULL)"
        )
        return self.db.shared and bool(self.db.rows(sql, (worker.run, worker.id)))

    def _sign(self, worker: Worker) -> None:
        self.db.rows(
            "INSERT INTO workers VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at",
            (worker.id, worker.run, self.db.now()),
        )

    def _bury(self, before: float) -> None:
        for worker, run in self.db.rows("SELECT id, run FROM workers WHERE seen_at < ?", (before,)):
            self._dismiss(Worker(worker, run, False))
        # A worker that was taken for dead can lease again before its next sign of life.
        unknown = "worker IS NOT NULL AND worker NOT IN (SELECT id FROM workers)"
        self.db.rows(f"UPDATE pages SET worker = NULL, charged = 0 WHERE {unknown}")
        self.db.rows(f"UPDATE hosts SET worker = NULL WHERE {unknown}")

    def _dismiss(self, worker: Worker) -> None:
        leased = self.db.rows("SELECT id FROM pages WHERE worker = ?", (worker.id,))
        self.release(worker, [page for (page,) in leased])
        self.db.rows("UPDATE hosts SET worker = NULL WHERE worker = ?", (worker.id,))
        self.db.rows("DELETE FROM workers WHERE id = ?", (worker.id,))
