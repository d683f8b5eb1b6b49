"""The file format of the WordNet table: a zip archive of columns, each read when first needed."""

import sys
from array import array
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import accumulate, chain
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


class Rows:
    """A column that holds a list of numbers in each row."""

    def __init__(self, sizes: "array[int]", values: "array[int]") -> None:
        self.sizes = sizes
        self.values = values
        self._starts = array("I", accumulate(sizes, initial=0))

    def __getitem__(self, row: int) -> list[int]:
        return self.values[self._starts[row] : self._starts[row + 1]].tolist()

    def span(self, row: int) -> slice:
        """Where a row lies among the values."""
        return slice(self._starts[row], self._starts[row + 1])


class Table:
    """Reads columns."""

    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))

    def lines(self, name: str) -> list[str]:
        """Return a column of text."""
        return self._archive.read(name).decode().split("\n")

    def numbers(self, name: str) -> "array[int]":
        """Return a column of numbers."""
        planes = self._archive.read(name)
        count = len(planes) // 4
        data = bytearray(len(planes))
        for byte in range(4):
            data[byte::4] = planes[byte * count : (byte + 1) * count]
        numbers = array("I", data)
        if sys.byteorder == "big":
            numbers.byteswap()
        return numbers

    def rows(self, name: str) -> Rows:
        """Return a column of lists of numbers."""
        return Rows(self.numbers(f"{name}.sizes"), self.numbers(name))


class TableWriter:
    """Collects columns. The same columns always give the same bytes."""

    def __init__(self) -> None:
        self._columns: dict[str, bytes] = {}

    def lines(self, name: str, lines: Iterable[str]) -> None:
        """Add a column of text."""
        self._columns[name] = "\n".join(lines).encode()

    def numbers(self, name: str, numbers: Iterable[int]) -> None:
        """Add a column of numbers."""
        data = b"".join(number.to_bytes(4, "little") for number in numbers)
        # All the low bytes, then the next, and so on: the high planes compress to almost nothing.
        self._columns[name] = b"".join(data[byte::4] for byte in range(4))

    def rows(self, name: str, rows: Sequence[Sequence[int]]) -> None:
        """Add a column of lists of numbers."""
        self.numbers(f"{name}.sizes", map(len, rows))
        self.numbers(name, chain.from_iterable(rows))

    def to_bytes(self) -> bytes:
        """Return the archive."""
        buffer = BytesIO()
        with ZipFile(buffer, "w") as archive:
            for name, data in self._columns.items():
                archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)
        return buffer.getvalue()
