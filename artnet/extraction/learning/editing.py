"""Changes to the text of a network file that leave its comments, layout and other values alone.

A YAML library that writes a document back also quotes and wraps it anew. So the text itself is
spliced, at the positions that the parser reports.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from artnet.extraction.learning.writing import Verbatim, flow, item_lines, pair_lines
from artnet.files import read_bytes

KeyPath = tuple[str | int, ...]
"""The keys and list positions that lead to a value. A single value counts as a list of one."""

# The loader forgives these spaces. Plain ones in their place keep every position as it is.
_ODD_SPACES = re.compile(r"[^\S\n]+(?=$|#)|(?<=\w:)[^\S \n]+", re.MULTILINE)
_COMMENT_OR_ANCHOR = re.compile(r"(?:^|[\s\[{,])(?:#|&[\w-])")


class _Loader(yaml.SafeLoader):
    """Gives an alias a node of its own, which knows where the alias is written."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        node: Any = super().compose_node(parent, index)
        if isinstance(event, yaml.AliasEvent):
            anchored, node = node, copy(node)
            node.start_mark, node.end_mark = event.start_mark, event.end_mark
            node.anchored = anchored
        return node


class YamlText:
    """A valid network file's text. Each change returns a new one.

    A change below an alias is made at its anchor, and so holds for all that use the anchor.
    """

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else f"{text}\n"

    def value(self, path: KeyPath) -> Any:
        """Return the dicts, lists and texts at a path, or None if there is nothing."""
        node = self._find(path)[2]
        return None if node is None else _plain(node)

    def items(self, path: KeyPath) -> list[Any]:
        """Return the items of a list, or a single value as the only one."""
        value = self.value(path)
        return value if isinstance(value, list) else [] if value is None else [value]

    def has_notes(self, path: KeyPath) -> bool:
        """Whether writing a value anew would lose a comment, or an anchor that others may use."""
        _, key, node = self._find(path)
        start = key.end_mark.index if key else node.start_mark.index
        rest = list(self.text[start : self._end(node)])
        for scalar in (each for each in _nodes(node) if isinstance(each, yaml.ScalarNode)):
            first, last = scalar.start_mark.index - start, scalar.end_mark.index - start
            anchor = re.match(r"&\S+", "".join(rest[first:last]))
            first += anchor.end() if anchor else 0
            rest[first:last] = "x" * (last - first)
        return _COMMENT_OR_ANCHOR.search("".join(rest)) is not None

    def is_shared(self, path: KeyPath) -> bool:
        """Whether a value is in an anchor or holds one, so that other places may use it too."""
        found = [self._find(path[:depth]) for depth in range(1, len(path) + 1)]
        around = (node for parent, _, value in found for node in (parent, value))
        return any(
            self.text[node.start_mark.index] == "&" for node in (*around, *_nodes(found[-1][2]))
        )

    def set(self, path: KeyPath, value: object) -> YamlText:
        """Give a key or an item this value. A key that is missing is added at the end."""
        parent, key, node = self._find(path)
        if node is None:
            return self._add_key(parent, str(path[-1]), value)
        start, end = node.start_mark.index, self._end(node)
        if parent.flow_style:
            return self._spliced(start, end, flow(value))
        if key is None:
            return self._spliced(
                start, end, _joined(item_lines(value), node.start_mark.column - 2)[2:]
            )
        lines = _joined(pair_lines(key.value, value), key.start_mark.column)
        return self._spliced(key.end_mark.index, end, lines.removeprefix(flow(key.value)))

    def update(self, path: KeyPath, value: object) -> YamlText | None:
        """Like :meth:`set`, but rewrite only what differs. Return None if a note would be lost."""
        node, old = self._find(path)[2], self.value(path)
        if old == value:
            return self
        if not hasattr(node, "anchored") and (steps := _steps(old, value)):
            result: YamlText | None = self
            for before, after, inner in steps:
                if result and before != after:
                    key = result._find((*path, before))[1]
                    result = result._spliced(key.start_mark.index, key.end_mark.index, str(after))
                result = result and result.update((*path, after), inner)
            return result
        return None if self.has_notes(path) else self.set(path, value)

    def insert(self, path: KeyPath, items: Sequence[object], *, first: bool = False) -> YamlText:
        """Add items at the end of a list, or at its start. A single value becomes a list."""
        parent, key, node = self._find(path)
        is_list = isinstance(node, yaml.SequenceNode)
        is_simple = not any(isinstance(item, dict) for item in items)
        if node is None or node.value == [] or (is_list and hasattr(node, "anchored")):
            old = self.items(path)
            return self.set(path, [*items, *old] if first else [*old, *items])
        if is_list and not node.flow_style:
            start = self.text.rindex("-", 0, node.value[0].start_mark.index)
            column = start - self._line_start(start)
            at = start - column if first else self._line_end(self._end(node)) + 1
            return self._spliced(at, at, _indented(items, column))
        new = ", ".join(map(flow, items))
        if is_list:
            at = node.value[0].start_mark.index if first else self._end(node.value[-1])
            return self._spliced(at, at, f"{new}, " if first else f", {new}")
        start, end = node.start_mark.index, self._end(node)
        if parent.flow_style or is_simple:
            old_text = self.text[start:end] if parent.flow_style else flow(_plain(node))
            return self._spliced(
                start, end, f"[{new}, {old_text}]" if first else f"[{old_text}, {new}]"
            )
        return self._listed(key, node).insert(path, items, first=first)

    @cached_property
    def _root(self) -> Any:
        shadow = _ODD_SPACES.sub(lambda found: " " * len(found[0]), self.text)
        return next(root for root in yaml.compose_all(shadow, _Loader) if root.value != "")

    def _find(self, path: KeyPath) -> tuple[Any, Any, Any]:
        """Return the collection that holds a value, its key if it has one, and the value."""
        parent, key, node = None, None, self._root
        for step in path:
            if node is None:
                break
            outer = getattr(node, "anchored", node)
            if isinstance(step, str):
                parent, key, node = _pair(outer, step) or (outer, None, None)
            elif isinstance(outer, yaml.SequenceNode):
                parent, key, node = outer, None, outer.value[step]
        return parent, key, node

    def _add_key(self, mapping: Any, name: str, value: object) -> YamlText:
        if not mapping.value:
            return self._spliced(mapping.start_mark.index, self._end(mapping), flow({name: value}))
        end = self._end(mapping.value[-1][1])
        if mapping.flow_style:
            pair = flow({name: value})[1:-1]
            return self._spliced(end, end, pair and f", {pair}")
        indent = " " * mapping.value[0][0].start_mark.column
        at = self._line_end(end) + 1
        return self._spliced(
            at, at, "".join(f"{indent}{line}\n" for line in pair_lines(name, value))
        )

    def _listed(self, key: Any, node: Any) -> YamlText:
        """Make a key's single value the only item of a block list."""
        start, end = node.start_mark.index, self._end(node)
        column = key.start_mark.column + 2
        shift = 2 + column - (node.value[0][0].start_mark.column if _is_block(node) else column - 2)
        first, *rest = self.text[start:end].split("\n")
        moved = [
            " " * max(len(line) - len(line.lstrip()) + shift, 0) + line.lstrip() for line in rest
        ]
        item = "\n".join([f"{' ' * column}- {first}", *(line.rstrip() for line in moved)])
        return self._spliced(len(self.text[:start].rstrip()), end, f"\n{item}")

    def _end(self, node: Any) -> int:
        """Return where a value ends. The parser lets a block run on over the comments after it."""
        while _is_block(node):
            node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        return len(self.text[: node.end_mark.index].rstrip())

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _line_end(self, index: int) -> int:
        return self.text.index("\n", index)

    def _spliced(self, start: int, end: int, new: str) -> YamlText:
        return YamlText(self.text[:start] + new + self.text[end:])


