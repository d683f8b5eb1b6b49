"""Runs a strategy against a store's frontier, where all that it knows of each link is kept."""

import heapq
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from html import escape
from typing import NamedTuple

from artnet.errors import ArtNetError
from artnet.extraction.reading import Reading
from artnet.focus import find_strategy, read_options
from artnet.focus.strategy import Candidate, Notes, Option, Strategy, Visit
from artnet.semantics.topic import Topic
from artnet.store import Store
from artnet.web.links import Link
from artnet.web.page import Page

SETTINGS = "focus"
MODEL = "focus.model"
"""The keys under which the store keeps a crawl's settings, and what its strategy has learnt."""
FAIR_START = 3
"""So many of each seed's links go first, so that one good seed cannot starve the others."""
RESCORE_EVERY = 8
RESCORED = 200
NOTICEABLE = 0.005
"""A priority that changes by a smaller share is not worth writing again."""
SAVE_EVERY = 400


class Evidence(NamedTuple):
    """What the store keeps with a link."""

    plan: str
    """The fingerprint of the topic, strategy and options that wrote it."""
    notes: Notes
    favoured: bool = False


def read_evidence(text: str | None, plan: str) -> Evidence:
    """Return what was kept with a link, unless another topic or strategy wrote it."""
    evidence = Evidence(*json.loads(text)) if text else None
    return evidence if evidence and evidence.plan == plan else Evidence(plan, {})


class Ranker:
    """Orders a frontier. Call :meth:`visit` for each page read, and :meth:`close` at the end."""

    def __init__(
        self,
        store: Store,
        topic: Topic,
        strategy: str = "default",
        options: Mapping[str, Option] | Iterable[str] | None = None,
        examples: Sequence[Page] = (),
        *,
        seeds: int = 1,
    ) -> None:
        kind = find_strategy(strategy)
        given = read_options(kind, options or {})
        self.strategy: Strategy = kind(topic, given, examples)
        self._store = store
        self._name = strategy
        self._seeds = seeds
        described = json.dumps([topic.name, strategy, given], sort_keys=True)
        self.plan = blake2b(described.encode(), digest_size=3).hexdigest()
        self._visits = 0
        if store.state.get(SETTINGS, {}).get("plan") == self.plan:
            if (model := store.state.get(MODEL)) is not None:
                self.strategy.restore(model)
        else:
            self._rank_afresh()
            self._save()
            path = topic.own_ontology and topic.own_ontology.path
            settings = {
                "plan": self.plan,
                "strategy": strategy,
                "options": given,
                "name": topic.name,
            }
            store.state.set(
                SETTINGS, settings | {"topic": str(path or topic.text), "examples": topic.examples}
            )

    def visit(self, reading: Reading, urls: Iterable[str]) -> None:
        """Learn from a page, and revise the priorities of its ``urls`` in the frontier."""
        wanted = set(urls)
        links = {link.url: link for link in reversed(reading.links) if link.url in wanted}
        record = self._store.pages.get(reading.address)
        self._rank(
            Visit(
                reading.address,
                reading.page,
                reading.relevance or 0.0,
                read_evidence(record.notes if record else None, self.plan).notes,
                record.depth if record else 0,
                list(reversed(links.values())),
                reading.facts,
            )
        )
        self._visits += 1
        if (
            self._visits % RESCORE_EVERY == 0
            and type(self.strategy).rescore is not Strategy.rescore
        ):
            self._rescore()
        if self._visits % SAVE_EVERY == 0 or self.strategy.unsaved:
            self._save()

    def close(self) -> None:
        """Keep what the strategy has learnt, for the crawl that goes on from here."""
        self._save()

    def _rank_afresh(self) -> None:
        """Order a frontier that was left by another topic or strategy, from what the store kept."""
        pages, topic = self._store.pages, self.strategy.topic
        for record, links in pages.link_graph():
            title, text = escape(record.title or ""), escape(pages.text(record.id) or "")
            page = Page(f"<title>{title}</title><p>{text}", record.url)
            relevance = topic.score(f"{page.title}\n{page.text}")
            found = [Link(url, anchor) for url, anchor in dict(links).items()]
            self._rank(Visit(record.url, page, relevance, {}, record.depth, found, ()))

    def _rank(self, visit: Visit) -> None:
        self.strategy.read(visit)
        waiting = self._store.ranking.waiting([link.url for link in visit.links])
        evidence, priorities = {}, {}
        for link in visit.links:
            if link.url in waiting:
                evidence[link.url] = read_evidence(waiting[link.url], self.plan)
                candidate = Candidate(link, evidence[link.url].notes)
                priorities[link.url] = self.strategy.score(candidate, visit)
        priorities = {url: self._checked(priority) for url, priority in priorities.items()}
        if visit.depth == 0 and self._seeds > 1:
            for url in heapq.nlargest(FAIR_START, priorities, key=priorities.__getitem__):
                evidence[url] = evidence[url]._replace(favoured=True)
        self._store.ranking.rank(
            [self._row(url, priorities[url], evidence[url]) for url in evidence]
        )

    def _rescore(self) -> None:
        rows = []
        for url, old, text in self._store.ranking.best(RESCORED):
            evidence = read_evidence(text, self.plan)
            if evidence.notes and not evidence.favoured and old >= 0:
                priority = self.strategy.rescore(url, evidence.notes)
                if priority is not None and abs(self._checked(priority) - old) > NOTICEABLE * old:
                    rows.append(self._row(url, self._checked(priority), evidence))
        self._store.ranking.rank(rows)

    def _row(self, url: str, priority: float, evidence: Evidence) -> tuple[str, float, str]:
        return url, 1 + priority / 2 if evidence.favoured else priority, self._encode(evidence)

    def _encode(self, value: object) -> str:
        try:
            return json.dumps(value, separators=(",", ":"))
        except (TypeError, ValueError) as error:
            raise ArtNetError(
                f"What the strategy '{self._name}' notes and saves must fit JSON: {error}"
            ) from error

    def _checked(self, priority: float) -> float:
        try:
            if not math.isnan(priority):
                return min(max(float(priority), 0.0), 1.0)
        except TypeError:
            pass
        raise ArtNetError(
            f"The strategy '{self._name}' gave the priority {priority!r}, not a number from 0 to 1."
        )

    def _save(self) -> None:
        self._store.state.set_json(MODEL, self._encode(self.strategy.save()))
        self.strategy.unsaved = False
