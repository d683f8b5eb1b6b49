import pytest
from hypothesis import given
from hypothesis import strategies as st

from artnet.extraction.fields import read_fields
from artnet.extraction.reading import Reading
from artnet.extraction.tags import Tag, clean_tags, read_tags, tag_facts
from artnet.network.loading import parse_network
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET, DCTERMS, SCHEMA, XSD
from artnet.web.page import Page

URL = Iri("https://site.example/post")
POST = """<h1>Post</h1><a rel=tag href=/tag/jazz>#Jazz</a> <a rel=tag href=/tag/misc>Misc</a>
<p class=mood>calm / slow (7)</p><ul><li><b>rain</b> (3)</ul>"""


def read(html, host="", kind="", stop_tags=(), facts=()):
    entity = f"post: {{pattern: /post, type: schema:Thing, {kind}}}"
    text = f"hosts:\n- {{base_url: 'https://site.example/', entities: {{{entity}}}, {host}}}"
    (site,) = parse_network(text, "network.yaml").hosts
    reading = Reading(URL, Page(html, URL), site, site.entities[0])
    read_fields(reading)
    reading.facts += facts
    read_tags(reading, stop_tags)
    return reading


def labels(tags):
    return [tag.label for tag in tags]


def test_cleaning():
    given = [" #Sci-Fi,", "sci fi", "C", "C++", "C#", ".NET", "", "|", "a\u200b\n b", "x" * 200]
    assert labels(clean_tags(given)) == ["Sci-Fi", "C", "C++", "C#", ".NET", "a b"]
    assert clean_tags([Tag("a", "rel"), Tag("A", "meta", 4)]) == [Tag("a", "rel", 4)]


@given(st.lists(st.text() | st.text("#, ;a\u0301\u200b")))
def test_cleaning_twice_changes_nothing_and_every_tag_can_be_stated(given):
    tags = clean_tags(given)
    assert clean_tags(tags) == tags
    assert all(encode(term) for fact in tag_facts(URL, tags) for term in fact[:3])


def test_stop_tags_in_any_spelling():
    assert labels(read(POST, stop_tags=["MISC"]).tags) == ["Jazz"]
    assert clean_tags(["To Read", "no_category"], ["toread", "#No category"]) == []


def test_a_hosts_choice():
    assert read(POST, "tags: false").tags == []
    assert read(POST, "tags: {css: .mood, split: /}").tags == [
        Tag("calm", "rule"),
        Tag("slow", "rule", 7),
    ]
    assert read(POST, "tags: [{css: .none}, {css: li b}]").tags == [Tag("rain", "rule", 3)]


def test_keywords_of_a_field_take_the_place_of_the_search():
    reading = read(POST, kind="fields: {schema:keywords: {css: li b}}")
    assert (labels(reading.tags), reading.facts) == (["rain"], [])


def test_embedded_keywords_are_split_and_stopped():
    stated = [Fact(URL, SCHEMA.keywords, Literal("jazz, soul, misc", language="en"))]
    reading = read(POST, facts=stated, stop_tags=["misc"])
    assert (labels(reading.tags), reading.facts) == (["Jazz", "soul"], [])


@pytest.mark.parametrize(
    ("label", "predicate", "value"),
    [
        ("geo:lat=50.08", "http://www.w3.org/2003/01/geo/wgs84_pos#lat", ("50.08", XSD.decimal)),
        ("geo:lat=north", "urn:artnet:machine:geo:lat", ("north",)),
        ('DC:title="Old Town"', DCTERMS.title, ("Old Town",)),
        ("taxonomy:genus=Ardea", "urn:artnet:machine:taxonomy:genus", ("Ardea",)),
    ],
)
def test_machine_tags_become_statements(label, predicate, value):
    assert list(tag_facts(URL, clean_tags([label]))) == [
        Fact(URL, SCHEMA.keywords, Literal(label)),
        Fact(URL, predicate, Literal(*value)),
    ]
    assert Tag(label).machine.value == value[0]


def test_bookmarks_give_their_tags_to_the_link():
    html = """<div class=b><h4><a href="https://a.example/#top">A</a></h4><i>jazz</i><i>misc</i></div>
    <div class=b><h4><a href="https://a.example/">A</a></h4><i>Jazz</i></div>
    <div class=b><h4><a href="javascript:x()">B</a></h4><i>soul</i></div>"""
    rule = "bookmarks: {each: {css: .b}, link: {css: h4 a}, tags: {css: i}}"
    reading = read(html, kind=rule, stop_tags=["misc"])
    said = {fact.predicate: fact for fact in reading.facts}
    assert len(reading.facts) == 4 and reading.tags == []
    assert said[SCHEMA.keywords][:3] == ("https://a.example/", SCHEMA.keywords, Literal("jazz"))
    assert said[ARTNET.taggers].value == Literal("2", XSD.integer)
    assert reading.drops == [("bookmark without a link", "javascript:x()")]
