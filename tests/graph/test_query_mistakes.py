import pyoxigraph
import pytest

from artnet.graph.examples import example_queries
from artnet.graph.sparql.mistakes import find_mistake
from artnet.rdf.vocabulary import PREFIXES

# § marks where the message points.
WRONG = [
    ("SELECT * { ?f a schema:Movie§\n ?f schema:name ?n }", "full stop is missing"),
    ('SELECT * { ?f schema:a/schema:b "1"^^xsd:int§ ?f ?p ?o }', "full stop is missing"),
    ("SELECT * { ?f a ?t ; schema:name ?n§ schema:x ?y }", "full stop is missing"),
    ("SELECT * { ?f schema:name§ . }", "needs a subject, a predicate and an object"),
    ("SELECT * { ?f ?p ?o FILTER(?o §== 3)\n}", "'=', not '=='"),
    ("SELECT * { ?f ?p ?o FILTER(?o > 1 §and ?o < 3) }", "'&&'"),
    ("SELECT §?n (COUNT(*) AS ?c) { ?f ?p ?n } GROUP BY ?f", "?n is missing from GROUP BY"),
    ("SELECT §?n (COUNT(*) AS ?c) { ?f ?p ?n }", "?n is missing from GROUP BY"),
    ("ASK { { SELECT ?f §?p { ?f ?p ?o } GROUP BY ?f } }", "?p is missing from GROUP BY"),
    ("SELECT §COUNT(?f) { ?f ?p ?o }", "(COUNT(?x) AS ?result)"),
    ("SELECT ?f§, ?p { ?f ?p ?o }", "no commas"),
    ("SELECT * { ?f ?p ?o OPTIONAL { ?o ?q ?r }§", "never closed"),
    ("SELECT * { ?f ?p ?o FILTER(BOUND(?o) §}", "never closed"),
    ('SELECT * { ?f ?p §"Alien }', "no closing quotation mark"),
    ("SELECT * { ?f ?p §“Alien” }", "typographic"),
    ("SELECT * { ?f a §http://schema.org/Movie }", "<http://schema.org/Movie>"),
    ("SELECT * { §film ?p ?o }", "?film"),
    ("SELECT * §WEHRE { ?f ?p ?o }", "Did you mean WHERE?"),
    ("SELECT * { ?f a §shema:Movie }", "Did you mean 'schema'?"),
    ("SELECT * { ?f ?p ?o } LIMIT 1 §ORDER BY ?f", "then LIMIT"),
    ("SELECT * { ?f ?p ?o } ORDER BY ?f §DESC", "DESC(?variable)"),
    ("SELECT * { ?f ?p ?o FILTER §?o > 1 }", "needs brackets"),
    ("SELECT * { ?f ?p ?o } §FILTER(?o)", "inside the braces"),
]
RIGHT = [
    'SELECT * { VALUES (?a ?b) { (1 2) (3 4) } VALUES ?c { 1 2 3 4 "==" } ?a ?b ?c, ?d; ?e ?f; }',
    "SELECT * { ?a ^schema:a/schema:b*|schema:c [ a ?t ], (1 2 3 4) . GRAPH ?g { ?a a _:b } }",
    "SELECT ?y (COUNT(*) AS ?n) { ?a ?b ?d FILTER(?d<3 && ?d>-1.5) } GROUP BY (YEAR(?d) AS ?y)",
    "PREFIX : <x:> CONSTRUCT { ?a :b 1 . } WHERE { { SELECT ?a { ?a ?b ?c } LIMIT 1 } } # and",
    *(example.text for example in example_queries()),
]


@pytest.mark.parametrize(("marked", "advice"), WRONG)
def test_a_common_mistake_is_named_where_it_stands(marked, advice):
    text = marked.replace("§", "")
    with pytest.raises(SyntaxError):
        pyoxigraph.Store().query(text, prefixes=dict(PREFIXES))
    mistake = find_mistake(text, PREFIXES)
    assert advice in mistake.advice
    assert mistake.offset == marked.index("§")


@pytest.mark.parametrize("text", RIGHT)
def test_nothing_is_found_in_a_valid_query(text):
    pyoxigraph.Store().query(text, prefixes=dict(PREFIXES))
    assert find_mistake(text, PREFIXES) is None
