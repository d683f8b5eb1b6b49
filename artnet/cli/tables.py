"""Rows printed as a table, CSV or JSON. In each, text from a page stays text."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from artnet.spreadsheets import write_csv
from artnet.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table


def console(*, stderr: bool = False) -> "Console":
    """Return a console that reads no markup, and wraps nothing unless a person is watching."""
    from rich.console import Console

    watched = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if watched else 10_000
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> "Table":
    """Return rows as a plain table, with numbers to the right."""
    from rich.table import Table

    rows = list(rows)
    result = Table(box=None, pad_edge=False, header_style="bold")
    for index, column in enumerate(columns):
        numeric = any(isinstance(row[index], int | float) for row in rows)
        result.add_column(
            printable(column), justify="right" if numeric else "left", overflow="fold"
        )
    for row in rows:
        result.add_row(*map(_shown, row))
    return result


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], form: str) -> None:
    """Print rows to standard output as ``table``, ``csv`` or ``json``."""
    if form == "csv":
        write_csv(sys.stdout.buffer, columns, rows)
    elif form == "json":
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        print_table(table(columns, rows))


def print_table(rows: "Table", *, stderr: bool = False) -> None:
    """Print a table with no padding at the ends of its lines."""
    screen = console(stderr=stderr)
    with screen.capture() as captured:
        screen.print(rows)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), file=screen.file)


def print_note(note: str) -> None:
    """Print a sentence to standard error."""
    print(printable(note), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    """Print JSON, with whatever could steer a terminal escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    if printable(text) != text:
        text = json.dumps(value, indent=2)
    sys.stdout.buffer.write(f"{text}\n".encode())


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else printable(str(value))
