import copy

import pytest

from artnet.drops import Drop
from artnet.extraction.fields import followed, read_fields
from artnet.extraction.reading import Reading
from artnet.extraction.selecting import texts
from artnet.network.loading import parse_network
from artnet.rdf.terms import Blank, Fact, Literal
from artnet.rdf.vocabulary import RDF, SCHEMA, XSD
from artnet.web.links import find_links
from artnet.web.page import Page

URL = "http://a.example/film/7"


def read(html, entity, host=""):
    text = f"hosts: {{base_url: '{URL}', {host} entities: {{film: {{pattern: .*, {entity}}}}}}}"
    (site,) = parse_network(text, "n.yaml").hosts
    reading = Reading(URL, Page(html, URL), site, site.entities[0], URL)
    read_fields(reading)
    return reading


def field(html, rule, host=""):
    return read(html, f"fields: {{schema:about: {rule}}}", host)


@pytest.mark.parametrize(
    ("html", "rule", "expected"),
    [
        ("<p> a\n b </p><p></p><p>c</p><p>c</p>", "p", ["a b", "c"]),
        ("<div>a<b>b</b><br>c<p>d</p>e<!-- x -->f<script>x</script></div>", "div", ["ab c d ef"]),
        ("<p>co&shy;op&nbsp;x</p>", "p", ["coop x"]),
        ("<p>a<b>b</b>c</p>", "'p::text'", ["a", "c"]),
        ("<p title=t>a</p><p>b</p>", "{css: p, attr: title}", ["t"]),
        ("<meta name=k content=v><img alt=i>", "'meta, img'", ["v", "i"]),
        ("<p>a</p><p>b</p>", "{xpath: count(//p), as: integer}", ["2"]),
        ("<p>a</p>", "{xpath: 'boolean(//i)', as: boolean}", ["false"]),
        ("<p class='x y'>a</p>", "{xpath: '//p[has-class(\"y\")]'}", ["a"]),
        ("<p>a</p>", r"{xpath: $url, regex: '\d+$'}", ["7"]),
        ("<p>a, b / c,</p>", "{css: p, split: [',', /]}", ["a", "b", "c"]),
        ("<p>a\nb<br>c</p>", r"{css: p, split: '\n'}", ["a b", "c"]),
        ("<p>a<sup>1</sup> b</p>", "{css: p, without: sup}", ["a b"]),
        ("<p>a1 b2</p>", r"{css: p, regex: 'a(\d)|b(\d)'}", ["1", "2"]),
        ("<p>Lang, Fritz</p>", r"{css: p, regex: '(.+), (.+)', rewrite: '\2 \1'}", ["Fritz Lang"]),
        ("<script>n=12</script>", r"{css: script, regex: 'n=(\d+)'}", ["12"]),
        ("<p>x</p><p>2</p><p>3</p>", "{css: p, as: integer, first: true}", ["2"]),
        ("<p>a</p><i>b</i>", "[b, i, p]", ["b"]),
        ("<p>a</p><i>b</i>", "{all: [b, i, p]}", ["b", "a"]),
        ("<p><b>a</b>x</p><p>y</p>", "{css: p, then: [b, {xpath: .}]}", ["a", "y"]),
        ("<p></p>", "{value: v}", ["v"]),
        ("<p></p>", "[{css: i, value: no}, {css: p, value: yes}]", ["yes"]),
        ("<time datetime=1941-03-12>then</time>", "{css: time, as: date}", ["1941-03-12"]),
        ("<html lang=de><p>1.234</p>", "{css: p, as: decimal}", ["1234"]),
        ("<html lang=de>", "{value: 1.234, as: decimal}", ["1.234"]),
        ("<html lang=de><b content=1.250>x</b>", "{css: b, as: decimal}", ["1.25"]),
        ("<p> <time datetime=1941-03-12>then</time></p>", "{css: p, as: date}", ["1941-03-12"]),
        ("<time datetime=1584000000>12 March 2020</time>", "{css: time, as: date}", ["2020-03-12"]),
        ("<p>$<b>12</b><sup>99</sup></p>", "{css: p, as: decimal}", []),
        ("<p>12<sup>th</sup> m<sup>2</sup></p>", "p", ["12th m2"]),
        ("<p><ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>字</p>", "p", ["漢字"]),
        ("<p>Sandra and Bo和李</p>", "{css: p, split: [and, 和]}", ["Sandra", "Bo", "李"]),
        ("<p>" + "<b>" * 900 + "deep", "p", ["deep"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_a_rule_finds(html, rule, expected):
    assert [fact.value.text for fact in field(html, rule).facts] == expected


@pytest.mark.parametrize(
    ("html", "rule", "expected"),
    [
        ("<a href=' ../p/1#bio '>x</a>", "a", ["http://a.example/p/1"]),
        ("<base href=/b/><li><a href=c>x</a>", "li", ["http://a.example/b/c"]),
        ("<img src=/i.png>", "img", ["http://a.example/i.png"]),
        ("<img src=/blank.gif data-src=/i.png>", "img", ["http://a.example/i.png"]),
        ("<p>https://b.example/x</p><p>Fritz Lang</p>", "p", ["https://b.example/x"]),
        ("<a href='#'>x</a><a href='javascript:go()'>y</a><a>z</a>", "a", []),
        ("<a href='mailto:a@b.example'>x</a>", "a", ["mailto:a@b.example"]),
        ("<p>x</p>", "p, value: rdfs:Class", ["http://www.w3.org/2000/01/rdf-schema#Class"]),
    ],
)
def test_what_a_link_rule_finds(html, rule, expected):
    assert [fact.value for fact in field(html, f"{{css: {rule}, as: link}}").facts] == expected


@pytest.mark.parametrize(
    ("host", "key", "language"),
    [
        ("", "", "de"),
        ("language: cs,", "", "cs"),
        ("", "language: fr", "fr"),
        ("", "language: none", None),
    ],
)
def test_the_language_is_the_rules_or_the_hosts_or_the_pages(host, key, language):
    (fact,) = field("<html lang=de><p>a", f"{{css: p, {key}}}", host).facts
    assert fact.value == Literal("a", None, language)


def test_a_bad_value_costs_only_itself():
    fields = "fields: {schema:name: h1, schema:datePublished: {css: p, as: year}}"
    reading = read("<h1>M</h1><p>n/a</p>", fields)
    assert reading.facts == [Fact(URL, SCHEMA.name, Literal("M"))]
    assert reading.drops == [Drop("not a year", "n/a")]
    assert reading.filled == {"schema:name": True, "schema:datePublished": False}


def test_a_later_rule_makes_up_for_a_refused_value():
    reading = field("<p>May 1931</p>", "[{css: p, as: date}, {css: p, as: year}]")
    assert ([f.value for f in reading.facts], reading.drops) == ([Literal("1931", XSD.gYear)], [])


def test_a_selector_that_fails_on_a_page_costs_only_its_field():
    reading = field("<p>a</p>", "{xpath: '//p[re:test(., \"(\")]'}")
    assert [drop.reason for drop in reading.drops] == ["selector failed"]


@pytest.mark.parametrize("rule", ["%s", "[h2, %s]", "{all: [%s]}", "{css: p, then: %s}"])
def test_a_page_without_a_required_field_gives_nothing(rule):
    name = rule % "{css: h1, required: yes}"
    reading = read("<p>a</p>", f"fields: {{schema:name: {name}, schema:about: p}}")
    assert (reading.facts, reading.indexed) == ([], False)
    assert reading.drops == [Drop("required field missing", "schema:name")]


def test_a_link_names_its_target_provisionally_and_types_it_for_good():
    facts = field(
        "<a href=/p><img alt=Lang></a>", "{css: a, as: link, named: yes, type: schema:Person}"
    ).facts
    assert facts[1:] == [
        Fact("http://a.example/p", RDF.type, SCHEMA.Person),
        Fact("http://a.example/p", SCHEMA.name, Literal("Lang"), provisional=True),
    ]


def test_a_name_without_a_link_is_one_node_on_its_page():
    rule = "{css: %s, split: ',', named: yes, type: schema:Person}"
    fields = f"fields: {{schema:director: {rule % 'p'}, schema:author: {rule % 'i'}}}"
    facts = read("<p>Lang</p><i>Harbou, Lang</i>", fields).facts
    names = {fact.subject: fact.value.text for fact in facts if fact.predicate == SCHEMA.name}
    assert sorted(names.values()) == ["Harbou", "Lang"]
    assert [names[f.value] for f in facts if f.subject == URL] == ["Lang", "Harbou", "Lang"]


def test_nested_nodes_are_distinct_repeatable_and_need_their_required_fields():
    html = "<p><b>7</b><i>10</i></p><p><i>3</i></p><p><b>7</b></p>"
    inner = "{schema:ratingValue: {css: b, as: integer, required: yes}, schema:ratingCount: i}"
    rule = f"{{css: p, type: schema:Rating, fields: {inner}}}"
    reading = field(html, rule)
    nodes = [fact.value for fact in reading.facts if fact.subject == URL]
    assert [sum(fact.subject == node for fact in reading.facts) for node in nodes] == [3, 2]
    assert all(isinstance(node, Blank) for node in nodes)
    assert reading.indexed
    assert reading.facts == field(html, rule).facts


def test_a_part_is_found_by_its_link():
    reading = read("", r"parts: {more: {link: {xpath: $url, regex: '\d+$', rewrite: '/m/\g<0>'}}}")
    assert {url: part.name for url, part in reading.parts.items()} == {
        "http://a.example/m/7": "film.more"
    }


@pytest.mark.parametrize(("follow", "anchors"), [("true", ["a", "b"]), ("false", []), ("p", ["b"])])
def test_follow_limits_the_links(follow, anchors):
    reading = read("<a href=/a>a</a><p><a href=/b#x>b</a></p>", f"follow: {follow}")
    assert [link.anchor for link in followed(reading, find_links(reading.page, []))] == anchors


def test_texts_are_found_as_fields_find_them_and_used_rules_can_be_copied():
    reading = field("<p><b>1</b></p><p>2</p>", "{css: p, then: [b, {xpath: .}], as: integer}")
    assert texts(reading.page, copy.deepcopy(reading.kind).fields[0].rules) == ["1", "2"]
