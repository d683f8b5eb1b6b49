"""Best-first search by TF-IDF, the baseline of the literature on focused crawling."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from artnet.focus.models.concepts import content, description, is_english
from artnet.focus.models.scoring import check_range, cosine, keep_greater
from artnet.focus.strategy import Candidate, Option, Strategy, Visit
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import stems
from artnet.web.page import Page


class Tfidf(Strategy):
    """Ranks a link by the TF-IDF cosine of the topic's words with its page, and with its anchor."""

    defaults: ClassVar[Mapping[str, Option]] = {"anchor": 0.5}

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        super().__init__(topic, options, examples)
        check_range(self.options, "anchor", 0, 1)
        self._query = lru_cache(maxsize=16)(self._weigh_topic)
        self._page = 0.0

    def read(self, visit: Visit) -> None:
        self._page = self._cosine(content(visit.page), visit.page.language)

    def score(self, link: Candidate, visit: Visit) -> float:
        share = self.options["anchor"]
        anchor = self._cosine(description(link), visit.page.language)
        return keep_greater(link.notes, "cosine", share * anchor + (1 - share) * self._page)

    def _cosine(self, text: str, language: str | None) -> float:
        return cosine(_weigh(text, language), self._query(language))

    def _weigh_topic(self, language: str | None) -> dict[str, float]:
        """The topic's words, and every label of the concepts that an ontology gives weight."""
        phrases = dict(self.topic.words)
        if own := self.topic.own_ontology:
            for iri, weight in own.given.items():
                phrases |= {label.text: weight for label in own.concepts[iri].labels}
        return {
            term: weight * rarity
            for phrase, weight in sorted(phrases.items(), key=lambda pair: pair[1])
            for term, rarity in _weigh(phrase, language).items()
        }


def _weigh(text: str, language: str | None) -> dict[str, float]:
    """Return TF times IDF, over base forms for English and stems for other languages.

    The IDF is that of WordNet's glosses. A focused crawl's own would fall for the topic's words
    just as the crawl succeeds.
    """
    net = wordnet()
    terms = net.terms(text) if is_english(language) else stems(text, language)
    return {term: count * net.idf(term) for term, count in Counter(terms).items()}
