"""Build ontologies/wordnet.zip with NLTK, from Debian's wordnet-base and wordnet-sense-index.

python scripts/build_wordnet.py [FOLDER]
"""

import io
import re
import sys
import warnings
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from artnet.files import replacing
from artnet.semantics.table import Table, TableWriter
from artnet.semantics.wordnet import PARTS, WordNet
from artnet.semantics.words import words

DEBIAN = Path("/usr/share/wordnet")
TARGET = Path(__file__).resolve().parents[1] / "ontologies"
LETTERS = dict(zip("nvar", PARTS, strict=True))
LEXICOGRAPHER_FILES = 45


class DebianWordNet(WordNetCorpusReader):
    """NLTK's reader on Princeton's own files, which have no ``lexnames`` and need no mapping."""

    def __init__(self, folder: Path = DEBIAN) -> None:
        nltk.data.path.append(str(folder))
        with warnings.catch_warnings(action="ignore"):  # It warns that it has only English.
            super().__init__(str(folder), None)

    def open(self, file: str) -> object:
        if file == "lexnames":
            return io.StringIO("".join(f"{n} {n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def intrinsic_counts(reader: DebianWordNet) -> dict[str, Counter[int]]:
    """Return what NLTK takes for information content, to check the table by.

    It is counted from the pointers in Princeton's file, and so owes nothing to the table.
    """
    lines = (Path(reader.root.path) / "data.noun").read_text().splitlines()
    above = {int(n[:8]): re.findall(r" @i? (\d{8}) n", n) for n in lines if n[0] != " "}

    @cache
    def closure(offset: int) -> frozenset[int]:
        return frozenset({offset}).union(*(closure(int(other)) for other in above[offset]))

    counts = Counter(other for offset in above for other in closure(offset))
    counts[0] = len(above)
    return {"n": counts}


def entry(lemma: str) -> str:
    return " ".join(words(lemma.replace("_", " ")))


def add_words(table: TableWriter, reader: DebianWordNet, ids: dict[Synset, int]) -> None:
    tagged = {}
    for line in (Path(reader.root.path) / "index.sense").read_text().splitlines():
        key, _, _, count = line.split()
        tagged[key] = int(count)
    senses: dict[str, Counter[int]] = defaultdict(Counter)
    common = set()
    for letter in LETTERS:
        # Where spellings fold into one entry, the plain one gives the first senses.
        for name in sorted(reader.all_lemma_names(letter), key=lambda n: (not n.isalnum(), n)):
            for offset in dict.fromkeys(reader._lemma_pos_offset_map[name][letter]):
                synset = reader.synset_from_pos_and_offset(letter, offset)
                lemmas = [each for each in synset.lemmas() if each.name().lower() == name]
                keys = {each.key() for each in lemmas}
                if any(not each.name()[0].isupper() for each in lemmas):
                    common.add((entry(name), ids[synset]))
                senses[entry(name)][ids[synset]] += sum(tagged.get(key, 0) for key in keys)
    entries = sorted(senses)
    table.lines("entries", entries)
    table.rows("senses", [list(senses[each]) for each in entries])
    table.numbers("counts", (count for each in entries for count in senses[each].values()))
    table.numbers("proper", ((each, s) not in common for each in entries for s in senses[each]))
    phrases = (each.split() for each in entries)
    openings = {" ".join(phrase[:n]) for phrase in phrases for n in range(1, len(phrase))}
    table.lines("openings", sorted(openings))
    table.lines(
        "irregular",
        (
            "|".join([part, entry(form), *map(entry, bases)])
            for letter, part in LETTERS.items()
            for form, bases in reader._exception_map[letter].items()
        ),
    )


def add_senses(table: TableWriter, synsets: list[Synset]) -> None:
    table.lines("lemmas", ("|".join(s.lemma_names()).replace("_", " ") for s in synsets))
    table.numbers("files", (int(s.lexname()) for s in synsets))


def add_numbers(table: TableWriter, reader: DebianWordNet, synsets: list[Synset]) -> None:
    """An IRI holds the sense number of a synset's first word, and marks satellite adjectives."""
    numbers = []
    for synset in synsets:
        offsets = reader._lemma_pos_offset_map[synset.lemma_names()[0].lower()]
        number = offsets[synset.pos().replace("s", "a")].index(synset.offset()) + 1
        numbers.append(2 * number + (synset.pos() == "s"))
    table.numbers("numbers", numbers)


def add_relations(table: TableWriter, ids: dict[Synset, int]) -> None:
    def derived(synset: Synset) -> list[Synset]:
        lemmas = synset.lemmas()
        others = [
            o for one in lemmas for o in one.derivationally_related_forms() + one.pertainyms()
        ]
        return [other.synset() for other in others] + synset.attributes()

    def domains(synset: Synset) -> list[Synset]:
        of_words = [other.synset() for one in synset.lemmas() for other in one.topic_domains()]
        return synset.topic_domains() + of_words

    relations = {
        ("hypernyms", "hyponyms"): lambda s: s.hypernyms() + s.instance_hypernyms(),
        ("domains", "domain_members"): domains,
        ("wholes", "parts"): lambda s: (
            s.part_holonyms() + s.member_holonyms() + s.substance_holonyms()
        ),
        ("derived", "derived"): derived,
        ("similar", "similar"): lambda s: s.similar_tos() + s.verb_groups(),
    }
    for (name, inverse), targets in relations.items():
        columns = {each: [set[int]() for _ in ids] for each in (name, inverse)}
        for synset, sense in ids.items():
            for other in {ids[target] for target in targets(synset)} - {sense}:
                columns[name][sense].add(other)
                columns[inverse][other].add(sense)
        for each, rows in columns.items():
            table.rows(each, [sorted(row) for row in rows])


def add_derived_columns(table: TableWriter, synsets: list[Synset]) -> None:
    """Glosses are cut into terms by the same code that will cut pages."""
    net = WordNet(Table(table.to_bytes()))

    def terms(text: str) -> set[str]:
        return {*net.terms(text), *(phrase for _, phrase in net.phrases(words(text)))}

    subsumed = Counter(a for sense in range(len(net)) for a in net.closure(sense, "hypernyms"))
    table.numbers("subsumed", (subsumed[sense] for sense in range(len(net))))
    glosses = [[phrase for _, phrase in net.phrases(words(s.definition()))] for s in synsets]
    table.rows("glosses", [[net.rows[p] for p in gloss if p in net.rows] for gloss in glosses])
    texts = (" and ".join([*s.lemma_names(), s.definition(), *s.examples()]) for s in synsets)
    documents = Counter(term for text in texts for term in terms(text))
    table.numbers("documents", (documents[each] for each in net.entries))


def build(folder: Path) -> bytes:
    reader = DebianWordNet(folder)
    synsets: list[Synset] = []
    ends = []
    for letter in LETTERS:
        synsets += reader.all_synsets(letter)
        ends.append(len(synsets))
    ids = {synset: sense for sense, synset in enumerate(synsets)}
    table = TableWriter()
    table.numbers("part_ends", ends)
    add_words(table, reader, ids)
    add_senses(table, synsets)
    add_numbers(table, reader, synsets)
    add_relations(table, ids)
    add_derived_columns(table, synsets)
    return table.to_bytes()


def licence(folder: Path) -> str:
    """Princeton's notice heads each data file, with numbered lines."""
    lines = (folder / "data.adv").read_text().splitlines()
    return "".join(f"{line.strip().partition(' ')[2]}\n" for line in lines if line[0] == " ")


if __name__ == "__main__":
    source = Path(sys.argv[1]) if len(sys.argv) > 1 else DEBIAN
    with replacing(TARGET / "wordnet.zip") as file:
        file.write(build(source))
    (TARGET / "wordnet-licence.txt").write_text(licence(source))
