"""A crawl scored against a list of the pages that it should have found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, takewhile
from pathlib import Path

from artnet.analysis.plots import line_plot
from artnet.errors import InputError
from artnet.files import read_text
from artnet.focus.documents import entity_at, entity_pages
from artnet.lists import DELIMITERS, read_rows
from artnet.store import Store
from artnet.store.values import PageRecord

_ADDRESS = re.compile(r"https?://|/", re.IGNORECASE)


@dataclass(frozen=True)
class Evaluation:
    """A crawl's measures. One that is undefined is None, such as precision with no topic."""

    listed: int
    relevant: Sequence[bool]
    """For each page in the order fetched, whether it is on the list."""
    accepted: Sequence[bool] | None
    """For each, whether the crawl judged it relevant."""
    seconds: float

    @property
    def harvest_rate(self) -> float | None:
        return _ratio(sum(self.relevant), len(self.relevant))

    @property
    def coverage(self) -> float | None:
        return _ratio(sum(self.relevant), self.listed)

    @property
    def precision(self) -> float | None:
        return self._share(True, sum(self.accepted or ()))

    @property
    def recall(self) -> float | None:
        return self._share(True, sum(self.relevant))

    @property
    def harmonic_mean(self) -> float | None:
        """2PR / (P + R), in a form that holds where either is undefined."""
        return self._share(True, (sum(self.accepted or ()) + sum(self.relevant)) / 2)

    @property
    def fallout(self) -> float | None:
        return self._share(False, len(self.relevant) - sum(self.relevant))

    def plot(self) -> str:
        """Return an SVG of the harvest rate and the coverage after each page."""
        found = list(enumerate(accumulate(map(int, self.relevant)), 1))
        lines = {
            "harvest rate": [(pages, count / pages) for pages, count in found],
            "coverage": [(pages, count / self.listed) for pages, count in found],
        }
        return line_plot(lines, title="Harvest", x_label="pages fetched", y_label="share", y_max=1)

    def _share(self, relevant: bool, whole: float) -> float | None:
        """Return the accepted pages that are, or are not, on the list, as a share of ``whole``."""
        if self.accepted is None:
            return None
        pairs = zip(self.accepted, self.relevant, strict=True)
        return _ratio(sum(accepted and listed == relevant for accepted, listed in pairs), whole)


def evaluate(store: Store, path: str | Path, threshold: float) -> Evaluation:
    """Score a store's pages. Those with a relevance of ``threshold`` or more count as accepted."""
    pages = entity_pages(store)
    listed = {entity_at(store, url, place, pages[0].url) for place, url in _addresses(path)}
    if not listed:
        raise InputError(f"{path}: it lists no URLs. Write one on each line.")
    is_judged = any(page.relevance is not None for page in pages)
    return Evaluation(
        len(listed),
        [page.entity in listed for page in pages],
        [(page.relevance or 0) >= threshold for page in pages] if is_judged else None,
        _seconds(pages),
    )


def _addresses(path: str | Path) -> Iterator[tuple[str, str]]:
    """Yield the place and text of each row's URL. Rows above the first may be a header."""
    text = read_text(path)
    started = False
    for line, cells in read_rows(path, text, _delimiter(text)):
        address = next(filter(_ADDRESS.match, cells), None)
        if cells[0].startswith("#") or not (address or started):
            continue
        started = True
        yield f"{path}:{line}", address or next(filter(None, cells))


def _delimiter(text: str) -> str:
    """A URL may hold commas, so a mark divides cells only if the header or every line has it."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    header = list(takewhile(lambda line: "/" not in line, lines))[-1:]
    return next((mark for mark in DELIMITERS if all(mark in x for x in header or lines)), "\t")


def _seconds(pages: list[PageRecord]) -> float:
    """Return the time from each run's first page to its last, without the pauses between runs."""
    runs = ([p.fetched_at or 0.0 for p in run] for _, run in groupby(pages, lambda page: page.run))
    return sum(times[-1] - times[0] for times in runs)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
