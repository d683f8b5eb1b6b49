"""From the overview's counts to the pages behind them, on either database."""

from pathlib import Path

import psycopg
import pytest
from playwright.sync_api import expect

from artnet.store import open_store
from support.crawls import Crawl, film, host, until
from support.server import Reply, html, links, redirect
from support.stores import put

LONG = "/film/" + "a-very-long-name-" * 12
expect.set_options(timeout=60_000)


def test_each_count_leads_to_its_pages_and_their_causes(tab, explore, serve, location, tmp_path):
    dated = {f"/film/{n}": html(f"<h1>{n}</h1><i>199{n}</i>") for n in range(2)}
    pages = {"/film/old": redirect("/film/1"), LONG: Reply("", 400), **dated}
    pages["/film/odd"] = html("<h1>Odd</h1><i>n/a</i>")
    site = serve({"/": links(*pages), **pages})
    fields = {"schema:name": {"css": "h1"}, "schema:datePublished": {"css": "i", "as": "year"}}
    said = Crawl(tmp_path, host(site, film={"fields": fields}), store=location).run()
    assert "4 read, 1 redirected, 1 failed" in said
    home = str(explore(location).base_url)
    tab.goto(home)
    expect(tab.locator("#last")).to_contain_text("4 read, 1 redirected, 1 failed")
    expect(tab.locator("#done")).to_have_text("4")

    tab.get_by_role("link", name="67%").click()
    expect(tab.locator("tbody tr")).to_have_count(1)
    expect(tab.locator("tbody")).to_contain_text("not a year")
    tab.get_by_role("link", name=f"{site.url}film/odd").click()
    expect(tab.locator("main")).to_contain_text("n/a")

    for part, row, rows in (("Pages not read", "HTTP 400", 1), ("types", "Movie", 3)):
        tab.goto(home)
        tab.locator(f"[data-live='{part}'] tr", has_text=row).locator(".number a").click()
        expect(tab.locator("tbody tr")).to_have_count(rows)
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(home)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.get_by_role("link", name=site.origin + LONG).click()
    expect(tab.locator("#ending")).to_contain_text("failed: HTTP 400")
    tab.goto(f"{home}entity?iri={site.origin}{LONG}")
    expect(tab.locator("#ending")).to_contain_text("HTTP 400")


def test_a_refresh_keeps_focus_and_selection_and_a_lost_connection_shows(tab, explore, tmp_path):
    with open_store(tmp_path / "s.db", create=True) as store:
        put(store, "https://films.example/1")
        tab.goto(str(explore(tmp_path / "s.db").base_url))
        link = tab.locator("[data-live=hosts]").get_by_role("link", name="films.example")
        link.evaluate("link => { link.focus(); getSelection().selectAllChildren(link) }")
        put(store, "https://books.example/1")
        put(store, "https://films.example/2")
        expect(tab.locator("[data-live=hosts]")).to_contain_text("books.example")
    expect(link).to_be_focused()
    assert tab.evaluate("String(getSelection())") == "films.example"
    tab.context.set_offline(True)
    expect(tab.locator("#lost")).to_contain_text("The connection is lost")
    tab.context.set_offline(False)
    expect(tab.locator("#lost")).to_be_hidden()


@pytest.mark.slow
def test_the_explorer_follows_a_store_that_is_made_anew(explore, serve, location, tmp_path):
    site = serve({"/": links("/film/1"), "/film/1": film("Before")})
    crawl = Crawl(tmp_path, host(site), store=location)
    crawl.run()
    client, query = explore(location), {"query": "SELECT ?name { ?film schema:name ?name }"}
    assert "Before" in client.get("/sparql", params=query).text
    assert "Before" in client.get("/search?q=before").text
    if "://" in location:
        with psycopg.connect(location) as connection:
            connection.execute("DROP SCHEMA artnet CASCADE")
    else:
        Path(location).unlink()
    assert "Nothing here yet" in client.get("/").text
    site.pages["/film/1"] = film("After")
    crawl.run()
    assert (
        "After" in until(lambda: (r := client.get("/sparql", params=query)).is_success and r).text
    )
    assert "film/1" in client.get("/search?q=after").text
