"""Sorting, merging and comparing streams of statements in level memory."""

import heapq
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, BinaryIO, Generic, TypeVar

from artnet.errors import ArtNetError

Row = TypeVar("Row", bound=tuple[Any, ...])

RUN = 50_000
"""How many rows are sorted in memory at once."""
_BLOCK = 250


class Sorted(Generic[Row]):
    """Rows in order and each once, to be read any number of times. Many go to a temporary file."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._file: BinaryIO | None = None
        self._runs: list[list[int]] = []
        rows = iter(rows)
        while len(run := sorted(islice(rows, RUN))) == RUN:
            self._spill(run)
        self._rest = run

    def __iter__(self) -> Iterator[Row]:
        return union(*map(self._read, self._runs), self._rest)

    def _spill(self, run: list[Row]) -> None:
        offsets = []
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            for start in range(0, len(run), _BLOCK):
                offsets.append(self._file.tell())
                pickle.dump(run[start : start + _BLOCK], self._file)
            self._file.flush()
        except OSError as error:
            raise ArtNetError(
                f"The temporary folder cannot be written: {error.strerror}. "
                "Make room there, or set TMPDIR to another."
            ) from error
        self._runs.append(offsets)

    def _read(self, offsets: list[int]) -> Iterator[Row]:
        assert self._file
        for offset in offsets:
            self._file.seek(offset)
            yield from pickle.load(self._file)


def union(*streams: Iterable[Row]) -> Iterator[Row]:
    """Merge sorted streams into one that has each row once."""
    return map(itemgetter(0), groupby(heapq.merge(*streams)))


def difference(old: Iterable[Row], new: Iterable[Row]) -> Iterator[tuple[bool, Row]]:
    """Compare two sorted streams. Yield each row that only one has, and whether it is new."""
    olds, news = iter(old), iter(new)
    before, after = next(olds, None), next(news, None)
    while before is not None or after is not None:
        if before == after:
            before, after = next(olds, None), next(news, None)
        elif before is not None and (after is None or before < after):
            yield False, before
            before = next(olds, None)
        elif after is not None:
            yield True, after
            after = next(news, None)


def batches(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    """Cut a stream into lists of ``size`` rows, of which the last may be shorter."""
    rows = iter(rows)
    while batch := list(islice(rows, size)):
        yield batch
