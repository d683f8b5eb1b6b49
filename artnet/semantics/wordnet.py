"""WordNet 3.0, from the table that comes with ArtNet. A sense (a synset) is a number."""

import math
import re
from array import array
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import PREFIXES, WN
from artnet.semantics.memo import memo
from artnet.semantics.table import Rows, Table
from artnet.semantics.words import STOP_WORDS, words

Part = Literal["noun", "verb", "adjective", "adverb"]
Relation = Literal[
    "hypernyms", "hyponyms", "domains", "domain_members", "wholes", "parts", "derived", "similar"
]
PARTS: tuple[Part, ...] = ("noun", "verb", "adjective", "adverb")

_ENDINGS: dict[Part, str] = {
    "noun": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
    "verb": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "adjective": "er> est> er>e est>e",
    "adverb": "",
}
_RULES = {part: [rule.split(">") for rule in rules.split()] for part, rules in _ENDINGS.items()}
_INFLECTIONS = tuple({ending for rules in _RULES.values() for ending, _ in rules})
_NAME = re.compile(r"(.+)-(noun|verb|adjective|adverb)(?:satellite)?-([0-9]{1,3})")


class WordNet:
    """Words, their senses and the relations between those. Get it from :func:`wordnet`."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._ends = table.numbers("part_ends")
        self._relations: dict[Relation, Rows] = {}
        self.base_form = memo(self._base_form)
        """Return the likeliest dictionary form of one folded word: ``mice`` gives ``mouse``."""

    def __len__(self) -> int:
        return self._ends[-1]

    # Words

    def senses(self, phrase: str, part: Part | None = "noun") -> list[int]:
        """Return the senses of a word or phrase in any inflection, the commonest first.

        They are nouns unless another ``part`` of speech is named; None stands for all.
        """
        entry = " ".join(words(phrase))
        found: list[int] = []
        for each in (part,) if part else PARTS:
            forms = self.base_forms(entry, each)
            forms.sort(key=lambda form: -self.frequency(form, each))
            for form in forms:
                found += self.entry_senses(form, each)
        return list(dict.fromkeys(found))

    def base_forms(self, entry: str, part: Part = "noun") -> list[str]:
        """Return the dictionary's entries that a folded word or phrase is, or is a form of."""
        forms = [entry, *self._uninflected(entry, part)]
        if " " in entry:  # "birds of prey", "field mice"
            first, rest = entry.split(" ", 1)
            forms += [f"{form} {rest}" for form in self._uninflected(first, part)]
            rest, last = entry.rsplit(" ", 1)
            forms += [f"{rest} {form}" for form in self._uninflected(last, part)]
        return [f for f in dict.fromkeys(forms) if f in self.rows and self.entry_senses(f, part)]

    def entry_senses(self, entry: str, part: Part | None = None) -> list[int]:
        """Return the senses of a dictionary entry, exactly as it is spelt."""
        if (row := self.rows.get(entry)) is None:
            return []
        return [sense for sense in self._senses[row] if part is None or self.part(sense) == part]

    def counts(self, entry: str) -> dict[int, int]:
        """Return how often each sense of an entry was met in WordNet's sense-tagged texts."""
        if (row := self.rows.get(entry)) is None:
            return {}
        return dict(zip(self._senses[row], self._counts[self._senses.span(row)], strict=True))

    def commonest(self, lemma: str) -> int | None:
        """Return the sense that a lemma most often has."""
        counts = self.counts(" ".join(words(lemma)))
        return max(counts, key=counts.__getitem__, default=None)

    def frequency(self, entry: str, part: Part | None = None) -> int:
        """Return how often an entry was met in WordNet's sense-tagged texts."""
        return sum(n for sense, n in self.counts(entry).items() if part in (None, self.part(sense)))

    def terms(self, text: str) -> list[str]:
        """Return the base forms of a text's words in order, without stop words and numbers."""
        base = self.base_form
        return [base(w) for w in words(text) if w not in STOP_WORDS and not w.isdigit()]

    def phrases(self, found: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Cut folded words into the longest entries, and yield each with its first word's place.

        Words that WordNet lacks are kept; stop words and numbers outside a phrase are not.
        """
        rows, openings = self.rows, self._openings
        bases = list(map(self.base_form, found))
        end, count = 0, len(found)
        for start, word in enumerate(found):
            if start < end or word in STOP_WORDS or word.isdigit():
                continue
            entry, at = bases[start], start + 1
            opening = word if word in openings else entry
            while opening in openings and at < count:
                following, stem = found[at], opening
                opening = f"{stem} {following}"
                if opening in rows:
                    if following not in STOP_WORDS:
                        entry, end = opening, at + 1
                elif bases[at] != following and (singular := f"{stem} {bases[at]}") in rows:
                    entry, end = singular, at + 1
                at += 1
            yield start, entry

    def idf(self, term: str) -> float:
        """Return a term's inverse document frequency among the glosses; greatest if unknown."""
        row = self.rows.get(term)
        return math.log(len(self) / (1 + (0 if row is None else self._documents[row])))

    # Senses

    def part(self, sense: int) -> Part:
        """Return a sense's part of speech."""
        ends = self._ends
        return "noun" if sense < ends[0] else PARTS[1 + (sense >= ends[1]) + (sense >= ends[2])]

    def lemmas(self, sense: int) -> list[str]:
        """Return the words and phrases for a sense, as they are written."""
        return self._lemmas[sense].split("|")

    def gloss(self, sense: int) -> list[str]:
        """Return the terms of a sense's definition."""
        return self.terms(" ".join(self.gloss_phrases(sense)))

    def gloss_phrases(self, sense: int) -> list[str]:
        """Return the entries of a sense's definition, with phrases kept whole."""
        return [self.entries[row] for row in self._glosses[sense]]

    def related(self, sense: int, relation: Relation) -> list[int]:
        """Return the senses one step away.

        Instances count as ``hyponyms``, members and substances as ``parts``, and an adjective's
        noun as ``derived``. ``domains`` are the subjects in which a sense is used.
        """
        if relation not in self._relations:
            self._relations[relation] = self.table.rows(relation)
        return self._relations[relation][sense]

    def hypernyms(self, sense: int) -> list[int]:
        """Return the senses that this one is a kind or an instance of."""
        return self.related(sense, "hypernyms")

    def hyponyms(self, sense: int) -> list[int]:
        """Return the kinds and instances of a sense."""
        return self.related(sense, "hyponyms")

    def closure(self, sense: int, relation: Relation) -> dict[int, int]:
        """Return the sense and all that a relation leads to, each with its least distance."""
        distances, queue = {sense: 0}, [sense]
        for reached in queue:
            for other in self.related(reached, relation):
                if other not in distances:
                    distances[other] = distances[reached] + 1
                    queue.append(other)
        return distances

    def broad_class(self, sense: int) -> int:
        """Return which of WordNet's 45 broad classes a sense is in: animals, foods and so on."""
        return self._classes[sense]

    def subsumed(self, sense: int) -> int:
        """Return how many senses this one is or is above."""
        return self._subsumed[sense]

    def information(self, sense: int) -> float:
        """Return −log of the share of its part of speech that a sense is or subsumes."""
        return math.log(self.count(self.part(sense)) / self._subsumed[sense])

    def count(self, part: Part) -> int:
        """Return how many senses a part of speech has."""
        index = PARTS.index(part)
        return self._ends[index] - (self._ends[index - 1] if index else 0)

    # IRIs

    def name(self, sense: int) -> str:
        """Return a sense's name in the ``wn:`` vocabulary, such as ``movie-noun-1``."""
        lemma = re.sub(r"[ '/()]", "_", self.lemmas(sense)[0])
        number, satellite = divmod(self._numbers[sense], 2)
        return f"{lemma}-{self.part(sense)}{'satellite' * satellite}-{number}"

    def iri(self, sense: int) -> Iri:
        """Return a sense's ``wn:`` IRI."""
        return WN[self.name(sense)]

    def sense(self, name: str) -> int | None:
        """Return the sense for an IRI, ``wn:movie-noun-1`` or ``movie-noun-1``; None if unknown.

        Any of a sense's words may name it, with that word's own number: ``film-noun-1``.
        """
        found = _NAME.fullmatch(name.removeprefix(PREFIXES["wn"]).removeprefix("wn:"))
        if not found:
            return None
        part = next(part for part in PARTS if part == found[2])
        spellings = (found[1], re.sub(r"_s(?![a-z])", "", found[1]))
        senses = [s for each in spellings for s in self.entry_senses(" ".join(words(each)), part)]
        if named := [sense for sense in senses if self.name(sense) == found[0]]:
            return named[0]
        return senses[int(found[3]) - 1] if 0 < int(found[3]) <= len(set(senses)) else None

    def _uninflected(self, word: str, part: Part) -> Iterator[str]:
        yield from self._irregular.get((part, word), ())
        if len(word) > 3 and not word.endswith("ss"):
            for ending, base in _RULES[part]:
                if word.endswith(ending):
                    yield word.removesuffix(ending) + base

    def _base_form(self, word: str) -> str:
        if not word.endswith(_INFLECTIONS) and word not in self._irregular_forms:
            return word
        own = self.frequency(word) if word in self.rows else -1
        # A plural gives way to its singular easily; "painting" to "paint" only if it is rare.
        for part, odds in zip(PARTS, (1, 10, 10), strict=False):
            if forms := [form for form in self.base_forms(word, part) if form != word]:
                best = max(forms, key=lambda form: self.frequency(form, part))
                if self.frequency(best, part) >= odds * (own + 1):
                    return best
        return word

    @cached_property
    def entries(self) -> list[str]:
        """The dictionary's words and phrases, folded, in the order of the table's rows."""
        return self.table.lines("entries")

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each entry's row."""
        return dict(zip(self.entries, range(len(self.entries)), strict=True))

    @cached_property
    def _openings(self) -> frozenset[str]:
        """What phrases begin with: ``bird`` and ``bird of`` for ``bird of prey``."""
        return frozenset(self.table.lines("openings"))

    @cached_property
    def _irregular(self) -> dict[tuple[str, str], list[str]]:
        lines = (line.split("|") for line in self.table.lines("irregular"))
        return {(part, form): bases for part, form, *bases in lines}

    @cached_property
    def _irregular_forms(self) -> frozenset[str]:
        return frozenset(form for _, form in self._irregular)

    @cached_property
    def _senses(self) -> Rows:
        return self.table.rows("senses")

    @cached_property
    def _glosses(self) -> Rows:
        return self.table.rows("glosses")

    @cached_property
    def _lemmas(self) -> list[str]:
        return self.table.lines("lemmas")

    @cached_property
    def _counts(self) -> "array[int]":
        return self.table.numbers("counts")

    @cached_property
    def _documents(self) -> "array[int]":
        return self.table.numbers("documents")

    @cached_property
    def _classes(self) -> "array[int]":
        return self.table.numbers("files")

    @cached_property
    def _numbers(self) -> "array[int]":
        return self.table.numbers("numbers")

    @cached_property
    def _subsumed(self) -> "array[int]":
        return self.table.numbers("subsumed")


@cache
def wordnet() -> WordNet:
    """Return WordNet. Each part of the table is read when it is first used."""
    return WordNet(Table(files("artnet.ontologies").joinpath("wordnet.zip").read_bytes()))
