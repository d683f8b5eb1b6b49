import json

import pytest

from artnet.rdf.ntriples import encode

URL = "https://films.example/film/7"
HOME = "https://films.example/"
FIRM = {"@type": "Organization", "name": "Film Weekly", "url": HOME}
CRUMBS = {"@type": "BreadcrumbList", "itemListElement": [{"item": {"@id": "/", "name": "Home"}}]}
TITLE = "<title>Heat – Film Weekly</title>"


def test_a_graph_as_yoast_writes_it(read):
    graph = [
        {"@type": "WebSite", "@id": f"{HOME}#website", "name": "Film Weekly"},
        {"@type": "WebPage", "@id": URL, "name": "Heat – Film Weekly"},
        {"@type": "Person", "@id": f"{HOME}#ann", "name": "Ann"},
        {
            "@type": "Article",
            "@id": f"{URL}#article",
            "headline": "Heat",
            "author": {"@id": f"{HOME}#ann"},
            "mainEntityOfPage": {"@id": URL},
        },
    ]
    page = read(TITLE, {"@graph": [*graph, FIRM, CRUMBS]})
    assert (page["rdf:type"], page["schema:name"]) == (["schema:Article"], ["Heat"])
    assert page["schema:author schema:name"] == ["Ann"]
    assert page["schema:mainEntityOfPage rdf:type"] == ["schema:WebPage"]
    assert page["schema:sameAs"] == [f"{URL}#article"]


@pytest.mark.parametrize(
    ("blocks", "types"),
    [
        ([FIRM, CRUMBS, {"@type": "Movie", "name": "Another title"}], ["Movie"]),
        ([FIRM, CRUMBS], []),
        ([{"@type": "Organization", "name": "Film Weekly"}], []),
        ([{"@type": "Organization", "@id": "#firm", "name": "Film Weekly"}], []),
        (
            [{"@type": "Corporation", "name": "Heat", "url": "https://heat.example"}],
            ["Corporation"],
        ),
        ([{"@type": "Movie", "name": "Žár", "@id": "https://ids.example/1"}], ["Movie"]),
        ([{"@type": "Person", "name": "Heat"}, FIRM], ["Person"]),
        ([{"@type": "Person", "name": "Ann", "birthDate": "1950"}], ["Person"]),
        ([{"@type": "WebPage", "mainEntity": {"@type": "Person", "name": "Ann"}}], ["Person"]),
        ([{"@type": "WebPage", "name": "Heat"}, FIRM], ["WebPage"]),
        ([{"@type": "FAQPage", "mainEntity": {"@type": "Question", "name": "Why?"}}], ["FAQPage"]),
        ([{"@type": "Movie", "name": "Up"}, {"@type": "Movie", "name": "Big"}], []),
        ([{"@type": "Movie", "name": "Up", "url": "/film/8"}], []),
        ([{"@type": "ItemList", "itemListElement": {"@type": "Movie", "name": "Up"}}], []),
        ([{"@type": "Review", "itemReviewed": {"@type": "Movie", "name": "Up"}}], ["Review"]),
        ([{"@type": "Article", "name": "Heat"}, {"@type": "Recipe", "name": "Heat"}], ["Recipe"]),
        ([{"@type": "Movie", "@id": URL}, CRUMBS | {"@id": URL}], ["Movie"]),
    ],
)
def test_which_item_is_the_main_one(read, blocks, types):
    assert read(TITLE, *blocks)["rdf:type"] == [f"schema:{name}" for name in types]


def test_the_title_picks_among_several_of_a_kind(read):
    page = read(TITLE, *({"@type": "Movie", "name": name} for name in ("Up", "Heat", "Big")))
    assert page["schema:name"] == ["Heat"]
    assert page.anywhere("schema:name") == ["Big", "Heat", "Up"]


def test_an_item_keeps_its_tie_to_an_outside_identifier(read):
    page = read(TITLE, {"@type": "Movie", "@id": "https://ids.example/1", "name": "Heat"})
    assert page["schema:sameAs"] == ["https://ids.example/1"]


def test_one_item_in_two_syntaxes_is_said_once(read):
    page = read(
        {"@type": "Movie", "name": "Heat", "director": {"name": "Mann"}},
        """<div itemscope itemtype="https://schema.org/Movie"><h1 itemprop="name">HEAT</h1>
        <p itemprop="director" itemscope><b itemprop="name">M. Mann</b></p>
        <p itemprop="genre">Crime</p></div>""",
    )
    assert page.anywhere("schema:name") == ["Heat", "Mann"]
    assert page["schema:genre"] == ["Crime"]


def test_real_pages_get_one_name_and_valid_terms(read, shared):
    labels = json.loads((shared / "data/tags/labels.json").read_text())
    types = {}
    for name, label in labels.items():
        page = read((shared / "data/tags/pages" / name).read_bytes(), url=label["url"])
        assert len(page["schema:name"]) == bool(page.facts), name
        assert all(encode(term) for fact in page.facts for term in fact[:3])
        types[name] = page["rdf:type"]
    assert types["cuisinez-pour-bebe.fr.html"] == ["schema:Recipe"]
    assert types["nypost.com.html"] == ["schema:NewsArticle"]
    furniture = {"schema:Organization", "schema:WebSite", "schema:BreadcrumbList", "schema:Person"}
    assert not furniture & {name for names in types.values() for name in names}
