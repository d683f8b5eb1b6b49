"""A listing, an API, a POST source and a feed in one real crawl, and what the commands show."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from support.server import Reply

NETWORK = r"""
hosts:
  - base_url: %s
    delay: 0
    seeds: [/shop, /graphql, /feed.xml]
    sources:
      - pattern: '/shop(\?page=\d+)?'
        revisit: 0
        next: {parameter: page, step: 1}
        records:
          product:
            each: {css: .product}
            id: {attr: data-sku, template: 'https://data.example/product/{}'}
            type: schema:Product
            fields:
              schema:name: {css: h2}
              schema:keywords: i
              schema:offers: {css: p, fields: {schema:price: {css: b, as: money}}}
      - pattern: /graphql
        revisit: 0
        post: {json: {query: people, variables: {first: 2}}}
        next: {json: data.end, parameter: variables.after}
        records:
          person:
            each: {json: data.nodes}
            fields:
              schema:name: {json: name}
              schema:performerIn: {json: film, as: link}
    entities:
      film:
        pattern: '/film/[^/]+'
        id: {css: 'script#__NEXT_DATA__', json: props.film.id, template: 'urn:film:{}'}
"""


class Shop:
    def __init__(self):
        self.products, self.people = list(range(1, 13)), 6

    def __call__(self, hit):
        url = urlsplit(hit.path)
        if url.path == "/shop":
            start = 5 * (int(parse_qs(url.query).get("page", ["1"])[0]) - 1)
            return "<h1>Shop</h1>" + "".join(
                f"<div class=product data-sku={n}><h2>Teapot {n}</h2><p><b>{n}.50 EUR</b></p>"
                "<i>kitchen</i></div>"
                for n in self.products[start : start + 5]
            )
        if hit.path == "/graphql" and hit.method == "POST":
            after = json.loads(hit.body)["variables"].get("after", 0)
            nodes = [{"name": f"Person <{n}", "film": "/film/a"} for n in (after, after + 1)]
            end = after + 2 if after + 2 < self.people else None
            return json.dumps({"data": {"nodes": nodes, "end": end}})
        if hit.path == "/feed.xml":
            return "<rss><channel><item><link>/film/b</link></item></channel></rss>"
        if url.path.startswith("/film/"):
            data = json.dumps({"props": {"film": {"id": url.path[-1]}}})
            return (
                f"<h1>Film</h1><script id=__NEXT_DATA__>{data}</script><a rel=tag href=/t>noir</a>"
            )
        return Reply("", 404)


@pytest.fixture
def shop(serve, tmp_path):
    shop = Shop()
    shop.site = serve(default=shop)
    (tmp_path / "n.yaml").write_text(NETWORK % shop.site.url)
    return shop


def test_records_are_entities_everywhere_and_a_revisit_changes_only_what_changed(
    shop, run, cli, location
):
    store = ("--store", location)
    run("crawl", "n.yaml", *store)
    exported = cli("export", *store)
    assert exported.stdout.count("performerIn> <urn:film:a>") == 6
    assert "<urn:film:b> <http://schema.org/keywords>" in exported.stdout
    assert len(shop.site.paths) == 4 + 3 + 1 + 2
    table = cli("export", "--format", "csv", "--table", "Product", *store).stdout
    assert len(table.splitlines()) == 13
    assert "https://data.example/product/7" in cli("search", "teapot 7", *store).stdout
    assert '"7.5"' in cli("describe", "Teapot 7", *store).stdout
    assert "12" in cli("tags", *store).stdout
    assert "schema:offers > schema:price" in cli("status", *store).stdout

    shop.products.insert(0, 99)
    shop.people = 4
    run("crawl", "n.yaml", *store)
    patch = cli("export", "--changes-since", exported.stderr.split()[-1], *store).stdout
    added, removed = ([x for x in patch.splitlines() if x[:2] == op] for op in ("A ", "D "))
    assert (len(added), len(removed)) == (7, 4)
    assert all("product/99" in line or line.startswith("A _:") for line in added)


def test_a_replay_of_two_crawls_gives_the_graph_of_the_second(shop, run, cli):
    run("crawl", "n.yaml", "--archive")
    shop.people = 4
    run("crawl", "n.yaml", "--archive")
    run("replay", "n.yaml", "artnet.db.archive", "--store", "again.db", "--jobs", 1)
    assert cli("export", "--store", "again.db").stdout == cli("export").stdout


def test_extract_posts_and_names_the_records_and_the_next_page(shop, cli):
    done = cli("extract", f"{shop.site.url}graphql", "--network", "n.yaml")
    assert '"Person <1"' in done.stdout
    assert "Records: 2 person" in done.stderr
    following = done.stderr.partition("Next page: ")[2].strip()
    assert following.startswith(f"{shop.site.url}graphql?artnet-post=")
