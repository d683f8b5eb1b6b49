"""One sense of a word, as in ``mouse (animal)``, told from the others by the words around it."""

from artnet.graph.folksonomy.senses import speaks_for
from artnet.search.items import Contents
from artnet.search.query import Clause
from artnet.search.snippets import passages
from artnet.semantics.keywords import Keyword
from artnet.semantics.wordnet import wordnet

_UNCLEAR = 0.3
"""The fit of an item that says nothing either way, where the sense is the word's commonest."""
_EVIDENCE = 0.03


class Sense:
    """The sense that a clause's context picks, against the word's other senses."""

    def __init__(self, clause: Clause, wanted: list[int], rivals: list[int]) -> None:
        self.clause = clause
        self.wanted = wanted
        self._rivals = rivals
        self._told = set(wordnet().terms(clause.context))
        self._own = set(wordnet().terms(clause.text))
        self._commonest = wordnet().senses(clause.text)[0] in wanted

    def fit(self, contents: Contents) -> float:
        """Return from 0 to 1 how surely an item uses the word in this sense."""
        near = passages(contents.text, self.clause.terms)
        around = set(wordnet().terms(" ".join([*contents[:3], *near]))) - self._own
        own, rival = (
            max(sum(speaks_for(sense, term) for term in around) for sense in senses)
            for senses in (self.wanted, self._rivals)
        )
        own += 0.3 * len(self._told & around)
        if max(own, rival) < _EVIDENCE:
            return _UNCLEAR * self._commonest
        # The best of several rivals has more chances, so it has to win clearly.
        return own / (own + rival) if own > 0.6 * rival else 0.0


def read_sense(clause: Clause) -> Sense | None:
    """Return the sense that a clause asks for; None if its brackets choose none."""
    from artnet.semantics.disambiguation import choose_senses  # It brings NumPy.

    net = wordnet()
    senses = net.senses(clause.text)
    context = tuple(term for term in net.terms(clause.context) if net.senses(term, None))
    if len(senses) < 2 or not context:
        return None
    term = net.base_forms(" ".join(clause.terms))[-1:] or [clause.text]
    chosen = choose_senses([Keyword(term[0], context=context[:8])])[0]
    wanted = [sense for sense in senses if sense in chosen]
    rivals = [sense for sense in senses[:12] if sense not in chosen]
    return Sense(clause, wanted, rivals) if wanted and rivals else None
