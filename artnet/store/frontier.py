"""The frontier: URLs come in once each, and leave under a lease."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence

from artnet.store.database import Database, Row, Section, atomic, lock
from artnet.store.hosts import Hosts
from artnet.store.pages import Pages
from artnet.store.ranking import WAITING
from artnet.store.runs import Worker
from artnet.store.values import FrontierEntry, Lease

_LEASE = ", ".join(Lease._fields)
_UNLIMITED = 2**31


class Frontier(Section):
    """``depth`` and ``threshold`` keep pages waiting that are too deep or score too low."""

    def __init__(self, db: Database, depth: int | None = None, threshold: float | None = None):
        super().__init__(db)
        self._hosts = Hosts(db)
        self._limited = depth is not None
        self._eligible = f"{WAITING} AND host = ? AND kind = ? AND depth <= ? AND priority >= ?"
        self._bounds = (
            _UNLIMITED if depth is None else depth,
            float("-inf") if threshold is None else threshold,
        )

    @atomic
    def add(
        self,
        candidates: Sequence[FrontierEntry],
        parent: int | None,
        depth: int,
        *,
        trail: Callable[[str], str | None] = lambda _: "",
        priority: float = 0.0,
    ) -> dict[str, int]:
        """Queue the URLs that are new. Return the depth of every URL that is now known.

        ``trail`` gives what to keep with a new URL, or None to refuse it.
        """
        lock(self.db)
        sql = "SELECT url, depth, id, kind, about FROM pages WHERE url IN ({})"
        known = {row[0]: row for row in self.db.among(sql, [c.url for c in candidates])}
        depths = {}
        rows: list[Row] = []
        revived: list[Row] = []
        for candidate in candidates:
            url = candidate.url
            if url in depths:
                continue
            row = known.get(url)
            if row is not None and row[3] is not None and (row[4] or not candidate.about):
                if depth < row[1]:
                    self._bring_closer(row[2], parent, depth)
                depths[url] = min(depth, row[1])
            elif (inherited := trail(url)) is not None:
                host = self._hosts.id(candidate.origin)
                values = (host, candidate.kind, candidate.about, parent, depth, inherited, priority)
                (rows if row is None else revived).append((*values, url))
                depths[url] = depth
        if rows:
            self.db.many(
                "INSERT INTO pages (host, kind, about, parent, depth, trail, priority, url) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                rows,
            )
        if revived:
            self.db.many(
                "UPDATE pages SET host = ?, kind = ?, about = ?, parent = ?, depth = ?, trail = ?, "
                "priority = ?, queued = 1, state = CASE state WHEN 'removed' THEN 'new' ELSE state "
                "END WHERE url = ?",
                revived,
            )
        return depths

    @atomic
    def lease(self, worker: Worker, host: int, kind: str, *, charged: bool = True) -> Lease | None:
        """Take a host's first page of a kind, if there is one and the budget allows."""
        row = self.db.rows(
            f"SELECT {_LEASE} FROM pages WHERE {self._eligible} "
            f"ORDER BY priority DESC, depth, id LIMIT 1 {self.db.skip_locked}",
            (host, kind, *self._bounds),
        )
        if not row:
            return None
        if charged and not self.db.rows(
            "UPDATE runs SET requested = requested + 1 "
            "WHERE id = ? AND (budget IS NULL OR requested < budget) RETURNING id",
            (worker.run,),
        ):
            return None
        sql = "UPDATE pages SET worker = ?, charged = ? WHERE id = ?"
        self.db.rows(sql, (worker.id, int(charged), row[0][0]))
        return Lease._make(row[0])

    @atomic
    def claim(self, worker: Worker, target: FrontierEntry, source: Lease) -> Lease | None:
        """Lease the target of a redirect, unless it has been read or is being read."""
        self.add([target], source.id, source.depth)
        # A known redirect is asked again: it may have been turned round, or only set a cookie.
        rows = self.db.rows(
            "UPDATE pages SET worker = ?, queued = 1 "
            f"WHERE url = ? AND worker IS NULL AND (queued = 1 OR state = 'alias') "
            f"RETURNING {_LEASE}",
            (worker.id, target.url),
        )
        return Lease._make(rows[0]) if rows else None

    @atomic
    def take(self, worker: Worker, page: FrontierEntry) -> Lease:
        """Lease a page that was fetched by other means, whatever its state."""
        self.add([page], None, 0)
        sql = f"UPDATE pages SET worker = ? WHERE url = ? RETURNING {_LEASE}"
        return Lease._make(self.db.rows(sql, (worker.id, page.url))[0])

    def first_priority(self, host: int, kind: str) -> float | None:
        """Return the priority of a host's first page of a kind, or None if none can be leased."""
        priority: float | None = self.db.value(
            f"SELECT priority FROM pages WHERE {self._eligible} ORDER BY priority DESC LIMIT 1",
            (host, kind, *self._bounds),
        )
        return priority

    def waiting(self, host: int) -> bool:
        """Return whether a host has pages in the frontier, whatever their depth and score."""
        return bool(
            self.db.rows(f"SELECT 1 FROM pages WHERE {WAITING} AND host = ? LIMIT 1", (host,))
        )

    @atomic
    def queue_due(self, host: int, *, afresh: bool = False) -> bool:
        """Queue a host's pages that have fallen due, and return whether there were any.

        ``afresh`` adds those that every run tries: sitemaps, and what failed or was refused.
        """
        again = "state = 'failed' OR (state = 'skipped' AND fetched_at IS NULL) OR kind = 'sitemap'"
        due = f"host = ? AND due_at IS NOT NULL AND (due_at <= ? {f'OR {again}' if afresh else ''})"
        values = (host, self.db.now())
        if not self.db.rows(f"SELECT 1 FROM pages WHERE {due} LIMIT 1", values):
            return False
        lock(self.db)
        # Pages that failed go last, so that a run of them cannot keep the others waiting for ever.
        self.db.rows(
            "UPDATE pages SET queued = 1, due_at = NULL, priority = CASE WHEN state = 'failed' "
            f"AND priority = 0 THEN -1 ELSE priority END WHERE {due}",
            values,
        )
        return True

    def next_due(self, host: int) -> float | None:
        """Return when the first of a host's pages falls due."""
        sql = "SELECT MIN(due_at) FROM pages WHERE host = ? AND due_at IS NOT NULL"
        due: float | None = self.db.value(sql, (host,))
        return due

    @atomic
    def queue_modified(self, modified: Mapping[str, float], run: int | None) -> None:
        """Queue pages that a sitemap says have changed since they were read, outside ``run``."""
        self.db.many(
            "UPDATE pages SET queued = 1, due_at = NULL WHERE url = ? AND fetched_at < ? "
            "AND run <> ? AND kind IS NOT NULL",
            [(url, time, run or 0) for url, time in modified.items()],
        )

    def _bring_closer(self, page: int, parent: int | None, depth: int) -> None:
        """Note a shorter way to a page. Under a depth limit, that brings its links closer too."""
        pending = deque([(page, parent, depth)])
        while pending:
            page, parent, depth = pending.popleft()
            sql = (
                "UPDATE pages SET depth = ?, parent = ? WHERE id = ? AND depth > ? RETURNING alias"
            )
            rows = self.db.rows(sql, (depth, parent, page, depth))
            if rows and self._limited:
                sql = "SELECT id FROM pages WHERE depth > ? AND url IN ({})"
                urls = [url for url, _ in Pages(self.db).links(page)]
                for targets, hops in (([rows[0][0]], depth), (urls, depth + 1)):
                    pending += [(to, page, hops) for (to,) in self.db.among(sql, targets, hops)]
