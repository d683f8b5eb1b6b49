import json

import pytest

from artnet.focus.strategies.biocrawler import Biocrawler, shapes
from artnet.semantics.topic import Topic
from support.server import links
from support.visits import Walk


def data(name):
    """A block of ten statements that no page with another name has."""
    block = {f"p{n}": name for n in range(10)}
    return f'<script type="application/ld+json">{json.dumps(block)}</script>'


@pytest.fixture
def crawl():
    return Walk(Biocrawler(Topic("page")))


def test_shapes():
    assert shapes("https://h/film/12/cast") == ["h/film/*/*", "h/film/#/cast"]
    assert shapes("https://h/the-heat.html?b=1&a=2") == ["h/*.html?a&b"]


def test_strength_worked_by_hand(crawl):
    films = [f"/film/{n}" for n in range(4)]
    assert list(crawl.visit("/", links(*films)).values()) == [1, 1, 0.15, 0.15]
    # Ten statements gain 10 / (10 + 10). Each of three rules halves the way from 0.15 to that.
    crawl.visit("/film/0", data("a"))
    assert crawl.rescore("/film/3") == pytest.approx(0.5 - 0.35 / 8)
    crawl.resume(Biocrawler(Topic("page")))
    assert crawl.rescore("/film/3") == pytest.approx(0.5 - 0.35 / 8)


def test_what_every_page_says_gains_nothing(crawl):
    crawl.visit("/", data("logo") + links("/tag/1", "/tag/2", "/tag/3"))
    crawl.visit("/tag/1", data("logo"))
    assert crawl.rescore("/tag/3") == pytest.approx(0.15 / 8)


def test_a_listing_earns_from_the_pages_that_it_leads_to(crawl):
    crawl.visit("/", links("/list/1", "/list/2", "/tag/1", "/tag/2"))
    crawl.visit("/tag/1", "")
    crawl.visit("/list/1", links("/film/1"))
    crawl.visit("/film/1", data("a"))
    assert crawl.rescore("/list/2") > 10 * crawl.rescore("/tag/2")


def test_a_links_place_tells_like_addresses_apart(crawl):
    crawl.visit("/", f'<p class="goods">{links("/a-1", "/a-2")}<p>{links("/b-1", "/b-2")}')
    crawl.visit("/a-1", data("a"))
    crawl.visit("/b-1", "")
    assert crawl.rescore("/a-2") > 2 * crawl.rescore("/b-2")
