"""Which page, which host, when, and what a status means: with a fake clock and no network."""

from itertools import pairwise
from types import SimpleNamespace

import pytest

from artnet.crawl.tasks import FetchTask, Purpose, Stage
from artnet.errors import RefusedError
from artnet.network.model import DAY
from artnet.store import open_store
from support.crawls import CHALLENGE, film, host
from support.server import Reply, links, redirect
from support.simulation import SILENCE, Simulation

A, B = "http://a.example", "http://b.example"


def at(origin, **keys):
    return host(SimpleNamespace(url=f"{origin}/"), **keys)


def films(origin, count, reply=None):
    pages = {f"{origin}/film/{n}": reply or film(f"Film {n}") for n in range(count)}
    return {f"{origin}/": links(*pages), **pages}


def gaps(times):
    return [round(later - earlier, 3) for earlier, later in pairwise(times)]


@pytest.fixture
def simulate(monkeypatch, tmp_path):
    return lambda *args, **keys: Simulation(monkeypatch, tmp_path / "store.db", *args, **keys)


def page(simulation, path):
    with open_store(simulation.store) as store:
        return store.pages.get(A + path)


def test_the_delay_counts_from_the_response(simulate):
    crawl = simulate(films(A, 3, Reply(film("Slow"), wait=7)), at(A, delay=60))
    crawl.crawl()
    assert gaps(crawl.times()) == [60, 67, 67]


def test_with_concurrency_the_delay_lies_between_starts(simulate):
    crawl = simulate(films(A, 4, Reply(film("Slow"), wait=100)), at(A, delay=10, concurrency=3))
    crawl.crawl()
    assert gaps(crawl.times("/film/")) == [10, 10, 80]


def test_crawl_delay_overrules_the_delay_and_the_concurrency(simulate):
    web = films(A, 3) | {f"{A}/robots.txt": "User-agent: *\nCrawl-delay: 20"}
    crawl = simulate(web, at(A, concurrency=8))
    crawl.crawl()
    assert gaps([sent.time for sent in crawl.log]) == [20] * 4


def test_a_slow_host_does_not_hold_up_another(simulate):
    web = films(A, 3, Reply(film("Slow"), wait=500)) | films(B, 5)
    crawl = simulate(web, at(A, delay=1), at(B, delay=1))
    crawl.crawl()
    assert gaps(crawl.times(B)) == [1] * 5
    assert len(crawl.times(A)) == 4


def test_sources_go_first_and_entities_share_by_weight(simulate):
    people = [f"/person/{n}" for n in range(20)]
    web = films(A, 20) | dict.fromkeys((A + path for path in people), film("Ann"))
    web[f"{A}/"] += links(*people, "/list")
    described = at(A, delay=1, film={"weight": 3})
    described["entities"]["person"] = {"pattern": "/person/.+"}
    crawl = simulate(web, described)
    crawl.crawl(pages=18)
    assert crawl.paths[:2] == ["/", "/list"]
    assert [sum(kind in path for path in crawl.paths) for kind in ("film", "person")] == [12, 4]


def test_forbidden_pages_cost_neither_time_nor_budget(simulate):
    web = films(A, 5) | {f"{A}/robots.txt": "User-agent: *\nDisallow: /film/0\nDisallow: /film/1"}
    crawl = simulate(web, at(A, delay=5))
    crawl.crawl(pages=3)
    assert crawl.paths == ["/", "/film/2", "/film/3"]
    assert gaps(crawl.times()) == [5, 5]


