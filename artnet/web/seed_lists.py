"""A file of URLs to start from: one a line, or a column of a table."""

import re
from collections import Counter
from pathlib import Path

from artnet.errors import InputError, RefusedError
from artnet.files import read_text
from artnet.lists import DELIMITERS, Row, read_rows
from artnet.text import without_passwords
from artnet.web.urls import normalise, resolve

_URL = re.compile(r"<?(https?://\S.*?)>?", re.IGNORECASE)
_BARE = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::[0-9]+)?(?:/\S*)?|/\S*|\w+:/\S+", re.IGNORECASE)
_HEADING = re.compile(r"(?:seed|start|page)?[ _-]?(?:url|uri|link|address|seed)s?", re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")
_MOST_MISTAKES = 10


def read_seeds(path: str | Path) -> list[str]:
    """Return a file's distinct URLs, spelt as they are there. InputError names each bad line."""
    text = _INVISIBLE.sub("", read_text(path))
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file. Save it as text or CSV, in UTF-8.")
    text = re.sub(r"(?m)^[^\S\n]*#.*", "", text)
    rows = _rows(path, text)
    above, column = _column(path, rows)
    urls, mistakes = [], []
    for line, cells in rows:
        cell = cells[column] if column < len(cells) else ""
        is_note = (line <= above and not _BARE.fullmatch(cell)) or _HEADING.fullmatch(cell)
        if cell and not is_note:
            try:
                urls.append(_checked(cell))
            except RefusedError:
                advice = " Write it with https://." if "://" not in cell else ""
                shown = without_passwords(cell)[:80]
                mistakes.append(f"{path}:{line}: '{shown}' is not an http or https URL.{advice}")
    if mistakes:
        more = len(mistakes) - _MOST_MISTAKES
        rest = [f"{path}: and so on, in {more:,} more lines."] if more > 0 else []
        raise InputError("\n".join(mistakes[:_MOST_MISTAKES] + rest))
    if not urls:
        raise InputError(f"{path}: holds no URL. Write one a line, starting with https://.")
    return list(dict.fromkeys(urls))


def _rows(path: str | Path, text: str) -> list[Row]:
    """Split the lines into cells, unless this is a plain list: a URL may hold commas."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    sample = [line for _, line in lines[:200]]
    named_as_table = Path(path).suffix.lower() in (".csv", ".tsv")

    def evidence(delimiter: str) -> tuple[bool, int]:
        mark = re.escape(delimiter)
        split = [[cell.strip(' "') for cell in line.split(delimiter)] for line in sample]
        headed = any(len(row) > 1 and any(map(_HEADING.fullmatch, row)) for row in split)
        beside = re.compile(rf'(?i){mark}[ "]*https?://|{mark} |"{mark}|{mark}$|^[^:]*{mark}')
        count = sum(bool(beside.search(line)) for line in sample if "://" in line)
        everywhere = all(delimiter in line for line in sample if "://" in line)
        plain_rows = delimiter == "\t" or (named_as_table and everywhere)
        return headed, max(count, plain_rows * sum(delimiter in line for line in sample))

    delimiter = max(DELIMITERS, key=evidence)
    headed, count = evidence(delimiter)
    if headed or 2 * count > sum("://" in line for line in sample):
        return list(read_rows(path, text, delimiter))
    return [(n, [re.sub(r"\s+#\s.*", "", line).strip('"').strip()]) for n, line in lines]


def _column(path: str | Path, rows: list[Row]) -> tuple[int, int]:
    """Return the last line above the URLs, and their column."""
    found = [(n, at) for n, cells in rows for at, cell in enumerate(cells) if _URL.fullmatch(cell)]
    if not found:
        return (rows[-1][0] if rows else 0), 0
    above = found[0][0] - 1
    counts = Counter(at for _, at in found)
    for line, cells in rows:
        headed = [at for at, cell in enumerate(cells) if _HEADING.fullmatch(cell) and at in counts]
        if line <= above and headed:
            return line, headed[0]
    (column, most), *others = counts.most_common()
    if others and 2 * others[0][1] > most:
        raise InputError(f"{path}: several columns hold URLs. Head the one to crawl with 'url'.")
    return above, column


def _checked(cell: str) -> str:
    if not (found := _URL.fullmatch(cell)) or re.search(r"\shttps?://", found[1]):
        raise RefusedError("not a URL")
    normalise(found[1])
    return resolve(found[1])
