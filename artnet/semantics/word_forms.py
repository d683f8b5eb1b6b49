"""Words matched by their spelling, where WordNet cannot help: inflected, and inside compounds."""

from collections import defaultdict
from collections.abc import Mapping

from artnet.semantics.memo import memo
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import stem_in

IN_COMPOUND = 0.9
"""The share of a keyword's weight that a compound with it has: Netzwerk in Netzwerkkarte."""
PART = 0.65
"""The share that a part of a compound keyword has: Netzwerk for Netzwerkkarte."""
# A plain topic does not say what language it is in, so any of these stemmers may join two words.
_LATIN = ("cs", "de", "es", "fr", "it", "nl", "pl", "pt", "sv", "da", "fi", "hu", "ro", "tr", "en")
_OTHER = ("ru", "el", "ar", "hi", "sr")
_SHORTEST_STEM = 3
_SHORTEST_AT_EDGE = 4
"""A shorter word turns up by chance at the start or the end of unrelated words."""
_SHORTEST_INSIDE = 6
_SHORTEST_REST = 3
"""What a compound has beside the word that is looked for. Less is only an ending."""
_LONGEST = 60


class Compounds:
    """Finds known words inside longer ones. All words are folded."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}
        self._lengths: set[int] = set()
        self.inside = memo(self._inside)
        """Return the keys of the words that a compound contains."""

    def __bool__(self) -> bool:
        return bool(self._keys)

    def add(self, word: str, stem: str, key: str) -> None:
        """Look for a word, and also for its stem if that is long enough to be unmistakable."""
        for form in (word, stem) if len(stem) > _SHORTEST_AT_EDGE else (word,):
            if len(form) >= _SHORTEST_AT_EDGE:
                self._keys.setdefault(form, key)
                self._lengths.add(len(form))

    def _inside(self, word: str) -> tuple[str, ...]:
        found = set()
        for length in self._lengths:
            rest = len(word) - length
            if rest >= _SHORTEST_REST and len(word) <= _LONGEST:
                starts = range(rest + 1) if length >= _SHORTEST_INSIDE else (0, rest)
                found |= {self._keys.get(word[at : at + length]) for at in starts}
        return tuple(sorted(filter(None, found)))


class WordForms:
    """Gives a word the weight of the keyword that it is a form or a compound of.

    Two words that WordNet both has are left to WordNet, unless the keywords are ``foreign``.
    """

    def __init__(self, keywords: Mapping[str, float], *, foreign: bool) -> None:
        self._weights = {word: weight for word, weight in keywords.items() if " " not in word}
        self._foreign = foreign
        self._known = wordnet().rows
        self._unknown = [word for word in self._weights if foreign or word not in self._known]
        self._compounds = Compounds()
        self._stems: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for word in self._weights:
            languages = (_LATIN if word.isascii() else _OTHER) if word in self._unknown else ()
            stems = {language: stem_in(word, language) for language in languages}
            for language, stem in stems.items():
                if len(stem) >= _SHORTEST_STEM:
                    self._stems[word[:_SHORTEST_STEM]].append((word, language, stem))
            if word in self._unknown or len(word) >= _SHORTEST_INSIDE:
                self._compounds.add(word, stems.get("de", word), key=word)

    def weight(self, word: str) -> float:
        """Return the weight of a folded word; 0 if it is unlike every keyword."""
        english = word in self._known
        if english and not self._unknown:
            return 0.0
        weights = self._weights
        found = [weights.get(word, 0.0) if self._foreign else 0.0]
        for keyword, language, stem in self._stems.get(word[:_SHORTEST_STEM], ()):
            # Among many stemmers, one will join a short keyword to some unrelated English word.
            if (not english or len(stem) > _SHORTEST_STEM or self._foreign) and stem_in(
                word, language
            ) == stem:
                found.append(weights[keyword])
        if not english:
            found += (IN_COMPOUND * weights[keyword] for keyword in self._compounds.inside(word))
        if len(word) >= _SHORTEST_INSIDE and not english:
            found += (
                PART * weights[keyword]
                for keyword in self._unknown
                if len(keyword) - len(word) >= _SHORTEST_AT_EDGE and word in keyword
            )
        return max(found)
