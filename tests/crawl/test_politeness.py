"""One crawl of many hosts side by side, judged by each server's own clock."""

import time
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest

from support.crawls import CHALLENGE, Crawl, film, host
from support.machine import free_port
from support.server import Reply, Site, links, redirect


def films(count, robots=None, default=None, **pages):
    site = {
        "/": links(*(f"/film/{n}" for n in range(count))),
        "/robots.txt": robots or Reply("", 404),
    }
    return Site(site | {f"/film/{n[1:]}": page for n, page in pages.items()}, default or film("A"))


def gaps(site):
    return [after.time - before.time for before, after in pairwise(site.log)]


def in_two_seconds(_):
    return Reply("", 503, {"Retry-After": formatdate(time.time() + 3, usegmt=True)})


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    sites = {
        "delayed": films(3),
        "asking": films(1, "User-agent: *\nCrawl-delay: 2"),
        "marked": films(2, "\ufeffUser-agent: *\nDisallow: /film/0"),
        "heedless": films(2, "User-agent: *\nDisallow: /"),
        "recovering": films(1, [Reply("", 500), Reply("", 503), ""]),
        "broken": films(1, Reply("", 500)),
        "silent": films(1, Reply("", wait=3)),
        "seconds": films(2, f0=[Reply("", 429, {"Retry-After": "2"}), film("A")]),
        "date": films(2, f0=[in_two_seconds, film("A")]),
        "walled": films(60, default=CHALLENGE),
        "slow": films(12, default=Reply(film("A"), wait=0.8)),
        "quick": films(30),
    }
    sites["pointing"] = films(12, f0=redirect(f"{sites['broken'].url}film/0"))
    keys = {
        "pointing": {"delay": 0.3},
        "delayed": {"delay": 0.5},
        "heedless": {"obey_robots": False},
        "seconds": {"concurrency": 1},
        "date": {"concurrency": 1},
        "slow": {"concurrency": 3},
    }
    dead = SimpleNamespace(url=f"http://127.0.0.1:{free_port()}/")
    hosts = [host(dead), *(host(site, **keys.get(name, {})) for name, site in sites.items())]
    crawl = Crawl(tmp_path_factory.mktemp("crawl"), *hosts, limits={"download_time": "2.5s"})
    report = crawl.run("--retry-delay", "0.2", "--user-agent", "Survey/1 (me@example.org)")
    for site in sites.values():
        site.close()
    return SimpleNamespace(report=report, dead=dead, **sites)


def test_the_delay_holds_from_robots_txt_on(crawled):
    assert len(crawled.delayed.log) == 5
    assert min(gaps(crawled.delayed)) >= 0.5


def test_crawl_delay_wins_over_the_files_delay(crawled):
    assert len(crawled.asking.log) == 3
    assert min(gaps(crawled.asking)) >= 2


def test_robots_txt_is_obeyed_despite_a_byte_order_mark_unless_turned_off(crawled):
    assert crawled.marked.paths == ["/", "/film/1"]
    assert sorted(hit.path for hit in crawled.heedless.log) == ["/", "/film/0", "/film/1"]


def test_nothing_is_fetched_until_robots_txt_answers(crawled):
    assert [hit.path for hit in crawled.recovering.log] == [*["/robots.txt"] * 3, "/", "/film/0"]
    for site, cause in [(crawled.broken, "HTTP 500"), (crawled.silent, "too slow")]:
        assert site.log
        assert not site.paths
        assert f"{site.origin}: its robots.txt could not be read ({cause}" in crawled.report
    assert "(connection refused)" in crawled.report


def test_a_redirect_to_a_host_that_is_given_up_is_asked_for_once(crawled):
    assert crawled.pointing.paths == ["/", *(f"/film/{n}" for n in range(12))]
    assert "1 × redirect to a host that was given up" in crawled.report


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_rests_the_whole_host(crawled, form):
    site = getattr(crawled, form)
    assert site.paths == ["/", "/film/0", "/film/0", "/film/1"]
    assert gaps(site)[2] >= 2


def test_a_run_of_challenges_stops_the_host(crawled):
    assert len(crawled.walled.paths) < 25
    assert "pages in a row gave a bot challenge" in crawled.report


def test_a_slow_host_keeps_to_its_concurrency_and_holds_no_other_up(crawled):
    times = [hit.time for hit in crawled.slow.log[2:]]
    assert min(later - earlier for earlier, later in zip(times, times[3:], strict=False)) >= 0.8
    assert len(crawled.quick.paths) == 31
    assert crawled.quick.log[-1].time < times[-1]


def test_every_request_names_the_user_agent(crawled):
    assert {hit.headers["User-Agent"] for hit in crawled.quick.log} == {"Survey/1 (me@example.org)"}


def test_the_networks_minimum_delay_wins_over_the_option(tmp_path):
    site = films(2)
    Crawl(tmp_path, host(site), min_delay="0.3s").run("--delay", "0")
    site.close()
    assert len(site.log) == 4
    assert min(gaps(site)) >= 0.3
    assert site.log[0].headers["User-Agent"].startswith("ArtNet/")
