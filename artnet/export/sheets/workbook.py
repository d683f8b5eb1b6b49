"""Tables as an Excel workbook. What passes one of Excel's limits goes on in the next place."""

import io
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count, islice
from typing import Any, BinaryIO, TypeVar

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from artnet.errors import ArtNetError
from artnet.export.sheets.table import Cell, Table
from artnet.text import printable

ROWS = 1_048_576
COLUMNS = 16_384
CELL = 32_767
"""In UTF-16, where some characters count twice."""

_R = TypeVar("_R")
_NAME = 31
_NOT_IN_NAME = re.compile(r"[][:*?/\\'\ud800-\udfff\ufffd-\U0010ffff]")
_WIDE = re.compile("[\U00010000-\U0010ffff]")

Column = tuple[str, int]
"""A table's column, and which piece of its text."""


def write_workbook(file: BinaryIO, tables: Iterable[Table]) -> list[str]:
    """Write a sheet for each table, and return a note on each that had to be divided."""
    notes = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
        output = _Output(file)
        book = xlsxwriter.Workbook(output, options)
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same graph, the same bytes.
        try:
            for table in tables:
                notes += _add(book, table)
            book.close()
        except (FileCreateError, OSError) as error:
            if output.error:
                raise output.error from None
            cause = error.args[0] if isinstance(error, FileCreateError) else error
            raise ArtNetError(
                f"A temporary file cannot be written: {cause.strerror}. Make room, or set TMPDIR."
            ) from None
        finally:
            output.detach()
            for sheet in book.worksheets():
                with suppress(OSError):  # Or it would fail again, aloud, when it is collected.
                    sheet.row_data_fh.close()
    return notes


class _Sink(io.BytesIO):
    """Takes any write at any place, and keeps nothing."""

    def write(self, data: Any) -> int:
        self.seek(len(data), io.SEEK_CUR)
        return len(data)


class _Output:
    """The workbook's file. XlsxWriter leaves its ZIP archive open after an error, and that archive
    writes once more when it is collected. By then this has let go of the file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.error: OSError | None = None

    def detach(self) -> None:
        self._file = _Sink()

    def write(self, data: bytes) -> int:
        return self._noting(self._file.write, data)

    def flush(self) -> None:
        self._noting(self._file.flush)

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, offset: int) -> int:
        if not self._file.seekable():
            raise io.UnsupportedOperation
        return self._noting(self._file.seek, offset)

    def _noting(self, call: Callable[..., _R], *args: object) -> _R:
        try:
            return call(*args)
        except OSError as error:
            self.error = self.error or error
            raise


def _add(book: Any, table: Table) -> list[str]:
    long = {name: 1 for name in table.columns if table.longest[name] > CELL // 2}
    for row in table.rows() if long else ():
        long = {name: max(n, len(_pieces(row.get(name, "")))) for name, n in long.items()}
    key, *others = [(name, n) for name in table.columns for n in range(long.get(name, 1))]
    sheets = []
    for start in range(0, max(1, len(others)), COLUMNS - 1):
        rows = table.rows()
        for _ in range(0, max(1, table.size), ROWS - 1):
            sheets.append(_free_name(book, table.name))
            columns = [key, *others[start : start + COLUMNS - 1]]
            _fill(book, sheets[-1], table, columns, islice(rows, ROWS - 1))
    notes = [
        f"{table.name}: {name} holds more than an Excel cell can, and goes on in the next columns."
        for name, pieces in long.items()
        if pieces > 1
    ]
    if len(sheets) > 1:
        notes.append(f"{table.name} is too large for one sheet, and fills {', '.join(sheets)}.")
    return notes


def _fill(
    book: Any, name: str, table: Table, columns: list[Column], rows: Iterator[dict[str, Cell]]
) -> None:
    sheet = book.add_worksheet(name)
    bold = book.add_format({"bold": True})
    places = {column: place for place, column in enumerate(columns)}
    for (title, piece), place in places.items():
        sheet.set_column(place, place, min(50, 3 + max(len(title), table.longest[title])))
        _write(sheet, 0, place, f"{title} ({piece + 1})" if piece else title, bold)
    number = 0
    for number, row in enumerate(rows, 1):
        for title, cell in row.items():
            for piece, value in enumerate(_pieces(cell)):
                if (title, piece) in places:
                    _write(sheet, number, places[title, piece], value, None)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, number, len(columns) - 1)


def _write(sheet: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    if not isinstance(cell, str):
        sheet.write_number(row, column, cell)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter would copy such a text into the sheet's XML as markup.
        sheet.write_rich_string(row, column, cell[0], cell[1], printable(cell[2:]))
    else:
        sheet.write_string(row, column, printable(cell), style)


def _pieces(cell: Cell) -> list[Cell]:
    if not isinstance(cell, str):
        return [cell]
    size = CELL // 2 if len(cell) > CELL // 2 and _WIDE.search(cell) else CELL
    return [cell[start : start + size] for start in range(0, len(cell), size)]


def _free_name(book: Any, title: str) -> str:
    """Return a type's own name, without its prefix, in a form that Excel allows."""
    own = re.split("[:/#]", title.rstrip("/#"))[-1]
    name = _NOT_IN_NAME.sub("_", printable(own)).strip() or "sheet"
    taken = {"history", *(sheet.name.lower() for sheet in book.worksheets())}
    endings = (f" ({n})" if n > 1 else "" for n in count(1))
    names = (name[: _NAME - len(ending)] + ending for ending in endings)
    return next(each for each in names if each.lower() not in taken)
