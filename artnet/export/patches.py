"""What was added to the graph and removed from it since some moment, as RDF Patch."""

import re
import time
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from artnet.errors import InputError
from artnet.export.dumps import write
from artnet.graph.dataset import Dataset
from artnet.graph.streams import Sorted, difference
from artnet.rdf.vocabulary import ARTNET
from artnet.store import Store

_REVISION = re.compile(rf"<?(?:{ARTNET['revision:']})?(0|\d{{16}})>?")
_AGO = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([smhdw])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_moment(text: str) -> int:
    """Return the revision for a revision's number, an ISO date or time, or an age such as 7d."""
    text = text.strip()
    if revision := _REVISION.fullmatch(text):
        return int(revision[1])
    try:
        if ago := _AGO.fullmatch(text):
            seconds = time.time() - float(ago[1]) * _SECONDS[ago[2]]
        else:
            seconds = datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"'{text}' is no moment. Give the revision that an export printed, a date such as "
            "2026-03-01, a time such as 2026-03-01T18:00Z, or an age such as 7d."
        ) from None
    return max(0, round(seconds * 1e6))


def write_changes(
    store: Store, file: BinaryIO, since: int, at: int, *, quads: bool, inferred: bool
) -> tuple[int, int]:
    """Write the patch from one revision to another. Return how much it adds and removes."""
    since = min(since, at)
    counts = {True: 0, False: 0}

    def statements(revision: int) -> Iterator[tuple[str, ...]]:
        dataset = Dataset(store, revision)
        return dataset.quads(inferred=inferred) if quads else dataset.triples(inferred=inferred)

    def rows() -> Iterator[str]:
        yield f"H id <{ARTNET[f'revision:{at}']}> .\n"
        yield f"H prev <{ARTNET[f'revision:{since}']}> .\nTX .\n"
        # Removals come first: a triple store may hold "4.0" and "4.00" as one value.
        changes = Sorted(difference(statements(since), statements(at)) if since < at else ())
        for added, statement in changes:
            counts[added] += 1
            yield f"{'A' if added else 'D'} {' '.join(statement)} .\n"
        yield "TC .\n"

    write(file, rows())
    return counts[True], counts[False]
