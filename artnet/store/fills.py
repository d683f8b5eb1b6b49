"""How often each field found a value: on one page, and from one reading to the next."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from artnet.store.database import Database
from artnet.store.values import Content, Lease, first_kind

FieldKey = tuple[str, str]
"""The kind of record, which is empty for the page's own entity, and the field."""


class Count(NamedTuple):
    """One field on one page."""

    filled: int
    total: int
    why: str = ""
    """The reason for the first miss."""


def encode(content: Content) -> tuple[str | None, str | None]:
    """Return the columns ``filled`` and ``fills``. The second has only what the first lacks."""
    more = [
        fill
        for fill in content.fills
        if fill[0] or tuple(fill[2:]) != (content.filled.get(fill[1]), 1, "")
    ]
    return json.dumps(content.filled) if content.filled else None, json.dumps(
        more
    ) if more else None


def decode(filled: str | None, fills: str | None) -> dict[FieldKey, Count]:
    """Return what those two columns say."""
    return _counts(json.loads(filled or "{}"), json.loads(fills or "[]"))


def _counts(
    filled: Mapping[str, bool], fills: Sequence[tuple[str, str, int, int, str]]
) -> dict[FieldKey, Count]:
    counts = {("", name): Count(int(found), 1) for name, found in filled.items()}
    counts.update({(fill[0], fill[1]): Count(*fill[2:]) for fill in fills})
    return counts


def update_statistics(db: Database, readings: Iterable[tuple[Lease, Content]]) -> None:
    """Add readings, in the order that they were made, to each field's running counts."""
    totals: dict[tuple[int, str, str, str], list[int]] = {}
    for lease, content in readings:
        before, kind = None, first_kind(lease.kind) if lease.chain else lease.kind
        for name, count in _counts(content.filled, content.fills).items():
            if lease.chain and not name[1]:
                continue  # The page after a listing's last is empty, and that is no fault.
            total = totals.setdefault((lease.host, kind, *name), [0, 0, 0, 0])
            total[0] += 1
            if count.filled:
                total[1:] = total[1] + 1, 0, 0
            else:
                before = decode(lease.filled, lease.fills) if before is None else before
                total[2] += 1
                total[3] += name in before and before[name].filled > 0
    # Workers share these rows, so they take them in order.
    db.many(
        """INSERT INTO field_statistics AS s VALUES (?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (host, kind, record, field) DO UPDATE SET
            readings = s.readings + excluded.readings,
            fills = s.fills + excluded.fills,
            misses = excluded.misses + CASE excluded.fills WHEN 0 THEN s.misses ELSE 0 END,
            losses = excluded.losses + CASE excluded.fills WHEN 0 THEN s.losses ELSE 0 END""",
        [(*name, *total) for name, total in sorted(totals.items())],
    )
