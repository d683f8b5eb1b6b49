"""The strategies that rest on an ontology, each on an example worked out on paper."""

import math

import pytest
from pytest import approx

from artnet.errors import InputError
from artnet.focus.strategies.ganesh import Ganesh
from artnet.focus.strategies.lokman import Lokman
from artnet.focus.strategies.lscrawler import Lscrawler
from artnet.focus.strategies.shukla import Shukla
from artnet.focus.strategies.tfidf import Tfidf
from artnet.focus.strategies.watchdog import Watchdog
from artnet.focus.strategies.web_spider import Paths, WebSpider
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import Concept, Label, Ontology
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from support.visits import Walk


def birds(**weights):
    """With bird at 1, the weights spread so: owl 0.9, barn owl 0.81, nest 0.5, animal 0.4."""
    names = ("animal", "bird", "owl", "barn owl", "nest")
    concepts = [Concept(Iri(name), (Label(name),), weight=weights.get(name)) for name in names]
    relations = [
        ("bird", "broader", "animal"),
        ("bird", "narrower", "owl"),
        ("owl", "narrower", "barn owl"),
        ("bird", "related", "nest"),
    ]
    return Topic(ontology=Ontology(concepts, relations))


def walk(kind, **options):
    return Walk(kind(birds(bird=1), options))


def squashed(value):
    return approx(value / (1 + value), abs=1e-5)


def test_tfidf():
    # The page is (owl 2, tax 1), the anchor (owl 1) and the topic (owl 1), each times its IDF.
    owl, tax = wordnet().idf("owl"), wordnet().idf("tax")
    page = 2 * owl / math.hypot(2 * owl, tax)
    found = Walk(Tfidf(Topic("owls"))).visit("/", 'Owls <a href="/a">owl</a> <a href="/b">tax</a>')
    assert found == approx({"/a": (page + 1) / 2, "/b": page / 2}, abs=1e-5)


def test_lscrawler():
    # The anchor is (barn owl, box): 1 of 2. Around it (hungry, owl, left, today): 1 of 4.
    page = '<p>Hungry owls left the <a href="/x">barn owl boxes</a> today</p>'
    crawl = walk(Lscrawler)
    assert crawl.visit("/", page) == approx({"/x": 0.3 / 2 + 0.7 / 4})
    assert crawl.visit("/2", '<a href="/x">tax</a>') == approx({"/x": 0.325})


def test_a_link_without_words_goes_by_its_path():
    assert walk(Lscrawler).visit("/", '<a href="/tax/barn_owl.html"></a>') == approx(
        {"/tax/barn_owl.html": 0.3}
    )


def test_watchdog():
    # The page's five terms weigh (1 + 0.9 + 0.5 + 0 + 0.81) / 5 = 0.642, and the anchor 0.81.
    page = '<title>Birds</title><p>owl, nest, tax, <a href="/x">barn owl</a>'
    assert walk(Watchdog).visit("/", page) == approx({"/x": (0.642 / 0.742 + 0.81) / 2}, abs=1e-5)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        # The barn owl is nearer to the owl, 0.2 · 0.5, and the bird's weight does not pass that.
        ({"bird": 1}, {"bird": 1, "owl": 0.2, "barn owl": 0.1, "nest": 0.5, "animal": 0.4}),
        # With no weights in the file, all starts from the owl: the bird gets 0.2 · 0.4.
        ({}, {"bird": 0.08, "owl": 0.2, "barn owl": 0.1, "nest": 0.04, "animal": 0.032}),
    ],
)
def test_watchdog_spreads_the_users_weights(given, expected):
    strategy = Watchdog(birds(**given), {"weights": " Owl : 0.2; ", "narrower": 0.5})
    assert strategy.concepts.weights == approx(expected)


def test_ganesh():
    crawl = walk(Ganesh, **dict.fromkeys(("a1", "a2", "a3", "a4", "b1", "b2", "b3"), 1.0))
    # The home page: IB 0, IL 1, IF 2 and IR 0.15, so CI = 3.15. AS = (0.9 + 0) / 2 = 0.45.
    found = crawl.visit("/", '<a href="/a/b">owl</a> <a href="/x">tax</a>')
    assert found == {"/a/b": squashed(3.15 + 0.9 + 0.45), "/x": squashed(3.15 + 0 + 0.45)}
    # Its child: IB 1, IL 1/3, IF 2 and IR = 0.15 + 0.85 · 0.15 / 2 = 0.21375. AS = 0.5 / 2.
    importance = 1 + 1 / 3 + 2 + 0.21375
    found = crawl.visit("/a/b", '<a href="/x">nest</a> <a href="/y">tax</a>')
    assert found == {
        "/x": squashed(importance + 0.5 + (0.45 + 0.25)),
        "/y": squashed(importance + 0 + 0.25),
    }


