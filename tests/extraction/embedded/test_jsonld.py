import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from artnet.rdf.terms import Blank, Iri, Literal
from artnet.rdf.vocabulary import XSD


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ('{"name": "a",}', "a"),
        ('{"name": ["a",,],}', "a"),
        ('{"name": "a"};', "a"),
        ('{"name": "a"}}', "a"),
        ('{"name": "a\nb"}', "a\nb"),
        ('<!-- {"name": "a"} -->', "a"),
        ('//<![CDATA[\n{"name": "a"}\n//]]>', "a"),
        ('/*<![CDATA[*/{"name": "a"}/*]]>*/', "a"),
        ('<![CDATA[{"name": "a"}]]>', "a"),
        ('{"name": "a" // see "docs" {x}\n}', "a"),
        ('{"name": "http://a/*b*/ ,} -->",}', "http://a/*b*/ ,} -->"),
        (r'{"name": "Ann\'s C:\dir \u00e9"}', r"Ann's C:\dir é"),
        ('{"name": "the "best" film", "genre": "x"}', 'the "best" film'),
        ('{"name": "called "unfit"", "genre": "x"}', 'called "unfit"'),
        ('{"name": ""Be fair", he said"}', '"Be fair", he said'),
        ('{"genre": "x"\n "name": "a"}', "a"),
        ("{&quot;name&quot;: &quot;a&quot;}", "a"),
        ('{"genre": "x"} {"name": "a"}', "a"),
        ('[[{"name": "a"}]]', "a"),
        ("{'genre': 'x', 'name': 'see http://a/b'}", "see http://a/b"),
        ("""{"genre": "Ann's", 'name': 'the "best"'}""", 'the "best"'),
        ('{@type: "Movie", name: "a, b: c"}', "a, b: c"),
        ("{“name”: “a”}", "a"),
        ('{"genre": undefined, "isbn": , "name": "undefined"}', "undefined"),
        ('{"sku": 0123, "price": 1.05, "name": "a"}', "a"),
        ('{\u00a0"name":\u00a0"a"}', "a"),
        ('{"Name": "a"}', "a"),
        ('{"https://schema.org/name/": "a"}', "a"),
        ('{"@id": 5, "id": 6, "@type": [null], "name": {"@value": "a", "note": 1}}', "a"),
    ],
)
def test_a_faulty_block_is_mended(read, block, name):
    page = read({"name": "0"}, script(block), {"name": "zz"})
    assert page.anywhere("schema:name") == sorted(["0", name, "zz"])
    assert not page.drops


@pytest.mark.parametrize(
    "block", ['{"name": "cut of', "undefined", '{"a":' * 5000, '{"a":' * 99 + "1" + "}" * 99]
)
def test_a_block_past_mending_costs_only_itself(read, block):
    page = read({"name": "a"}, script(block), {"name": "b"})
    assert page.anywhere("schema:name") == ["a", "b"]
    assert page.reasons == ["broken JSON-LD"]


@pytest.mark.parametrize(
    "context",
    [
        "http://schema.org/",
        "https://www.schema.org",
        "schema.org",
        "https://schema.org/docs/jsonldcontext.json",
        {"@vocab": "https://schema.org"},
        {"@import": "https://schema.org/"},
        None,
    ],
)
def test_every_spelling_of_the_context_is_schema_org(read, context):
    page = read({"@context": context, "@type": "Movie", "name": "Heat"})
    assert (page["rdf:type"], page["schema:name"]) == (["schema:Movie"], ["Heat"])


def test_an_unknown_context_is_counted_and_never_fetched(read, serve):
    site = serve()
    page = read(
        {"@context": [site.url, "https://schema.org"], "@type": "Movie", "name": "Heat"},
        {"@context": site.url, "name": "no known meaning"},
    )
    assert page.anywhere("schema:name") == ["Heat"]
    assert page.reasons == ["unknown JSON-LD context"] * 2
    assert not site.log


def test_own_terms_and_the_contexts_prefixes(read):
    own = {"@version": 1.1, "boss": {"@id": "foaf:maker", "@type": "@id"}, "@language": "cs"}
    page = read(
        {"@context": ["https://schema.org", own], "type": "Movie", "boss": "/p/1", "name": "A"}
    )
    assert page["foaf:maker"] == ["https://films.example/p/1"]
    assert page.terms("schema:name") == [Literal("A", language="cs")]


def test_blank_nodes_belong_to_their_page_and_repeat(read):
    blocks = (
        {"@type": "Movie", "actor": [{"@id": "_:b0"}, {"name": "B"}]},
        {"@id": "_:b0", "name": "A"},
    )
    one, other = read(*blocks), read(*blocks, url="https://films.example/film/8")
    assert one["schema:actor schema:name"] == ["A", "B"]
    assert all(isinstance(actor, Blank) for actor in one.terms("schema:actor"))
    assert not set(one["schema:actor"]) & set(other["schema:actor"])
    assert one.facts == read(*blocks).facts


@pytest.mark.parametrize(
    ("pair", "value"),
    [
        ('"ratingValue": 4.50', Literal("4.50", XSD.double)),
        ('"position": 12345678901234567890123', Literal("12345678901234567890123", XSD.integer)),
        ('"position": {"@value": "007", "@type": "xsd:integer"}', Literal("007", XSD.integer)),
        ('"datePublished": "1995"', Literal("1995", XSD.gYear)),
        ('"datePublished": "1995-12-15"', Literal("1995-12-15", XSD.date)),
        ('"datePublished": "1995-02-30"', Literal("1995-02-30")),
        ('"duration": "PT170M"', Literal("PT170M", XSD.duration)),
        ('"image": "poster.jpg"', Iri("https://films.example/film/poster.jpg")),
        ('"image": "//cdn.example/a b.jpg"', Iri("https://cdn.example/a%20b.jpg")),
        ('"isPartOf": "The Godfather saga"', Literal("The Godfather saga")),
        ('"isPartOf": "Either/or and more"', Literal("Either/or and more")),
        ('"director": {"@id": "../person/1"}', Iri("https://films.example/person/1")),
        ('"availability": "https://schema.org/InStock"', Iri("http://schema.org/InStock")),
    ],
)
def test_values(read, pair, value):
    page = read(script(f'{{"@type": "Movie", {pair}}}'))
    assert page.terms("schema:" + pair.split('"')[1]) == [value]


def test_an_address_that_is_no_strict_iri_still_serves_as_a_base(read):
    page = read({"@type": "Movie", "name": "Heat"}, url="https://films.example/a|b?c=[1]")
    assert page["schema:name"] == ["Heat"]


def test_a_page_in_utf_16(read):
    assert read(script('{"name": "Žár"}').encode("utf-16")).anywhere("schema:name") == ["Žár"]


KEYS = "@id @type @context @graph @value @list @set @reverse @language @vocab id type name url"
WORDS = st.sampled_from(
    [*KEYS.split(), "", "_:a", "Movie", "https://schema.org", "http://[", "\ud800"]
)
JSON = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=150)
@given(block=st.dictionaries(WORDS, JSON, max_size=5))
def test_no_json_harms_the_next_block(read, block):
    assert "kept" in read(block, {"genre": "kept"}).anywhere("schema:genre")
