"""Canonical links are believed only between pages that show the same thing."""

from itertools import permutations

import pytest

from artnet.store import open_store
from artnet.store.canonicals import WRONG_CANONICAL
from support.crawls import NAME, film
from support.server import links
from support.simulation import Simulation

HOST = "http://a.example"
FILM = {"pattern": "/film/.+", "fields": {"schema:name": {"css": "h1"}}}
TITLES = {"1": "One", "1-print": "One", "2": "Two", "3": "Three"}


def simulation(monkeypatch, store, titles):
    head = '<link rel="canonical" href="/film/1">'
    web = {f"{HOST}/film/{path}": film(title, head=head) for path, title in titles.items()}
    web[f"{HOST}/"] = links(*(f"/film/{path}" for path in titles))
    host = {"base_url": HOST, "delay": 1, "entities": {"film": FILM}}
    return Simulation(monkeypatch, store, web, host)


def names(location):
    with open_store(location) as store:
        triples = store.graph.triples(predicates=[NAME])
        found = [(s[len(HOST) + 7 : -1], o.strip('"')) for s, _, o in triples]
        assert {each.entity[len(HOST) + 6 :] for each in store.entities.all()} == dict(found).keys()
        return found, sum(t.total for t in store.reports.drops() if t.reason == WRONG_CANONICAL)


@pytest.mark.parametrize("order", list(permutations(TITLES))[::3], ids=" ".join)
def test_different_pages_stay_apart_and_a_copy_is_joined(monkeypatch, tmp_path, order):
    crawl = simulation(monkeypatch, tmp_path / "s.db", {path: TITLES[path] for path in order})
    crawl.crawl()
    assert names(crawl.store) == ([("1", "One"), ("2", "Two"), ("3", "Three")], 2)


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        ({"a": "One", "b": "One"}, ([("1", "One")], 0)),
        ({"a": "A", "b": "B", "c": "B"}, ([("a", "A"), ("b", "B"), ("c", "B")], 3)),
    ],
)
def test_links_to_an_unread_page_are_believed_if_they_agree(
    monkeypatch, location, titles, expected
):
    crawl = simulation(monkeypatch, location, titles)
    crawl.describe({"base_url": HOST, "delay": 0, "entities": {"film": FILM}})
    crawl.crawl()
    assert names(location) == expected


def test_a_copy_stays_joined_while_its_original_is_renamed(monkeypatch, tmp_path):
    crawl = simulation(monkeypatch, tmp_path / "s.db", {"1": "One", "1-print": "One"})
    crawl.crawl()
    crawl.web[f"{HOST}/film/1"] = crawl.web[f"{HOST}/film/1"].replace("One", "Uno")
    crawl.now += 400 * 86_400
    crawl.crawl()
    assert names(crawl.store) == ([("1", "One"), ("1", "Uno")], 0)
