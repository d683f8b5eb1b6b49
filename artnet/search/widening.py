"""Other words for a word: its spellings as a tag, and on request its synonyms and its kinds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from artnet.graph.folksonomy.concepts import Folksonomy
from artnet.search.query import Clause
from artnet.search.terms import terms
from artnet.semantics.wordnet import wordnet

_MOST = 24


def with_spellings(clause: Clause, folksonomy: Folksonomy) -> Clause:
    """Let a word also find the tags that are spellings of it."""
    concepts = folksonomy.spelt(clause.text) or filter(None, [folksonomy.find(clause.text)])
    labels = (label for concept in concepts for label, _ in folksonomy.spellings(concept))
    return replace(clause, spellings=_others(clause, labels))


def widened(clause: Clause, folksonomy: Folksonomy, senses: Iterable[int] = ()) -> Clause:
    """Let synonyms, and narrower and related tags, stand in for a word or some senses."""
    return replace(clause, alternatives=_others(clause, _words(clause, folksonomy, list(senses))))


def _words(clause: Clause, folksonomy: Folksonomy, senses: list[int]) -> Iterator[str]:
    net = wordnet()
    concept = folksonomy.find(clause.text)
    # The company that a tag keeps may be that of another sense than the one that was asked for.
    neighbours = folksonomy.neighbours(concept) if concept and not senses else None
    if concept:
        yield from (label for label, _ in folksonomy.spellings(concept))
    if not senses:
        clear = folksonomy.sense(concept) if concept else None
        common = net.senses(clause.text)[:1] or net.senses(clause.text, None)[:1]
        senses = common if clear is None else list(dict.fromkeys([clear, *common]))
    for sense in senses:
        yield from net.lemmas(sense)
    if neighbours:
        yield from (n.concept.label for n in (*neighbours.narrower[:8], *neighbours.related[:3]))
    for sense in senses:
        # Only a word that mostly means the kind will do: a `pug` is a dog, a `toy` seldom.
        kinds = ((kind, net.lemmas(kind)[0]) for kind in net.hyponyms(sense))
        words = [word for kind, word in kinds if net.commonest(word) == kind]
        yield from sorted(words, key=lambda word: (-net.frequency(word), " " in word))


def _others(clause: Clause, labels: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    phrases = dict.fromkeys(filter(None, map(terms, labels)))
    return tuple(phrase for phrase in phrases if phrase != clause.terms)[:_MOST]
