"""What follows from the statements by subclass, subproperty, domain, range and inverse.

What is inferred of a node depends only on its own statements and on what its neighbours pass to
it. So a whole graph is inferred in two sorted passes, and a change needs only the nodes around it.
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from artnet.graph.axioms import Axioms
from artnet.graph.streams import Sorted
from artnet.rdf.encoded import LABEL, SUBCLASS, TYPE, WORDNET_CLASS, is_iri, is_literal, is_synset
from artnet.rdf.ntriples import Triple, encode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import SCHEMA
from artnet.semantics.wordnet import wordnet

_ROLE = encode(SCHEMA.Role)

Pair = tuple[str, str]
"""A predicate and an object."""
Passed = tuple[str, str, str]
"""A statement that one node offers to another, which is its subject."""


class Node(NamedTuple):
    """A subject with all its statements. Nothing is both asserted and inferred."""

    term: str
    asserted: Sequence[Triple]
    inferred: list[Pair]


class Reasoner:
    """Applies the axioms to one node at a time, or to a whole graph."""

    def __init__(self, axioms: Axioms) -> None:
        self.axioms = axioms
        rules = axioms.rules.items()
        self.outward = {p: r for p, r in rules if r.back or r.ranges or r.local_ranges}
        """The rules by which a statement says something of its object."""
        self._typing = cache(self._type_statements)

    def infer(self, read: Callable[[Sequence[str]], Iterable[Triple]]) -> Iterator[Node]:
        """Yield every node of a graph in order.

        ``read`` gives the graph's triples sorted: those of some predicates, or for none all.
        """
        passed = Sorted(self._first_pass(read([TYPE, *self.axioms.rules])))
        sources = heapq.merge(
            ((term, list(group), []) for term, group in groupby(read(()), itemgetter(0))),
            ((term, [], list(group)) for term, group in groupby(passed, itemgetter(0))),
            key=itemgetter(0),
        )
        for term, parts in groupby(sources, itemgetter(0)):
            asserted: list[Triple] = []
            offered: list[Passed] = []
            for _, own, others in parts:
                asserted += own
                offered += others
            yield self.node(term, asserted, offered)

    def passes(self, triple: Triple, subject_types: frozenset[str]) -> Iterator[Passed]:
        """Yield what a statement says of its object, given the types stated for its subject."""
        subject, predicate, value = triple
        if (rule := self.outward.get(predicate)) and not is_literal(value):
            for inverse in rule.back:
                yield value, inverse, subject
            for kind in rule.ranges:
                yield value, TYPE, kind
            for holder, kind in rule.local_ranges:
                if holder in self.axioms.closure(subject_types):
                    yield value, TYPE, kind

    def node(self, term: str, asserted: Sequence[Triple], passed: Iterable[Passed]) -> Node:
        """Return a node, from its own statements and those that were passed to it."""
        pairs = {(predicate, value) for _, predicate, value in passed}
        for _, predicate, value in asserted:
            if rule := self.axioms.rules.get(predicate):
                pairs.update((wider, value) for wider in rule.also)
                pairs.update((TYPE, kind) for kind in rule.domains)
        offered = frozenset(value for p, value in pairs if p == TYPE and not is_literal(value))
        pairs = {pair for pair in pairs if pair[0] != TYPE}
        pairs |= self._typing(stated_types(asserted), offered)
        pairs.difference_update((predicate, value) for _, predicate, value in asserted)
        return Node(term, asserted, sorted(pairs))

    def about_classes(self, types: Iterable[str], predicates: Iterable[str]) -> set[Passed]:
        """Return the superclasses and labels of the classes that types and predicates lead to."""
        classes = set(types).union(*(self.axioms.rules[each].classes for each in predicates))
        said: set[Passed] = set()
        for kind in filter(is_iri, self.axioms.closure(frozenset(classes))):
            above = self.axioms.closure(frozenset([kind])) - {kind}
            said.update((kind, SUBCLASS, each) for each in above if is_iri(each))
            if label := synset_label(kind):
                said.add((kind, LABEL, encode(Literal(label, language="en"))))
        return said

    def _first_pass(self, triples: Iterable[Triple]) -> Iterator[Passed]:
        classes: set[str] = set()
        predicates: set[str] = set()
        for _, group in groupby(triples, itemgetter(0)):
            statements = list(group)
            types = stated_types(statements)
            classes |= types
            for triple in statements:
                predicates.add(triple.predicate)
                yield from self.passes(triple, types)
        yield from self.about_classes(classes, predicates & self.axioms.rules.keys())

    def _type_statements(self, stated: frozenset[str], offered: frozenset[str]) -> set[Pair]:
        taken = {kind for kind in offered if not self.axioms.clash(stated, frozenset([kind]))}
        if _ROLE in self.axioms.closure(stated | taken):
            # A Role stands between a subject and a value, and repeats their predicate. That
            # predicate's domain and range are therefore not its own.
            taken = {kind for kind in taken if _ROLE in self.axioms.closure(frozenset([kind]))}
        classes = frozenset(filter(is_iri, self.axioms.closure(stated | taken)))
        synsets = self.axioms.narrowest(frozenset(filter(is_synset, classes)))
        return {(TYPE, kind) for kind in classes} | {(WORDNET_CLASS, kind) for kind in synsets}


def stated_types(statements: Collection[tuple[str, ...]]) -> frozenset[str]:
    """Return the classes that one subject's statements give it."""
    return frozenset(each[2] for each in statements if each[1] == TYPE and not is_literal(each[2]))


def synset_label(term: str) -> str | None:
    """Return the first word of the synset that a term names, if it names one."""
    sense = wordnet().sense(term[1:-1]) if is_synset(term) else None
    return None if sense is None else wordnet().lemmas(sense)[0]
