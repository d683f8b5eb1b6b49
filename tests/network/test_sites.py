"""The bundled sites. The pages written here are fiction, in each site's markup."""

import json
import re
from importlib.resources import files

import pytest
import rdflib
from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

import artnet
from artnet.extraction.graph import extractor_for, route_of
from artnet.network.loading import BUNDLED
from artnet.web.page import Page
from support.server import html, links, redirect

S = rdflib.Namespace("http://schema.org/")
ORIGINS = {
    "csfd": "https://www.csfd.cz",
    "databazeknih": "https://www.databazeknih.cz",
    "isfdb": "https://www.isfdb.org",
    "wikipedia": "https://en.wikipedia.org",
}


def said(graph, subject):
    """Each predicate's sorted values as text, with a thing's name in place of the thing."""
    found = {}
    for predicate, value in graph.predicate_objects(rdflib.URIRef(subject)):
        text = str(graph.value(value, S.name) or value).removeprefix(str(S))
        found.setdefault(re.split("[/#]", predicate)[-1], []).append(text)
    return {name: " | ".join(sorted(values)) for name, values in found.items()}


def read(site, path, page):
    url = ORIGINS[site] + path
    return said(artnet.extract(page, url, site), route_of(url, extractor_for(site)).url)


def article(title, rows, rest=""):
    cells = "".join(
        f'<tr><th scope="row" class="infobox-label">{label}</th>'
        f'<td class="infobox-data">{value}</td></tr>'
        for label, value in rows.items()
    )
    return html(
        f'<h1 id="firstHeading"><span class="mw-page-title-main">{title}</span></h1>'
        f'<div id="mw-content-text"><section><table class="infobox ib-film"><tbody>{cells}'
        f"</tbody></table>{rest}</section></div>"
    )


def test_each_site_is_a_spider():
    loader = SpiderLoader(Settings({"SPIDER_MODULES": ["artnet.spiders.sites"]}))
    assert {name: loader.load(name).network for name in loader.list()} == {n: n for n in BUNDLED}


@pytest.mark.parametrize(
    ("site", "path", "address"),
    [
        ("csfd", "/film/7", "/film/7/prehled/"),
        ("csfd", "/film/7-2001-odysea/recenze/?page=2", "/film/7/prehled/"),
        ("csfd", "/film/7-a/galerie/plakaty/", "/film/7/prehled/"),
        ("csfd", "/film/7-a/8-serie-1/prehled/", "/film/8/prehled/"),
        ("csfd", "/tvurce/9-jana/biografie/", "/tvurce/9/prehled/"),
        ("csfd", "/uzivatel/1-jana/prehled/", None),
        ("csfd", "/diskuze/", None),
        ("databazeknih", "/knihy/mlha-7", "/prehled-knihy/mlha-7"),
        ("databazeknih", "/autori/jana-mlzna-9?x=1", "/autori/autor-9"),
        ("databazeknih", "/uzivatele/jana-1", None),
        ("isfdb", "/cgi-bin/pl.cgi?7+c", "/cgi-bin/pl.cgi?7"),
        ("isfdb", "/cgi-bin/edit/editpub.cgi?7", None),
        ("wikipedia", "/wiki/Fog:_A_Story", "/wiki/Fog:_A_Story"),
        ("wikipedia", "/wiki/User_talk:Jana", None),
    ],
)
def test_an_entity_has_one_address_and_users_pages_are_not_fetched(site, path, address):
    place = route_of(ORIGINS[site] + path, extractor_for(site))
    assert (place.url.removeprefix(ORIGINS[site]) if place.kind else None) == address


def test_a_wikipedia_film_in_the_present_design():
    hidden = '<span style="display: none;">&nbsp;(<span class="bday">1961-05-02</span>)</span>'
    rows = {
        "Directed by": "<style>ul{margin:0}</style>"
        '<a href="./Ida_Mist">Ida Mist</a><sup><a href="#n">[1]</a></sup>',
        "Screenplay by": 'Ida Mist and Tom Haze, Jr. (from a <a href="/wiki/Play">Play</a>)',
        "Starring": '<ul><li><a href="/w/index.php?title=Bo_Dew&amp;redlink=1">Bo Dew</a></li>'
        "<li>Émile Brume (voice)</li></ul>",
        "Music by": "<b>Score:</b><br>Al Frost",
        "<div>Release&nbsp;dates</div>": f"<ul><li>2 May 1961{hidden} (Cannes)<li>1962</ul>",
        "Running time": "94 minutes<sup>[2]</sup> (cut: 80 minutes)",
        "Countries": "<ul><li>France</li><li>Italy<sup>[3]</sup></li></ul>",
    }
    assert read("wikipedia", "/wiki/Fog_(film)", article("<i>Fog</i> (film)", rows)) == {
        "type": "Movie",
        "name": "Fog",
        "director": "Ida Mist",
        "author": "Ida Mist | Tom Haze",
        "actor": "Bo Dew | Émile Brume",
        "musicBy": "Al Frost",
        "datePublished": "1961-05-02",
        "duration": "PT1H34M",
        "countryOfOrigin": "France | Italy",
    }


