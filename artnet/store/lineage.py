"""Telling a store that has grown from one that was put back from a backup and grew differently."""

from artnet.store.database import Section
from artnet.store.graph import Graph


class Lineage(Section):
    """Marks the store's present, so that an index can tell later whether it is out of step."""

    def mark(self) -> list[int]:
        """Return what identifies the newest statement, the number of erasures, and the revision."""
        rows = self.db.rows("SELECT id, added FROM triples ORDER BY id DESC LIMIT 1")
        erasures = len(Graph(self.db).erasures())
        return [*rows[0], erasures, self.db.latest_revision()] if rows else []

    def has(self, mark: list[int]) -> bool:
        """Tell whether the store once gave this mark, and still has every change since."""
        if not mark:
            return True
        graph = Graph(self.db)
        row, added, erasures, revision = mark if len(mark) == 4 else (*mark[:2], 0, mark[1])
        horizon = graph.horizon()
        if erasures != len(graph.erasures()) or revision < horizon:
            return False
        # Withdrawn statements keep their rows until the store is compacted.
        sql = "SELECT 1 FROM triples WHERE id = ? AND added = ?"
        return bool(self.db.rows(sql, (row, added))) or added <= horizon
