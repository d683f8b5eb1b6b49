"""How well learnt rules carry over to other pages: ``python -m benchmarks.learning SWDE``.

SWDE is a folder with one folder a site, each holding saved pages and a ``truth.json`` of
``{page: {field: [value, …]}}``. Every run of one, two or three pages in turn is learnt from, and
the site's other pages are scored.
"""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean, median

import artnet

Truth = dict[str, list[str]]


def keys(values: Iterable[str]) -> set[str]:
    return {re.sub(r"[\W_]+", "", value.casefold()) for value in values} - {""}


def scores(template: artnet.Template, pages: list[tuple[artnet.Page, Truth]]) -> Iterator[float]:
    """Yield each field's F1 over the pages."""
    results = [(template.apply(page), truth) for page, truth in pages]
    for field in template.rules:
        pairs = [(keys(found[field]), keys(truth[field])) for found, truth in results]
        if total := sum(len(found) + len(wanted) for found, wanted in pairs):
            yield 2 * sum(len(found & wanted) for found, wanted in pairs) / total


def main(folder: Path) -> None:
    sites = [
        [
            (artnet.Page((file.parent / name).read_text("utf-8-sig"), file.as_uri()), truth)
            for name, truth in sorted(json.loads(file.read_text("utf-8")).items())
        ]
        for file in sorted(folder.resolve().glob("*/truth.json"))
    ]
    print(
        "| Example pages | Templates | Mean F1 | Median CPU seconds to learn |\n|---|---|---|---|"
    )
    for count in (1, 2, 3):
        results, seconds = [], []
        for pages in sites:
            for start in range(0, len(pages) - count + 1, count):
                chosen = pages[start : start + count]
                began = time.process_time()
                template = artnet.learn(
                    (page, {field: values for field, values in truth.items() if values})
                    for page, truth in chosen
                )
                seconds.append(time.process_time() - began)
                results += scores(template, pages[:start] + pages[start + count :])
        print(f"| {count} | {len(seconds)} | {mean(results):.3f} | {median(seconds):.2f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
