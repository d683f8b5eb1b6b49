"""What automatic reading costs on saved pages, beside trafilatura and extruct together.

python -m benchmarks.auto [N]    (with N, every Nth page)
"""

import gc
import gzip
import json
import logging
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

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


def with_lean_extruct(body: bytes, url: str) -> None:
    """Leave out RDFa and microformats, which take most of extruct's time."""
    with suppress(ValueError):
        syntaxes = ["json-ld", "microdata", "opengraph"]
        extruct.extract(body, base_url=url, errors="ignore", syntaxes=syntaxes)


def main(step: int = 1) -> None:
    logging.disable(logging.CRITICAL)
    readers = {
        "ArtNet": artnet(auto=False),
        "with auto": artnet(auto=True),
        "trafilatura": with_trafilatura,
        "extruct": with_extruct,
        "lean extruct": with_lean_extruct,
    }
    for read in readers.values():  # Imports and tables load on first use.
        read(*next(saved("articles")))
    gc.freeze()
    times: dict[str, list[list[float]]] = defaultdict(list)
    for name in SETS:
        for body, url in islice(saved(name), 0, None, step):
            row = []
            for read in readers.values():
                gc.collect()  # None is to pay for another's garbage.
                start = time.process_time()
                read(body, url)
                row.append(1000 * (time.process_time() - start))
            times[name].append(row)
    times["in all"] = [row for name in SETS for row in times[name]]
    print(f"| Mean CPU ms a page | {' | '.join(readers)} | auto ÷ both | ÷ lean |")
    print("|---|" + "--:|" * 7)
    for name, rows in times.items():
        means = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
        cells = " | ".join(f"{mean:.0f}" for mean in means)
        _, ours, text, whole, lean = means
        ratios = f"{ours / (text + whole):.2f} | {ours / (text + lean):.2f}"
        print(f"| {len(rows)} {name} | {cells} | {ratios} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
