import pytest

from artnet.extraction.embedded import read_embedded
from artnet.network.model import SYNTAXES
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import XSD
from artnet.web.page import Page

FILMS = {
    "json-ld": '<script type="application/ld+json">{"@type": "Movie", "name": "Heat"}</script>',
    "microdata": '<p itemScope itemType="https://schema.org/Movie"><b itemProp="name">\n Heat </b>',
    "rdfa": '<p vocab="https://schema.org/" typeof="Movie"><b property="name">Heat</b></p>',
    "opengraph": '<meta property="og:title" content="Heat">',
    "dublin-core": '<meta name="DC.Title" content="Heat">',
    "microformats": '<div class="h-entry"><h1 class="p-name">Heat</h1></div>',
}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_each_syntax_names_the_entity_and_can_be_turned_off(read, syntax):
    assert read(FILMS[syntax], syntaxes=[syntax])["schema:name"] == ["Heat"]
    assert read(FILMS[syntax], syntaxes=set(SYNTAXES) - {syntax}).facts == []


def test_a_page_with_no_marker_is_not_even_parsed():
    page = Page(b'<nav role="menu"><a rel="nofollow license" href="/">a</a>', "https://a.example/")
    assert read_embedded(page, Iri(page.url), SYNTAXES, []) == []
    assert "tree" not in vars(page)


def test_rdfa_leaves_out_link_types_and_social_metas(read):
    page = read(
        """<html vocab="http://schema.org/"><meta property="fb:app_id" content="1">
        <meta property="og:title" content="x"><link rel="stylesheet" href="a.css">
        <div typeof="Movie" role="main"><a rel="nofollow" href="/x"><b property="name">Heat</b></a>
        <span typeof="mw:File" property="undeclared:thing">x</span>""",
        syntaxes=["rdfa"],
    )
    said = {fact.predicate.rpartition("/")[2] for fact in page.facts}
    assert said == {"name", "22-rdf-syntax-ns#type", "rdfa#usesVocabulary"}


def test_microdata_values(read):
    page = read("""<html lang="cs"><div itemscope itemtype="http://schema.org/Movie" itemref="far">
        <a itemprop="name" href="/film/7">Žár<script>track()</script></a>
        <meta itemprop="position" content="1.50">
        <time itemprop="dateCreated" datetime="1995-12">then</time>
        <img itemprop="image" src="data:image/png;base64,AAAA"><a itemprop="url" href="http://[">
        </a></div><p id="far" itemprop="genre">Krimi</p>""")
    assert page.terms("schema:name") == [Literal("Žár", language="cs")]
    assert page.terms("schema:dateCreated") == [Literal("1995-12", XSD.gYearMonth)]
    assert page["schema:genre"] == ["Krimi"]
    assert page.terms("schema:position") == [Literal("1.50")]
    assert sorted(page.reasons) == ["inline image", "not a URL"]


def test_items_that_refer_to_each_other_end(read):
    page = read("""<p id="a" itemprop="https://schema.org/knows" itemscope itemref="b a"></p>
        <p id="b" itemprop="https://schema.org/knows" itemscope itemref="a"></p>""")
    assert len(page.anywhere("schema:knows")) == 2
    assert page.reasons == ["itemref cycle"]


@pytest.mark.parametrize(
    "opening",
    [
        '<div itemprop="about" itemscope itemtype="http://schema.org/Thing">',
        '<div property="schema:about" typeof="schema:Thing">',
        '<div class="h-card p-org"><b class="p-name">a</b>',
    ],
)
def test_deep_nesting_is_read(read, opening):
    assert len(read(opening * 950).anywhere("rdf:type")) == 950


@pytest.mark.parametrize("opening", ['<div itemprop="name">', '<div property="schema:name">'])
def test_text_repeated_by_nesting_is_bounded_and_costs_only_its_syntax(read, opening):
    page = read(FILMS["json-ld"], "<div itemscope>", opening * 500, "word " * 20_000)
    assert page["schema:name"] == ["Heat"]
    assert page.reasons == ["too much embedded data"]


def metas(**properties):
    return "".join(
        f'<meta property="og:{name}" content="{text}">' for name, text in properties.items()
    )


def test_opengraph_alone_gives_a_useful_entity(read):
    page = read(metas(title="Heat | Films", site_name="Films", type="video.movie", image="/h.jpg"))
    assert (page["rdf:type"], page["schema:name"]) == (["schema:Movie"], ["Heat"])
    assert page["schema:image"] == ["https://films.example/h.jpg"]
    assert page["http://ogp.me/ns#title"] == ["Heat | Films"]


def test_opengraph_gives_way_and_does_not_guess(read):
    assert read(metas(type="article"))["rdf:type"] == []
    page = read(FILMS["json-ld"], metas(title="Watch Heat now", type="book"))
    assert (page["rdf:type"], page["schema:name"]) == (["schema:Movie"], ["Heat"])


def test_dublin_core(read):
    page = read("""<meta name="dc.title" lang="cs" content="Žár">
        <meta name="DC.type" content="Book">
        <meta name="DC.date.issued" content="1995"><link rel="DCTERMS.isPartOf" href="/series">
        <link rel="schema.DC" href="http://purl.org/dc/elements/1.1/">""")
    assert page.terms("dcterms:title") == [Literal("Žár", language="cs")]
    assert page.terms("schema:datePublished") == [Literal("1995", XSD.gYear)]
    assert page["dcterms:isPartOf"] == ["https://films.example/series"]
    assert page["rdf:type"] == ["schema:Book"]


@pytest.mark.parametrize(
    "markup",
    [
        """<article class="h-entry"><h1 class="p-name">Heat</h1>
        <a class="p-author h-card" href="/ann">Ann</a>
        <time class="dt-published" datetime="2020-01-02">""",
        """<article class="post hentry"><h1 class="entry-title">Heat</h1>
        <span class="author vcard"><a class="url fn" href="/ann">Ann</a></span>
        <abbr class="published" title="2020-01-02">Thursday</abbr>""",
    ],
)
def test_both_generations_of_microformats(read, markup):
    page = read(markup)
    assert (page["rdf:type"], page["schema:name"]) == (["schema:Article"], ["Heat"])
    assert page["schema:author schema:name"] == ["Ann"]
    assert page["schema:author schema:url"] == ["https://films.example/ann"]
    assert page.terms("schema:datePublished") == [Literal("2020-01-02", XSD.date)]


def test_a_firms_card_with_its_address(read):
    page = read("""<div class="vcard"><h1 class="fn org">Odeon</h1>
        <p class="adr"><span class="locality">Brno</span></p></div>""")
    assert page["rdf:type"] == ["schema:Organization"]
    assert page["schema:address schema:addressLocality"] == ["Brno"]
    assert page["schema:addressLocality"] == []


def test_classes_that_only_look_like_microformats(read):
    page = read("""<div class="hentry"></div><table class="infobox vevent"><tr>
        <th class="summary">Heat<td class="dtstart">1995</table>
        <table><tr class="vcard"><td class="fn">Thief</table>""")
    assert page.anywhere("rdf:type") == ["schema:Thing"]
    assert page.anywhere("schema:name") == ["Heat"]
