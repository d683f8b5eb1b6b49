import json
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from artnet import ArtNetError, Topic
from artnet.semantics.wordnet import wordnet

HOMONYMS = Path(__file__).parents[2] / "benchmarks" / "topics" / "homonyms.json"
OWL = (
    "The tawny owl hunts voles at night, and lays its eggs in a hollow tree. Its plumage is brown."
)
TERN = "Terns are seabirds that nest in colonies. They have long wings, and dive for small fish."
TAX = "The government raised the tax on fuel, and the opposition called for an early election."
topic = cache(Topic)


def senses(text):
    return {wordnet().name(sense) for sense in topic(text).senses}


def test_a_topic_accepts_texts_that_never_name_it():
    birds = topic("birds")
    assert birds.accepts(OWL) and birds.accepts(TERN)
    assert birds.score(TAX) < 0.1
    assert birds.score("") == 0


def test_one_word_that_might_be_on_topic_is_not_enough():
    assert not topic("birds").accepts(
        "She will swallow the pill with a glass of water after lunch."
    )


@pytest.mark.parametrize("word", ["mouse", "crane", "mercury", "virus", "java", "mole", "turkey"])
def test_a_context_tells_the_senses_of_a_word_apart(word):
    texts = json.loads(HOMONYMS.read_text())[word]
    for context in texts:
        meant = Topic(f"{word} ({context})")
        accepted = {text for each in texts.values() for text in each if meant.accepts(text)}
        assert accepted == set(texts[context]), context


def test_a_sense_that_wordnet_lacks_goes_by_its_word_and_context():
    car = Topic("jaguar (car)")
    assert not car.senses
    assert car.accepts("The new Jaguar is a saloon car with a strong engine.")
    assert not car.accepts("The jaguar is a spotted cat that hunts deer in the forest.")


def test_words_take_their_senses_from_each_other():
    assert {"galaxy-noun-3", "star-noun-1"} <= senses("astronomy: stars, galaxies")
    assert {"hardware-noun-3"} <= senses("computers, software and hardware")
    assert "hardware-noun-1" not in senses("computers, software and hardware")


def test_senses_can_be_named():
    assert senses("wn:mouse-noun-4, wn:film-noun-1") == {"mouse-noun-4", "movie-noun-1"}
    assert senses("http://purl.org/vocabularies/princeton/wn30/synset-owl-noun-1") == {"owl-noun-1"}
    with pytest.raises(ArtNetError, match=r"no sense wn:owl-noun-7.*wn:owl-noun-1"):
        Topic("wn:owl-noun-7")


def test_words_that_wordnet_lacks_count_as_written():
    assert Topic("Kubernetes").accepts("How to drain a Kubernetes node")
    assert Topic("podcasts").accepts("Our podcast is back")
    assert Topic("野鳥").accepts("冬の野鳥を見る")


def test_examples_make_a_topic():
    birds = Topic(examples=[OWL, TERN, "Gulls are noisy birds that nest on cliffs and steal eggs."])
    assert birds.accepts("A herring gull spread its wings over the nest of a puffin.")
    assert not birds.accepts(TAX)


@pytest.mark.parametrize("text", ["", "  ", "the of and", "()", "?"])
def test_a_topic_needs_a_subject(text):
    with pytest.raises(ArtNetError, match="no word that names a subject"):
        Topic(text)


@settings(max_examples=12)
@given(
    st.lists(
        st.sampled_from(["owl", "red", "run", "(", ")", ":", ",", "and", "qwxz", "1914"]),
        max_size=6,
    )
)
def test_any_description_gives_a_topic_or_a_clear_error(parts):
    try:
        assert 0 <= Topic(" ".join(parts)).score(OWL) < 1
    except ArtNetError as error:
        assert "no word" in str(error)


@given(st.text())
def test_any_text_gets_a_score(text):
    assert 0 <= topic("birds").score(text) < 1


def test_wordnet_around_a_topic_is_an_ontology():
    ontology, net = topic("birds").ontology, wordnet()
    bird, owl = (net.iri(net.sense(name)) for name in ("bird-noun-1", "owl-noun-1"))
    assert ontology.given == {bird: 1}
    assert 0.5 < ontology.weights[owl] < 1
    assert ontology.count("Owls have a hobby. An owl!") == {owl: 2}
