"""The frontier, leases and budgets, on both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from artnet.extraction.statements import Statement
from artnet.store import open_store
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import INTERRUPTED, Runs
from artnet.store.values import Content, FrontierEntry, Outcome

ORIGIN = "http://a.example"


def pages(*names):
    return [FrontierEntry(f"{ORIGIN}/{name}", ORIGIN, "page") for name in names]


def drain(store, worker, frontier=None):
    frontier, host = frontier or Frontier(store.db), store.hosts.id(ORIGIN)
    return list(iter(lambda: frontier.lease(worker, host, "page"), None))


def names(leases):
    return "".join(lease.url[-1] for lease in leases)


def test_pages_leave_once_by_priority_then_depth_then_age(store):
    frontier = Frontier(store.db)
    frontier.add(pages("a", "b", "a"), None, 2)
    frontier.add(pages("c", "d", "b"), None, 1)
    store.ranking.rank([(f"{ORIGIN}/d", 0.5, "notes")])
    assert store.ranking.best(1) == [(f"{ORIGIN}/d", 0.5, "notes")]
    assert names(drain(store, Runs(store.db).join("run", None))) == "dbca"


def test_a_shorter_way_brings_a_read_pages_links_within_the_depth_limit(store):
    frontier, worker = Frontier(store.db, depth=2), Runs(store.db).join("run", None)
    frontier.add(pages("a"), None, 2)
    (lease,) = drain(store, worker, frontier)
    content = Content(links=[(f"{ORIGIN}/b", "")])
    Record(store.db).settle(lease, worker.id, worker.run, Outcome("done", None, content))
    frontier.add(pages("b"), lease.id, 3)
    assert not drain(store, worker, frontier)
    frontier.add(pages("a"), None, 1)
    assert names(drain(store, worker, frontier)) == "b"


def test_an_interrupted_run_keeps_its_budget_and_a_finished_one_does_not(store):
    runs = Runs(store.db)
    Frontier(store.db).add(pages(*"abcdefg"), None, 0)
    first = runs.join("run", 3)
    leases = drain(store, first)
    Record(store.db).settle(leases[0], first.id, first.run, Outcome("done"))
    runs.leave(first, INTERRUPTED)
    second = runs.join("run", 3)
    assert names(drain(store, second)) == "bc"
    runs.leave(second, "the page budget is spent")
    assert names(drain(store, runs.join("run", 3))) == "bcd"


def test_a_dead_workers_lease_returns_and_its_late_commit_does_nothing(store):
    runs, record = Runs(store.db), Record(store.db)
    Frontier(store.db).add(pages("a"), None, 0)
    dead = runs.join("run", None)
    (lost,) = drain(store, dead)
    store.db.rows("UPDATE workers SET seen_at = seen_at - 31")
    heir = runs.join("run", None)
    (lease,) = drain(store, heir)

    def saying(text):
        return Outcome("done", None, Content([Statement("<urn:s>", "<urn:p>", text)]))

    assert not record.settle(lost, dead.id, dead.run, saying('"early"'))
    assert record.settle(lease, heir.id, heir.run, saying('"right"'))
    assert not record.settle(lost, dead.id, dead.run, saying('"late"'))
    assert [triple.object for triple in store.graph.triples()] == ['"right"']


def test_one_worker_at_a_time_has_a_hosts_turn(store):
    hosts, host = store.hosts, store.hosts.id(ORIGIN)
    assert hosts.take_turn(host, 1, 0, alone=True)
    assert not hosts.take_turn(host, 2, 0, alone=True)
    hosts.rest(host, 1, 0)
    assert hosts.take_turn(host, 2, 60, alone=False)
    assert not hosts.take_turn(host, 1, 60, alone=False)
    assert hosts.wait(host) == pytest.approx(60, abs=30)


def test_workers_that_start_together_on_an_empty_database_share_one_budget(postgresql):
    url = postgresql.new_database()

    def work(_):
        with open_store(url, create=True) as store:
            worker = Runs(store.db).join("run", 50)
            Frontier(store.db).add(pages(*range(80)), None, 0)
            return [lease.url for lease in drain(store, worker)]

    with ThreadPoolExecutor(4) as pool:
        leased = [url for urls in pool.map(work, range(4)) for url in urls]
    assert len(leased) == len(set(leased)) == 50


def test_a_page_that_was_requested_returns_without_its_share_of_the_budget(store):
    runs = Runs(store.db)
    Frontier(store.db).add(pages(*"ab"), None, 0)
    worker = runs.join("run", 1)
    runs.release(worker, [lease.id for lease in drain(store, worker)], requested=True)
    assert not drain(store, worker)


def test_a_reset_ends_a_hosts_rest(store):
    host = store.hosts.id("http://films.example")
    store.hosts.rest(host, 1, 2.0**32)
    store.hosts.reset(host)
    assert store.hosts.wait(host) == 0


def test_only_a_page_that_was_being_read_is_blamed_for_a_third_crash(store):
    runs, record, crashes = Runs(store.db), Record(store.db), []
    Frontier(store.db).add(pages(*"abc"), None, 0)
    for _ in range(5):
        store.db.rows("UPDATE workers SET seen_at = 0")
        worker = runs.join("run", None)
        killer, failing, _ = leases = drain(store, worker)
        crashes.append([lease.crashes for lease in leases])
        if killer.crashes > 1:
            record.suspect(failing)
            record.settle(failing, worker.id, worker.run, Outcome("failed"))
            Frontier(store.db).queue_due(failing.host, afresh=True)
            record.suspect(killer)
    assert crashes == [[0, 0, 0], [1, 1, 1], [2, 2, 2], [3, 2, 2], [4, 2, 2]]
