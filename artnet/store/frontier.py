"""The frontier: URLs come in once each, and leave under a lease."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from artnet.errors import RefusedError
from artnet.store.database import Database, Section, atomic
from artnet.store.forgotten import FORGOTTEN, Forgotten
from artnet.store.hosts import Hosts
from artnet.store.pages import Pages
from artnet.store.ranking import WAITING
from artnet.store.runs import Runs, Worker
from artnet.store.values import LEASE_COLUMNS, FrontierEntry, Lease

_UNLIMITED = 2**31
_ORDER = "priority DESC, depth, id"


class Discovery(NamedTuple):
    """URLs that were found together."""

    entries: Sequence[FrontierEntry]
    parent: int | None
    depth: int
    trail: Callable[[str], str | None] = lambda _: ""
    """Gives what to keep with a new URL, or None to refuse it."""
    priority: float = 0.0
    chain: tuple[int | None, int | None] = (None, None)
    """For a page that ``next`` leads to: the id of the chain's first page, and the pass."""


class _Queued(NamedTuple):
    """The columns that a page gets when it is queued."""

    host: Any
    kind: str
    about: str | None
    parent: int | None
    depth: int
    trail: str
    priority: float
    linked_as: str | None
    chain: int | None
    chain_pass: int | None
    url: str


@dataclass
class Additions:
    """What some discoveries change in the frontier."""

    depths: dict[str, int] = field(default_factory=dict)
    """The depth of each URL that is known once they are written."""
    new: dict[str, _Queued] = field(default_factory=dict)
    revived: dict[int, _Queued] = field(default_factory=dict)
    """Pages that had left the crawl, or that have become parts."""
    closer: dict[int, tuple[int | None, int]] = field(default_factory=dict)
    """The new parent and depth of pages to which a shorter way was found."""
    forgotten: list[tuple[int | None, str]] = field(default_factory=list)
    """The parent and URL of those that may not be fetched again."""

    @property
    def changed(self) -> list[int]:
        """The ids of the existing pages that change."""
        return [*self.revived, *self.closer]


