"""What was added to the graph and removed from it since some moment, as RDF Patch."""

import re
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO

from artnet.errors import InputError
from artnet.export.dumps import skolemised, write
from artnet.graph.dataset import Dataset
from artnet.graph.merging import MergedDataset, open_dataset
from artnet.graph.streams import Sorted, difference, union
from artnet.rdf.ntriples import Triple
from artnet.rdf.vocabulary import ARTNET

_SUBJECTS_AT_ONCE = 5000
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


class Changes:
    """The statements that a graph has lost and gained since a revision, the lost ones first.

    That order matters to a triple store that holds "4.0" and "4.00" as one value.
    """

    def __init__(
        self, dataset: Dataset, since: int, *, quads: bool = False, inferred: bool = False
    ) -> None:
        graph = dataset.store.graph
        if 0 < since < graph.horizon():
            day = datetime.fromtimestamp(graph.horizon() / 1e6).isoformat(timespec="seconds")
            raise InputError(
                f"The store's history before {day} was dropped by `artnet compact`, so the changes "
                "since an earlier moment are not known. Start again from a whole export."
            )
        self.since, self.at = min(since, dataset.revision), dataset.revision
        self.warnings = []
        if any(0 < since < erasure for erasure in graph.erasures()):
            self.warnings.append(
                "Pages were forgotten since then, and no patch can remove what they said. "
                "Replace the copy with a whole export."
            )
        self._quads, self._inferred = quads, inferred
        self._rows = Sorted(self._compare(dataset) if self.since < self.at else ())

    def __iter__(self) -> Iterator[tuple[bool, Any]]:
        """Yield whether each triple or quad was added, and that statement."""
        return iter(self._rows)

    def _compare(self, dataset: Dataset) -> Iterator[tuple[bool, Any]]:
        # What is inferred of a class depends on the whole graph, so all of it is compared then.
        if not self._inferred and (compared := dataset.since(self.since)):
            earlier, subjects = compared[0], sorted(compared[1])
            for start in range(0, len(subjects), _SUBJECTS_AT_ONCE):
                batch = subjects[start : start + _SUBJECTS_AT_ONCE]
                yield from difference(self._about(earlier, batch), self._about(dataset, batch))
            return
        merged, guessed = isinstance(dataset, MergedDataset), dataset.stated.guessed
        earlier = open_dataset(
            dataset.store, self.since, merged=merged, guessed=guessed, cached=False
        )
        yield from difference(self._whole(earlier) if self.since else (), self._whole(dataset))

    def _about(self, dataset: Dataset, subjects: list[str]) -> Iterator[tuple[str, ...]]:
        quads = dataset.about(subjects, overruled=self._quads)
        return quads if self._quads else union(Triple(*quad[:3]) for quad in quads)

    def _whole(self, dataset: Dataset) -> Iterator[tuple[str, ...]]:
        read = dataset.quads if self._quads else dataset.triples
        return read(inferred=self._inferred)


def write_patch(changes: Changes, file: BinaryIO, *, skolemise: bool = False) -> list[str]:
    """Write some changes as RDF Patch, and return notes for the user."""
    counts, blanks = {True: 0, False: 0}, 0

    def rows() -> Iterator[str]:
        nonlocal blanks
        yield f"H id <{ARTNET[f'revision:{changes.at}']}> .\n"
        yield f"H prev <{ARTNET[f'revision:{changes.since}']}> .\nTX .\n"
        for added, found in changes:
            statement = skolemised(found) if skolemise else found
            counts[added] += 1
            blanks += "_" in (statement[0][0], statement[2][0])
            yield f"{'A' if added else 'D'} {' '.join(statement)} .\n"
        yield "TC .\n"

    write(file, rows())
    notes = [f"{counts[True]:,} added, {counts[False]:,} removed.", *changes.warnings]
    if blanks and changes.since:
        notes.append(
            f"Warning: {blanks:,} of these rows have a blank node. Most loaders relabel those, "
            "and then the rows miss their target. Add --skolemise to the dump and to its patches."
        )
    return notes