@pytest.mark.parametrize(
    ("title", "heading", "names"),
    [
        ("Fog (1961 film)", "Fog", ["Fog", None]),
        ("Fog (and Rain)", "Fog (and Rain)", ["Fog (and Rain)", None]),
        ("Fog: The Series", "Fog", ["Fog: The Series", "Fog"]),
    ],
)
def test_a_wikipedia_title_loses_only_what_tells_articles_apart(title, heading, names):
    page = article(title, {"Starring": "Bo Dew"})
    page = page.replace("<tbody>", f'<tbody><tr><th colspan="2" class="summary">{heading}</th>')
    found = read("wikipedia", "/wiki/Fog", page)
    assert [found["name"], found.get("alternateName")] == names


def test_a_wikipedia_book_series_and_writer():
    book = {
        "Author": "Tom Haze",
        "Genre": '<a href="/wiki/Mystery">Mystery</a>, satire',
        "Publisher": "Dew, Frost and Company (US)<br>"
        '<a href="/wiki/Brume">Brume</a> (<a href="/wiki/UK">UK</a>)',
        "Publication date": "May 1958",
        "Publication place": "Ireland",
        "Pages": "xii, 1,024 pp (first edition)",
        '<a href="/wiki/ISBN">ISBN</a>': "<bdi>0-306-40615-2</bdi>",
    }
    assert read("wikipedia", "/wiki/Fog", article("Fog", book)) == {
        "type": "Book",
        "name": "Fog",
        "author": "Tom Haze",
        "genre": "Mystery | satire",
        "publisher": "Brume | Dew, Frost and Company",
        "datePublished": "1958",
        "countryOfOrigin": "Ireland",
        "numberOfPages": "1024",
        "isbn": "0-306-40615-2",
    }
    series = {"<abbr>No.</abbr> of seasons": "2", "Release": "May 2 –<br>June 9, 2004"}
    found = read("wikipedia", "/wiki/Fog", article("Fog", series))
    assert (found["type"], found["datePublished"]) == ("TVSeries", "2004")
    writer = {
        "Born": "Thomas Haze<br>c. 1901<br>Cork",
        "Died": "3 June 1980 (aged 79)",
        "Genre": "Satire",
    }
    assert read("wikipedia", "/wiki/Tom_Haze", article("Tom Haze", writer)) == {
        "type": "Person",
        "name": "Tom Haze",
        "birthDate": "1901",
        "deathDate": "1980-06-03",
    }


@pytest.mark.parametrize(
    ("rows", "paths", "described"),
    [
        ({"Directed by": links("/wiki/Ida"), "Country": links("/wiki/Italy")}, ["/wiki/Ida"], True),
        ({"Born": links("/wiki/Cork")}, ["/wiki/Fog"], True),
        ({"Mayor": links("/wiki/Ida")}, [], False),
    ],
)
def test_wikipedia_is_followed_only_between_works_and_makers(rows, paths, described):
    extractor, url = extractor_for("wikipedia"), "https://en.wikipedia.org/wiki/A"
    page = Page(article("A", rows, f"<i>{links('/wiki/Fog')}</i>{links('/wiki/Rain')}"), url)
    reading = extractor.read_whole(page, *route_of(url, extractor)[1:], url)
    assert [link.url.removeprefix(ORIGINS["wikipedia"]) for link in reading.links] == paths
    assert bool(reading.statements) == described


def test_a_csfd_episode_without_its_reviews():
    review = {"@type": "Review", "author": {"name": "divak77"}, "reviewBody": "Nuda."}
    data = {"@context": "https://schema.org", "@type": "Movie", "review": review}
    page = html(
        '<div class="film-header-name"><h1>Mlha (S01E02)</h1>'
        '<span class="type">(epizoda)</span></div>'
        '<div class="film-info-content"><div class="origin">Česko, <span>1999, </span>'
        "52 min (Alternativní 60 min)</div></div>",
        '<link rel="canonical" href="https://www.csfd.cz/film/7-a/8-mlha/prehled/">'
        f'<script type="application/ld+json">{json.dumps(data)}</script>',
    )
    assert read("csfd", "/film/8/", page) == {
        "type": "TVEpisode",
        "name": "Mlha",
        "countryOfOrigin": "Česko",
        "datePublished": "1999",
        "duration": "PT52M",
        "isPartOf": "https://www.csfd.cz/film/7/prehled/",
    }


