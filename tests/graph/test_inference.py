import re
from importlib.resources import files

import pytest

from artnet.graph.dataset import Dataset
from artnet.graph.ontologies import keep_ontologies
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import PREFIXES, RDFS, SCHEMA, WN, shorten
from artnet.semantics.wordnet import wordnet
from artnet.store import open_store
from support.stores import put

EX = "http://x.example/"
A, B = Iri(f"{EX}a"), Iri(f"{EX}b")
NAMES = {**PREFIXES, "ex": EX}


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        yield store


@pytest.fixture
def ontology(store, tmp_path):
    def load(text):
        head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMES.items())
        (tmp_path / "own.ttl").write_text(head + text)
        keep_ontologies(store, [tmp_path / "own.ttl"])

    return load


def inferred(store, subject, predicate="rdf:type"):
    pairs = (p for n in Dataset(store).nodes() if n.term == f"<{subject}>" for p in n.inferred)
    short = ([shorten(term.strip("<>"), NAMES) for term in pair] for pair in pairs)
    return {value for name, value in short if name == predicate}


def test_an_actor_is_a_performer_a_person_and_a_living_thing(store):
    put(store, A, {"schema:actor": B})
    wanted = {"actor", "performer", "person", "living_thing"}
    assert inferred(store, B) >= {f"wn:{name}-noun-1" for name in wanted}
    assert inferred(store, B, "artnet:wordnetClass") == {"wn:actor-noun-1"}
    assert "wn:person-noun-1" in inferred(store, WN["actor-noun-1"], "rdfs:subClassOf")


@pytest.mark.parametrize(
    ("work", "credit", "kinds"),
    [
        ("Movie", "director", {"wn:film_director-noun-1"}),
        ("TheaterEvent", "director", {"wn:director-noun-3"}),
        ("Movie", "author", {"wn:screenwriter-noun-1"}),
        ("Movie", "musicBy", {"wn:composer-noun-1"}),
        ("Movie", "actors", {"wn:actor-noun-1"}),
        ("Audiobook", "author", {"wn:writer-noun-1"}),
        ("Review", "author", set()),
    ],
)
def test_a_makers_kind_follows_from_the_credit_and_the_work(store, work, credit, kinds):
    put(store, A, {"rdf:type": SCHEMA[work], f"schema:{credit}": B})
    assert inferred(store, B, "artnet:wordnetClass") == kinds


@pytest.mark.parametrize("kind", ["Organization", "TheaterGroup", "MusicGroup"])
def test_a_credit_turns_no_organisation_into_a_person(store, kind):
    credits = dict.fromkeys(["schema:author", "schema:actor", "schema:musicBy"], B)
    put(store, A, {"rdf:type": SCHEMA.Book, **credits})
    put(store, B, {"rdf:type": SCHEMA[kind]})
    assert inferred(store, B, "artnet:wordnetClass") == {"wn:organization-noun-1"}


def test_the_rules_chain(store, ontology):
    ontology("""
        ex:starredIn rdfs:subPropertyOf ex:playedIn .
        ex:playedIn owl:inverseOf schema:actor ; rdfs:range ex:Show .
        ex:Show owl:equivalentClass ex:Spectacle .
        ex:Spectacle rdfs:subClassOf wn:film-noun-1 .
        ex:met a owl:SymmetricProperty ; rdfs:domain ex:Guest .
    """)
    put(store, A, {f"{EX}starredIn": [B, "a literal"], f"{EX}met": B})
    assert inferred(store, A, "ex:playedIn") == {"ex:b", '"a literal"'}
    assert inferred(store, B, "schema:actor") == inferred(store, B, "ex:met") == {"ex:a"}
    assert inferred(store, A) >= {"wn:actor-noun-1", "ex:Guest"}
    assert inferred(store, B) >= {"ex:Show", "ex:Spectacle", "wn:movie-noun-1", "ex:Guest"}
    assert not any(t.subject.startswith('"') for t in Dataset(store).triples(inferred=True))


def test_what_is_asserted_is_not_also_inferred(store):
    put(store, A, {"rdf:type": [SCHEMA.Movie, WN["movie-noun-1"]], "schema:hasPart": B})
    put(store, B, {"schema:isPartOf": A})
    assert "schema:CreativeWork" in inferred(store, A)
    assert "wn:movie-noun-1" not in inferred(store, A)
    assert inferred(store, B, "schema:isPartOf") == set()


def test_a_page_cannot_add_axioms(store):
    put(store, A, {"rdf:type": B})
    put(store, B, {"rdfs:subClassOf": SCHEMA.Person, "rdf:type": RDFS.Class})
    assert inferred(store, A) == set()


def test_every_synset_in_the_art_ontology_has_its_usual_name():
    text = files("artnet.ontologies").joinpath("art.ttl").read_text()
    names = set(re.findall(r"wn:([\w-]+)", text))
    assert {wordnet().name(wordnet().sense(name)) for name in names} == names
    assert "theater director" in wordnet().lemmas(wordnet().sense("director-noun-3"))


@pytest.mark.parametrize("credit", ["schema:actor", "schema:musicBy", "schema:director", "ex:with"])
@pytest.mark.parametrize(
    "said",
    [{"rdf:type": SCHEMA.Role}, {"rdf:type": SCHEMA.PerformanceRole}, {"schema:roleName": A}],
)
def test_a_role_between_a_film_and_its_maker_is_neither(store, ontology, credit, said):
    ontology("ex:with rdfs:domain schema:Movie ; rdfs:range schema:Product .")
    role, credit = Iri(f"{EX}role"), credit.replace("ex:", EX)
    put(store, A, {"rdf:type": SCHEMA.Movie, credit: role})
    put(store, role, {**said, credit: B})
    assert inferred(store, role) <= {"schema:Role", "schema:Intangible", "schema:Thing"}
    if credit == "schema:actor":
        assert "wn:person-noun-1" in inferred(store, B)
