"""Scores and precision of automatic reading, on the tuning sites and the held-out ones apart.

python -m benchmarks.auto_scores
"""

import gzip
import json
import logging
import runpy
from collections import defaultdict
from hashlib import sha256
from statistics import mean
from urllib.parse import urlsplit

import artnet
from benchmarks import encyclopedia

TASKS = ("articles", "recipes", "products", "texts")
PARTS = ("tuning", "held out", "all")


def part_of(url: str) -> str:
    """Set a third of the sites aside, by a hash of their names."""
    site = urlsplit(url).hostname.removeprefix("www.")
    return PARTS[int(sha256(site.encode()).hexdigest(), 16) % 3 == 0]


def main() -> None:
    logging.disable(logging.CRITICAL)
    scorer = runpy.run_path(str(encyclopedia.SHARED / "tools" / "score_unaided.py"))
    print(f"| Score (precision) | {' | '.join(PARTS)} |\n|---|--:|--:|--:|")
    for task in TASKS:
        folder = encyclopedia.SHARED / "data" / "unaided" / task
        results = {part: defaultdict(list) for part in PARTS}
        for name, label in json.loads((folder / "truth.json").read_text("utf-8")).items():
            body = gzip.decompress((folder / name).read_bytes())
            for field, score, found in scorer[task](artnet, body, label):
                for part in (part_of(label["url"]), "all"):
                    results[part][field].append((float(score), found not in ([], "0 characters")))
        cells = []
        for fields in results.values():
            score = mean(mean(s for s, _ in each) for each in fields.values())
            precision = mean(mean(s for s, given in each if given) for each in fields.values())
            cells.append(f"{score:.3f} ({precision:.2f})")
        print(f"| {task} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
