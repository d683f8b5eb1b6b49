import json
import math
import random
import runpy
import subprocess
import sys
from pathlib import Path
from statistics import correlation

import pytest

from artnet import similarity
from artnet.semantics.similarity import group_similarity, match_groups, sense_similarity
from artnet.semantics.wordnet import wordnet
from support.machine import needs

BUILDER = Path(__file__).parents[2] / "scripts" / "build_wordnet.py"


@pytest.mark.parametrize(
    "pair", [("car", "automobile"), ("Mice", "mouse"), ("buy", "purchase"), ("big", "large")]
)
def test_synonyms_score_1(pair):
    assert similarity(*pair) == 1


@pytest.mark.parametrize("pair", [("qwxz", "cat"), ("qwxz", "qwxz"), ("", ""), ("cat", "quickly")])
def test_an_unknown_or_unrelated_word_scores_0(pair):
    assert similarity(*pair) == 0


def test_a_score_is_the_shared_concepts_information_over_the_greatest():
    carnivores = wordnet().subsumed(wordnet().sense("carnivore-noun-1"))
    expected = math.log(82_115 / carnivores) / math.log(82_115)
    assert (
        similarity("cheetah", "jackal")
        == similarity("jackal", "cheetah")
        == pytest.approx(expected)
    )


def test_resnik_agrees_with_nltk():
    needs(Path("/usr/share/wordnet/data.noun").exists(), "Debian's wordnet-base, for NLTK")
    builder = runpy.run_path(str(BUILDER))
    reader, net, chance = builder["DebianWordNet"](), wordnet(), random.Random(7)
    counts = builder["intrinsic_counts"](reader)
    # Most pairs from all over share only the top of the hierarchy, so some are drawn from nearby.
    roots = ("entity", "vertebrate", "device", "food", "worker")
    branches = [list(net.closure(net.senses(root)[0], "hyponyms")) for root in roots]

    def synset(sense):
        number = net.name(sense).rpartition("-")[2]
        return reader.synset(f"{net.lemmas(sense)[0].replace(' ', '_')}.n.{number}")

    for _ in range(300):
        first, second = chance.sample(chance.choice(branches), 2)
        expected = synset(first).res_similarity(synset(second), counts) / math.log(82_115)
        assert sense_similarity(first, second) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "least"), [("mc30", 0.80), ("rg65", 0.82)])
def test_it_follows_human_ratings(shared, name, least):
    text = (shared / "data" / "wordsim" / f"{name}.tsv").read_text()
    rows = [line.split("\t") for line in text.splitlines()]
    assert correlation([similarity(a, b) for a, b, _ in rows], [float(r[2]) for r in rows]) >= least


def test_groups_are_matched_for_the_best_total_and_not_greedily():
    # "Mouse" is nearest to "rat", but it alone can also pair with "modem".
    assert (
        similarity("mouse", "rat") >= similarity("squirrel", "rat") > similarity("mouse", "modem")
    )
    pairs = match_groups(["mouse", "squirrel"], ["rat", "modem"])
    assert [pair[:2] for pair in pairs] == [("mouse", "modem"), ("squirrel", "rat")]
    assert group_similarity(["film", "car"], ["automobile", "cat", "movie"]) == 1
    assert group_similarity([], ["cat"]) == 0


def test_the_command_shows_the_score_and_the_shared_concept(cli):
    assert "1.000  wn:car-noun-1" in cli("similarity", "car", "automobile").stdout
    (row,) = json.loads(cli("similarity", "cheetah", "jackal", "--format", "json").stdout)
    assert row["concept"] == "wn:carnivore-noun-1"
    assert "WordNet has no 'qwxz'" in cli("similarity", "qwxz", "cat").stderr
    assert len(cli("similarity", "film, actor", "singer, movie").stdout.splitlines()) == 4
    assert "need a word" in cli("similarity", ",", "cat", status=2).stderr


def test_it_needs_neither_nltk_nor_numpy():
    code = (
        "import artnet, sys; artnet.similarity('a', 'b'); print({'nltk', 'numpy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
