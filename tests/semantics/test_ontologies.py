from importlib.resources import files

import pytest
import rdflib

from artnet.errors import InputError
from artnet.semantics.ontology_files import read_ontology
from artnet.semantics.topic import load_topic

COFFEE = files("artnet.ontologies") / "topics" / "coffee.ttl"
VOLCANOES = files("artnet.ontologies") / "topics" / "volcanoes.ttl"
PREFIXES = """@prefix : <urn:x:> . @prefix artnet: <urn:artnet:> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def weights(path):
    found = read_ontology(path).weights
    return {iri.rpartition(":")[2]: round(weight, 3) for iri, weight in found.items()}


@pytest.fixture
def written(tmp_path):
    def write(turtle):
        (tmp_path / "topic.ttl").write_text(PREFIXES + turtle)
        return str(tmp_path / "topic.ttl")

    return write


def test_weights_spread_by_the_kind_of_relation(written):
    path = written("""
        :b artnet:weight 1 ; skos:broader :a ; skos:narrower :c ; skos:related :r .
        :d skos:broader :c . :e skos:broader :b ; artnet:weight 0.2 . :f skos:broader :e .
        :alone a skos:Concept .""")
    assert weights(path) == {"b": 1, "a": 0.4, "c": 0.9, "d": 0.81, "r": 0.5, "e": 0.2, "f": 0.18}


def test_with_no_weights_all_concepts_count_alike(written):
    assert weights(written(":a skos:narrower :b . :b skos:narrower :a .")) == {"a": 1, "b": 1}


def test_owl_gives_subclasses_individuals_restrictions_and_properties():
    found = weights(VOLCANOES)
    assert [found[n] for n in ("Stratovolcano", "Fuji", "Caldera", "Ejecta")] == [
        0.9,
        0.81,
        0.5,
        0.4,
    ]
    assert "erupts" not in found


def test_a_class_with_no_label_goes_by_its_name(written):
    topic = load_topic(written(":BirdOfPrey rdfs:subClassOf :c_1234 ."))
    assert topic.accepts("On birds of prey") and topic.score("c 1234") == 0


@pytest.mark.parametrize("form", ["xml", "pretty-xml", "json-ld", "nt"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_syntax_gives_the_same_ontology_whatever_the_file_is_called(tmp_path, form, encoding):
    text = rdflib.Graph().parse(str(COFFEE)).serialize(format=form)
    (tmp_path / "saved.owl").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert weights(tmp_path / "saved.owl") == weights(COFFEE)


def test_labels_work_in_their_own_language():
    coffee = load_topic(str(COFFEE))
    text = "Naše pražírna nabízí kávu z Etiopie. O kávě si rádi popovídáme."
    assert coffee.accepts(text)
    assert [match.label for match in coffee.matches(text)] == ["coffee", "roasting"]
    assert coffee.score("Vláda zvýšila daně a opozice žádá volby.") == 0


def test_a_weight_of_0_sets_a_concept_aside():
    assert load_topic(str(COFFEE)).score("Oak coffee tables on sale") == 0


def test_a_passing_mention_does_not_make_a_page_relevant():
    text = "The committee met at nine to discuss the budget for the new bridge. " * 20
    assert not load_topic(str(COFFEE)).accepts(text + "Coffee was served.")


def test_a_concept_mapped_to_wordnet_brings_in_its_words():
    assert load_topic(str(VOLCANOES)).accepts("Krakatoa and Cotopaxi")


def test_a_topic_is_named_anew_when_its_file_changes(written):
    before = load_topic(written(":owl artnet:weight 1 .")).name
    assert (
        before.startswith("topic.ttl")
        and before != load_topic(written(":owl artnet:weight .9 .")).name
    )


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (":a :b", r"topic.ttl:4: "),
        (":a :b :c .", "holds no concept"),
        (':a artnet:weight "0,8" .', "is '0,8'. Write one number"),
        (":a artnet:weight 0,8 .", "is '0, 8'"),
        (":a artnet:weight 5 .", "from 0 to 1"),
        (":a artnet:weight -1 .", "from 0 to 1"),
        (":a artnet:weight 0 .", "every concept weighs 0"),
        (":a a skos:Concept ; artnet:wieght 1 .", "Did you mean 'artnet:weight'"),
        (
            ":a a skos:Concept ; skos:exactMatch "
            "<http://purl.org/vocabularies/princeton/wn30/synset-owl-noun-9> .",
            "no sense wn:owl-noun-9",
        ),
    ],
)
def test_a_mistake_is_named(written, turtle, message):
    with pytest.raises(InputError, match=message):
        load_topic(written(turtle))


def test_a_missing_file_is_not_taken_for_words():
    with pytest.raises(InputError, match=r"birds\.ttl: cannot be read"):
        load_topic("birds.ttl")
