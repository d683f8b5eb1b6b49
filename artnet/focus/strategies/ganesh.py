"""The ordering metric of Ganesh and others (2004): importance and association."""

from collections.abc import Mapping
from typing import ClassVar
from urllib.parse import urlsplit

from artnet.focus.models.concepts import ConceptStrategy, content, description
from artnet.focus.models.scoring import accumulate, check_range, keep_greater, saturate
from artnet.focus.strategy import Candidate, Option, Visit


class Ganesh(ConceptStrategy):
    """Adds a linking page's importance, the anchor's association and that of all linking pages.

    Importance is inlinks (a1), location (a2), outlinks (a3) and PageRank (a4).
    """

    defaults: ClassVar[Mapping[str, Option]] = {
        "a1": 0.01,
        "a2": 1.0,
        "a3": 0.001,
        "a4": 1.0,
        "b1": 0.05,
        "b2": 1.0,
        "b3": 0.5,
        "d": 0.85,
    }
    _importance = _association = _rank_share = 0.0

    def prepare(self) -> None:
        check_range(self.options, "a1 a2 a3 a4 b1 b2 b3", 0, 1000)
        check_range(self.options, "d", 0, 1)

    def read(self, visit: Visit) -> None:
        o, outlinks = self.options, len(visit.links)
        # Formula 2, over the linking pages read before this one: no pass over the whole graph.
        rank = 1 - o["d"] + o["d"] * visit.notes.get("rank", 0)
        self._importance = (  # Formula 1.
            o["a1"] * visit.notes.get("inlinks", 0)
            + o["a2"] * location(visit.url)
            + o["a3"] * outlinks
            + o["a4"] * rank
        )
        self._rank_share = rank / max(outlinks, 1)
        self._association = self.concepts.density(content(visit.page))

    def score(self, link: Candidate, visit: Visit) -> float:
        o, notes = self.options, link.notes
        accumulate(notes, "inlinks", 1)
        accumulate(notes, "rank", self._rank_share)
        return saturate(  # Formula 3.
            o["b1"] * keep_greater(notes, "importance", self._importance)
            + o["b2"] * keep_greater(notes, "anchor", self.concepts.density(description(link)))
            + o["b3"] * accumulate(notes, "parents", self._association)
        )


def location(url: str) -> float:
    """Return 1 for a home page, 1/2 for a page one step down its path, and so on."""
    parts = urlsplit(url)
    return 1 / (1 + sum(map(bool, (*parts.path.split("/"), parts.query))))