@pytest.mark.parametrize(
    ("reply", "state", "requests"),
    [
        (Reply("", 404), "gone", 1),
        (Reply("", 410), "gone", 1),
        (Reply("", 400), "failed", 1),
        (Reply("", 304), "failed", 1),
        (Reply("", 500), "failed", 4),
        (Reply("", 408), "failed", 4),
        (SILENCE, "failed", 4),
        (Reply(""), "failed", 1),
        (Reply(CHALLENGE), "failed", 1),
        (Reply("GIF89a", headers={"Content-Type": "image/gif"}), "skipped", 1),
        (redirect("http://elsewhere.example/"), "skipped", 1),
        (redirect("/film/0"), "skipped", 21),
        ([Reply("", 503), film("Back")], "done", 2),
    ],
)
def test_what_a_response_means(simulate, reply, state, requests):
    crawl = simulate(films(A, 1, reply), at(A))
    run = crawl.crawl()
    assert (page(crawl, "/film/0").state, len(crawl.times("/film/0"))) == (state, requests)
    assert list(run.dispatcher.tasks) == []


def test_retries_wait_twice_as_long_each_time(simulate):
    crawl = simulate(films(A, 1, Reply("", 502)), at(A))
    crawl.crawl(retry_delay=3)
    assert gaps(crawl.times("/film/0")) == [3, 6, 12]


def test_retry_after_holds_for_the_whole_host_and_for_no_other(simulate):
    web = films(A, 3) | films(B, 3)
    web[f"{A}/film/0"] = [Reply("", 429, {"Retry-After": "900"}), film("Late")]
    crawl = simulate(web, at(A, delay=1), at(B, delay=1))
    crawl.crawl()
    assert gaps(crawl.times(f"{A}/film")) == [900, 1, 1]
    assert max(crawl.times(B)) < 10


def test_a_long_retry_after_holds_in_the_next_run(simulate):
    web = films(A, 1, [Reply("", 503, {"Retry-After": "7200"}), film("Late")])
    crawl = simulate(web, at(A))
    assert crawl.crawl().reason == "hosts were given up"
    crawl.now += 1000
    crawl.crawl()
    assert len(crawl.times("/film/0")) == 1
    crawl.now += 7000
    crawl.crawl()
    assert page(crawl, "/film/0").state == "done"


def test_nothing_is_fetched_until_robots_txt_answers(simulate):
    web = films(A, 1) | {f"{A}/robots.txt": [Reply("", 503), Reply("", 500), ""]}
    crawl = simulate(web, at(A))
    crawl.crawl()
    assert [url.removeprefix(A) for _, url in crawl.log] == [*["/robots.txt"] * 3, "/", "/film/0"]


def test_ten_walls_stop_a_host_and_the_rest_stays_due(simulate):
    crawl = simulate(films(A, 30, CHALLENGE), at(A, delay=1))
    assert crawl.crawl().reason == "hosts were given up"
    assert len(crawl.times("/film/")) == 10
    assert page(crawl, "/film/29").state == "new"


def test_watching_revisits_pages_and_robots_txt_as_they_fall_due(simulate):
    crawl = simulate(films(A, 1), at(A, film={"revisit": "2d"}))
    crawl.crawl(until=5 * DAY, watch=True)
    assert [round(time / DAY) for time in crawl.times("/film/0")] == [0, 2, 4]
    assert sum(url.endswith("robots.txt") for _, url in crawl.log) == 3


def test_a_direct_download_waits_for_robots_txt_and_its_turn(simulate):
    crawl = simulate({f"{B}/robots.txt": "User-agent: *\nDisallow: /private"}, at(A))
    with crawl.open(delay=30) as run:
        dispatcher, slot = run.dispatcher, run.slot_for(B)
        image, private = (
            FetchTask(slot, f"{B}/{path}", purpose=Purpose.DIRECT) for path in ("a.png", "private")
        )
        dispatcher.queue(image, slot)
        crawl.now = 1
        robots = dispatcher.admit(image)
        crawl.deliver(run, robots, crawl.ask(robots.url))
        assert dispatcher.admit(image) == 31
        with pytest.raises(RefusedError, match="forbidden"):
            dispatcher.admit(private)
        crawl.now = 31
        assert dispatcher.admit(image) is image
        assert image.stage is Stage.DISPATCHED
