"""The works that a library lacks, read from CSV or BibTeX."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from artnet.errors import InputError
from artnet.extraction.embedded.references import natural_order, split_names
from artnet.extraction.embedded.works import Work, find_date, find_doi
from artnet.files import read_text
from artnet.lists import read_table
from artnet.text import squeeze

# The headings of Zotero, Scopus and Web of Science are among these.
_COLUMNS = {
    "title": "(?:article |document |item )?title",
    "authors": "authors?(?: s)?|creators?",
    "year": "(?:publication )?year|date",
    "doi": "(?:item )?doi",
    "venue": "venue|journal|(?:publication|source) title|booktitle",
}
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "na", "none", "null", "unknown"}


def read_wanted(path: str | Path) -> list[Work]:
    """Return the works in a file. Each has a title or a DOI."""
    text = read_text(path)
    is_bibtex = re.search(r"^\s*@\w+\s*[{(]", text, re.MULTILINE)
    rows = _entries(path, text) if is_bibtex else read_table(path, _COLUMNS, required=1)
    works = [_work(f"{path}:{line}", fields) for line, fields in rows]
    if not works:
        raise InputError(f"{path}: it lists no works.")
    return works


def _work(place: str, fields: dict[str, str]) -> Work:
    fields = {name: "" if text.lower() in _NOTHING else text for name, text in fields.items()}
    doi = find_doi(fields["doi"])
    if fields["doi"] and not doi:
        raise InputError(f"{place}: '{fields['doi']}' is not a DOI, which is like 10.1234/abc.")
    if not doi and not any(map(str.isalnum, fields["title"])):
        raise InputError(f"{place}: this work has neither a title nor a DOI. Give it one.")
    year = find_date(re.sub(r"^(\d)[,. '](\d{3})\b", r"\1\2", fields["year"]))[:4]
    return Work(fields["title"], _authors(fields["authors"]), year, doi, fields["venue"])


def _authors(text: str) -> tuple[str, ...]:
    parts = [part for part in re.split(r";| and | & ", text) if part.strip() not in ("", "others")]
    if len(parts) > 1 and all(part.count(",") <= 1 for part in parts) and ", and " not in text:
        return tuple(map(natural_order, parts))
    return split_names(text) or tuple(map(natural_order, parts))


def _entries(path: str | Path, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateBlockKeyBlock, Entry
    from pylatexenc.latex2text import LatexNodes2Text

    for noisy in ("bibtexparser", "pylatexenc"):
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    library, latex = parse_string(text), LatexNodes2Text()
    for block in library.blocks:
        line = (block.start_line or 0) + 1
        # A key used twice harms nothing here.
        entry = block.ignore_error_block if isinstance(block, DuplicateBlockKeyBlock) else block
        if not isinstance(entry, Entry):
            if block in library.failed_blocks:
                raise InputError(
                    f"{path}:{line}: this entry is not BibTeX. Check its braces, quotes and "
                    "commas, and that no field is given twice."
                )
            continue
        raw = {field.key.lower(): str(field.value) for field in entry.fields}
        said = {
            name: squeeze(latex.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", value)))
            for name, value in raw.items()
            if name in ("title", "author", "editor", "journal", "journaltitle", "booktitle")
        }
        yield (
            line,
            {
                "title": said.get("title", "").strip('"'),
                "authors": said.get("author") or said.get("editor", ""),
                "year": raw.get("year") or raw.get("date", ""),
                "doi": re.sub(r"[\\{}]", "", raw.get("doi", "")),
                "venue": said.get("journal")
                or said.get("journaltitle")
                or said.get("booktitle", ""),
            },
        )
