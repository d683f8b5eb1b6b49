"""The order of the frontier, and the notes that a strategy keeps for it."""

import heapq
from collections.abc import Iterable, Sequence

from artnet.store.database import Section, atomic

WAITING = "queued = 1 AND worker IS NULL"
"""The condition of the frontier's index, which a query must repeat to use it."""


class Ranking(Section):
    def notes(self, urls: Sequence[str]) -> dict[str, str]:
        """Return the notes on those of the URLs that have any."""
        sql = "SELECT url, notes FROM pages WHERE notes IS NOT NULL AND url IN ({})"
        return dict(self.db.among(sql, urls))

    def waiting(self, urls: Sequence[str], *, unknown: bool = False) -> dict[str, str]:
        """Return those of the URLs that are waiting or leased, each with its notes or ``""``.

        ``unknown`` adds the URLs that the store does not have.
        """
        found = dict.fromkeys(urls, "") if unknown else {}
        sql = "SELECT url, notes, queued FROM pages WHERE url IN ({})"
        for url, notes, queued in self.db.among(sql, urls):
            if queued:
                found[url] = notes or ""
            else:
                found.pop(url, None)
        return found

    def inherited_notes(self, url: str) -> str | None:
        """Return the notes on the URL that redirected to a page, whose depth the page has."""
        notes: str | None = self.db.value(
            "SELECT source.notes FROM pages page JOIN pages source ON source.id = page.parent "
            "WHERE page.url = ? AND page.about IS NULL AND source.depth = page.depth",
            (url,),
        )
        return notes

    def above(self, priority: float, urls: Sequence[str]) -> list[str]:
        """Return those of the URLs that have a higher priority."""
        sql = "SELECT url FROM pages WHERE priority > ? AND url IN ({})"
        return [url for (url,) in self.db.among(sql, urls, priority)]

    @atomic
    def rank(self, ranks: Iterable[tuple[str, float, str]]) -> None:
        """Set the priority and notes of URLs. A page that has left the frontier keeps its own."""
        self.db.many(
            "UPDATE pages SET priority = ?, notes = ? WHERE url = ? AND queued + 0 = 1",
            [(priority, notes, url) for url, priority, notes in ranks],
        )

    def best(self, count: int) -> list[tuple[str, float, str]]:
        """Return the URL, priority and notes of the first pages in the frontier."""
        sql = (
            f"SELECT url, priority, COALESCE(notes, '') FROM pages WHERE {WAITING} "
            "AND host = ? AND kind = ? ORDER BY priority DESC, depth, id LIMIT ?"
        )
        rows = (row for queue in self._queues() for row in self.db.rows(sql, (*queue, count)))
        best = heapq.nlargest(count, rows, key=lambda row: row[1])
        return [(url, priority, notes) for url, priority, notes in best]

    def best_beside(self, url: str, count: int) -> list[tuple[str, float, str]]:
        """Like :meth:`best`, for the host and kind of one page. It is a single query."""
        own = "(SELECT {} FROM pages WHERE url = ?)"
        rows = self.db.rows(
            f"SELECT url, priority, COALESCE(notes, '') FROM pages WHERE {WAITING} "
            f"AND host = {own.format('host')} AND kind = {own.format('kind')} "
            "ORDER BY priority DESC, depth, id LIMIT ?",
            (url, url, count),
        )
        return [(url, priority, notes) for url, priority, notes in rows]

    def _queues(self) -> Iterable[tuple[int, str]]:
        """Yield each host and kind that has pages waiting, by leaps along the index."""
        queue = (0, "")
        first = f"SELECT host, kind FROM pages WHERE {WAITING} AND {{}} ORDER BY host, kind LIMIT 1"
        while rows := (
            self.db.rows(first.format("host = ? AND kind > ?"), queue)
            or self.db.rows(first.format("host > ?"), queue[:1])
        ):
            queue = rows[0][0], rows[0][1]
            yield queue
