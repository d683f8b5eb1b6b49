"""A table, set aside row by row until all its columns are known."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence

Cell = str | int | float
SEPARATOR = " | "
"""Between the values of one cell."""


class Table:
    """Rows that may each leave columns out. The first column is the row's URL."""

    def __init__(
        self,
        db: sqlite3.Connection,
        name: str,
        leading: Sequence[str],
        rows: Iterable[Mapping[str, Cell]],
    ) -> None:
        """Read the rows. The ``leading`` columns come first, and the rest by how full they are."""
        self.name = name
        self.longest = dict.fromkeys(leading, 0)
        """The length of each column's longest text."""
        self._db = db
        self._filled: dict[str, int] = {}
        db.execute("CREATE TABLE IF NOT EXISTS cells (row INTEGER PRIMARY KEY, cells TEXT)")
        self._before = db.execute("SELECT COALESCE(MAX(row), 0) FROM cells").fetchone()[0]
        self.size = db.executemany(
            "INSERT INTO cells (cells) VALUES (?)", map(self._kept, rows)
        ).rowcount
        rest = sorted(self._filled.keys() - set(leading), key=self._place)
        self.columns = [*leading, *rest]

    def rows(self) -> Iterator[dict[str, Cell]]:
        """Yield the rows in the order that they came."""
        sql = "SELECT cells FROM cells WHERE row > ? ORDER BY row LIMIT ?"
        return (json.loads(cells) for (cells,) in self._db.execute(sql, (self._before, self.size)))

    def _kept(self, row: Mapping[str, Cell]) -> tuple[str]:
        for column, cell in row.items():
            self._filled[column] = self._filled.get(column, 0) + 1
            self.longest[column] = max(self.longest.get(column, 0), len(str(cell)))
        return (json.dumps(row),)

    def _place(self, column: str) -> tuple[bool, int, str]:
        # The columns of a nested node stay together.
        field = column.partition(" ")[0]
        return field != "schema:name", -self._filled.get(field, self._filled[column]), column
