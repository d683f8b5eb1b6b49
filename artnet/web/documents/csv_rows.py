"""CSV as spreadsheets and servers write it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import Any

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.text import squeeze

_SEPARATORS = "\t;,|"
_NAMED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_ERRORS = frozenset(("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"))
_SAMPLE_ROWS = 50
_SAMPLE_SIZE = 100_000
_END = "\uffff"
"""A last line that is added, and that only a quote left open swallows."""


class _Row(dict[str, str]):
    """A row whose headings match in any case, since people retype them."""

    def get(self, name: Any, default: Any = None) -> Any:
        if name in self:
            return self[name]
        folded = name.casefold()
        return next((cell for key, cell in self.items() if key.casefold() == folded), default)


_Row.__name__ = "dict"  # JMESPath's functions check an argument's type by its name.


def read_csv(text: str, drops: list[Drop]) -> list[dict[str, str]]:
    """Return each row's cells by heading, without the empty ones.

    A column with no heading is named by its number, and a repeated heading as ``name 2``.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    if named := _NAMED_SEPARATOR.match(text):
        text = text[named.end() :]
    # The limit is global, and below the size of a page.
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 2))
    separator = named[1] if named else _separator(text[:_SAMPLE_SIZE])
    *rows, last = _rows(f"{text}\n{_END}", separator)
    if last != [_END]:
        raise RefusedError("broken CSV", f"a quote is never closed, after row {len(rows)}")
    if not rows:
        return []
    # A title or a comment may stand above the header.
    start = _header(rows[:_SAMPLE_ROWS])
    header = rows[start]
    names = _names(header)
    table: list[dict[str, str]] = []
    for cells in rows[start + 1 :]:
        if any(cells[len(names) :]):
            drops.append(Drop("row with too many cells", separator.join(cells)[:200]))
        elif cells != header and not (cells[0].startswith("#") and not any(cells[1:])):
            row = _Row((name, cell) for name, cell in zip(names, cells, strict=False) if cell)
            for name in [name for name, cell in row.items() if cell in _ERRORS]:
                drops.append(Drop("spreadsheet error", f"{name}: {row.pop(name)}"))
            table.append(row)
    return table


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    for row in csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True):
        if any(cells := [cell.strip() for cell in row]):
            yield cells


def _separator(sample: str) -> str:
    """Return the separator that gives the most rows the width of the header."""

    def fit(separator: str) -> tuple[float, int]:
        rows = list(islice(_rows(sample, separator), _SAMPLE_ROWS))
        rows = rows[_header(rows) :] if rows else [[]]
        width = len(rows[0])
        alike = sum(len(row) == width for row in rows)
        return (alike if width > 1 else 0), width

    best = max(_SEPARATORS, key=fit)
    # One row with a comma does not make a table of a single column.
    return best if fit(best)[0] > 1 or sample.strip().count("\n") < 2 else _first_line_has(sample)


def _first_line_has(sample: str) -> str:
    return max(_SEPARATORS, key=sample.lstrip().partition("\n")[0].count)


def _header(rows: list[list[str]]) -> int:
    """Return the place of the first row that is no title: one cell above a wider table."""
    for at, row in enumerate(rows[:-1][:10]):
        if sum(map(bool, row)) > 1 and not row[0].startswith("# "):
            wide = sum(len(each) > 1 for each in rows[at:])
            return at if wide * 2 > len(rows) - at else 0
    return 0


def _names(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = squeeze(cell) or str(number)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return names