def encoded_like(original: Path | None, text: str) -> bytes:
    """Return a file's new text as UTF-8, with the line ends and byte order mark that it had."""
    data = read_bytes(original) if original else b""
    text = text.replace("\n", "\r\n") if b"\r\n" in data else text
    return text.encode("utf-8-sig" if data.startswith(BOM_UTF8) else "utf-8")


def _is_block(node: Any) -> bool:
    is_collection = isinstance(node, yaml.CollectionNode) and not hasattr(node, "anchored")
    return is_collection and not node.flow_style


def _pair(mapping: Any, name: str) -> tuple[Any, Any, Any] | None:
    return next((found for found in _pairs(mapping) if found[1].value == name), None)


def _pairs(mapping: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Yield a mapping's keys and values with their owner, and then those that ``<<`` merges in."""
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    yield from ((mapping, key, value) for key, value in pairs if key.value != "<<")
    for value in (value for key, value in pairs if key.value == "<<"):
        for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            yield from _pairs(getattr(merged, "anchored", merged))


def _plain(node: Any) -> Any:
    if isinstance(node, yaml.MappingNode):
        found: dict[str, Any] = {}
        for _, key, value in _pairs(node):
            found.setdefault(key.value, _plain(value))
        return found
    if isinstance(node, yaml.SequenceNode):
        return list(map(_plain, node.value))
    is_word = node.style is None and re.fullmatch(r"[\w.%]+", node.value)
    return (
        Verbatim(node.value)
        if is_word
        else node.value.rstrip("\n" if node.style in ("|", ">") else "")
    )


def _nodes(node: Any) -> Iterator[Any]:
    """Yield a node and all that is written inside it."""
    if not hasattr(node, "anchored"):
        yield node
        for item in node.value if isinstance(node, yaml.CollectionNode) else ():
            for inner in item if isinstance(item, tuple) else (item,):
                yield from _nodes(inner)


def _steps(old: Any, new: object) -> list[tuple[str | int, str | int, object]]:
    """Pair the parts of two values of one shape: the old key, the new key and the new value."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [(number, number, item) for number, item in enumerate(new)]
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return []
    gone, come = old.keys() - new.keys(), new.keys() - old.keys()
    if gone | come not in (set(), {"css", "xpath"}):
        return []
    return [(next(iter(gone)) if name in come else name, name, item) for name, item in new.items()]


def _joined(lines: Sequence[str], column: int) -> str:
    return ("\n" + " " * column).join(lines)


def _indented(items: Sequence[object], column: int) -> str:
    return "".join(f"{' ' * column}{line}\n" for item in items for line in item_lines(item))
