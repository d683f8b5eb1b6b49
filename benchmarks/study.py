"""How well `artnet cluster` and `artnet classify` recover the encyclopedia's subjects.

python -m benchmarks.study
"""

import random
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import mean

from artnet.analysis.classification import Classification
from artnet.analysis.clustering import cluster
from artnet.focus.models.text_classifier import METHODS, WEIGHTS
from artnet.store import Store, open_store
from artnet.web.links import find_links
from artnet.web.urls import normalise
from benchmarks import encyclopedia
from tests.support.stores import put

EXAMPLES = 5


def subjects() -> dict[str, str]:
    """Return the topic of each article that has exactly one."""
    tasks = encyclopedia.tasks()
    topics = Counter(article for task in tasks for article in task.relevant)
    return {
        normalise(encyclopedia.address(article)): task.name
        for task in tasks
        for article in sorted(task.relevant)
        if topics[article] == 1
    }


def fill(store: Store, urls: list[str], keep_text: bool) -> None:
    for url in urls:
        if page := encyclopedia.page(url):
            links = [(link.url, link.anchor) for link in find_links(page, [])]
            put(store, url, title=page.title, links=links, text=page.text if keep_text else None)


def measure(store: Store, truth: dict[str, str], examples: Path) -> dict[str, float]:
    clusters = cluster(store, len(set(truth.values())), None)
    largest = (max(Counter(truth[p.url] for p in found.pages).values()) for found in clusters)
    scores = {"`cluster`: purity": sum(largest) / len(truth)}
    for method, weights in product(METHODS, WEIGHTS):
        verdicts = Classification(store, examples, method, weights).verdicts()
        scores[f"`classify`, {method}, {weights}: accuracy"] = mean(
            verdict.label == truth[verdict.url] for verdict in verdicts if verdict.confidence
        )
    return scores


def main() -> None:
    truth, chance = subjects(), random.Random(0)
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        examples = Path(scratch) / "examples.csv"
        rows = [
            f'"{url}","{topic}"'
            for topic in sorted(set(truth.values()))
            for url in chance.sample([url for url in truth if truth[url] == topic], EXAMPLES)
        ]
        examples.write_text("\n".join(["url,class", *rows]))
        for keep_text in (False, True):
            with open_store(Path(scratch) / f"{keep_text}.db", create=True) as store:
                fill(store, list(truth), keep_text)
                columns.append(measure(store, truth, examples))
    commonest = max(Counter(truth.values()).values()) / len(truth)
    print(f"{len(truth)} pages; the commonest topic has {commonest:.2f} of them.\n")
    print("| Measure | Titles and links | With `keep_text` |\n|---|--:|--:|")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]:.2f} | {columns[1][name]:.2f} |")


if __name__ == "__main__":
    main()