class Frontier(Section):
    """The pages that wait to be fetched.

    ``depth`` and ``threshold`` keep pages waiting that are too deep or score too low.
    """

    def __init__(self, db: Database, depth: int | None = None, threshold: float | None = None):
        super().__init__(db)
        self._hosts = Hosts(db)
        self._limited = depth is not None
        self._eligible = f"{WAITING} AND host = ? AND kind = ? AND depth <= ? AND priority >= ?"
        self._bounds = (
            _UNLIMITED if depth is None else depth,
            float("-inf") if threshold is None else threshold,
        )

    @cached_property
    def forgotten(self) -> Forgotten:
        return Forgotten(self.db)

    @property
    def round_trip(self) -> float:
        """Seconds that it takes to ask the database anything, where that is measured."""
        return 0.0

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
        """Queue the URLs that are new. Return the depth of every URL that is now known."""
        additions = self.plan([Discovery(candidates, parent, depth, trail, priority)])
        self.db.lock_rows(additions.changed)
        self.insert(additions)
        self.update(additions)
        return additions.depths

    def plan(self, discoveries: Sequence[Discovery]) -> Additions:
        """Work out, in a transaction, what :meth:`insert` and :meth:`update` are to write."""
        urls = list({entry.url for each in discoveries for entry in each.entries})
        sql = "SELECT url, id, depth, kind, about FROM pages WHERE url IN ({})"
        ids, plan = {}, Additions()
        active: dict[str, str | None] = {}  # The pages of the crawl, each with its `about`.
        for url, page, depth, kind, about in self.db.among(sql, urls):
            ids[url] = page
            if kind is not None:
                plan.depths[url], active[url] = depth, about
        for entries, parent, depth, trail, priority, chain in discoveries:
            for url, origin, kind, about, linked_as in entries:
                if url in active and (active[url] or not about):
                    if depth < plan.depths[url]:
                        plan.depths[url] = depth
                        if url in plan.new:
                            plan.new[url] = plan.new[url]._replace(parent=parent, depth=depth)
                        else:
                            plan.closer[ids[url]] = parent, depth
                elif url in self.forgotten:
                    plan.forgotten.append((parent, url))
                elif (inherited := trail(url)) is not None:
                    place = (parent, depth, inherited, priority, linked_as)
                    row = _Queued(origin, kind, about, *place, *chain, url)
                    plan.depths[url], active[url] = depth, about
                    if url in ids:
                        plan.revived[ids[url]] = row
                    else:
                        plan.new[url] = row
        if plan.closer and self._limited:
            self.db.lock()  # The shorter way spreads to any number of pages.
        rows = (*plan.new.values(), *plan.revived.values())
        hosts = self._hosts.ids(dict.fromkeys(row.host for row in rows))
        plan.new = {url: _Queued(hosts[row[0]], *row[1:]) for url, row in plan.new.items()}
        plan.revived = {n: _Queued(hosts[row[0]], *row[1:]) for n, row in plan.revived.items()}
        return plan

    def insert(self, plan: Additions) -> None:
        """Add the new pages. Lock the rows in ``plan.changed`` first."""
        if plan.new:
            self.db.insert_pages(_Queued._fields, list(plan.new.values()))
        if plan.new and self._limited and self.db.shared:
            # Another worker may have added one of them meanwhile, by a longer way.
            rows = self.db.among("SELECT url, depth FROM pages WHERE url IN ({})", list(plan.new))
            if any(depth > plan.depths[url] for url, depth in rows):
                self.db.lock()

    def update(self, plan: Additions) -> None:
        """Change the existing pages, once the links of those just read are written."""
        if plan.revived:
            self.db.many(
                f"UPDATE pages SET {', '.join(f'{name} = ?' for name in _Queued._fields[:-1])}, "
                "queued = 1, state = CASE state WHEN 'removed' THEN 'new' ELSE state END "
                "WHERE id = ? AND (kind IS NULL OR (about IS NULL AND ?))",
                [(*row[:-1], page, bool(row.about)) for page, row in plan.revived.items()],
            )
        if plan.closer:
            self._bring_closer((page, *place) for page, place in plan.closer.items())

    def lease(self, worker: Worker, host: int, kind: str, *, charged: bool = True) -> Lease | None:
        """Take a host's first page of a kind, if there is one and the budget allows."""
        if not self.db.shared:
            return self._lease_alone(worker, host, kind, charged)
        leased = self.lease_many(worker, host, kind, 1, charged=charged)
        return leased[0][0] if leased else None

    def lease_many(
        self, worker: Worker, host: int, kind: str, most: int, *, charged: bool
    ) -> list[tuple[Lease, float]]:
        """On PostgreSQL, take a host's first pages of a kind, with their priorities.

        It is one round trip, so the run's row is not locked while a reply travels. As a budget runs
        out, fewer are taken, so that no host is left without its share.
        """
        budgeted = f"FROM runs WHERE id = {worker.run:d} AND budget IS NOT NULL AND {charged}"
        left = "GREATEST(budget - requested, 0)"
        rows = self.db.rows(
            f"""SELECT 1 {budgeted} FOR UPDATE;
            WITH leased AS (
                UPDATE pages SET worker = ?, charged = {charged:d} WHERE id = ANY (ARRAY(
                    SELECT id FROM pages WHERE {self._eligible} ORDER BY {_ORDER}
                    LIMIT LEAST({most:d}, (SELECT ({left} + 15) / 16 {budgeted}))
                    FOR UPDATE SKIP LOCKED))
                RETURNING {LEASE_COLUMNS}, priority
            ), charge AS (
                UPDATE runs SET requested = requested + (SELECT COUNT(*) FROM leased)
                WHERE id = {worker.run:d} AND {charged} AND EXISTS (SELECT 1 FROM leased)
            ) SELECT * FROM leased ORDER BY {_ORDER}""",
            (worker.id, host, kind, *self._bounds),
        )
        return [(Lease._make(row[:-1]), row[-1]) for row in rows]

    @atomic
    def _lease_alone(self, worker: Worker, host: int, kind: str, charged: bool) -> Lease | None:
        row = self.db.rows(
            f"SELECT {LEASE_COLUMNS} FROM pages WHERE {self._eligible} ORDER BY {_ORDER} LIMIT 1",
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
        self.db.execute(sql, (worker.id, int(charged), row[0][0]))
        return Lease._make(row[0])

    def refund(self, worker: Worker, page: int) -> None:
        """Take a leased page off the budget."""
        Runs(self.db).refund(worker, [page])

    def spent(self, worker: Worker) -> bool:
        """Return whether the budget lets a worker request nothing more."""
        return Runs(self.db).spent(worker.run)

    def wait(self, host: int) -> float:
        """Return how many seconds a host has yet to rest."""
        return self._hosts.wait(host)

    def unused(self) -> set[int]:
        """Return the pages that were leased ahead of need."""
        return set()

    def look_again(self, *, returning: bool = False) -> None:
        """Drop what is remembered of the store. ``returning`` gives all unused leases back."""

    @atomic
    def claim(self, worker: Worker, target: FrontierEntry, source: Lease) -> Lease | None:
        """Lease the target of a redirect, unless it has been read or is being read."""
        self.add([target], source.id, source.depth)
        # A known redirect is asked again: it may have been turned round, or only set a cookie.
        rows = self.db.rows(
            "UPDATE pages SET worker = ?, queued = 1 "
            f"WHERE url = ? AND worker IS NULL AND (queued = 1 OR state = 'alias') "
            f"RETURNING {LEASE_COLUMNS}",
            (worker.id, target.url),
        )
        return Lease._make(rows[0]) if rows else None

    @atomic
    def take(self, worker: Worker, page: FrontierEntry) -> Lease:
        """Lease a page that was fetched by other means, whatever its state.

        Raise RefusedError for one that was forgotten.
        """
        if page.url not in self.add([page], None, 0):
            raise RefusedError(FORGOTTEN, page.url)
        sql = f"UPDATE pages SET worker = ? WHERE url = ? {{}} RETURNING {LEASE_COLUMNS}"
        rows = self.db.rows(sql.format("AND worker IS NULL"), (worker.id, page.url))
        if not rows:
            self.db.lock()
            rows = self.db.rows(sql.format(""), (worker.id, page.url))
        return Lease._make(rows[0])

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

    def queue_due(self, host: int, *, afresh: bool = False) -> bool:
        """Queue a host's pages that have fallen due, and return whether there were any.

        ``afresh`` adds those that every run tries: sitemaps, and what failed or was refused.
        """
        again = "state = 'failed' OR (state = 'skipped' AND fetched_at IS NULL) OR kind = 'sitemap'"
        due = f"host = ? AND due_at IS NOT NULL AND (due_at <= ? {f'OR {again}' if afresh else ''})"
        values = (host, self.db.now())
        if not self.db.rows(f"SELECT 1 FROM pages WHERE {due} LIMIT 1", values):
            return False
        # Pages that failed go last, so that a run of them cannot keep the others waiting for ever.
        self.db.rows(
            "UPDATE pages SET queued = 1, due_at = NULL, priority = CASE WHEN state = 'failed' "
            f"AND priority = 0 THEN -1 ELSE priority END "
            f"WHERE id IN (SELECT id FROM pages WHERE {due} {self.db.skip_locked})",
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

    def _bring_closer(self, places: Iterable[tuple[int, int | None, int]]) -> None:
        """Note shorter ways to pages. Under a depth limit, that brings their links closer too."""
        move = "UPDATE pages SET depth = ?, parent = ? WHERE id = ? AND depth > ?"
        if not self._limited:
            self.db.many(move, [(depth, parent, page, depth) for page, parent, depth in places])
            return
        pending = deque(places)
        while pending:
            page, parent, depth = pending.popleft()
            if rows := self.db.rows(f"{move} RETURNING alias", (depth, parent, page, depth)):
                sql = "SELECT id FROM pages WHERE depth > ? AND url IN ({})"
                urls = [url for url, _ in Pages(self.db).links(page)]
                for targets, hops in (([rows[0][0]], depth), (urls, depth + 1)):
                    pending += [(to, page, hops) for (to,) in self.db.among(sql, targets, hops)]
