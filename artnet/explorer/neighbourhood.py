"""The picture of an entity among its neighbours: two columns, so that every name can be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import NamedTuple
from unicodedata import east_asian_width

from artnet.explorer.naming import UNNAMED, Shown
from artnet.explorer.statements import Group, Value
from artnet.rdf.encoded import TYPE, WORDNET_CLASS

_ROW, _GAP, _MARGIN = 25, 12, 14
_ROWS = 22
_MOST_GROUPS = 12
_NAME_WIDTH = 28


class Node(NamedTuple):
    text: str
    title: str
    href: str
    y: float
    is_rest: bool = False
    """It stands for all that there is no room for."""


class Branch(NamedTuple):
    """One predicate and its neighbours."""

    label: str
    side: int
    """-1 for the left, 1 for the right."""
    inward: bool
    y: float
    nodes: list[Node]


@dataclass(frozen=True)
class Picture:
    """Coordinates count from the entity in the middle."""

    lines: list[str]
    """The entity's name."""
    branches: list[Branch]
    height: float


class _Bundle(NamedTuple):
    group: Group
    inward: bool
    neighbours: list[Shown]
    total: int


def picture(name: str, out: Sequence[Group], into: Sequence[Group]) -> Picture | None:
    """Lay out the neighbours, giving each predicate its share of the rows."""
    bundles = [*_bundles(into, inward=True), *_bundles(out, inward=False)]
    bundles = sorted(bundles, key=lambda bundle: -bundle.total)[:_MOST_GROUPS]
    if not bundles:
        return None
    share = next(
        rows
        for rows in range(_ROWS // 2, 0, -1)
        if sum(min(bundle.total, rows) for bundle in bundles) <= _ROWS
    )
    share = max(share, 2)
    sides: dict[int, list[_Bundle]] = {1: [], -1: []}
    heights = dict.fromkeys(sides, 0)
    for bundle in bundles:
        side = min(sides, key=lambda side: (heights[side], (side == 1) == bundle.inward))
        sides[side].append(bundle)
        heights[side] += min(bundle.total, share) * _ROW + _GAP
    branches = []
    for side, members in sides.items():
        top = (_GAP - heights[side]) / 2
        for bundle in members:
            nodes = _nodes(bundle, share, top)
            label = _cut(bundle.group.predicate.text, 18)
            branches.append(Branch(label, side, bundle.inward, top + len(nodes) * _ROW / 2, nodes))
            top += min(bundle.total, share) * _ROW + _GAP
    lines = [_cut(line, 18) for line in wrap(name, 18, max_lines=3, placeholder="…")]
    return Picture(lines or ["…"], branches, max(*heights.values(), 70) + 2 * _MARGIN)


def _bundles(groups: Sequence[Group], *, inward: bool) -> Iterator[_Bundle]:
    for group in groups:
        neighbours = [value.shown for value in group.values if _is_neighbour(value)]
        if neighbours and group.term not in (TYPE, WORDNET_CLASS):
            total = len(neighbours) + group.total - len(group.values)
            yield _Bundle(group, inward, neighbours, total)


def _is_neighbour(value: Value) -> bool:
    """An inferred link repeats a stated one, and a node with no name says nothing in a picture."""
    return bool(value.shown.href) and not value.is_inferred and value.shown.text != UNNAMED


def _nodes(bundle: _Bundle, share: int, top: float) -> list[Node]:
    named = bundle.neighbours[: share if bundle.total <= share else share - 1]
    nodes = [
        Node(_cut(shown.text, _NAME_WIDTH), shown.text, shown.href or "", top + (row + 0.5) * _ROW)
        for row, shown in enumerate(named)
    ]
    if rest := bundle.total - len(named):
        y = top + (len(named) + 0.5) * _ROW
        nodes.append(Node(f"{rest:,} more", "See the list", f"#{bundle.group.anchor}", y, True))
    return nodes


def _cut(text: str, width: int) -> str:
    for index, character in enumerate(text):
        width -= 2 if east_asian_width(character) in "WF" else 1
        if width < 0:
            return f"{text[: index - 1].rstrip()}…"
    return text
