"""Counts that tell how a crawl is going."""

import json
from collections import Counter
from math import prod
from typing import NamedTuple

from artnet.extraction.statements import Precedence
from artnet.rdf.vocabulary import RDF
from artnet.store.database import Section
from artnet.store.runs import LEASE_SECONDS

_CHANCE = 0.003
"""A run of misses that is less likely than this by chance alone is reported."""
_LOSSES = 3
_ODD_PAGES = 20
"""A crawl often ends on a few pages that its patterns were not meant for."""


class HostProgress(NamedTuple):
    origin: str
    done: int
    due: int
    """Never fetched, or fallen due again."""
    failed: int
    gone: int
    skipped: int
    stopped: str | None


class FieldShare(NamedTuple):
    origin: str
    kind: str
    field: str
    filled: int
    pages: int
    dried_up: bool
    """It used to be filled and no longer is: the site may have been redesigned."""

    @property
    def warning(self) -> str:
        """What to tell the user if it has dried up."""
        return (
            f"Warning: {self.field} of {self.kind} on {self.origin} used to be filled and no "
            "longer is. The site may have been redesigned: try `artnet extract` on a page."
        )


class Tally(NamedTuple):
    reason: str
    total: int
    example: str


class Problem(NamedTuple):
    url: str
    state: str
    cause: str


class RunSummary(NamedTuple):
    id: int
    started_at: float
    ended_at: float | None
    budget: int | None
    requested: int
    reason: str | None
    workers: int
    """How many are at work on it now."""


