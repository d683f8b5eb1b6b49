"""Which pages a crawl spends its requests on."""

from collections import Counter

from support.crawls import Crawl, film, host
from support.server import links


def test_sources_go_first_or_last(serve, tmp_path):
    pages = {
        "/": links("/film/a", "/list/1"),
        "/list/1": links("/film/b", "/list/2", "/about"),
        "/list/2": links("/film/c"),
    }
    first, last = serve(pages, film("A")), serve(pages, film("A"))
    Crawl(tmp_path, host(first), host(last, sources_first=False, concurrency=1)).run()
    assert first.paths[:3] == ["/", "/list/1", "/list/2"]
    assert sorted(first.paths[3:]) == ["/film/a", "/film/b", "/film/c"]
    assert last.paths == ["/", "/film/a", "/list/1", "/film/b", "/list/2", "/film/c"]


def test_weights_share_an_exact_budget_and_an_unused_share_goes_to_the_others(serve, tmp_path):
    counts = {"film": 100, "person": 100, "book": 2}
    hrefs = [f"/{kind}/{n}" for kind, count in counts.items() for n in range(count)]
    robots = "User-agent: *\nDisallow: /film/0"
    site = serve({"/": links(*hrefs), "/robots.txt": robots}, film("A"))
    weights = {"film": 3, "person": 1, "book": 4}
    entities = {kind: {"pattern": f"/{kind}/.+", "weight": w} for kind, w in weights.items()}
    # With the budget spent, the crawl does not wait for this host's turn.
    sleepy = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 1000"})
    crawl = Crawl(tmp_path, host(site, entities=entities), host(sleepy))
    assert "the page budget is spent" in crawl.run("--pages", 43)
    shares = Counter(path.split("/")[1] for path in site.paths)
    assert (shares.total(), shares["book"]) == (43, 2)
    assert abs(shares["film"] - 30) <= 1
    crawl.run("--pages", 5)
    assert len(set(site.paths)) == len(site.paths) == 48


def test_depth_counts_the_fewest_hops_and_a_later_run_can_go_deeper(serve, tmp_path):
    site = serve(
        {
            "/": links("/list/1", "/film/short"),
            "/list/1": links("/list/2"),
            "/list/2": links("/film/near", "/film/far"),
            "/film/short": film("Short", "/film/near"),
        },
        film("A"),
    )
    crawl = Crawl(tmp_path, host(site))
    assert "deeper than 2" in crawl.run("--depth", 2)
    assert set(crawl.names()) == {"/film/short", "/film/near"}
    crawl.run()
    assert site.paths[5:] == ["/film/far"]
