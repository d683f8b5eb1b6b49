"""CSV in which text from a page never becomes a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from artnet.text import printable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")


def write_csv(
    file: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[object]], *, excel: bool = False
) -> None:
    """Write UTF-8 CSV. For ``excel``, start with the byte order mark that it needs for accents."""
    if excel:
        file.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)
    file.flush()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
