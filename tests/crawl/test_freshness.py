"""Crawling the same site again."""

import gzip
import signal

from support.crawls import CHALLENGE, Crawl, film, finish, host, until
from support.server import Reply, html, links, redirect

MODIFIED = "Wed, 01 Jan 2020 00:00:00 GMT"


def unchanged(validator, condition, value):
    def answer(hit):
        if hit.headers.get(condition) == value:
            return Reply(b"", 304)
        return Reply(film(validator), headers={validator: value})

    return answer


def test_a_revisit_replaces_withdraws_or_keeps(serve, tmp_path, location, cli):
    later = {
        "changed": film("New"),
        "missing": Reply("", 404),
        "gone": Reply("", 410),
        "failing": Reply("", 500),
        "walled": CHALLENGE,
        "empty": " \n",
        "closed": redirect("/maintenance.html", 302),
        "redesigned": html("<h2>Old</h2>"),
    }
    pages = {f"/film/{name}": [film("Old"), page] for name, page in later.items()}
    pages["/film/etag"] = unchanged("ETag", "If-None-Match", '"1"')
    pages["/film/date"] = unchanged("Last-Modified", "If-Modified-Since", MODIFIED)
    site = serve({"/": links(*pages), **pages, "/maintenance.html": film("Back soon")})
    entity = {"revisit": "0.01s", "fields": {"schema:name": {"css": "h1", "required": True}}}
    crawl = Crawl(tmp_path, host(site, film=entity), store=location)
    crawl.run()
    assert len(site.paths) == 11
    site.log.clear()
    report = crawl.run()
    assert crawl.names() == {
        "/film/changed": "New",
        "/film/failing": "Old",
        "/film/walled": "Old",
        "/film/empty": "Old",
        "/film/closed": "Old",
        "/film/redesigned": "Old",
        "/film/etag": "ETag",
        "/film/date": "Last-Modified",
    }
    asked = {hit.path: hit.headers for hit in site.log}
    assert "/" not in asked
    assert asked["/film/etag"]["If-None-Match"] == '"1"'
    assert asked["/film/date"]["If-Modified-Since"] == MODIFIED
    assert "1 × required field missing" in report
    assert "1 × empty page" in report
    status = cli("status", "--store", location).stdout
    assert f"{site.url}film/failing" in status
    assert "HTTP 500" in status


def test_a_failed_page_is_retried_with_back_off_and_again_on_the_next_run(serve, tmp_path):
    site = serve({"/": links("/film/1"), "/film/1": [*[Reply("", 502)] * 4, film("At last")]})
    crawl = Crawl(tmp_path, host(site))
    assert "1 × HTTP 502" in crawl.run("--retry-delay", "0.1")
    times = [hit.time for hit in site.log[2:]]
    assert [times[n + 1] - times[n] >= 0.1 * 2**n for n in range(3)] == [True] * 3
    crawl.run()
    assert crawl.names() == {"/film/1": "At last"}
    assert "no page is due yet" in crawl.run()
    assert len(site.paths) == 6


def test_sources_that_keep_failing_do_not_keep_the_entities_waiting(serve, tmp_path):
    hrefs = [f"/list/{n}" for n in range(12)]
    site = serve({"/": links(*hrefs, "/film/1"), "/film/1": film("A")}, CHALLENGE)
    crawl = Crawl(tmp_path, host(site, concurrency=1))
    assert "10 pages in a row" in crawl.run()
    crawl.run()
    assert crawl.names() == {"/film/1": "A"}


def test_a_changed_network_file_takes_effect(serve, tmp_path, location):
    page = Reply(html("<h1>Title</h1><h2>Subtitle</h2>"), headers={"ETag": '"1"'})
    site = serve({"/": links("/film/1", "/book/1", "/song/1")}, page)
    described = host(site)
    described["entities"]["song"] = {"pattern": "/song/.+"}
    crawl = Crawl(tmp_path, described, store=location)
    crawl.run()
    site.log.clear()
    described["entities"]["book"] = {
        "pattern": "/book/.+",
        "fields": {"schema:name": {"css": "h1"}},
    }
    described["entities"]["film"]["fields"] = {"schema:name": {"css": "h2"}}
    crawl.describe(described)
    crawl.run()
    assert sorted(site.paths) == ["/book/1", "/film/1"]
    assert not any("If-None-Match" in hit.headers for hit in site.log)
    assert crawl.names() == {"/film/1": "Subtitle", "/book/1": "Title"}


