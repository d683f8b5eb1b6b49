"""LSCrawler (Yuvarani and others, 2006): the words in and around a link, against an ontology."""

from collections.abc import Mapping
from typing import ClassVar

from artnet.focus.models.concepts import ConceptStrategy, description
from artnet.focus.models.scoring import check_range, keep_greater
from artnet.focus.strategy import Candidate, Option, Visit


class Lscrawler(ConceptStrategy):
    """Ranks a link by the share of the stems in and around it that name a concept."""

    defaults: ClassVar[Mapping[str, Option]] = {"anchor": 0.3}

    def prepare(self) -> None:
        check_range(self.options, "anchor", 0, 1)

    def score(self, link: Candidate, visit: Visit) -> float:
        share = self.options["anchor"]
        inside, around = self._matched(description(link)), self._matched(link.context)
        return keep_greater(link.notes, "relevance", share * inside + (1 - share) * around)

    def _matched(self, text: str) -> float:
        terms = self.concepts.terms(text)
        return len(terms.concepts) / max(terms.size, 1)
