"""What a replay asks of the store beyond a crawl: its pages were fetched earlier."""

from collections.abc import Sequence

from artnet.store.database import Section, atomic

COMMIT_LAG = 60.0
"""Seconds that may lie between archiving a page and committing it."""


class Replays(Section):
    def has_visits(self) -> bool:
        """Return whether any page was visited before."""
        return bool(self.db.rows("SELECT 1 FROM pages WHERE state <> 'new' LIMIT 1"))

    @atomic
    def queue_again(self, archived: Sequence[tuple[str, float]]) -> None:
        """Queue pages, given their URLs and times, unless the store has read them since."""
        self.db.lock()
        self.db.many(
            "UPDATE pages SET queued = 1, due_at = NULL WHERE url = ? AND kind IS NOT NULL "
            "AND COALESCE(fetched_at, 0) <= ?",
            [(url, time + COMMIT_LAG) for url, time in archived],
        )

    @atomic
    def backdate(self, page: int, time: float) -> None:
        """Have a page that was just read count, and fall due, as one fetched at an earlier time."""
        self.db.execute(
            "UPDATE pages SET due_at = due_at - fetched_at + ?, fetched_at = ? WHERE id = ?",
            (time, time, page),
        )
