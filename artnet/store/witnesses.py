"""Pages revisited ahead of time, to learn whether one page's trouble is the whole site's."""

from artnet.store.database import Section, atomic

_READ = "host = ? AND kind = COALESCE(?, kind) AND state = 'done' AND chain IS NULL"
_HOUR = 3600.0


class Witnesses(Section):
    """Queries about a host's other pages, for the check of a suspicious change."""

    @atomic
    def queue(self, host: int, kind: str | None, run: int, count: int) -> bool:
        """See that some pages, of a kind or any, wait for a revisit. Return False if none can."""
        waiting = f"SELECT 1 FROM pages WHERE queued = 1 AND worker IS NULL AND {_READ} LIMIT 1"
        if self.db.rows(waiting, (host, kind)):
            return True
        self.db.lock()
        return bool(
            self.db.rows(
                "UPDATE pages SET queued = 1, due_at = NULL WHERE id IN ("
                f"SELECT id FROM pages WHERE {_READ} AND due_at IS NOT NULL AND worker IS NULL "
                "AND (run <> ? OR fetched_at < ?) ORDER BY due_at LIMIT ?) RETURNING id",
                (host, kind, run, self.db.now() - _HOUR, count),
            )
        )

    def was_crawled(self, host: int) -> bool:
        """Return whether any of a host's pages has been visited."""
        sql = "SELECT 1 FROM pages WHERE host = ? AND due_at IS NOT NULL LIMIT 1"
        return bool(self.db.rows(sql, (host,)))
