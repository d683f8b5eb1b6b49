"""The default strategy: two logistic regressions on what is known of a link."""

import heapq
import math
import re
from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple
from zlib import crc32

from artnet.focus.models.labels import Label, Labeller
from artnet.focus.models.statistics import OnlineStatistics
from artnet.focus.strategy import Candidate, Notes, Option, Strategy, Visit
from artnet.semantics.keywords import may_be_subject
from artnet.semantics.terms import term_weights
from artnet.semantics.topic import Topic
from artnet.web.page import Page


class Features(NamedTuple):
    """What is known of a link, as numbers. See :meth:`Default.clues`."""

    constant: float
    # Its words
    closeness: float
    log_closeness: float
    head: float
    verdict: float
    lift: float
    traffic: float
    whole_lift: float
    whole_traffic: float
    # Where it stands
    context: float
    context_pull: float
    neighbours: float
    # The pages that link to it
    parents: float
    unknown_name: float
    parent_pull: float
    support: float
    strangers: float
    # What the crawl has learnt
    harvest: float
    learnt_words: float
    familiar: float
    kind_surprise: float
    parent_surprise: float


# Fitted by scripts/fit_default.py.
ON_TOPIC = Features(
    constant=1.11,
    closeness=1.47,
    log_closeness=-0.33,
    head=2.27,
    verdict=0.56,
    lift=0.49,
    traffic=-0.28,
    whole_lift=0.59,
    whole_traffic=-0.54,
    context=0.47,
    context_pull=1.55,
    neighbours=0.55,
    parents=-0.05,
    unknown_name=3.47,
    parent_pull=-0.88,
    support=0.56,
    strangers=-0.82,
    harvest=-2.96,
    learnt_words=1.51,
    familiar=0.24,
    kind_surprise=1.15,
    parent_surprise=1.38,
)
LEADS_ON = Features(
    constant=0.7,
    closeness=0.79,
    log_closeness=0.39,
    head=-0.44,
    verdict=0.06,
    lift=0.08,
    traffic=0.04,
    whole_lift=-0.3,
    whole_traffic=0.31,
    context=0.32,
    context_pull=0.18,
    neighbours=-0.5,
    parents=0.03,
    unknown_name=2.37,
    parent_pull=-0.28,
    support=0.06,
    strangers=-0.47,
    harvest=-3.48,
    learnt_words=1.45,
    familiar=0.09,
    kind_surprise=-0.89,
    parent_surprise=-0.73,
)

DETOUR = 0.5
"""What a page that leads to new pages on the topic is worth, beside one that is on it."""
NAMED = 0.3
"""The weight of the concepts' own labels in and around a link, which is ``lscrawler``'s measure."""
# The next two are set by hand, since the site that the rest was fitted on has only articles.
SHAPE = 3.0
"""The weight of the surprise in URLs of a link's shape."""
SIGNPOST = 1.5
"""Added to the log odds that a link leads on, where its words promise a list of pages."""
_SIGNPOSTS = re.compile(
    r"\b(?:index|contents|site ?map|categories|topics|subjects|archives?|browse|directory"
    r"|catalog(?:ue)?|reference)\b",
    re.IGNORECASE,
)
_PARENTS = 5
_CONTEXTS = 1000
"""Reading a context is the dear part, so a page's later links go by their page's relevance."""
_LEARNT = 40
_VARIABLE = re.compile(r"\d+|(?<=/)[^/:?]*(?=/?(?:\?|$))|(?<=[:=])[^/&]+")


