import math
import random

import pytest

from artnet.semantics.table import Table, TableWriter
from artnet.semantics.wordnet import wordnet
from artnet.semantics.words import sentences, stems, words

net = wordnet()


def names(senses):
    return [net.name(sense) for sense in senses]


def test_it_has_all_of_wordnet_3_0():
    assert (len(net), net.count("noun")) == (117_659, 82_115)


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("films", "movie-noun-1"),
        ("Mice", "mouse-noun-1"),
        ("geese", "goose-noun-1"),
        ("wolves", "wolf-noun-1"),
        ("birds of prey", "bird_of_prey-noun-1"),
        ("house mice", "house_mouse-noun-1"),
        ("short_story", "short_story-noun-1"),
        ("Alzheimer’s disease", "Alzheimer_s_disease-noun-1"),
        ("café", "cafe-noun-1"),
        ("Beethoven", "Beethoven-noun-1"),
    ],
)
def test_a_phrase_finds_its_commonest_sense_in_any_form(phrase, name):
    assert names(net.senses(phrase))[0] == name


@pytest.mark.parametrize("phrase", ["", " ", "qwxz", "???", "日本"])
def test_what_is_no_english_word_has_no_sense(phrase):
    assert net.senses(phrase, None) == []


def test_terms_are_base_forms_that_keep_nouns_whole():
    text = "The 12 geese were painting physics paintings, and species' leaves"
    assert net.terms(text) == ["goose", "painting", "physics", "painting", "species", "leaf"]


def test_phrases_are_the_longest_entries():
    found = net.phrases(words("Two birds of prey over the United States saw programming languages"))
    assert [term for _, term in found][1:] == [
        "bird of prey",
        "united states",
        "see",
        "programming language",
    ]


def test_relations_run_both_ways_and_count_instances():
    beethoven, composer = net.sense("Beethoven-noun-1"), net.sense("composer-noun-1")
    assert net.hypernyms(beethoven) == [composer]
    assert beethoven in net.hyponyms(composer)
    assert "feather-noun-1" in names(net.related(net.sense("bird-noun-1"), "parts"))
    assert names(net.related(net.sense("hardware-noun-3"), "domains")) == [
        "computer_science-noun-1"
    ]


def test_information_is_the_log_of_a_share_of_all_nouns():
    assert net.information(net.sense("entity-noun-1")) == 0
    assert net.information(net.sense("Beethoven-noun-1")) == pytest.approx(math.log(82_115))


def test_glosses_are_terms_and_rare_terms_weigh_more():
    assert {"egg", "feather", "vertebrate"} <= set(net.gloss(net.sense("bird-noun-1")))
    assert net.idf("small") < net.idf("feather") < net.idf("qwxz")


def test_iris_lead_back_to_their_senses():
    for sense in random.Random(1).sample(range(len(net)), 3000):
        assert net.sense(net.iri(sense)) == sense
    movie = net.sense("wn:film-noun-1")
    assert net.iri(movie) == "http://purl.org/vocabularies/princeton/wn30/synset-movie-noun-1"
    assert [net.sense(name) for name in ("movie-noun-9", "movie-noun-0", "movie")] == [None] * 3


def test_a_table_gives_back_its_columns():
    writer = TableWriter()
    writer.rows("lists", [[1, 2**32 - 1], [], [70_000]])
    writer.lines("texts", ["a", "ž"])
    table = Table(writer.to_bytes())
    assert [table.rows("lists")[row] for row in range(3)] == [[1, 2**32 - 1], [], [70_000]]
    assert table.lines("texts") == ["a", "ž"]


def test_words_in_other_scripts_and_languages():
    assert words("Žluťoučký kůň’s भारत 野鳥") == ["zlutoucky", "kun", "भारत", "野", "鳥"]
    assert stems("ptáci ptáků ptákům", "cs-CZ") == ["ptak"] * 3
    assert stems("Ndege wengi", "sw") == ["ndege", "wengi"]
    assert sentences("One, e.g. this. Two!\nThree") == ["One, e.g. this.", "Two!", "Three"]
