"""Fit the default strategy's weights on the tuning topics, and print them for focus/default.py.

    python -m scripts.fit_default

Each topic is crawled from several seeds. The links in the frontier are sampled as the crawl goes,
and labelled by whether they are on the topic and whether they lead to unseen pages that are.
"""

import random
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from artnet.focus.ranker import Ranker, read_notes
from artnet.focus.strategies.default import Features
from artnet.semantics.topic import Topic
from artnet.store import open_store
from artnet.web.links import find_links
from benchmarks import encyclopedia
from benchmarks.encyclopedia import Task
from benchmarks.simulation import crawl

SEEDS = 3
SAMPLE_EVERY = 5


@cache
def targets(article: str) -> set[str]:
    page = encyclopedia.page(encyclopedia.address(article))
    return {encyclopedia.article(link.url) for link in find_links(page, [])} if page else set()


def samples(task: Task, seed: str, chance: random.Random) -> Iterator[tuple[float, ...]]:
    """Yield a weight, the two labels and the clues."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_store(Path(scratch) / "store.db", create=True) as store,
    ):
        ranker = Ranker(store, Topic(task.description))
        seen = {seed}
        for count, article in enumerate(islice(crawl(store, ranker, seed), len(task.relevant))):
            waiting = store.ranking.best(10_000) if count % SAMPLE_EVERY == 1 else []
            some = chance.sample(waiting[:200], min(20, len(waiting)))
            some += chance.sample(waiting, min(20, len(waiting)))
            for url, _, text in waiting[:40] + some:
                name = encyclopedia.article(url)
                leads_on = min(3, len(targets(name) & task.relevant - seen)) / 3
                features = ranker.strategy.features(read_notes(text, ranker.plan).notes)
                yield len(task.relevant) ** -0.5, name in task.relevant, leads_on, *features
            seen |= targets(article)


def fit(features: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Features:
    """A label between 0 and 1 counts for both sides, in proportion."""
    model = LogisticRegression(C=0.05, fit_intercept=False, solver="newton-cholesky")
    sides = np.repeat([1, 0], len(labels))
    model.fit(
        np.vstack([features, features]),
        sides,
        np.hstack([weights * labels, weights * (1 - labels)]),
    )
    return Features(*model.coef_[0].round(2).tolist())


def main() -> None:
    chance, rows = random.Random(0), []
    starts = [name for name in encyclopedia.articles()[::10] if len(targets(name)) >= 30]
    for task in encyclopedia.tasks("tuning"):
        others = chance.sample([name for name in starts if name not in task.relevant], SEEDS - 1)
        rows += (row for seed in (task.seed, *others) for row in samples(task, seed, chance))
    table = np.array(rows, float)
    weights, features = table[:, 0] / table[:, 0].mean(), table[:, 3:]
    print("ON_TOPIC =", fit(features, table[:, 1], weights))
    print("LEADS_ON =", fit(features, table[:, 2], weights))


if __name__ == "__main__":
    main()
