"""Runs, their budgets, and the workers that share them."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from artnet.store.database import BusyError, Section, atomic, marks

LEASE_SECONDS = 30.0
"""A worker that has not been heard from for this long is dead, and its leases return."""
INTERRUPTED = "interrupted"
# A worker that was taken for dead can lease again before its next sign of life.
_UNKNOWN = "worker IS NOT NULL AND worker NOT IN (SELECT id FROM workers)"


class Worker(NamedTuple):
    """One process's part in a run."""

    id: int
    run: int
    first: bool
    """No other worker was on the run when this one joined."""


class Runs(Section):
    """Keeps track of workers, and returns the leases and budget of those that die."""

    @atomic
    def join(self, name: str, budget: int | None, *, lasting: bool = False) -> Worker:
        """Join the run of this name that is under way or was cut short, or else start one.

        A ``lasting`` run is joined even if it has ended, so that its budget holds for latecomers.
        """
        self.db.lock()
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
        self._sign(worker)
        deadline = self.db.now() - LEASE_SECONDS
        dead = (
            "SELECT 1 FROM workers WHERE seen_at < ? "
            f"UNION ALL SELECT 1 FROM pages WHERE {_UNKNOWN} "
            f"UNION ALL SELECT 1 FROM hosts WHERE {_UNKNOWN}"
        )
        if self.db.rows(dead, (deadline,)):
            self.db.lock()
            self._bury(deadline)
        self.release(worker, [page for page in self._leased(worker) if page not in held])

    @atomic
    def release(self, worker: Worker, pages: list[int], *, requested: bool = False) -> None:
        """Put leased pages back in the frontier, and off the budget unless ``requested``."""
        if pages:
            self.db.lock_rows(pages)
            if not requested:
                self.refund(worker, pages)
            sql = "UPDATE pages SET worker = NULL, charged = 0 WHERE worker = ? AND id IN ({})"
            self.db.execute_among(sql, pages, worker.id)

    @atomic
    def refund(self, worker: Worker, pages: list[int]) -> None:
        """Take leased pages off the budget, since they were not requested after all."""
        self.db.lock_rows(pages)
        charged = f"worker = ? AND charged = 1 AND id IN ({marks(pages)})"
        self.db.execute(
            f"UPDATE runs SET requested = requested - (SELECT COUNT(*) FROM pages WHERE {charged}) "
            "WHERE id = ?",
            (worker.id, *pages, worker.run),
        )
        self.db.execute(f"UPDATE pages SET charged = 0 WHERE {charged}", (worker.id, *pages))

    @atomic
    def leave(self, worker: Worker, reason: str) -> None:
        """Return a worker's leases. The last to leave ends the run."""
        self.db.lock()
        self._dismiss(worker)
        # Each connection has left a row, and only the latest revision is needed.
        self.db.rows("DELETE FROM revisions WHERE revision < (SELECT MAX(revision) FROM revisions)")
        if not self.db.rows("SELECT 1 FROM workers WHERE run = ?", (worker.run,)):
            sql = "UPDATE runs SET ended_at = ?, reason = ? WHERE id = ?"
            self.db.rows(sql, (self.db.now(), reason, worker.run))

    def lock_out_crawls(self) -> None:
        """Lock the store for the open transaction, or refuse if a worker is using it."""
        self.db.lock()
        alive = self.db.now() - LEASE_SECONDS
        if self.db.shared and self.db.rows("SELECT 1 FROM workers WHERE seen_at > ?", (alive,)):
            raise BusyError(f"A crawl is using {self.db.name}. Stop it first.")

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
        self.db.execute(
            "INSERT INTO workers VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at",
            (worker.id, worker.run, self.db.now()),
        )

    def _leased(self, worker: Worker) -> list[int]:
        rows = self.db.rows("SELECT id FROM pages WHERE worker = ?", (worker.id,))
        return [page for (page,) in rows]

    def _bury(self, before: float) -> None:
        """Dismiss the workers that were last seen before a time."""
        for worker, run in self.db.rows("SELECT id, run FROM workers WHERE seen_at < ?", (before,)):
            # One of its pages may have killed it. Those that were held twice go last.
            self.db.execute(
                "UPDATE pages SET crashes = crashes + 1, priority = "
                "CASE crashes WHEN 0 THEN priority ELSE -2 END WHERE worker = ? AND crashes < 2",
                (worker,),
            )
            self._dismiss(Worker(worker, run, False))
        self.db.execute(f"UPDATE pages SET worker = NULL, charged = 0 WHERE {_UNKNOWN}")
        self.db.execute(f"UPDATE hosts SET worker = NULL WHERE {_UNKNOWN}")

    def _dismiss(self, worker: Worker) -> None:
        self.release(worker, self._leased(worker))
        self.db.execute("UPDATE hosts SET worker = NULL WHERE worker = ?", (worker.id,))
        self.db.execute("DELETE FROM workers WHERE id = ?", (worker.id,))
