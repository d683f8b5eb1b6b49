"""What only a whole crawl shows of how pages are read."""

import sqlite3
from contextlib import closing

from support.crawls import Crawl, film, host
from support.server import Reply, links


def test_untidy_pages_cost_only_themselves(serve, tmp_path):
    canonical = "<link rel=canonical href=/film/a>"
    pages = {
        **{f"/film/{name}": film(name.upper(), head=canonical) for name in "abc"},
        "/film/a-print": film("A", head=canonical),
        "/film/private": Reply(film("Private"), headers={"X-Robots-Tag": "mybot: noindex"}),
        "/film/huge": film("Huge") + "<p>x" * 600_000,
        "/film/misdeclared": Reply(
            "<h1>Kůň</h1>".encode("cp1250"), headers={"Content-Type": "text/html; charset=utf-8"}
        ),
    }
    site = serve({"/": links(*pages, f"/film/{'abcde-' * 10}.jpg"), **pages})
    pattern = {"pattern": "/film/([a-z0-9]+-?)+"}
    crawl = Crawl(tmp_path, host(site, film=pattern, force_charset="windows-1250"))
    report = crawl.run("--user-agent", "MyBot/1.0")
    assert crawl.names() == {
        "/film/a": "A",
        "/film/b": "B",
        "/film/c": "C",
        "/film/misdeclared": "Kůň",
    }
    assert "canonical link to a different page" in report
    assert "too many elements" in report


def test_a_page_that_an_older_version_read_is_read_anew_when_it_is_due(serve, tmp_path):
    def answer(hit):
        if hit.headers.get("If-None-Match"):
            return Reply(b"", 304)
        return Reply(film(f"Reading {site.paths.count('/film/1')}"), headers={"ETag": '"1"'})

    def change(sql):
        with closing(sqlite3.connect(crawl.store)) as store, store:
            store.execute(f"UPDATE pages SET {sql}")

    site = serve({"/": links("/film/1"), "/film/1": answer})
    crawl = Crawl(tmp_path, host(site))
    crawl.run()
    change("fingerprint = substr(fingerprint, 1, instr(fingerprint, '@')) || '1'")
    crawl.run()
    assert crawl.names() == {"/film/1": "Reading 1"}
    for _ in range(2):  # The second time, the 304 is believed.
        change("due_at = 1")
        crawl.run()
        assert crawl.names() == {"/film/1": "Reading 2"}
    assert site.paths.count("/film/1") == 3
