import math

from pytest import approx

from artnet.focus.models.descriptions import phrase, sesm
from artnet.focus.strategies.avatar import Avatar
from artnet.rdf.terms import Iri
from artnet.semantics.ontology import Concept, Label, Ontology
from artnet.semantics.topic import Topic
from artnet.semantics.wordnet import wordnet
from support.visits import Walk


def walk(*labels, **options):
    concept = Concept(Iri("urn:c"), tuple(map(Label, labels)))
    return Walk(Avatar(Topic(ontology=Ontology([concept])), {"anchor": 1.0} | options))


def priority(crawl, anchor):
    crawl.notes.clear()
    return crawl.visit("/", f'<a href="/x">{anchor}</a>')["/x"]


def test_sesm_on_the_papers_example():
    # Two of the five terms find a partner of similarity 1: (1 + 1) / 5.
    found = ("old", "mine", "workings", "consolidation", "contractor")
    assert sesm(found, phrase("mining contractor", "en")) == approx(0.4)


def test_sesm_is_resnik_over_the_greatest_information():
    # Owl and falcon meet at "bird of prey". The second term has no partner left, so it halves.
    net = wordnet()
    shared = net.subsumed(net.senses("bird of prey")[0])
    resnik = -math.log(shared / 82_115) / math.log(82_115)
    crawl = walk("owl", learn=1.0)
    assert priority(crawl, "falcons") == approx(resnik, abs=1e-5)
    assert priority(crawl, "falcons and kestrels") == approx(resnik / 2, abs=1e-5)


def sampled(**options):
    crawl = walk("zork", "frob", **options)
    for text in ("zork frob quux", "zork frob quux", "zork frob", "zork", "quux"):
        crawl.visit("/", text)
    return crawl


def test_stsm_wins_where_wordnet_knows_nothing():
    # h = zork is on 4 pages, 3 of them with θ = frob. Quux is on 3 pages, 2 of them with θ.
    assert priority(sampled(sample=5, support=3), "quux") == approx(3 / 4 * 2 / 3)
    assert priority(sampled(sample=5, support=4), "quux") == 0


def test_a_good_match_joins_the_vocabulary_and_is_matched_in_turn():
    crawl = sampled(sample=5, support=3, learn=0.4)
    assert priority(crawl, "quux blarg") == 0
    priority(crawl, "Quux")
    assert crawl.strategy.learnt() == {"urn:c": {"Quux": 0.5}}
    # Half of its terms match a description that weighs 0.5.
    assert priority(crawl, "quux blarg") == approx(0.25)
    crawl.resume(walk("zork", "frob", sample=5, support=3, learn=0.4).strategy)
    assert crawl.strategy.learnt() == {"urn:c": {"Quux": 0.5}}
    assert priority(crawl, "quux blarg") == approx(0.25)


def test_the_vocabulary_is_bounded():
    crawl = walk("zork", learn=0.4)
    crawl.visit("/", "".join(f'<a href="/{n}">zork x{n}</a>' for n in range(50)))
    assert len(crawl.strategy.learnt()["urn:c"]) == 20