class Reports(Section):
    """Where a method takes ``run``, it counts the pages of that run, or else all."""

    def hosts(self) -> list[HostProgress]:
        """Return each host's progress."""
        counted = ", ".join(
            f"COUNT(*) FILTER (WHERE {condition}) AS {name}"
            for name, condition in {
                "done": "state IN ('done', 'alias')",
                "due": "state <> 'failed' AND (queued = 1 OR (state <> 'skipped' AND due_at <= ?))",
                "failed": "state = 'failed'",
                "gone": "state = 'gone'",
                "skipped": "state = 'skipped'",
            }.items()
        )
        sql = (
            f"SELECT origin, {', '.join(f'COALESCE({n}, 0)' for n in HostProgress._fields[1:-1])}, "
            f"stopped FROM hosts LEFT JOIN (SELECT host, {counted} FROM pages GROUP BY host) p "
            "ON p.host = hosts.id ORDER BY origin"
        )
        return list(map(HostProgress._make, self.db.rows(sql, (self.db.now(),))))

    def fields(self) -> list[FieldShare]:
        """Return, for each field, how many pages filled it."""
        pages: Counter[tuple[str, str, str]] = Counter()
        filled: Counter[tuple[str, str, str]] = Counter()
        for origin, kind, fields, count in self.db.rows(
            "SELECT origin, kind, filled, COUNT(*) FROM pages JOIN hosts ON hosts.id = host "
            "WHERE filled IS NOT NULL AND kind IS NOT NULL GROUP BY 1, 2, 3 ORDER BY 1, 2, 3"
        ):
            for name, found in json.loads(fields).items():
                pages[origin, kind, name] += count
                filled[origin, kind, name] += count * found
        streaks = self.db.rows(
            "SELECT origin, kind, field, readings, fills, misses, losses "
            "FROM field_statistics JOIN hosts ON hosts.id = host"
        )
        dry = {
            (origin, kind, name)
            for origin, kind, name, *streak in streaks
            if _dried_up(filled[origin, kind, name], *streak)
        }
        return [FieldShare(*key, filled[key], count, key in dry) for key, count in pages.items()]

    def states(self, run: int | None = None) -> Counter[str]:
        """Return how many pages are in each state."""
        sql = f"SELECT state, COUNT(*) FROM pages p WHERE {_of(run)} GROUP BY state"
        return Counter(dict(self.db.rows(sql)))

    def types(self, run: int | None = None) -> list[tuple[str, int]]:
        """Return the types that pages give their own entities, each with its count."""
        rows = self.db.rows(
            "SELECT t.object, COUNT(DISTINCT t.subject) "
            "FROM pages p JOIN triples t ON t.page = p.id "
            f"WHERE {_of(run)} AND t.predicate = ? AND t.precedence = {Precedence.OWN:d} "
            "AND t.removed IS NULL GROUP BY 1 ORDER BY 2 DESC, 1",
            (f"<{RDF.type}>",),
        )
        return [(iri[1:-1], count) for iri, count in rows if iri.startswith("<")]

    def triples(self, run: int | None = None) -> int:
        """Return how many statements the pages make. Two pages may make the same one."""
        sql = "SELECT COUNT(*) FROM triples t WHERE t.removed IS NULL"
        if run is not None:
            sql += f" AND t.page IN (SELECT id FROM pages p WHERE {_of(run)})"
        return int(self.db.value(sql))

    def drops(self, run: int | None = None) -> list[Tally]:
        """Return the URLs, values and blocks that were left out, by reason."""
        sql = (
            "SELECT reason, SUM(count), MIN(detail || ' on ' || url) FROM drops "
            f"JOIN pages p ON p.id = page WHERE {_of(run)} GROUP BY 1 ORDER BY 2 DESC, 1"
        )
        return [
            Tally(reason, int(total), text.strip()) for reason, total, text in self.db.rows(sql)
        ]

    def dropped(self, limit: int) -> list[tuple[str, str, str]]:
        """Return the page, reason and text of single drops, the rarest reasons first."""
        rows = self.db.rows(
            "SELECT url, reason, detail FROM drops JOIN pages ON id = page "
            "ORDER BY COUNT(*) OVER (PARTITION BY reason), reason, url, detail LIMIT ?",
            (limit,),
        )
        return [(url, reason, detail) for url, reason, detail in rows]

    def causes(self, run: int | None = None) -> list[Tally]:
        """Return the pages that failed, are gone or were skipped, by reason."""
        totals: Counter[str] = Counter()
        examples: dict[str, str] = {}
        for cause, count, url in self.db.stream(
            f"SELECT cause, COUNT(*), MIN(url) FROM pages p WHERE cause IS NOT NULL AND {_of(run)} "
            "GROUP BY cause ORDER BY cause"
        ):
            reason, _, detail = cause.partition(": ")
            totals[reason] += count
            examples.setdefault(reason, f"{url} ({detail})" if detail else url)
        return [Tally(reason, total, examples[reason]) for reason, total in totals.most_common()]

    def problems(self, limit: int) -> list[Problem]:
        """Return single pages that failed, then those that are gone or were skipped."""
        sql = "SELECT url, state, cause FROM pages WHERE cause IS NOT NULL ORDER BY 2, 1 LIMIT ?"
        return list(map(Problem._make, self.db.rows(sql, (limit,))))

    def run(self, run: int | None = None) -> RunSummary | None:
        """Return a run, or else the latest."""
        rows = self.db.rows(
            "SELECT id, started_at, ended_at, budget, requested, reason, (SELECT COUNT(*) FROM "
            "workers w WHERE w.run = runs.id AND seen_at > ?) FROM runs "
            "WHERE id = COALESCE(?, id) ORDER BY id DESC LIMIT 1",
            (self.db.now() - LEASE_SECONDS, run),
        )
        return RunSummary._make(rows[0]) if rows else None


def _of(run: int | None) -> str:
    return "p.state <> 'removed'" if run is None else f"p.run = {run:d}"


def _dried_up(still_filled: int, readings: int, fills: int, misses: int, losses: int) -> bool:
    if not fills:
        return False
    if losses >= min(_LOSSES, max(1, still_filled)):
        return True
    # The chance of so many misses in a row, were the rate what it was before (Laplace's rule).
    before = readings - misses
    chance = prod((before - fills + 1 + n) / (before + 2 + n) for n in range(min(misses, 1000)))
    # Pages that lack an optional field come in runs, such as living people with no date of death.
    enough = max(_LOSSES, min(_ODD_PAGES, before / 2))
    return misses >= enough and chance < (_CHANCE if fills >= 0.9 * before else _CHANCE**3)
