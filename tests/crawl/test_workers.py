"""Several crawls on one PostgreSQL store."""

import signal
from itertools import pairwise

import psycopg
import pytest

from artnet.store import open_store
from support.crawls import Crawl, film, finish, host, tangle, until
from support.postgresql import pgbouncer  # noqa: F401
from support.server import links


def test_delay_and_budget_hold_across_workers(postgresql, serve, tmp_path):
    site = serve({"/": links(*(f"/film/{n}" for n in range(99)))}, film("A"))
    crawl = Crawl(tmp_path, host(site, delay=0.1), store=postgresql.new_database())
    workers = [crawl.start("--pages", 25, "--run", "test") for _ in range(2)]
    for worker in workers:
        assert "the page budget is spent" in finish(worker)
    assert len(set(site.paths)) == len(site.paths) == 25
    assert [hit.path for hit in site.log].count("/robots.txt") == 2
    assert min(after.time - before.time for before, after in pairwise(site.log)) >= 0.1


def test_a_worker_rides_out_a_restart_of_the_database(postgresql, serve, tmp_path):
    site, described = tangle(serve, 150)
    crawl = Crawl(tmp_path, described, store=postgresql.new_database())
    worker = crawl.start()
    until(lambda: len(site.paths) > 20)
    postgresql.control("restart")
    assert "Waiting for the database" in finish(worker)
    assert len(crawl.names()) == 150


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_worker_can_be_stopped_while_the_database_is_down(postgresql, serve, tmp_path, number):
    site, described = tangle(serve, 150)
    crawl = Crawl(tmp_path, described | {"delay": 0.05}, store=postgresql.new_database())
    worker = crawl.start()
    until(lambda: len(site.paths) > 3)
    postgresql.control("stop")
    try:
        assert any("Waiting for the database" in line for line in worker.stderr)
        worker.send_signal(number)
        assert "was down" in finish(worker, 1)
    finally:
        postgresql.control("start")


@pytest.mark.slow
def test_crawls_work_behind_a_pooler_and_leave_it_nothing(pgbouncer, serve, tmp_path):  # noqa: F811
    _, described = tangle(serve, 40)
    crawl = Crawl(tmp_path, described, store=pgbouncer)
    for worker in [crawl.start("--pages", 20, "--run", "first") for _ in range(2)]:
        finish(worker)
    crawl.run("-o", "out.nt")
    assert (tmp_path / "out.nt").read_text().count('"Film ') == len(crawl.names()) == 40
    left = """SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'client_encoding'
        UNION ALL SELECT name FROM pg_prepared_statements
        UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'"""
    # Open transactions take every connection that the pool has.
    others = [psycopg.connect(pgbouncer) for _ in range(4)]
    assert [other.execute(left).fetchall() for other in others] == [[]] * 4
    for other in others:
        other.close()


@pytest.mark.slow
def test_workers_that_are_killed_leave_the_dump_of_an_unbroken_crawl(postgresql, serve, tmp_path):
    site, described = tangle(serve, 300)
    crawl = Crawl(tmp_path, described, store=postgresql.new_database())
    with open_store(crawl.store, create=True) as store:
        for pages in (30, 70, 130):
            workers = [crawl.start() for _ in range(2)]
            until(lambda: len(set(site.paths)) > pages)  # noqa: B023
            for worker in workers:
                worker.kill()
                worker.communicate()
            store.db.rows("UPDATE workers SET seen_at = 0")
    for worker in [crawl.start() for _ in range(3)]:
        finish(worker)
    unbroken = Crawl(tmp_path / "unbroken", described)
    unbroken.run()
    assert crawl.triples() == unbroken.triples()