@pytest.mark.parametrize(("rule", "combine"), [("sum", sum), ("greater", max)])
def test_lokman(rule, combine):
    # The first page has 2 birds and an owl, 2.9, and its link adds 0.9. The second has 0.5 + 0.5.
    values = [0.9 + 3.8 / 103.8, 0.5 + 1 / 101]
    crawl = walk(Lokman, rule=rule)
    assert crawl.visit("/", 'birds, birds, <a href="/x">owl</a>') == {"/x": squashed(values[0])}
    assert crawl.visit("/2", '<a href="/x">nest</a>') == {"/x": squashed(combine(values))}


def test_web_spider_takes_the_best_of_several_paths():
    # From a to c: directly 0.7; by way of b, 0.9 · 1. Nothing leads to d.
    concepts = [Concept(Iri(name), ()) for name in "abcd"]
    relations = [("a", "related", "c"), ("a", "narrower", "b"), ("b", "equivalent", "c")]
    steps = {"narrower": 0.9, "broader": 0.9, "related": 0.7, "equivalent": 1}
    assert Paths(Ontology(concepts, relations), steps).between("acad")[0] == approx([1, 0.9, 1, 0])


def test_web_spider():
    # In (owl, tax, bird, nest): d/DIST is 0.9/2 for owl and bird, 0.9·0.7/3 for owl and nest, and
    # 0.7/1 for bird and nest. So SeG = 1.36, and with NC = 4, NSeG = 2 · 1.36 / 20 = 0.136.
    # The title (bird, owl) has 2 · 0.9 / 6 = 0.3, and the keywords (nest, nest) 2 · 1 / 6.
    page = """<title>Birds and owls</title><meta name="Keywords" content="nest, nests">
        <p>owl tax</p><p><a href="/x">bird nest</a></p>"""
    grade = 0.1 * 0.3 + 0.7 * 0.136 + 0.1 / 3
    anchor = 0.1 * 2 * 0.7 / 6
    assert walk(WebSpider).visit("/", page) == approx({"/x": (grade + anchor) / 2}, abs=1e-6)


def test_shukla():
    # Q = (bird 1, nest 1), and an owl counts as 0.9 of a bird. D = (bird 1.9, nest 1, tax 1).
    # Its sentences have 2, 0 and 1 of the 2 terms, so with k = 3, Σ C = 1 + 0 + 1/8.
    page = '<p>A bird nests. Tax.</p><p><a href="/x">Owls</a></p>'
    similarity = 2.9 / math.sqrt(1.9**2 + 1 + 1) / math.sqrt(2)
    options = {"alpha": 2, "beta": 4, "k": 3, "tau": 0.5}
    crawl = Walk(Shukla(birds(bird=1, nest=1), options))
    value = similarity + 2 * 9 / 8 + 1 / math.sqrt(2) + 4 / 8
    assert crawl.visit("/", page) == {"/x": squashed(value)}
    # A second anchor adds its cosine, 1, and beta · 1. Its page is worth less than the first.
    assert crawl.visit("/2", '<a href="/x">bird nest</a>') == {"/x": squashed(value + 1 + 4)}
    # Above 1/2, tau leaves only the first sentence.
    strict = Walk(Shukla(birds(bird=1, nest=1), options | {"tau": 0.6}))
    assert strict.visit("/", page) == {"/x": squashed(similarity + 2 + 1 / math.sqrt(2))}


def test_shukla_tells_mice_apart_by_the_context():
    rodents = "Rodents are mammals that gnaw."
    animal = "The mouse is a small mammal with a long tail."
    device = "The mouse is a small part of a computer with two buttons."
    as_animal = Shukla(Topic("mouse (animal)")).text_value
    as_device = Shukla(Topic("mouse (computer)")).text_value
    assert min(as_animal(animal), as_animal(rodents)) > as_animal(device)
    assert as_device(device) > as_device(animal) > as_device(rodents) == 0


def test_shukla_takes_the_top_concepts_of_a_thesaurus_without_weights():
    # Q = (animal, nest), and the barn owl stands for the first.
    assert Shukla(birds(), {"alpha": 1}).text_value("Barn owl") == approx(1 / math.sqrt(2) + 1 / 4)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        (Tfidf, {"anchor": 2}, "anchor must be from 0 to 1, not 2"),
        (Shukla, {"k": -1}, "k must be from 0"),
        (Ganesh, {"d": 1.5}, "d must be from 0 to 1"),
        (Lokman, {"rule": "greatest"}, "Did you mean 'greater'"),
        (Watchdog, {"weights": "owls:1"}, "Did you mean 'owl'"),
        (Watchdog, {"weights": "owl:0,5"}, "with a point"),
        (Watchdog, {"weights": "owl:2"}, "from 0 to 1"),
        (Watchdog, {"weights": "bird:0"}, "above 0"),
        (WebSpider, {"title": 0, "content": 0, "keywords": 0, "description": 0}, "above 0"),
    ],
)
def test_wrong_options_are_refused(kind, options, message):
    with pytest.raises(InputError, match=message):
        walk(kind, **options)
