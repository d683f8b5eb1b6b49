"""Several crawls on one PostgreSQL store."""

from itertools import pairwise

from support.crawls import Crawl, film, finish, host, tangle, until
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
