"""Lokman (Can and Baykal, 2007), with any thesaurus in the place of UMLS."""

from collections.abc import Mapping
from typing import ClassVar

from artnet.errors import InputError, nearest
from artnet.focus.models.concepts import ConceptStrategy, content, description
from artnet.focus.models.scoring import accumulate, check_range, keep_greater, saturate
from artnet.focus.strategy import Candidate, Option, Visit

RULES = {"sum": accumulate, "greater": keep_greater}
"""The paper's IncrementValues and GetGreater."""
HALF_PAGE = 100.0
"""The relevance at which a page's term in its links' value is half its maximum."""


class Lokman(ConceptStrategy):
    """Values a link by the frequencies and weights of the concepts in it and on its page.

    A link seen again takes the sum of its values (``rule=sum``) or the greatest (``rule=greater``).
    """

    defaults: ClassVar[Mapping[str, Option]] = {"rule": "greater", "page": 1.0}
    _inherited = 0.0

    def prepare(self) -> None:
        check_range(self.options, "page", 0, 1000)
        if (rule := self.options["rule"]) not in RULES:
            raise InputError(f"The option rule cannot be '{rule}'. {nearest(rule, RULES)}")

    def read(self, visit: Visit) -> None:
        links = sum(self.concepts.total(description(link)) for link in visit.links)
        relevance = self.concepts.total(content(visit.page)) + links
        self._inherited = self.options["page"] * saturate(relevance, HALF_PAGE)

    def score(self, link: Candidate, visit: Visit) -> float:
        value = self.concepts.total(description(link)) + self._inherited
        return saturate(RULES[self.options["rule"]](link.notes, "value", value))
