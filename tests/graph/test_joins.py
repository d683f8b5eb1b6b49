import pytest

from artnet.graph.dataset import Dataset
from artnet.graph.matching.joins import REASON, SAME_AS
from artnet.graph.matching.keys import CROWD
from artnet.rdf.encoded import text_of
from artnet.rdf.terms import Fact, Iri, Literal, blank
from artnet.rdf.vocabulary import SCHEMA, XSD
from artnet.store import open_store
from support.stores import put

A, B = "http://films.example/1", "http://books.example/2"
TITLE, NAME = Iri("https://www.imdb.com/title/tt0000042/"), Iri("https://imdb.com/name/nm0000042")


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        yield store


def person(name, born="1941-03-12", link=()):
    dates = [Literal(born, XSD.date)] if born else []
    return {"schema:name": name, "schema:birthDate": dates, "schema:sameAs": link or []}


def linked(*links, kind=()):
    return {"schema:sameAs": list(links), "rdf:type": kind or []}


def isbn(text, kind=SCHEMA.Book):
    return {"schema:isbn": text, "rdf:type": kind}


def links(store):
    return {(t.subject, t.object) for t in Dataset(store).derived if t.predicate == SAME_AS}


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (isbn("99999-01-01-8"), isbn("ISBN 978‑99999‑01‑01‑7 (pbk)"), "same ISBN 9789999901017"),
        (isbn("0 8044 2957 x"), isbn("9780804429573, 9789999901017"), "same ISBN 9780804429573"),
        (
            linked(TITLE),
            linked("http://m.imdb.com/de/title/tt42/combined?ref=x"),
            "same IMDb title tt0000042",
        ),
        (
            linked(Iri("https://www.wikidata.org/wiki/Q42")),
            {"owl:sameAs": Iri("http://www.wikidata.org/entity/Q42")},
            "same Wikidata Q42",
        ),
        (
            person("Růžena Mlhavá"),
            person(Literal("MLHAVA, Ruzena", language="en")),
            "same name (mlhava ruzena) and birth date 1941-03-12",
        ),
    ],
)
def test_a_join_goes_both_ways_and_has_its_reason(store, first, second, reason):
    put(store, A, first)
    put(store, B, second)
    assert links(store) >= {(f"<{A}>", f"<{B}>"), (f"<{B}>", f"<{A}>")}
    reasons = [text_of(t.object) for t in Dataset(store).derived if t.predicate == REASON]
    assert reasons == [reason, reason]
    assert {q.graph for q in Dataset(store).quads() if REASON in q} == {"<urn:artnet:derived>"}


APART = {
    "a name alone": (person("Jan Novák", None), person("Jan Novák", None)),
    "only a year": (person("Jan Novák", "1941"), person("Jan Novák", "1941")),
    "another day": (person("Jan Novák"), person("Jan Novák", "1941-03-13")),
    "twins": (person("Jan Novák"), person("Petr Novák")),
    "IMDb knows better": (person("Jan", link=NAME), person("Jan", link=Iri(f"{NAME}7"))),
    "a wrong check digit": (isbn("9789999901018"), isbn("9789999901018")),
    "a stand-in": (isbn("0000000000"), isbn("0000000000")),
    "a story in the book": (isbn("9789999901017"), isbn("9789999901017", SCHEMA.ShortStory)),
    "a book and its film": (linked(TITLE, kind=SCHEMA.Book), linked(TITLE, kind=SCHEMA.Movie)),
    "films by one director": (linked(NAME, kind=SCHEMA.Movie), linked(NAME, kind=SCHEMA.Movie)),
    "a list of titles": (linked(TITLE, Iri("https://imdb.com/title/tt7")), linked(TITLE)),
    "another site": (linked("http://a.example/imdb.com/title/tt42"), linked(TITLE)),
}


@pytest.mark.parametrize("case", APART)
def test_things_that_only_look_alike_stay_apart(store, case):
    put(store, A, APART[case][0])
    put(store, B, APART[case][1])
    assert links(store) == set()


def test_an_identifier_from_a_template_joins_nothing(store):
    for number in range(CROWD + 1):
        put(store, f"{A}/{number}", linked(TITLE))
    assert links(store) == set()


def test_blank_nodes_are_joined_to_the_entity_and_not_to_each_other(store):
    put(store, B, isbn("9789999901017"))
    for number in range(CROWD + 1):
        node = blank(f"{A}/{number}", "book")
        put(store, f"{A}/{number}", [Fact(node, SCHEMA.isbn, Literal("9999901018"))])
    assert len(links(store)) == 2 * (CROWD + 1)
    assert all(f"<{B}>" in link for link in links(store))
