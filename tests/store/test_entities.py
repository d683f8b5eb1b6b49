"""Entities that several pages describe, on both databases."""

import random

from artnet.extraction.statements import ABOUT_PAGE
from artnet.rdf.terms import Fact, Iri, Literal, blank
from artnet.rdf.vocabulary import RDF, SCHEMA
from support.stores import facts, put

LIST, MORE, A, B = (f"http://a.example/{name}" for name in ("list", "more", "a", "b"))
THING = "urn:thing:1"


def values(store, predicate=SCHEMA.name, **options):
    triples = store.graph.triples(predicates=[f"<{predicate}>"], **options)
    return [(s.strip("<>"), o.strip('"<>')) for s, _, o in triples]


def offer(subject, page, price):
    node, inner = blank(page, f"{subject} offer"), blank(page, f"{subject} price")
    return [
        Fact(Iri(subject), SCHEMA.offers, node),
        Fact(node, SCHEMA.priceSpecification, inner),
        Fact(inner, SCHEMA.price, Literal(price)),
    ]


def test_a_detail_page_wins_over_a_record_which_wins_over_a_links_text(store):
    put(store, B, [Fact(Iri(A), SCHEMA.name, Literal("link"), provisional=True)])
    listed = facts(A, {"schema:name": "record", "schema:sku": "7", "rdf:type": SCHEMA.Product})
    put(store, LIST, listed, records={A: "product"}, kind="source")
    assert values(store) == [(A, "record")]
    put(store, A, {"schema:name": "own", "rdf:type": SCHEMA.Book}, alias=THING)
    assert values(store) == [(THING, "own")]
    assert values(store, SCHEMA.sku) == [(THING, "7")]
    assert len(values(store, RDF.type)) == 2
    assert [(d.url, d.main) for d in store.entities.pages_of(THING)] == [(A, True), (LIST, False)]
    put(store, A, state="gone")
    put(store, LIST, kind="source")
    assert values(store) == [(A, "link")]
    assert not list(store.entities.all())


def test_a_record_that_agrees_stays_a_source(store):
    put(store, LIST, facts(A, {"schema:name": ["same", "other"]}), records={A: "product"})
    put(store, A, {"schema:name": "same"})
    assert [(q.object, q.graph) for q in store.graph.quads()] == [
        ('"same"', f"<{A}>"),
        ('"same"', f"<{LIST}>"),
    ]


def test_the_nodes_under_a_record_give_way_with_it(store):
    put(store, LIST, offer(A, LIST, "1"), records={A: "product"})
    put(store, A, offer(THING, A, "2"), alias=THING)
    assert [price for _, price in values(store, SCHEMA.price)] == ["2"]
    assert len(list(store.graph.triples())) == 3


def test_a_record_that_moves_to_the_next_page_changes_nothing(store):
    said, records = facts(THING, {"schema:name": "1"}), {THING: "product"}
    put(store, LIST, said, records=records, kind="source")
    before = store.graph.revision()
    put(store, LIST, kind="source")
    put(store, MORE, said, records=records, kind="source")
    assert list(store.graph.triples()) == list(store.graph.triples(before))
    assert [each.url for each in store.entities.all(before)] == [LIST]
    assert [each.url for each in store.entities.all()] == [MORE]
    assert store.entities.counts() == {("http://a.example", "product"): 1}


def test_what_is_said_of_the_page_stays_on_the_page(store):
    note = Fact(Iri(A), SCHEMA.name, Literal("page"))
    said = [note, *facts(THING, {"schema:name": "thing"})]
    put(store, A, said, alias=THING, methods={note: ABOUT_PAGE})
    assert values(store) == [(A, "page"), (THING, "thing")]


def test_guesses_can_be_left_out(store):
    (guess,) = facts(A, {"schema:name": "guess"})
    put(store, LIST, facts(A, {"schema:name": "record"}), records={A: "product"})
    put(store, A, [guess], methods={guess: "guessed:layout"})
    assert (values(store), values(store, guessed=False)) == ([(A, "guess")], [(A, "record")])
    assert [method for _, method in store.graph.methods([f"<{A}>"])] == ["guessed:layout"]


def test_the_indexed_readers_agree_with_the_whole_graph(store):
    chance, graph = random.Random(3), store.graph
    urls = [f"http://a.example/{'long' * 90 * (n % 2)}{n}" for n in range(5)]
    since, before = 0, set()
    for _ in range(60):
        url, other, third = (chance.choice(urls) for _ in range(3))
        alias = chance.choice([None, None, other, THING])
        entity, name = alias or url, str(chance.randrange(3))
        said = [
            *facts(entity, {"schema:name": name, "schema:about": Iri(third)}),
            *offer(entity, url, name),
            Fact(Iri(third), SCHEMA.name, Literal("link"), provisional=True),
        ]
        listed = [*facts(other, {"schema:name": name}), *offer(other, LIST, "9")]
        if chance.random() < 0.3:
            put(store, LIST, listed, records={other: "product"}, kind="source")
        else:
            put(store, url, chance.choice([said, said, []]), alias=alias if alias != url else None)
        at, now = graph.revision(), set(graph.quads())
        assert {quad.subject for quad in before ^ now} <= graph.changed_subjects(since, at)
        terms = {f"<{other}>", f"<{THING}>"}
        assert set(graph.about(terms, at)) == {q for q in now if q.subject in terms}
        assert set(graph.naming(terms, at)) == {q[:3] for q in now if q.object in terms}
        since, before = at, now
