"""What reading embedded data costs on saved pages, beside extruct.

python -m benchmarks.embedded
"""

import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median

import extruct

from artnet.extraction.embedded import read_embedded
from artnet.network.model import SYNTAXES
from artnet.rdf.terms import Iri
from artnet.web.page import Page
from benchmarks import encyclopedia


def milliseconds(read: Callable[[Page], object], saved: list[tuple[bytes, str]]) -> float:
    """Return the median CPU time that reading a page adds to parsing it."""
    times = []
    for body, url in saved:
        page = Page(body, url)
        assert page.view is not None
        start = time.process_time()
        read(page)
        times.append(1000 * (time.process_time() - start))
    return median(times)


def ours(page: Page) -> None:
    read_embedded(page, Iri(page.url), SYNTAXES, [])


def theirs(page: Page) -> None:
    with suppress(ValueError):
        extruct.extract(page.html, base_url=page.url, errors="ignore")


def main() -> None:
    logging.disable(logging.CRITICAL)
    folder = encyclopedia.SHARED / "data" / "tags"
    labels = json.loads((folder / "labels.json").read_text())
    plain = map(encyclopedia.page, map(encyclopedia.address, encyclopedia.articles()[::40]))
    groups = {
        "news, blog and recipe pages": [
            ((folder / "pages" / name).read_bytes(), label["url"]) for name, label in labels.items()
        ],
        "pages that embed nothing": [(page.body, page.url) for page in plain if page],
    }
    print("| Pages | Median KB | ArtNet, ms | extruct, ms |\n|---|--:|--:|--:|")
    for name, saved in groups.items():
        size = median(len(body) for body, _ in saved) / 1000
        costs = " | ".join(f"{milliseconds(read, saved):.2f}" for read in (ours, theirs))
        print(f"| {len(saved)} {name} | {size:.0f} | {costs} |")


if __name__ == "__main__":
    main()
