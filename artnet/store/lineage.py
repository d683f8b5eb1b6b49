"""Telling a store that has grown from one that was put back from a backup and grew differently."""

from artnet.store.database import Section


class Lineage(Section):
    def mark(self) -> list[int]:
        """Return what identifies the newest statement. Withdrawn statements keep their rows."""
        rows = self.db.rows("SELECT id, added FROM triples ORDER BY id DESC LIMIT 1")
        return list(rows[0]) if rows else []

    def has(self, mark: list[int]) -> bool:
        """Tell whether the store once gave this mark."""
        sql = "SELECT 1 FROM triples WHERE id = ? AND added = ?"
        return not mark or bool(self.db.rows(sql, mark))
