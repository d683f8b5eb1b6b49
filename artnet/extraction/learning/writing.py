"""Learnt rules as YAML that a person can read and edit."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from artnet.errors import InputError
from artnet.network.document import Document
from artnet.network.rule_entries import read_rules
from artnet.network.rules import Rule

Entry = dict[str, object]
"""One rule's keys and values."""

_PLAIN = re.compile(r"[A-Za-z./][\w./:=-]*( [\w.>][\w.-]*)*(?<!:)", re.ASCII)
_RESERVED = re.compile(r"null|true|false|yes|no|on|off|\.(inf|nan)", re.IGNORECASE)
_QUOTED_KEYS = ("pattern",)


class Block(dict[str, object]):
    """A mapping that is written with a line for each key. A plain dict is written on one line."""


class Noted(NamedTuple):
    """A value with a comment. With no value, the comment stands in place of the key."""

    value: object
    note: str


class Verbatim(str):
    """A scalar that is written without quotes, as it was read."""


def one_or_list(items: Sequence[object]) -> object:
    """Return the only item, or else a list, as a network file may have either."""
    return items[0] if len(items) == 1 else list(items)


def pair_lines(name: str, value: object) -> list[str]:
    """Return the lines of one key of a block mapping."""
    note = ""
    if isinstance(value, Noted):
        if value.value is None:
            return [f"# {flow(name)}: {value.note}"]
        note, value = f"  # {value.note}", value.value
    if _is_block(value):
        return [f"{flow(name)}:{note}", *(f"  {line}" for line in _lines(value))]
    return [f"{flow(name)}: {flow(value, quoted=name in _QUOTED_KEYS)}{note}"]


def item_lines(value: object) -> list[str]:
    """Return the lines of one item of a block list."""
    first, *rest = _lines(value) if _is_block(value) else [flow(value)]
    return [f"- {first}", *(f"  {line}" for line in rest)]


def flow(value: object, *, quoted: bool = False) -> str:
    """Return a value on one line."""
    if isinstance(value, Noted):
        return flow(value.value)
    if isinstance(value, dict):
        pairs = (
            f"{flow(name)}: {flow(item, quoted=name in _QUOTED_KEYS)}"
            for name, item in value.items()
            if not (isinstance(item, Noted) and item.value is None)
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(flow(item, quoted=quoted) for item in value)}]"
    if isinstance(value, int | Verbatim):
        return str(value).lower() if isinstance(value, bool) else str(value)
    text = str(value)
    is_plain = _PLAIN.fullmatch(text) and not _RESERVED.fullmatch(text) and not quoted
    return text if is_plain else _quoted(text)


def as_rules(entries: Sequence[Entry], value_type: str | None = "text") -> list[Rule]:
    """Return rules as a crawl would load them from the written file.

    They give ``value_type``, whatever their ``as`` says. None leaves them their own.
    """
    if not entries:
        return []
    root = Document("the learnt rules", Path()).root("\n".join(pair_lines("rules", list(entries))))
    rules = read_rules(root.pairs()["rules"])
    if root.document.mistakes:
        raise InputError("\n".join(root.document.report(root.document.mistakes)))
    return [_giving(rule, value_type) if value_type else rule for rule in rules]


def _giving(rule: Rule, value_type: str) -> Rule:
    members = tuple(_giving(member, value_type) for member in rule.all)
    return replace(rule, value_type=value_type, all=members)


def _is_block(value: object) -> bool:
    if isinstance(value, dict):
        return isinstance(value, Block) or "all" in value
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _lines(value: object) -> list[str]:
    if isinstance(value, dict):
        return [line for name, item in value.items() for line in pair_lines(name, item)]
    assert isinstance(value, list)
    return [line for item in value for line in item_lines(item)]


def _quoted(text: str) -> str:
    """Quote text, most of it from a page, so that it stays one value on one line."""
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    escapes = (
        c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(text, ensure_ascii=False)
    )
    return "".join(escapes)
