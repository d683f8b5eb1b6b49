import random

import pytest
import rdflib

from artnet.errors import InputError
from artnet.graph import ontologies
from artnet.graph.axioms import Axioms
from artnet.graph.matching.graphs import match
from artnet.graph.matching.likeness.matcher import Matcher
from artnet.graph.matching.likeness.memo import Memo
from artnet.graph.matching.likeness.table import Table
from artnet.graph.matching.pairs import SURE
from benchmarks.matching import entities, f1
from benchmarks.twins import KINDS, Inventor


def graph(site, text):
    head = (
        f"@prefix : <http://schema.org/> . @prefix xsd: <{rdflib.XSD}> . @base <http://{site}/> ."
    )
    return rdflib.Graph().parse(data=f"{head} {text} .", format="turtle")


def matched(left, right, least=0):
    found = match(graph("a", left), graph("b", right))
    return {(m.left[9:], m.right[9:]) for m in found if m.score >= least}


def film(name, year, director, *cast):
    actors = "".join(f'; :actor [ :name "{each}" ]' for each in cast)
    return (
        f'<1> a :Movie; :name {name}; :datePublished "{year}"; :genre "Drama"; :inLanguage "cs"; '
        f':director [ :name "{director}" ] {actors}'
    )


def product(name):
    return (
        f'<1> a :Product; :name "{name}"; :brand [ :name "Acme" ]; :offers [ :price 99.0 ]; '
        ':description "A cordless drill with two batteries, a charger and a case"'
    )


def episode(name, number=""):
    return (
        f'<1> a :TVEpisode; :name "{name}"; :partOfSeries [ :name "Harbour Lights" ]; '
        f':description "The pilots go on strike"; :datePublished "2020-01-05"^^xsd:date {number}'
    )


def person(name, more=""):
    return f'<1> a :Person; :name "{name}"; :nationality "Czech"; :jobTitle "actor" {more}'


