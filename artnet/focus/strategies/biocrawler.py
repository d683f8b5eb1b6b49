"""BioCrawler (Batzios and others, 2008): rules grow stronger with the content that they gain."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urlsplit

from artnet.focus.strategy import Candidate, Notes, Option, Strategy, Visit
from artnet.rdf.terms import Blank, Fact
from artnet.rdf.vocabulary import PREFIXES
from artnet.semantics.topic import Topic
from artnet.web.links import Link
from artnet.web.page import Page

_HALF = 10
"""So many new statements are a gain of one half."""
_ONWARD = 0.6
"""The share of a page's gain that goes to the rules that led to its parent."""
_UNTRIED = 0.15
_SCOUTS = 2
_MEMORY = 0.95
_MOST_RULES = 5000
_MOST_STATEMENTS = 50_000
_NAME = re.compile(r"[a-zA-Z]{1,20}")


class _Mean(NamedTuple):
    """A running mean in which older gains fade, since a route can run dry."""

    total: float = 0.0
    weight: float = 0.0

    def plus(self, gain: float) -> "_Mean":
        return _Mean(_MEMORY * self.total + gain, _MEMORY * self.weight + 1)

    def toward(self, prior: float) -> float:
        return (self.total + prior) / (self.weight + 1)


class Biocrawler(Strategy):
    """Learns which shapes of URL give embedded data, or lead to it. It needs no topic."""

    needs_topic: ClassVar[bool] = False

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        self._gains: dict[str, _Mean] = {}
        self._onward: dict[str, _Mean] = {}
        self._scouts: dict[str, int] = {}
        self._seen: dict[int, None] = {}

    def read(self, visit: Visit) -> None:
        count = self._new_statements(visit.facts)
        gain = count / (count + _HALF)
        for means, names in (
            (self._gains, visit.notes.get("rules") or shapes(visit.url)),
            (self._onward, visit.notes.get("parent", ())),
        ):
            for rule in names:
                means[rule] = means.pop(rule, _Mean()).plus(gain)
        for table in (self._gains, self._onward, self._scouts):
            _forget(table, _MOST_RULES)

    def score(self, link: Candidate, visit: Visit) -> float:
        notes = link.notes
        if not notes:
            notes["rules"] = rules = [*shapes(link.url), _place(link.link)]
            notes["parent"] = visit.notes.get("rules") or shapes(visit.url)
            # Only a few links try out a new rule, so that a useless rule costs few requests.
            if self._scouts.get(rules[-1], 0) < _SCOUTS:
                self._scouts[rules[-1]] = self._scouts.get(rules[-1], 0) + 1
                notes["scout"] = True
        return self.rescore(link.url, notes)

    def rescore(self, url: str, notes: Notes) -> float:
        rules = notes["rules"]
        if notes.get("scout") and rules[-1] not in self._gains:
            return 1.0 if rules[0] not in self._gains else max(0.5, self.strength(rules))
        return self.strength(rules)

    def strength(self, rules: Sequence[str]) -> float:
        """Return what a link promises. Each of its rules corrects the more general one before."""
        own, onward = _UNTRIED, 0.0
        for rule in rules:
            own = self._gains.get(rule, _Mean()).toward(own)
            onward = self._onward.get(rule, _Mean()).toward(onward)
        return own + (1 - own) * _ONWARD * onward

    def save(self) -> Any:
        return {"gains": self._gains, "onward": self._onward, "scouts": self._scouts}

    def restore(self, state: Any) -> None:
        self._gains = {rule: _Mean(*mean) for rule, mean in state["gains"].items()}
        self._onward = {rule: _Mean(*mean) for rule, mean in state["onward"].items()}
        self._scouts = state["scouts"]

    def _new_statements(self, facts: Sequence[Fact]) -> int:
        """Count the statements that no recent page made, which leaves out a site's boilerplate."""
        said = dict.fromkeys(
            hash((fact.predicate, fact.value))
            for fact in facts
            if not isinstance(fact.value, Blank)
            and not fact.predicate.startswith(PREFIXES["artnet"])
        )
        repeated = [key for key in said if key in self._seen]
        for key in repeated:
            del self._seen[key]
        self._seen |= said
        _forget(self._seen, _MOST_STATEMENTS)
        return len(said) - len(repeated)


def shapes(url: str) -> list[str]:
    """Return a URL's rough and exact shape: ``h/film/*/*`` and ``h/film/#/cast``."""
    _, host, path, query, _ = urlsplit(url)
    suffix = found[0] if (found := re.search(r"\.[a-z]{2,5}$", path)) else ""
    path = path.removesuffix(suffix).strip("/")
    parts = [p if _NAME.fullmatch(p) else "#" if p.isdigit() else "*" for p in path.split("/")]
    rough = [part if not at and len(parts) > 1 else "*" for at, part in enumerate(parts)]
    keys = "&".join(sorted({pair.partition("=")[0] for pair in query.split("&")}))
    ending = suffix + (f"?{keys}" if keys else "")
    return list(dict.fromkeys(f"{host}/{'/'.join(shape)}{ending}" for shape in (rough, parts)))


def _place(link: Link) -> str:
    """Return the rule for a link's shape and its place in the page, which tells flat URLs apart."""
    around = [] if link.element is None else [link.element, *link.element.iterancestors()][:3]
    steps = (".".join([str(e.tag), *e.get("class", "").split()[:1]]) for e in reversed(around))
    return f"{shapes(link.url)[0]} in {re.sub(r'[0-9]+', '#', ' '.join(steps))[:100]}"


def _forget(table: dict[Any, Any], size: int) -> None:
    """Once a table outgrows its size, drop its oldest quarter."""
    if len(table) > size:
        for key in list(table)[: len(table) - size * 3 // 4]:
            del table[key]
