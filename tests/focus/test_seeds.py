import json
from urllib.parse import parse_qs, urlsplit

import pytest

from artnet import ArtNetError, Topic
from artnet.focus.seeds import query_for, search_mediawiki, search_searxng
from support.server import Reply


def service(serve, path, answer):
    def reply(hit):
        if urlsplit(hit.path).path != path:
            return Reply("missing", 404)
        return Reply(json.dumps(answer(site.origin)), headers={"Content-Type": "application/json"})

    site = serve(default=reply)
    return site


def asked(site):
    return {key: value for key, (value,) in parse_qs(urlsplit(site.paths[-1]).query).items()}


@pytest.mark.parametrize(
    ("text", "query"),
    [("birds: nests, eggs", "birds"), ("mouse (animal)", "mouse animal"), ("wn:owl-noun-1", "owl")],
)
def test_the_query_is_the_topics_subject(text, query):
    assert query_for(Topic(text)) == query


@pytest.mark.parametrize(
    ("given", "api"),
    [
        ("/", "/w/api.php"),
        ("/wiki/Main_Page", "/w/api.php"),
        ("", "/api.php"),
        ("/x/api.php", "/x/api.php"),
    ],
)
def test_mediawiki_gives_articles_by_rank(serve, given, api):
    def answer(origin):
        pages = {
            "3": {"index": 2, "fullurl": f"{origin}/b"},
            "9": {"index": 1, "fullurl": f"{origin}/a"},
        }
        return {"batchcomplete": "", "query": {"pages": pages}}

    wiki = service(serve, api, answer)
    assert search_mediawiki(wiki.origin + given, "sýc & owl", "Me") == [
        f"{wiki.url}a",
        f"{wiki.url}b",
    ]
    assert (
        asked(wiki).items()
        >= {
            "action": "query",
            "generator": "search",
            "gsrsearch": "sýc & owl",
            "inprop": "url",
        }.items()
    )
    assert wiki.log[-1].headers["User-Agent"] == "Me"


def test_searxng_gives_only_usable_results(serve):
    def answer(origin):
        urls = [
            f"{origin}/a",
            f"{origin}/a",
            "magnet:?xt=1",
            None,
            "http://127.0.0.2/",
            f"{origin}/b",
        ]
        return {"results": [*({"url": url} for url in urls), "junk"]}

    searx = service(serve, "/search", answer)
    assert search_searxng(searx.url, "owls", "Me") == [f"{searx.url}a", f"{searx.url}b"]
    assert asked(searx) == {"q": "owls", "format": "json"}


@pytest.mark.parametrize(
    ("search", "reply", "message"),
    [
        (search_searxng, Reply("no", 403), "Add json to search.formats"),
        (search_searxng, '{"results": []}', "finds nothing for 'owls'"),
        (search_searxng, "<html>", "did not answer in JSON"),
        (search_mediawiki, '{"batchcomplete": ""}', "finds nothing"),
        (search_mediawiki, '{"query": {"pages": 7}}', "finds nothing"),
        (search_mediawiki, '{"error": {"info": "You need read permission."}}', "read permission"),
        (search_mediawiki, Reply("", 500), "answered 500"),
    ],
)
def test_a_failed_search_says_why(serve, search, reply, message):
    with pytest.raises(ArtNetError, match=message):
        search(serve(default=reply).url, "owls", "Me")


def test_a_busy_wiki_is_not_reported_as_missing(serve):
    wiki = serve(default=lambda hit: Reply("", 429 if hit.path.startswith("/w/") else 404))
    with pytest.raises(ArtNetError, match=r"/w/api\.php.*answered 429"):
        search_mediawiki(wiki.url, "owls", "Me")
    assert len(wiki.log) == 1


def test_a_wiki_with_short_urls_names_its_api(serve):
    wiki = service(serve, "/mw/api.php", lambda at: {"query": {"pages": [{"fullurl": f"{at}/A"}]}})
    wiki.pages["/Main_Page"] = '<link rel="EditURI" href="/mw/api.php?action=rsd">'
    assert search_mediawiki(f"{wiki.url}Main_Page", "owls", "Me") == [f"{wiki.url}A"]


def test_searxng_is_told_a_language_and_its_silent_engines_are_named(serve):
    searx = service(serve, "/search", lambda _: {"unresponsive_engines": [["brave", "timeout"]]})
    with pytest.raises(ArtNetError, match=r"no answer from its search engines \(brave: timeout"):
        search_searxng(searx.url, "owls", "Me")
    assert searx.log[0].headers["Accept-Language"]
