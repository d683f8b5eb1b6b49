import pytest

from artnet.errors import InputError
from artnet.focus.strategies.thesus import Thesus, similarities
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import Concept, Label, Ontology
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from support.visits import Walk


def walk(**options):
    bird = Concept(
        Iri("urn:bird"), (Label("bird"),), weight=1, sense=wordnet().sense("bird-noun-1")
    )
    nest = Concept(Iri("urn:nest"), (Label("ptačí hnízdo", "cs"),), weight=0.5)
    return Walk(Thesus(Topic(ontology=Ontology([bird, nest])), options))


def test_formula_4_worked_by_hand():
    # "Bird" is 10 deep in WordNet and "sparrow" 2 below it, so s = 2·10 / (10 + 12) = 10/11.
    # With n = 2 for "birds" and 1 for "sparrow", sim = (2·1 + 1·10/11) / 3 = 32/33.
    crawl = walk()
    for page, anchor in enumerate(["birds", "sparrow", "birds"]):
        priority = crawl.visit(f"/{page}", f'<a href="/x">{anchor}</a>')["/x"]
    assert dict(similarities(crawl.notes["/x"])) == pytest.approx({"urn:bird": 32 / 33}, abs=1e-4)
    assert priority == pytest.approx(32 / 33 * 3 / 4, abs=1e-4)


def test_labels_in_any_language_and_the_words_around_a_link():
    page = """<p><a href="/nest">ptačí hnízdo</a></p><p>birds <a href="/near">tax</a></p>
        <p><a href="/far">tax</a></p>"""
    priorities = walk().visit("/", page)
    assert priorities["/nest"] > priorities["/near"] > priorities["/far"] == 0
    assert walk(context=0).visit("/", page)["/near"] == 0


def test_a_negative_weight_is_refused():
    with pytest.raises(InputError, match="context"):
        walk(context=-1)
