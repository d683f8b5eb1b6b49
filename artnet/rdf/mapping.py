"""A site's vocabulary mapped to a shared one. Mapping adds statements and never removes any."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

from artnet.rdf.terms import Fact, Iri, Literal, Term

ROLES = ("subject", "predicate", "object")
_T = TypeVar("_T", bound=Term)


@dataclass(frozen=True)
class TermMapping:
    """For a role and an IRI in it, the IRIs that the same statement is also made with."""

    targets: dict[tuple[str, str], tuple[Iri, ...]] = field(default_factory=dict)

    def apply(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """Yield each fact, and after it its mapped forms."""
        if not self.targets:
            yield from facts
            return
        for fact in facts:
            for terms in product(
                self._forms("subject", fact.subject),
                self._forms("predicate", fact.predicate),
                self._forms("object", fact.value),
            ):
                yield Fact(*terms, fact.provisional)

    def _forms(self, role: str, term: _T) -> tuple[_T | Iri, ...]:
        if isinstance(term, Literal):
            return (term,)
        return (term, *self.targets.get((role, str(term)), ()))
