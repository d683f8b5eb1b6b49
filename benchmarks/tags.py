"""The time that tag finding takes on a parsed page, beside the time of parsing it.

``python -m benchmarks.tags FOLDER…`` reads the saved pages in each folder.
"""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median, quantiles

from artnet.extraction.reading import Reading
from artnet.extraction.tags import read_tags
from artnet.network.model import whole_site
from artnet.web.page import Page

URL = "https://site.example/page"
HOST = whole_site(URL)


def untagged() -> bytes:
    """Return 100 KB with 600 links and no tags."""
    line = '<p class="row">A stage in the story of <a href="/wiki/{0}">item {0}</a>, {1}</p>'
    rows = (
        line.format(n, "and of all the other things that came after it, " * 2) for n in range(600)
    )
    return f"<title>Plain</title><h1>Plain</h1>{''.join(rows)}".encode()


def measure(body: bytes) -> tuple[float, float, bool]:
    """Return the milliseconds of parsing and of finding, and whether there were tags."""
    reading = Reading(URL, Page(body, URL), HOST, HOST.entities[0])
    start = time.process_time()
    assert reading.page.view is not None
    parsed = time.process_time()
    read_tags(reading)
    return 1000 * (parsed - start), 1000 * (time.process_time() - parsed), bool(reading.tags)


def report(name: str, bodies: Iterable[bytes]) -> None:
    """Print a row, from each page's middle time in five rounds."""
    bodies = list(bodies)
    rounds = [[measure(body) for body in bodies] for _ in range(5)]
    parsing, finding = (
        [median(r[n][i] for r in rounds) for n in range(len(bodies))] for i in (0, 1)
    )
    tagged = sum(found for _, _, found in rounds[0])
    print(
        f"| {name} | {len(bodies)} | {tagged} | {median(finding):.2f} | "
        f"{quantiles(finding * 2, n=10)[-1]:.2f} | {median(finding) / median(parsing):.2f} |"
    )


def main() -> None:
    print("| Pages | Number | With tags | Median ms | 90th percentile | Times parsing |")
    print("|---|--:|--:|--:|--:|--:|")
    report("100 KB, 600 links, no tags", [untagged()] * 20)
    for folder in map(Path, sys.argv[1:]):
        report(str(folder), (path.read_bytes() for path in sorted(folder.rglob("*.htm*"))))


if __name__ == "__main__":
    main()