class Default(Strategy):
    """Fetches the links most likely to be on the topic, or to lead to it.

    It weighs a link's words through WordNet, the text around it, the pages that link to it, and
    how similar links have turned out so far.
    """

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        self._labeller = Labeller(topic)
        self._statistics = OnlineStatistics()
        self._places: dict[str, int] = {}
        self._closeness: list[float] = []
        self._pull = 0.0

    def read(self, visit: Visit) -> None:
        text, on_topic = f"{visit.page.title}\n{visit.page.text}", _on_topic(visit.relevance)
        self._statistics.read(term_weights(text), on_topic)
        if notes := visit.notes:
            traits = [*_kinds(self._label(notes)), *notes["sources"], _shape(visit.url), ""]
            self._statistics.surprised(traits, on_topic - notes["expected"])
        self._pull = self._labeller.pull(text)
        self._places = {link.url: place for place, link in enumerate(visit.links)}
        self._closeness = [self._labeller.measure(link.anchor).best for link in visit.links]

    def score(self, link: Candidate, visit: Visit) -> float:
        notes, place = link.notes, self._places[link.url]
        context = self._labeller.context(link.context if place < _CONTEXTS else "")
        near = self._closeness[max(0, place - 2) : place] + self._closeness[place + 1 : place + 3]
        # The fewer words stand around a link, the more its page has to speak for it.
        doubt = 1 - context.trust
        sums = {
            "parents": 1,
            "on_topic": _on_topic(visit.relevance),
            "support": _on_topic(visit.relevance) / len(visit.links),
            "parent_pull": self._pull,
            "context": context.score + doubt * visit.relevance,
            "context_pull": context.pull + doubt * self._pull,
            "neighbours": sum(near) / max(len(near), 1),
        }
        notes["signpost"] = notes.get("signpost") or bool(_SIGNPOSTS.search(link.anchor))
        named = 0.3 * self._labeller.measure(link.anchor).named + 0.7 * context.named
        notes["named"] = max(notes.get("named", 0), round(named, 4))
        notes["words"] = self._labeller.words_of(link.link, notes.get("words", ""))
        notes.update({key: round(notes.get(key, 0) + value, 4) for key, value in sums.items()})
        notes["sources"] = [*notes.get("sources", ()), f"{crc32(visit.url.encode()):x}"][-_PARENTS:]
        return self.rescore(link.url, notes)

    def rescore(self, url: str, notes: Notes) -> float:
        features = self.features(notes)
        odds = sum(map(mul, ON_TOPIC, features))
        surprises = sum(map(mul, ON_TOPIC[-2:], features[-2:]))
        notes["expected"] = round(_chance(odds - surprises), 4)
        surprise = self._statistics.surprise
        shape = SHAPE * (surprise([_shape(url)]) - surprise([""]))
        signpost = SIGNPOST * notes["signpost"] * (1 - features.harvest)
        leads_on = _chance(sum(map(mul, LEADS_ON, features)) + shape + signpost)
        worth = _chance(odds + shape) + DETOUR * leads_on + NAMED * float(notes["named"])
        return round(worth / (1 + DETOUR + NAMED), 6)

    def features(self, notes: Notes) -> Features:
        """Return what the regressions weigh."""
        label, count, statistics = self._label(notes), notes["parents"], self._statistics
        parents = notes["on_topic"] / (count + 0.5)
        learnt = [statistics.terms.excess(term, statistics.harvest) for term in label.terms]
        seen = min(map(statistics.terms.weight, label.terms), default=0.0)
        return Features(
            constant=1.0,
            closeness=label.mean,
            log_closeness=math.log(label.mean + 0.03),
            head=label.head,
            verdict=label.whole * math.log(label.best + 0.03),
            lift=label.lift,
            traffic=label.traffic,
            whole_lift=label.whole * label.lift,
            whole_traffic=label.whole * label.traffic,
            context=math.log(notes["context"] / count + 0.03),
            context_pull=math.log(notes["context_pull"] / count + 0.05),
            neighbours=notes["neighbours"] / count,
            parents=parents,
            unknown_name=label.unknown * parents,
            parent_pull=math.log(notes["parent_pull"] / count + 0.05),
            support=math.log(notes["support"] + 0.003),
            strangers=math.log1p(max(0.0, count - notes["on_topic"])),
            harvest=statistics.harvest,
            learnt_words=sum(learnt) / max(len(learnt), 1),
            familiar=(1 - label.best) * math.log(seen / (statistics.pages + 5) + 0.01),
            kind_surprise=statistics.surprise(_kinds(label)),
            parent_surprise=statistics.surprise(notes["sources"]),
        )

    def save(self) -> Any:
        return self._statistics.save()

    def restore(self, state: Any) -> None:
        self._statistics.restore(state)

    def learnt(self) -> Mapping[str, Mapping[str, float]]:
        """The terms most peculiar to the pages on the topic, under its weightiest concept."""
        terms, usual = self._statistics.terms, min(self._statistics.harvest, 0.5)
        scores = {
            term: terms.excess(term, usual, doubt=5) / (1 - usual)
            for term in terms.sums
            if terms.weight(term) >= 3 and may_be_subject(term) and term not in self.topic.words
        }
        best = heapq.nlargest(_LEARNT, scores, key=scores.__getitem__)
        given = self.topic.ontology.given
        concept = max(given, key=given.__getitem__, default=None)
        return {concept: {t: scores[t] / 2 for t in best if scores[t] > 0.2}} if concept else {}

    def _label(self, notes: Notes) -> Label:
        return self._labeller.measure(notes["words"])


def _on_topic(relevance: float) -> float:
    """Sharpen a relevance into the chance that the page is on the topic."""
    return relevance**3 / (relevance**3 + (1 - relevance) ** 3)


def _chance(log_odds: float) -> float:
    return 0.5 + math.tanh(log_odds / 2) / 2


def _kinds(label: Label) -> list[str]:
    return [f"#{sense}" for sense in label.kinds]


def _shape(url: str) -> str:
    """``/wiki/Talk:Owl`` and ``/wiki/Talk:Gull`` have one shape, and ``/wiki/Owl`` another."""
    slash = url.find("/", 8)
    return url[:slash] + _VARIABLE.sub("*", url[slash:])[:100]
