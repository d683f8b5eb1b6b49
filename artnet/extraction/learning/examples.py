"""The user's examples: pages, and the values wanted from each."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from artnet.errors import InputError, nearest
from artnet.files import read_text
from artnet.network import scalars
from artnet.network.document import Document, Entry, MistakeError, Section

_FIELD = re.compile(r"[^\W\d][\w -]*|\w+:\S+")


@dataclass(frozen=True)
class Example:
    """One page, and what it should give."""

    page: str
    """A URL or a file."""
    url: str | None = None
    """Where a saved page came from."""
    values: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Examples:
    """All that there is to learn from."""

    pages: tuple[Example, ...]
    listing: Example | None = None
    entity: str | None = None
    type: str | None = None


def read_examples(path: Path) -> Examples:
    """Read an examples file. InputError lists every mistake."""
    text = read_text(path)
    if not re.search(r"^\s*(?!---)[^#\s]", text, re.MULTILINE):
        raise InputError(f"{path}:1: the file is empty. It needs 'pages', each with 'values'.")
    document = Document(str(path), path.parent)
    examples = document.root(text).attempt(_examples, None)
    if examples is None or document.mistakes:
        raise InputError("\n".join(document.report(document.mistakes)))
    return examples


def field_mistake(name: str) -> str | None:
    """Say what is wrong with a field's name, if anything is."""
    if _FIELD.fullmatch(name):
        return None
    return f"'{name}' cannot name a field. Use a word, or a predicate such as schema:name."


def _examples(entry: Entry) -> Examples:
    keys = _keys(entry, ("pages", "listing", "entity", "type"), ("pages",))
    if "pages" in keys and keys["pages"].node.value == []:
        keys["pages"].complain("'pages' is empty. Give it a 'page' and its 'values'.")
    return Examples(
        keys.some("pages", _example),
        keys.one("listing", _listing, None),
        keys.one("entity", Entry.text, None),
        keys.one("type", Entry.text, None),
    )


def _example(entry: Entry) -> Example:
    keys = _keys(entry, ("page", "url", "values"), ("page", "values"))
    values = dict(keys.named("values", _values))
    return Example(keys.one("page", _page, ""), keys.one("url", scalars.address, None), values)


def _listing(entry: Entry) -> Example:
    if entry.is_text:
        return Example(_page(entry))
    keys = _keys(entry, ("page", "url"), ("page",))
    return Example(keys.one("page", _page, ""), keys.one("url", scalars.address, None))


def _page(entry: Entry) -> str:
    if "://" in entry.text():
        scalars.address(entry)
        return entry.text()
    path = entry.document.folder / Path(entry.text()).expanduser()
    if not path.is_file():
        beside = [other.name for other in path.parent.glob("*.htm*")]
        raise MistakeError(f"there is no file {path}. {nearest(path.name, beside)}")
    return str(path)


def _values(entry: Entry) -> tuple[str, list[str]]:
    if mistake := field_mistake(entry.key):
        raise MistakeError(mistake)
    return entry.key, [] if entry.node.value == "" else list(entry.each(Entry.code))


def _keys(entry: Entry, valid: Collection[str], required: Collection[str]) -> Section:
    entries = entry.pairs()
    unknown = entries.keys() - set(valid)
    for key in unknown:
        entries.pop(key).complain(f"'{key}' is not a key here. {nearest(key, valid)}")
    for key in required:
        if key not in entries and not unknown:
            entry.complain(f"'{key}' is missing.")
    return Section(entries)
