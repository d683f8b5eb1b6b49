"""Liu and others (2004): a hidden Markov model of how far a page is from a target."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from artnet.errors import InputError
from artnet.focus.models.concepts import content, description
from artnet.focus.models.lsi import Clusters
from artnet.focus.models.markov import Markov, worth
from artnet.focus.models.scoring import check_range
from artnet.focus.models.training_pages import (
    TrainingPage,
    edges,
    read_crawl,
    read_trail,
    summarise,
    summarise_page,
    terms,
)
from artnet.focus.strategy import Candidate, Option, Strategy, Visit
from artnet.semantics.topic import Topic
from artnet.web.page import Page

ON_TOPIC = 0.5
BEST_SHARE = 0.1
"""Where no page is on topic, so many of the best serve as targets."""
FIRST_TARGETS = 5
SHORTEST_WAIT, LONGEST_WAIT = 10, 100
PAGES_KEPT = 300
ANCHOR_WEIGHT = 3


class Hmm(Strategy):
    """Follows the links of pages like those that led to targets before.

    It learns from ``--option trail=FILE`` (a table of URLs visited) or ``--option store=STORE``
    (an earlier crawl). With neither it learns as it goes, and its own best pages are the targets.
    """

    defaults: ClassVar[Mapping[str, Option]] = {
        "trail": "",
        "store": "",
        "states": 4,
        "clusters": 5,
        "neighbours": 5,
        "smoothing": 0.5,
    }

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        check_range(self.options, "states", 2, 20)
        check_range(self.options, "clusters neighbours", 1, 100)
        check_range(self.options, "smoothing", 0, 100)
        self._given = [summarise_page(page, 1.0) for page in examples]
        self._studied: list[TrainingPage] = []
        self._fresh: list[TrainingPage] = []
        self._model: tuple[Clusters, Markov] | None = None
        self._belief: list[float] | None = None
        self._promise = 0.0
        sources = [name for name in ("trail", "store") if self.options[name]]
        for name in sources:
            self._given += (read_trail if name == "trail" else read_crawl)(
                self.options[name], topic
            )
        self._taught = bool(sources)
        if self._taught and not self._train():
            raise InputError(
                f"The {' and '.join(sources)} must hold both pages on the topic and other pages "
                "that lead to them. Leave the option out to learn from this crawl."
            )

    def read(self, visit: Visit) -> None:
        page = summarise(
            visit.url, visit.relevance, content(visit.page), (k.url for k in visit.links)
        )
        if self._model:
            clusters, markov = self._model
            cluster = clusters.place(page.terms, self.options["neighbours"])
            belief = markov.step(visit.notes.get("belief"), cluster)
            self._belief, self._promise = belief.round(4).tolist(), markov.promise(belief)
        else:
            self._belief, self._promise = None, visit.relevance
        if not self._taught:
            self._study(page)

    def score(self, link: Candidate, visit: Visit) -> float:
        if self._model:
            # The paper fetches every child to see its cluster. Here the link's words stand in.
            clusters, markov = self._model
            words = terms(f"{description(link)} " * ANCHOR_WEIGHT + link.context)
            seen = markov.step(self._belief, clusters.place(words, self.options["neighbours"]))
            promise = (self._promise + worth(seen)) / 2
        else:
            promise = (self._promise + self.topic.score(description(link))) / 2
        if promise >= link.notes.get("promise", 0):
            link.notes.update(promise=round(promise, 6), belief=self._belief)
        return float(link.notes["promise"])

    def save(self) -> Any:
        return {"studied": self._studied, "fresh": list(self._fresh)}

    def restore(self, state: Any) -> None:
        if not self._taught:
            self._studied = [TrainingPage(*each) for each in state["studied"]]
            self._fresh = [TrainingPage(*each) for each in state["fresh"]]
            if self._studied:
                self._train()

    def _study(self, page: TrainingPage) -> None:
        """Train first after a few targets or many pages, and then at growing intervals."""
        self._fresh.append(page)
        if self._studied:
            due = len(self._fresh) >= max(len(self._studied) // 2, SHORTEST_WAIT)
        else:
            found = sum(each.relevance >= ON_TOPIC for each in self._given + self._fresh)
            due = found >= FIRST_TARGETS and len(self._fresh) >= SHORTEST_WAIT
        if due or len(self._fresh) >= LONGEST_WAIT:
            self._studied, self._fresh = [*self._studied, *self._fresh][-PAGES_KEPT:], []
            self._train()

    def _train(self) -> bool:
        """Fit the model, if there are both targets and other pages."""
        summaries, o = self._given + self._studied, self.options
        targets = _targets([each.relevance for each in summaries])
        self._model = None
        if any(targets) and not all(targets):
            clusters = Clusters([each.terms for each in summaries], targets, o["clusters"])
            markov = Markov(targets, clusters.labels, edges(summaries), o["states"], o["smoothing"])
            self._model = clusters, markov
        return self._model is not None


def _targets(relevances: Sequence[float]) -> list[bool]:
    best = sorted(relevances, reverse=True)[: int(len(relevances) * BEST_SHARE) + 1]
    least = ON_TOPIC if not best or best[0] >= ON_TOPIC else best[-1]
    return [relevance >= least and relevance > 0 for relevance in relevances]
