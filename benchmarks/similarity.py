"""Resnik's measure against NLTK's: word pairs a CPU second, and agreement with human ratings.

python -m benchmarks.similarity
"""

import random
import time
from collections.abc import Callable
from itertools import product
from statistics import correlation

from artnet.semantics.similarity import similarity
from artnet.semantics.wordnet import wordnet
from benchmarks.encyclopedia import SHARED
from scripts.build_wordnet import DebianWordNet, intrinsic_counts

WORDS = 2_000
PAIRS = 50_000


def rate(measure: Callable[[str, str], float], pairs: list[tuple[str, str]]) -> float:
    start = time.process_time()
    for first, second in pairs:
        measure(first, second)
    return len(pairs) / (time.process_time() - start)


def main() -> None:
    net, reader, chance = wordnet(), DebianWordNet(), random.Random(0)
    counts = intrinsic_counts(reader)
    nouns = [entry for entry in net.entries if entry.isalpha() and net.frequency(entry, "noun")]
    words = chance.sample(nouns, WORDS)
    pairs = [(chance.choice(words), chance.choice(words)) for _ in range(PAIRS)]

    def with_nltk(first: str, second: str) -> float:
        senses = product(reader.synsets(first, "n"), reader.synsets(second, "n"))
        scores = (one.res_similarity(other, counts) for one, other in senses)
        return max(scores, default=0.0)

    print("| Word pairs a CPU second | ArtNet | NLTK | Ratio |\n|---|--:|--:|--:|")
    for name in ("First pass, caches empty", "Second pass"):
        ours, theirs = rate(similarity, pairs), rate(with_nltk, pairs)
        print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.0f} |")
    print("\n| Ratings | Pairs | Pearson's r |\n|---|--:|--:|")
    for path in sorted((SHARED / "data" / "wordsim").glob("*.tsv")):
        rows = [line.split("\t") for line in path.read_text().splitlines()]
        r = correlation([similarity(a, b) for a, b, _ in rows], [float(row[2]) for row in rows])
        print(f"| {path.stem} | {len(rows)} | {r:.3f} |")


if __name__ == "__main__":
    main()
