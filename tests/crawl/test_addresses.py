"""One crawl of a site with every kind of redirect, canonical link and robots directive."""

from collections import Counter

import pytest

from support.crawls import CHALLENGE, Crawl, film, host
from support.server import Reply, Site, html, links, redirect


def behind_cookie(name, target):
    def answer(hit):
        if f"{name}=1" in hit.headers.get("Cookie", ""):
            return film(name)
        return redirect(target, 302, **({"Set-Cookie": f"{name}=1"} if name == "same" else {}))

    return answer


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


PAGES = {
    "/film/7": redirect("/film/7-title/"),
    "/film/7-title/": film("Seven"),
    "/film/8-title/": film("Eight"),
    "/film/8": [Reply("", 503), redirect("/film/8-title/")],
    "/film/same": behind_cookie("same", "/film/same"),
    "/film/bounce": behind_cookie("bounce", "/consent"),
    "/consent": redirect("/film/bounce", 302, **{"Set-Cookie": "bounce=1; Path=/"}),
    "/film/order?a=1&z=2": redirect("/film/order?z=2&a=1"),
    "/film/order?z=2&a=1": film("Order"),
    "/film/loop": redirect("/film/pool"),
    "/film/pool": redirect("/film/loop"),
    "/film/checked-1": redirect("/film/check", 302),
    "/film/checked-2": redirect("/film/check", 302),
    "/film/check": Reply(CHALLENGE, wait=0.3),
    "/film/refresh": html(head='<meta http-equiv="refresh" content="0; url=/film/fresh">'),
    "/film/fresh": film("Fresh"),
    "/film/copy": film("Original", head=canonical("/film/original")),
    "/film/homely": film("Homely", head=canonical("/")),
    "/film/deleted": redirect("/"),
    "/film/members": redirect("/login?next=/film/members", 302),
    "/film/listed": redirect("/list"),
    "/film/away": redirect("http://elsewhere.invalid/"),
    "/film/file": redirect("file:///etc/hostname"),
    "/film/secret": redirect("/film/private"),
    "/film/raw": redirect("/film/žena".encode().decode("latin-1")),
    "/film/%C5%BEena": film("Žena"),
    "/film/noindex": film("Hidden", "/film/behind", head='<meta name=robots content="noindex">'),
    "/film/behind": film("Behind"),
    "/film/nofollow": Reply(film("Alone", "/film/unlinked"), headers={"X-Robots-Tag": "nofollow"}),
    "/film/cut": Reply(b'<h1>Cut</h1><meta http-equiv="Content-Type" content="text/html; char'),
    "/film/fan": html(
        '<h1>Fan</h1><p><a href="/film/7?utm_source=x#top"></a><a href="/film/copy">'
    ),
    "/list": html(),
    "/robots.txt": "User-agent: *\nDisallow: /film/private",
}
UNLINKED = ("/film/fresh", "/film/behind", "/film/%C5%BEena", "/film/order?z=2&a=1", "/consent")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    hrefs = [path for path in PAGES if path not in UNLINKED]
    site = Site(
        {**PAGES, "/": links("http://[broken", "javascript:go()", "mailto:a@b.example", *hrefs)}
    )
    fields = {"schema:name": {"css": "h1"}, "schema:about": {"css": "p a", "as": "link"}}
    crawl = Crawl(tmp_path_factory.mktemp("crawl"), host(site, film={"fields": fields}))
    crawl.report, crawl.site = crawl.run(), site
    site.close()
    return crawl


def test_each_entity_has_one_address(crawled):
    assert crawled.names() == {
        "/film/7-title/": "Seven",
        "/film/8-title/": "Eight",
        "/film/same": "same",
        "/film/bounce": "bounce",
        "/film/order?a=1&z=2": "Order",
        "/film/fresh": "Fresh",
        "/film/original": "Original",
        "/film/homely": "Homely",
        "/film/%C5%BEena": "Žena",
        "/film/behind": "Behind",
        "/film/nofollow": "Alone",
        "/film/cut": "Cut",
        "/film/fan": "Fan",
    }


def test_links_to_any_address_reach_the_entity(crawled):
    targets = [o for _, p, o in crawled.triples() if p == "<http://schema.org/about>"]
    assert targets == [f"<{crawled.site.url}film/{name}>" for name in ("7-title/", "original")]


def test_a_page_is_read_once_however_it_is_reached(crawled):
    hits = Counter(crawled.site.paths)
    assert [hits[path] for path in ("/film/7-title/", "/film/8-title/", "/")] == [1, 1, 1]
    assert not hits.keys() & {"/film/unlinked", "/film/private", "/login?next=/film/members"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("loop", "too many redirects"),
        ("checked-1", "bot challenge"),
        ("checked-2", "bot challenge"),
        ("deleted", "not-found page"),
        ("members", "login wall"),
        ("listed", "redirect to a source"),
        ("away", "redirect to another host"),
        ("file", "not http or https"),
    ],
)
def test_a_redirect_that_leads_nowhere_is_named(crawled, path, cause):
    page = crawled.page(f"{crawled.site.url}film/{path}")
    assert page.entity == page.url
    assert page.cause.startswith(cause)
    assert cause in crawled.report


def test_a_redirect_does_not_get_round_robots_txt(crawled):
    assert crawled.page(f"{crawled.site.url}film/private").cause == "forbidden by robots.txt"


def test_bad_links_are_counted(crawled):
    assert "2 × not http or https" in crawled.report
    assert "1 × not a URL" in crawled.report


def test_traps_end_and_are_named(serve, tmp_path):
    def trap(hit):
        if hit.path.startswith("/list/month/"):
            year, month = divmod(int(hit.path[12:16]) * 12 + int(hit.path[17:]), 12)
            return html(f"<h1>No events</h1>{links(f'/list/month/{year}-{month + 1:02}')}")
        return html(links(f"{hit.path}more/"))

    site = serve({"/": links("/list/month/2020-01", "/list/deep/"), "/robots.txt": ""}, trap)
    report = Crawl(tmp_path, host(site)).run()
    assert "crawler trap: endless calendar" in report
    assert "crawler trap: growing URL" in report
    assert len(site.paths) < 100