CAST = ("Mira Thistledown", "Jan Větrník", "Ingrid Snowberry")
HERON = film('"The Heron Moves"', 1999, "Olga Reed", *CAST)
SAME = {
    "a title, a year and a director": (HERON, film('"HERON MOVES, The"', "1999-03-12", "O. Reed")),
    "a year off by one": (HERON, film('"The Heron Moves"', 2000, "Olga Reed")),
    "two languages": (
        film('"The Heron Moves"@en', 1999, "Olga Reed", *CAST[:2]),
        film('"Volavka táhne"@cs', 1999, "Olga Reed", *CAST[:2]),
    ),
    "two languages, untagged": (HERON, film('"Volavka táhne"', 1999, "Olga Reed", *CAST)),
    "a model's spelling": (product("Acme X-200 drill"), product("Cordless drill ACME X200")),
    "a GTIN's length": (
        '<1> a :Product; :name "Blue mug"; :gtin12 "036000291452"',
        '<1> a :Product; :name "Hrnek modrý"; :gtin13 "0036000291452"',
    ),
    "a person with a birth date": (
        person("Růžena Mlhavá", '; :birthDate "1941-03-12"^^xsd:date'),
        person("Mlhava, Ruzena", '; :birthDate "1941-03-12"'),
    ),
    "another vocabulary": (
        '<1> a :Book; :name "Salt and Cinders"; :author [ :name "Ada Pell" ]',
        '<1> a <Kniha>; <http://purl.org/dc/terms/title> "Salt & cinders"; <author> "Pell, Ada"',
    ),
    "no spaces": (film('"七人の侍"', 1954, "黒澤明"), film('"七人の侍 (映画)"', 1954, "黒澤 明")),
}
APART = {
    "a remake": (HERON, film('"The Heron Moves"', 2019, "Tobias Quill", "Ann Lark")),
    "a remake by the same director": (HERON, film('"The Heron Moves"', 2019, "Olga Reed")),
    "a sequel": (HERON, film('"The Heron Moves II"', 2001, "Olga Reed", *CAST[:2])),
    "one director's two films of a year": (HERON, film('"Salt and Cinders"', 1999, "Olga Reed")),
    "a book and its film": (HERON, HERON.replace(":Movie", ":Book")),
    "the next model": (product("Acme X200 drill"), product("Acme X210 drill")),
    "the next model, reworded": (product("Acme X200 drill"), product("Cordless drill Acme X210")),
    "the next episode by name": (episode("Episode 4"), episode("Episode 5")),
    "the next episode by number": (
        episode("Strike", "; :episodeNumber 4"),
        episode("Strike", '; :episodeNumber "5"'),
    ),
    "a name alone": (person("Tobias Quillfeather"), person("Tobias Quillfeather")),
    "an untyped name alone": ('<1> :name "Tobias Quill"', '<1> :name "Tobias Quill"'),
    "father and son": (
        person("Jan Novák", '; :birthDate "1941-03-12"; :birthPlace "Brno"'),
        person("Jan Novák", '; :birthDate "1968-07-01"; :birthPlace "Brno"'),
    ),
    "two equal rivals": (HERON, f"{HERON} . {HERON.replace('<1>', '<2>')}"),
    "nothing to compare": ("<1> a :Movie", "<1> a :Movie"),
    "values that are not what they claim": (
        '<1> :datePublished "2020-13-45"; :price "1e999"^^xsd:double; :name "!"',
        '<1> :datePublished "0000"; :price "NaN"^^xsd:double; :about [ :about <1> ]',
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_one_thing_is_matched(case):
    assert matched(*SAME[case], least=SURE) == {("1", "1")}


@pytest.mark.parametrize("case", APART)
def test_things_that_only_look_alike_are_not(case):
    assert matched(*APART[case]) == set()


def test_a_match_has_a_score_and_a_reason():
    (found,) = match(graph("a", HERON), graph("b", film('"Heron Moves"', 2000, "Olga Reed")))
    assert (found.left, found.right) == (rdflib.URIRef("http://a/1"), rdflib.URIRef("http://b/1"))
    assert 0.5 < found.score <= 1
    assert found.reason == (
        "same director, genre, inLanguage; similar name; different datePublished"
    )


def test_people_are_matched_through_their_films_and_namesakes_are_not():
    def site(title, stranger):
        names = enumerate([*CAST, "Olga Reed", "Tom Hill"])
        people = " . ".join(f'<p{n}> a :Person; :name "{name}"' for n, name in names)
        return f"""{people} . <1> a :Movie; :name "{title}"; :actor <p0>, <p1>, <p2>;
            :director <p3>; :datePublished 1999 . <2> a :Movie; :name "{stranger}"; :actor <p4>"""

    found = matched(site("The Heron Moves", "Salt"), site("Volavka táhne", "Goose"), least=SURE)
    assert found == {(each, each) for each in ("1", "p0", "p1", "p2", "p3")}


def test_empty_graphs_match_nothing_and_other_things_are_refused():
    assert match(rdflib.Graph(), rdflib.Graph()) == match(graph("a", HERON), rdflib.Graph()) == []
    with pytest.raises(InputError, match="two rdflib graphs"):
        match("left.ttl", "right.ttl")


@pytest.mark.parametrize("kind", KINDS)
def test_invented_things_of_several_kinds(kind):
    assert f1(Table(entities(kind, 300, 0.7, seed=3)), Memo()) > 0.85


def test_sources_with_weak_fields_fall_back_to_the_clearest_partner():
    chance, sides = random.Random(1), ([], [])
    words = [Inventor(number).word(str(number), 2) for number in range(600)]
    for number in range(300):
        common = chance.sample(words, 3)
        for side in sides:
            name = " ".join(common + chance.sample(words, 4))
            side.append(f'<{number}> a :Product; :name "{name}"')
    found = matched(*(" . ".join(side) for side in sides))
    assert sum(left == right for left, right in found) > 0.9 * max(300, len(found))


def test_a_second_run_compares_only_what_changed_and_ends_the_same(tmp_path):
    def run(size, memo):
        table = Table(sorted(entities("books", size, 0.5), key=lambda each: each[0]))
        return list(Matcher(table, Axioms(ontologies.built_in()), memo).run({}))

    run(1500, Memo(tmp_path / "memo"))
    warm, cold = Memo(tmp_path / "memo"), Memo()
    assert run(1502, warm) == run(1502, cold)
    assert 0 < warm.comparisons < cold.comparisons / 3
    (tmp_path / "memo").write_bytes(b"PK\x03\x04 cut off")
    assert run(50, Memo(tmp_path / "memo")) == run(50, Memo())
