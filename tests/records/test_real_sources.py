"""Other people's programs, crawled with a network file alone."""

import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import artnet

pytestmark = pytest.mark.slow

ROWS = 10_000
DATASETTE = """
hosts:
  - base_url: {origin}
    delay: 0
    seeds: '{seed}'
    sources:
      - pattern: '/library/books\\.(json|csv).*'
        next: {next}
        records:
          book:
            each: {{json: '{each}'}}
            id: {{json: id, template: 'urn:book:{{}}'}}
            fields:
              schema:name: {{json: title}}
              schema:price: {{json: price, as: decimal}}
"""
BLOG = """
hosts:
  - base_url: {origin}
    delay: 0
    seeds: /feeds/all.{feed}.xml
    entities:
      post:
        pattern: '/post-\\d+\\.html'
        follow: false
        fields:
          schema:headline: {{css: .entry-title, first: true}}
"""


def title(number):
    return f'Žába <{number} & "sons", {number}'


def values(store, name):
    with artnet.open_store(store) as opened:
        return {str(s): str(o) for s, p, o in opened.triples() if p.endswith(name)}


@pytest.fixture(scope="module")
def datasette(tmp_path_factory):
    path = tmp_path_factory.mktemp("datasette") / "library.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, price REAL)")
        rows = [(n, title(n), n + 0.125) for n in range(ROWS)]
        db.executemany("INSERT INTO books VALUES (?, ?, ?)", rows)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "datasette", path, "-h", "127.0.0.1", "-p", str(port)]
    command += ["--setting", "sql_time_limit_ms", "60000"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not listens(port):
                assert server.poll() is None
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize(
    ("query", "next", "each"),
    [
        ("json?_shape=objects&_size=500", "{json: next, parameter: _next}", "rows"),
        ("json?_shape=objects&_size=max", "{json: next_url}", "rows"),
        ("json?_shape=array&_nl=on&_size=max", "{header: link}", "[]"),
        ("csv?_stream=on&_size=max", "{header: link}", "[]"),
    ],
    ids=["cursor", "link", "JSON Lines", "CSV"],
)
def test_a_datasette_is_read_to_its_last_row(datasette, run, tmp_path, query, next, each):
    network = DATASETTE.format(
        origin=datasette, seed=f"/library/books.{query}", next=next, each=each
    )
    (tmp_path / "n.yaml").write_text(network)
    run("crawl", "n.yaml", "--store", "a.db", "--archive")
    names = values(tmp_path / "a.db", "/name")
    assert names == {f"urn:book:{n}": title(n) for n in range(ROWS)}
    assert values(tmp_path / "a.db", "/price")["urn:book:1"] == "1.125"
    if "_next" in next:
        run("replay", "n.yaml", "a.db.archive", "--store", "b.db")
        assert values(tmp_path / "b.db", "/name") == names


@contextmanager
def serving(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_the_feeds_of_a_pelican_blog_lead_to_every_post(run, tmp_path):
    (tmp_path / "content").mkdir()
    for n in range(25):
        post = (
            f"Post {n} & more\n{'#' * 20}\n\n:date: 2020-01-{n + 1:02}\n:slug: post-{n}\n\nA < b."
        )
        (tmp_path / "content" / f"{n}.rst").write_text(post)
    with serving(tmp_path / "output") as origin:
        settings = f"SITEURL = {origin!r}\nFEED_ALL_RSS = 'feeds/all.rss.xml'\nTIMEZONE = 'UTC'\n"
        (tmp_path / "pelicanconf.py").write_text(settings)
        build = [sys.executable, "-m", "pelican", "content", "-q", "-t", "notmyidea"]
        subprocess.run(build, cwd=tmp_path, check=True)
        for feed in ("atom", "rss"):
            (tmp_path / "n.yaml").write_text(BLOG.format(origin=origin, feed=feed))
            run("crawl", "n.yaml", "--store", f"{feed}.db")
            assert values(tmp_path / f"{feed}.db", "/headline") == {
                f"{origin}/post-{n}.html": f"Post {n} & more" for n in range(25)
            }