def test_watch_fetches_pages_as_they_fall_due(serve, tmp_path, cli):
    site = serve(
        {"/": links("/film/1"), "/film/1": [film("Old"), film("New", "/film/2")]}, film("2")
    )
    crawl = Crawl(tmp_path, host(site, film={"revisit": "0.5s"}))
    process = crawl.start("--watch")
    until(lambda: site.paths.count("/film/2") > 1)
    assert "A crawl has been running" in cli("status").stdout
    assert "Another crawl is using" in crawl.run(status=1)
    assert "Another crawl is using" in cli("hosts", "remove", site.url, "-y", status=1).stderr
    process.send_signal(signal.SIGINT)
    finish(process)
    assert crawl.names() == {"/film/1": "New", "/film/2": "2"}
    assert site.paths.count("/") == 1


def test_sitemaps_find_pages_and_say_which_have_changed(serve, tmp_path):
    named, listed = serve(default=film("A")), serve(default=film("B"))

    def urlset(changed):
        entry = "<url><loc>{}film/{}</loc><lastmod>{}</lastmod></url>".format
        entries = entry(named.url, 1, "2001-01-01") + entry(named.url, 2, changed)
        body = gzip.compress(f"<urlset>{entries}</urlset>".encode())
        return Reply(body, headers={"Content-Type": "application/gzip"})

    index = "".join(f"<sitemap><loc>{named.url}{n}</loc></sitemap>" for n in ("a.gz", "index.xml"))
    named.pages = {
        "/robots.txt": "Sitemap: /index.xml",
        "/index.xml": f"<sitemapindex>{index}</sitemapindex>",
        "/a.gz": [urlset("2001-01-01"), urlset("2999-01-01")],
    }
    listed.pages = {"/urls.txt": f"{listed.url}film/3\n{listed.url}other\n"}
    crawl = Crawl(tmp_path, host(named, sitemaps=True), host(listed, sitemaps=["/urls.txt"]))
    crawl.run()
    assert crawl.names() == {"/film/1": "A", "/film/2": "A", "/film/3": "B"}
    named.log.clear()
    crawl.run()
    assert sorted(named.paths) == ["/a.gz", "/film/2", "/index.xml"]


def test_hosts_are_reset_and_removed_only_when_confirmed(serve, tmp_path, cli):
    site = serve({"/": links("/film/1")}, film("A"))
    crawl = Crawl(tmp_path, host(site))
    crawl.run()
    name = site.origin.removeprefix("http://")
    for verb in ("reset", "remove"):
        cli("hosts", verb, name, input="n\n", status=1)
    assert f"{site.origin},2,0,0" in cli("hosts", "list", "--format", "csv").stdout
    cli("hosts", "reset", name, input="y\n")
    assert crawl.names() == {"/film/1": "A"}
    crawl.run()
    assert site.paths == ["/", "/film/1"] * 2
    assert site.origin in cli("hosts", "remove", f"{name}0"[:-2], status=2).stderr
    cli("hosts", "remove", site.url, "--yes")
    assert not crawl.triples()


def test_a_parts_triples_go_and_come_back_with_its_entity(serve, tmp_path):
    page = html(links("/more/1"))
    site = serve({"/": links("/film/1"), "/film/1": [page, Reply("", 404), page]}, film("Part"))
    part = {"link": {"css": "a"}, "fields": {"schema:name": {"css": "h1"}}}
    crawl = Crawl(tmp_path, host(site, film={"revisit": "0.01s", "parts": {"more": part}}))
    for names in ({"/film/1": "Part"}, {}, {"/film/1": "Part"}):
        crawl.run()
        assert crawl.names() == names


def test_a_page_that_keeps_lacking_a_required_field_is_left_alone(serve, tmp_path):
    site = serve({"/": links("/film/1")}, html("No heading"))
    crawl = Crawl(
        tmp_path, host(site, film={"fields": {"schema:name": {"css": "h1", "required": True}}})
    )
    reports = [crawl.run() for _ in range(3)]
    assert site.paths == ["/", "/film/1", "/film/1"]
    assert ["1 failed" in reports[0], "1 skipped" in reports[1]] == [True, True]