def test_makers_lives_on_csfd_databaze_knih_and_isfdb():
    csfd = (
        '<div class="creator-profile"><h1>Jana Mlžná</h1><div class="creator-profile-content">'
        '<p>nar. 1916 <span class="info-place">Brno</span></p>'
        '<p>zem. 04.03.1990 <span class="info-place">Praha</span></p></div></div>'
    )
    knih = (
        '<div id="left_less"><h1>Jana Mlžná</h1>'
        '<h2><a href="/autori/j-m-9">J. M.</a> pseudonym</h2>'
        '<h3><a href="/filtrovani-autoru?nationId=1">česká</a>, 1916 - 1990</h3></div>'
        '<script type="application/ld+json">{"deathDate": "1990-03-04"}</script>'
    )
    isfdb = (
        '<div class="ContentBox"><ul><li><b>Author:</b> Jana Mlžná<span class="recordID">9</span>'
        "<li><b>Legal Name:</b> Mlžná, Jana Eva<li><b>Birthdate:</b> 1916"
        "<li><b>Deathdate:</b> 4 March 1990</ul></div>"
    )
    life = {"type": "Person", "name": "Jana Mlžná", "birthDate": "1916", "deathDate": "1990-03-04"}
    assert read("csfd", "/tvurce/9/", csfd) == life | {"birthPlace": "Brno"}
    assert read("databazeknih", "/autori/j-9", knih) == life | {
        "alternateName": "J. M.",
        "nationality": "česká",
    }
    assert read("isfdb", "/cgi-bin/ea.cgi?9", isfdb) == life | {"alternateName": "Jana Eva Mlžná"}


def test_the_saved_pages_give_their_labelled_names_years_and_directors(shared):
    folder = shared / "data/artnet"
    for name, page in json.loads((folder / "expected.json").read_text("utf-8")).items():
        site = next(site for site, origin in ORIGINS.items() if page["url"].startswith(origin))
        found = read(site, page["url"].removeprefix(ORIGINS[site]), (folder / name).read_bytes())
        if page["kind"] in ("challenge", "listing") or page["layout"] == "2020":
            assert not found, name
            continue
        labels = {key: " | ".join(sorted(values)) for key, values in page["facts"].items()}
        assert found.get("name") == labels.get("name"), name
        assert found.get("datePublished", "")[:4] == labels.get("year", ""), name
        assert found.get("director") == labels.get("director"), name


@pytest.fixture
def crawl(run, tmp_path):
    """Crawls a bundled site's rules on a loopback server, and returns the store's graph."""

    def start(name, site, *options, seed="/"):
        text = files("artnet.network").joinpath("sites", f"{name}.yaml").read_text("utf-8")
        (tmp_path / "n.yaml").write_text(text.replace(ORIGINS[name], site.origin), "utf-8")
        run("crawl", "n.yaml", site.origin + seed, "--delay", 0, "-o", "out.nt", *options)
        return rdflib.Graph().parse(tmp_path / "out.nt")

    return start


def saved(shared, name):
    return (shared / "data/artnet" / name).read_bytes()


def test_a_crawl_of_saved_csfd_films_reads_each_once_through_its_redirect(shared, serve, crawl):
    slugs = {
        "535121-na-spatne-strane": "film-na-spatne-strane-2026.html",
        "99999-the-loan-shark": "film-loan-shark-2026.html",
        "71924-kralovstvi": "series-kralovstvi-2026.html",
    }
    site = serve({"/": links(*(f"/film/{slug}/{tab}" for slug in slugs for tab in ("", "videa/")))})
    for slug, name in slugs.items():
        site.pages[f"/film/{slug.partition('-')[0]}/prehled/"] = redirect(f"/film/{slug}/prehled/")
        site.pages[f"/film/{slug}/prehled/"] = saved(shared, f"www.csfd.cz/{name}")
    graph = crawl("csfd", site, "--depth", 1)
    films = [said(graph, f"{site.url}film/{number}/prehled/") for number in (535121, 99999, 71924)]
    assert [(film["name"], film["datePublished"], film["director"]) for film in films] == [
        ("Na špatné straně", "2018", "S. Craig Zahler"),
        ("The Loan Shark", "1912", "Otis Turner"),
        ("Království", "1994", "Lars von Trier | Morten Arnfred"),
    ]
    assert sorted(site.paths) == sorted(site.pages)


def test_a_crawl_of_a_saved_book_makes_its_second_request(shared, serve, crawl):
    path = "/prehled-knihy/postovni-urad-1781"
    site = serve(
        {
            "/": links("/knihy/postovni-urad-1781"),
            path: saved(shared, "www.databazeknih.cz/book-postovni-urad-1781.html"),
            "/book-detail-more-info/1781": saved(shared, "www.databazeknih.cz/more-info-1781.html"),
        }
    )
    book = said(crawl("databazeknih", site), site.origin + path)
    assert (book["name"], book["author"]) == ("Poštovní úřad", "Charles Bukowski")
    assert (book["numberOfPages"], book["translator"]) == ("136", "Ladislav Šenkyřík")


def test_an_older_csfd_layout_raises_the_redesign_warning(shared, serve, crawl, cli):
    site = serve()

    def crawl_films(numbers, year):
        paths = [f"/film/{number}/prehled/" for number in numbers]
        page = saved(shared, f"www.csfd.cz/film-na-spatne-strane-{year}.html")
        site.pages |= {f"/{year}": links(*paths), **dict.fromkeys(paths, page)}
        crawl("csfd", site, "--depth", 1, seed=f"/{year}")

    crawl_films(range(1, 9), 2026)
    assert "redesigned" not in cli("status").output
    crawl_films(range(9, 17), 2020)
    assert re.search(r"schema:name of film .* redesigned", cli("status").output)
