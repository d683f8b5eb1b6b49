"""Real applications, crawled with YAML alone."""

import os

import pytest

from artnet.focus.seeds import search_mediawiki
from support.crawls import Crawl
from support.wikis import PASSWORD, dokuwiki, mediawiki

pytestmark = pytest.mark.slow
ENV = os.environ | {"WIKI_PASSWORD": PASSWORD}
TITLES = [*(f"Film {n}" for n in range(8)), "Schindler's List"]


def requests(folder):
    return (folder / "requests.log").read_text().splitlines()


def entity(pattern, css):
    return {"page": {"pattern": pattern, "fields": {"schema:name": {"css": css}}}}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mediawiki")
    pages = dict.fromkeys(TITLES, "A film.") | {"Schindler's List": "About a factory."}
    with mediawiki(folder, {"Main Page": " ".join(f"[[{t}]]" for t in TITLES), **pages}) as url:
        yield url, folder


@pytest.mark.parametrize("query", ["factory", "Schindler"])
def test_mediawiki_is_searched_by_title_and_text_from_any_page(wiki, query):
    url, folder = wiki
    (folder / "private").unlink(missing_ok=True)
    found = search_mediawiki(f"{url}index.php/Main_Page", query, "Test")
    assert found[0] == f"{url}index.php/Schindler%27s_List"


def test_a_private_mediawiki_whose_sessions_end_midway(wiki, tmp_path):
    url, folder = wiki
    (folder / "private").touch()
    (folder / "requests.log").write_text("")
    (folder / "expire").write_text("12")
    form = {"wpName": "Ann", "wpPassword": "${WIKI_PASSWORD}"}
    crawl = Crawl(
        tmp_path,
        {
            "base_url": url,
            "delay": 0,
            "embedded": False,
            "seeds": ["/index.php/Main_Page", "/index.php/Schindler's_List"],
            "login": {"url": "/index.php?title=Special:UserLogin", "form": form},
            "sources": [".*Logout.*"],
            "entities": entity("/index.php/(?!.*:)[^?]+", "h1"),
        },
    )
    assert "link that logs out" in crawl.run(env=ENV)
    assert sorted(crawl.names().values()) == sorted(["Main Page", *TITLES])
    assert sum(line.startswith("POST") for line in requests(folder)) == 2
    assert not any("Logout" in line for line in requests(folder))


def test_a_private_dokuwiki_whose_sessions_keep_ending(tmp_path):
    pages = {f"film{n}": f"====== Film {n} ======" for n in range(12)} | {"staff": "Secret"}
    start = "====== Start ======\n" + " ".join(f"[[{name}]]" for name in pages)
    with dokuwiki(tmp_path, {"start": start, **pages}, lifetime=13) as url:
        form = {"u": "ann", "p": "${WIKI_PASSWORD}"}
        described = {
            "base_url": url,
            "delay": 0,
            "concurrency": 2,
            "seeds": ["/doku.php?id=start"],
            "login": {"url": "/doku.php?do=login", "form": form, "logged_in": "li.logout"},
            "entities": entity(r"/doku.php\?id=\w+", ".page h1"),
        }
        crawl = Crawl(tmp_path / "crawl", described)
        crawl.run(env=ENV)
    assert {f"Film {n}" for n in range(12)} <= set(crawl.names().values())
    assert sum(line.startswith("POST") for line in requests(tmp_path)) > 1
