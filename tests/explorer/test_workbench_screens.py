"""Point and click, and running from the browser."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from artnet.network.loading import parse_network
from artnet.store import open_store
from support.matching import configure, film, joined
from support.server import Site
from support.stores import put

expect.set_options(timeout=60_000)
TITLES = ["8mm", "Brazil", "Heat", "Go"]
COVER = "<p style='position: fixed; inset: 0'>Sale</p>"
PAGES = {
    "/": "".join(f"<li><a href=/film/{n}>{t}</a> <b>${n + 5}</b>" for n, t in enumerate(TITLES)),
    **{
        f"/film/{n}": f"<h1>{t}</h1><p class=tag>Tag {t}<p class=by><a href=/who/{n}>Ann {t}</a>"
        for n, t in enumerate(TITLES[:3])
    },
    "/film/3": "<p>Withdrawn</p>",
    **{f"/who/{n}": f"<h1>Ann {t}</h1>{COVER}" for n, t in enumerate(TITLES[:3])},
}


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    folder, site = tmp_path_factory.mktemp("clicks"), Site(PAGES)
    crawl = [sys.executable, "-m", "artnet", "crawl", site.url, "--archive", "--delay", "0"]
    subprocess.run(crawl, cwd=folder, check=True, capture_output=True)
    yield site, folder / "artnet.db"
    site.close()


def pick(tab, text, field, button="Add"):
    tab.frame_locator("#page").get_by_role("button", name=text, exact=True).first.click()
    tab.locator("#field").fill(field)
    tab.get_by_role("button", name=button, exact=True).click()
    expect(tab.locator("#outcome")).to_have_attribute("aria-busy", "false")


@pytest.mark.slow
def test_one_file_from_two_kinds_and_a_listing(tab, explore, archived, tmp_path):
    site, store = archived
    start = f"{explore(store).base_url}learn/page?url={site.url}"
    tab.goto(f"{start}film/0")
    pick(tab, "Tag 8mm", "name")
    pick(tab, "8mm", "name", "Replace")
    pick(tab, "Ann 8mm", "written by")
    tab.get_by_label("Type of written by").select_option("link")
    expect(tab.locator("#trial")).to_contain_text(f"→ {site.url}who/1")
    expect(tab.locator("#trial .nothing")).to_contain_text("/film/3")

    pick(tab, "Tag 8mm", "1!")
    expect(tab.locator("#status")).to_contain_text("cannot name a field")
    expect(tab.locator("#picks li")).to_have_count(2)
    expect(tab.locator("#trial")).to_contain_text("Brazil")

    tab.goto(start)
    tab.get_by_label("This page lists records").check()
    for number, title in enumerate(TITLES[:2], 1):
        tab.locator("#record").select_option(str(number))
        pick(tab, title, "name")
        pick(tab, f"${number + 4}", "price")
    expect(tab.locator("#trial")).to_contain_text("$8")

    tab.goto(f"{start}who/0")
    tab.get_by_label("Plain view").check()
    pick(tab, "Ann 8mm", "name")
    tab.locator("#entity").fill("writer")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    (host,) = parse_network(download.value.path().read_text(), "built.yaml").hosts
    assert [kind.name for kind in host.entities] == ["film", "writer"]
    assert host.sources[0].records

    tab.reload()
    expect(tab.locator("#entity")).to_have_value("writer")
    tab.locator("#further-url").fill(f"{site.url}film/1")
    tab.get_by_role("button", name="Show it too").click()
    expect(tab.locator("#trial .nothing")).to_contain_text("does not match the pattern")


@pytest.mark.slow
def test_a_file_is_saved_and_crawled_with_the_token(tab, explore, archived, tmp_path, monkeypatch):
    site, store = archived
    monkeypatch.chdir(tmp_path)
    client = explore(tmp_path / "new.db", archive=store.with_suffix(".db.archive"), token="sesame")
    for path in ("/run/act?action=stop", "/run/save"):
        assert client.post(path).status_code == 403
    assert client.get("/run?token=wrong").status_code == 403

    tab.goto(f"{client.base_url}run?token=sesame")
    tab.goto(f"{client.base_url}learn/page?url={site.url}film/0")
    pick(tab, "8mm", "name")
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("#saved")).to_have_text("Saved as explorer.yaml.")
    tab.get_by_role("link", name="Run").click()
    tab.get_by_label("Most pages").fill("2")
    tab.get_by_role("button", name="Start").click()
    expect(tab.locator("#state")).to_have_text("has ended")
    expect(tab.locator("#output")).to_contain_text("Triples")

    tab.get_by_role("button", name="Start").click()
    tab.get_by_role("button", name="Stop").click()
    expect(tab.locator("#state")).to_contain_text("has ended")


def test_without_edit_nothing_runs(explore, archived):
    response = explore(archived[1]).post("/run/act?action=crawl&token=")
    assert (response.status_code, "--edit" in response.text) == (403, True)


@pytest.mark.parametrize(
    "line",
    [
        "entities: {a: {pattern: /a, scrapers: [mine.read]}}",
        "cookies: cookies.txt",
        "headers: {A: '${KEY}'}",
        "seeds: ['/${KEY}']",
    ],
)
def test_a_file_from_the_browser_names_no_code_file_or_secret(explore, archived, line):
    site, store = archived
    client, text = explore(store, token="sesame"), f"hosts:\n- base_url: {site.url}\n  {line}\n"
    client.get("/run?token=sesame")
    picks = [{"url": f"{site.url}film/0", "field": "name", "text": "8mm"}]
    for response in (
        client.post("/run/save", content=text),
        client.post("/learn/rules", json={"picks": picks, "base": text}),
    ):
        assert (response.status_code, "made in the browser" in response.text) == (400, True)


@pytest.mark.slow
def test_a_doubtful_match_is_decided_side_by_side(tab, explore, location):
    with open_store(location, create=True) as store:
        configure(store, "match: schema:CreativeWork")
        put(store, "http://a.example/1", film("The Heron Moves"))
        put(store, "http://a.example/2", film("The Heron Moves"))
        put(store, "http://b.example/1", film("The Heron Moves"))
        assert not joined(store)
    client = explore(location, token="sesame")
    assert client.post("/run/decide?same=yes").status_code == 403
    tab.goto(f"{client.base_url}run?token=sesame")
    tab.get_by_role("link", name="doubtful matches").click()
    expect(tab.locator("table").first).to_contain_text("The Heron Moves")
    with tab.expect_navigation():
        tab.get_by_role("button", name="The same").first.click()
    with open_store(location) as store:
        assert len(joined(store)) == 1
