"""Telling a store that has grown from one that was put back from a backup and grew differently."""

from artnet.store.database import Section
from artnet.store.state import ERASURES, HORIZON, Values


class Lineage(Section):
    """Marks the store's present, so that an index can tell later whether it is out of step."""

    def mark(self) -> list[int]:
        """Return what identifies the newest statement, and how often pages were forgotten."""
        rows = self.db.rows("SELECT id, added FROM triples ORDER BY id DESC LIMIT 1")
        return [*rows[0], self._erasures()] if rows else []

    def has(self, mark: list[int]) -> bool:
        """Tell whether the store once gave this mark, and nothing was forgotten since."""
        if not mark:
            return True
        row, added, *erasures = mark
        if sum(erasures) != self._erasures():
            return False
        # Withdrawn statements keep their rows until the store is compacted.
        sql = "SELECT 1 FROM triples WHERE id = ? AND added = ?"
        return bool(self.db.rows(sql, (row, added))) or added <= Values(self.db).get(HORIZON, 0)

    def _erasures(self) -> int:
        return int(Values(self.db).get(ERASURES, 0))
