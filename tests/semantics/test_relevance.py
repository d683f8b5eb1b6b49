import pytest

from artnet import Page, Topic
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET, RDF, SCHEMA, WN
from artnet.semantics.relevance import judge

URL = Iri("https://site.example/page")
BIRDS = Topic("birds")
OWL = (
    "<p>The tawny owl hunts at night, and lays its eggs in a hollow tree. Its plumage is brown.</p>"
)
KINDS = [
    f"{a} {b}"
    for a in ("Barn", "Snowy", "Little", "Eagle", "Tawny")
    for b in ("owl", "gull", "tern", "dove")
]
OWLS = """Barn Snowy Little Eagle Tawny Scops Screech Elf Pygmy Hawk Ural Boreal Barred Spotted
Marsh Grass Masked Sooty Crested Spectacled"""


def judged(body, facts=(), topic=BIRDS):
    return judge(Page(body, URL), facts, URL, topic)


def marks(judgement):
    return [fact.value.text for fact in judgement.facts if fact.predicate == ARTNET.spam]


def test_a_page_is_linked_to_the_concepts_that_it_matched():
    judgement = judged(OWL)
    assert judgement.relevance > 0.5
    assert Fact(URL, ARTNET.matches, WN["tawny_owl-noun-1"]) in judgement.facts
    assert judged("<p>The tax on fuel has gone up.</p>").facts == ()


def test_menus_do_not_count():
    assert judged(f"<nav>{OWL}</nav><p>The tax on fuel has gone up.</p>").relevance < 0.1


@pytest.mark.parametrize(
    "fact",
    [
        Fact(URL, RDF.type, SCHEMA.Movie),
        Fact(URL, SCHEMA.description, Literal("A silent movie, and the first western on film")),
    ],
)
def test_embedded_data_counts(fact):
    body, films = "<h1>Dust</h1><p>Two brothers come home.</p>", Topic("films")
    assert judged(body, [], films).relevance < 0.5 < judged(body, [fact], films).relevance


def test_a_type_that_every_page_has_does_not_count():
    typed = [Fact(URL, RDF.type, SCHEMA.WebSite)]
    assert judged("<p>Hello</p>", typed, Topic("web sites")).relevance < 0.1


@pytest.mark.parametrize(
    ("body", "mark"),
    [
        ("<p>" + "Birds have feathers and lay eggs. " * 30, "repeated sentences"),
        ("<p>Birds have feathers and lay eggs.</p>" * 8, "repeated sentences"),
        (
            "<p>" + "We love all the birds. Buy your owls and parrots here! " * 9,
            "repeated sentences",
        ),
        ("<p>" + "鳥は羽があり卵を産む。" * 20, "repeated sentences"),
        ("<p>" + "birds " * 100, "stuffed keywords"),
        ("<p>" + "Birds. " * 100, "stuffed keywords"),
        ("cheap birds<br>" * 100, "stuffed keywords"),
        (OWL + "<p>" + "cheap birds, best birds, buy owls, bird eggs, " * 15, "stuffed keywords"),
        (
            "<p>" + f"{' '.join(KINDS)} finch wren lark crow swan duck hawk kite " * 12,
            "stuffed keywords",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_padded_pages_score_low_and_are_marked(body, mark):
    judgement = judged(body)
    assert judgement.relevance < 0.1
    assert marks(judgement) == [mark]


@pytest.mark.parametrize(
    "body",
    [
        "<ul>" + "".join(f"<li>{kind}</li>" for kind in KINDS),
        "<p>" + ", ".join(f"{kind} owl" for kind in OWLS.split()),
        "<table>" + "".join(f"<tr><td>{kind}<td>Bird<td>Yes<td>Yes<td>No" for kind in KINDS),
        "<table>" + "".join(f"<tr><td>{kind}<td>No count was made in this year." for kind in KINDS),
        "<table>" + "".join(f"<tr><td>{kind}" + "<td>Not seen this month" * 12 for kind in KINDS),
        "<pre>" + "\n".join(f"{kind} {'0 1 0 0 ' * 12}" for kind in KINDS),
        "<p>"
        + " ".join(f"{year} Barn owl Tawny owl seen: {year % 7}" for year in range(1950, 1999)),
        OWL * 3,
    ],
    ids=lambda value: value[:30],
)
def test_lists_and_tables_are_not_marked(body):
    assert marks(judged(body)) == []
    assert judged(body).relevance > 0.4


def test_a_little_padding_is_only_ignored():
    prose = "".join(
        f"<p>Clause {n} of the tax law sets rate number {n} for fuel.</p>" for n in range(30)
    )
    padded = judged("<p>" + "birds owls " * 30 + "</p>" + prose)
    assert marks(padded) == [] and padded.relevance < 0.1
