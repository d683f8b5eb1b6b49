"""What automatic reading costs on saved pages, beside trafilatura and extruct together.

python -m benchmarks.auto
"""

import gzip
import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

import extruct
import trafilatura

from artnet.errors import RefusedError
from artnet.extraction.graph import extractor_for, route_of
from artnet.web.page import Page
from benchmarks import encyclopedia

FOLDER = encyclopedia.SHARED / "data" / "unaided"
SETS = ("articles", "recipes", "products", "texts")


def saved(name: str) -> Iterator[tuple[bytes, str]]:
    for file, label in json.loads((FOLDER / name / "truth.json").read_text("utf-8")).items():
        yield gzip.decompress((FOLDER / name / file).read_bytes()), label["url"]


def artnet(*, auto: bool) -> Callable[[bytes, str], None]:
    """Return all that a crawl does with a page's bytes: parsing, links, tags and triples."""
    extractor = extractor_for(None, auto=auto)

    def read(body: bytes, url: str) -> None:
        address, host, kind = route_of(url, extractor)
        with suppress(RefusedError):
            extractor.read_whole(Page(body, url), host, kind, address)

    return read


def with_trafilatura(body: bytes, url: str) -> None:
    trafilatura.bare_extraction(body, url=url, with_metadata=True, include_comments=False)


def with_extruct(body: bytes, url: str) -> None:
    with suppress(ValueError):
        extruct.extract(body, base_url=url, errors="ignore")


def main() -> None:
    logging.disable(logging.CRITICAL)
    readers = {
        "ArtNet": artnet(auto=False),
        "with auto": artnet(auto=True),
        "trafilatura": with_trafilatura,
        "extruct": with_extruct,
    }
    for read in readers.values():  # Imports and tables load on first use.
        read(*next(saved("articles")))
    times: dict[str, list[list[float]]] = defaultdict(list)
    for name in SETS:
        for body, url in saved(name):
            row = []
            for read in readers.values():
                start = time.process_time()
                read(body, url)
                row.append(1000 * (time.process_time() - start))
            times[name].append(row)
    times["in all"] = [row for name in SETS for row in times[name]]
    print(f"| Mean CPU ms a page | {' | '.join(readers)} | auto ÷ both |\n|---|" + "--:|" * 5)
    for name, rows in times.items():
        means = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
        cells = " | ".join(f"{mean:.0f}" for mean in means)
        print(f"| {len(rows)} {name} | {cells} | {means[1] / sum(means[2:]):.2f} |")


if __name__ == "__main__":
    main()
