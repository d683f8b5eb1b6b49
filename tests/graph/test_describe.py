import json

import pytest

from artnet.graph.descriptions import describe
from artnet.graph.sparql.index import Index
from artnet.rdf.terms import Fact, Iri, Literal, blank
from artnet.rdf.vocabulary import SCHEMA, WN, XSD
from artnet.store import open_store
from support.stores import facts, put

FILM, ACTOR = Iri("http://films.example/film"), Iri("http://films.example/7-ruzena")
AUTHOR = Iri("http://books.example/1")
RATING = blank(FILM, "rating")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("describe") / "artnet.db", create=True) as store:
        person = {
            "rdf:type": SCHEMA.Person,
            "schema:name": "Růžena Mlhavá",
            "schema:birthDate": Literal("1941-03-12", XSD.date),
        }
        film = {
            "rdf:type": SCHEMA.Movie,
            "schema:name": "Goose\x1b[2J\u202e",
            "schema:actor": Iri("http://films.example/7"),
            "schema:aggregateRating": RATING,
        }
        rating = [
            Fact(RATING, SCHEMA.ratingValue, Literal("4.50", XSD.decimal)),
            Fact(RATING, SCHEMA.sameAs, RATING),
        ]
        put(store, FILM, [*facts(FILM, film), *rating])
        put(store, "http://films.example/7", state="alias", alias=ACTOR)
        put(store, ACTOR, person)
        put(store, AUTHOR, {**person, "schema:alternateName": "R. M. Opar"})
        for number in range(7):
            put(
                store,
                f"{FILM}/{number}",
                {"schema:name": f"Part {number}", "schema:isPartOf": FILM},
            )
        yield store


@pytest.fixture
def show(cli, store):
    return lambda *args, **options: cli("describe", *args, "--store", store.name, **options)


@pytest.mark.parametrize(
    ("name", "iris"),
    [
        ("RUZENA  mlhava", [AUTHOR, ACTOR]),
        ("r. m. opar", [AUTHOR]),
        ("mlhavá růž", [AUTHOR, ACTOR]),
        ("HTTP://Films.Example:80/7?utm_source=x", [ACTOR]),
        (f"<{FILM}>", [FILM]),
        ("wn:actor-noun-1", [WN["actor-noun-1"]]),
        (f"_:{RATING}", [f"_:{RATING}"]),
    ],
)
def test_an_entity_is_found_by_name_or_address(show, name, iris):
    assert [each["iri"] for each in json.loads(show(name, "--format=json").stdout)] == iris


def test_it_shows_types_statements_and_their_pages(show):
    text = " ".join(show(ACTOR).stdout.split())
    assert "Direct types: wn:actor-noun-1, schema:Person" in text
    assert "wn:actor-noun-1 > wn:performer-noun-1 > wn:entertainer-noun-1 > wn:person" in text
    assert "wn:living_thing-noun-1" in text
    assert 'schema:birthDate "1941-03-12"^^xsd:date [1]' in text
    assert f"{AUTHOR} (same name (mlhava ruzena) and birth date 1941-03-12) [2]" in text
    assert text.endswith(f"Said by [1] {ACTOR} [2] artnet:derived [3] {FILM}")
    assert "\x1b" not in text and "\u202e" not in text


def test_nested_values_are_shown_as_the_page_wrote_them(show):
    assert '"4.50"^^xsd:decimal' in show(FILM).stdout
    assert f"{SCHEMA.ratingValue},4.50,{FILM}," in show(FILM, "--format=csv").stdout


def test_an_unknown_or_vague_name_says_what_to_do(show):
    assert "artnet search" in show("nobody", status=1).stderr
    assert f"Part 6  {FILM}/6" in show("part", status=1).stderr


def test_statements_and_members_come_in_pages(store, show):
    snapshot = Index(store).current()
    pages = [describe(store, snapshot, f"<{FILM}>", offset, 4) for offset in (0, 4)]
    names = [page.labels[said.triple.subject] for page in pages for said in page.incoming]
    assert names == [f"Part {number}" for number in range(7)]
    assert pages[0].incoming_counts == {f"<{SCHEMA.isPartOf}>": 7}
    assert "and 3 more" in show(FILM, "--limit", 4).stdout
    person = snapshot.catalogue.classes[f"<{WN['person-noun-1']}>"]
    assert (person.label, person.size, len(person.parents)) == ("person", 2, 2)
    assert len(snapshot.catalogue.members(person.term, offset=1)) == 1


def test_records_and_ids_are_entities_and_a_pages_address_leads_to_its_own(cli, tmp_path):
    page, listing = "http://shop.example/1", "http://shop.example/all"
    own, record = Iri("tag:shop.example,2026:1"), Iri("urn:shop:2")
    book = {"rdf:type": SCHEMA.Book, "schema:isbn": "9789999901017", "schema:keywords": "salt"}
    with open_store(tmp_path / "shop.db", create=True) as shop:
        relevance = Fact(Iri(page), Iri("urn:artnet:relevance"), Literal("0.5"))
        put(shop, page, [*facts(own, book), relevance], alias=own, methods={relevance: "page"})
        named = facts(record, {**book, "schema:name": "Salt"})
        put(shop, listing, named, records={record: "book"})

    def described(name):
        return json.loads(cli("describe", name, "--store", "shop.db", "--format", "json").stdout)

    assert [each["iri"] for each in described(page)] == [own, page]
    assert [each["iri"] for each in described(own)] == [own]
    found = next(each for each in described("salt") if each["iri"] == record)
    said = {(each["object"], *each["sources"]) for each in found["statements"]}
    derived = "urn:artnet:derived"
    assert said >= {("Salt", listing), (own, derived), ("urn:artnet:tag:salt", derived)}
