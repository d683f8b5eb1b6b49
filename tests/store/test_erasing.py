"""`forget` and `compact`, on both databases."""

import gzip
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from artnet.errors import InputError
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import SCHEMA
from artnet.search import SearchIndex
from artnet.store import open_store
from artnet.store.erasing import Eraser
from artnet.store.frontier import Frontier
from artnet.store.lineage import Lineage
from artnet.store.runs import Runs
from artnet.store.selecting import UrlSelector
from artnet.store.values import FrontierEntry
from support.server import Reply
from support.stores import facts, put

HOST = "https://a.example"
ANN, FILM = f"{HOST}/person/ann", f"{HOST}/film/1"
SECRET = "zebrafinch"

KILLED = """
import os, signal, sys
from artnet.cli import main
from artnet.store.postgresql import Postgresql
from artnet.store.sqlite import Sqlite

for database in (Sqlite, Postgresql):
    def rows(self, sql, values=(), rows=database.rows):
        if sql.startswith(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)
        return rows(self, sql, values)
    database.rows = database.execute = rows
main(sys.argv[2:])
"""


def kill(at, *args):
    done = subprocess.run([sys.executable, "-c", KILLED, at, *args], capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr


def stop(store):
    Runs(store.db).leave(store.test_worker, "finished")
    del store.test_worker


def fill(store):
    label = Fact(Iri(ANN), SCHEMA.name, Literal(f"Ann {SECRET}"), provisional=True)
    put(store, FILM, [*facts(FILM, {"schema:name": "Kept", "schema:actor": Iri(ANN)}), label])
    put(store, f"{HOST}/old", state="alias", alias=ANN)
    for name in (f"Earlier {SECRET}", f"Ann {SECRET}"):
        put(store, ANN, {"schema:name": name}, title=name, text=f"{SECRET} " * 3000)
    stop(store)


def files_with_secret(store, folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    if store.db.shared:
        store.db.rows("CHECKPOINT")
        data = Path(store.db.value("SHOW data_directory"))
        oid = store.db.value("SELECT oid FROM pg_database WHERE datname = current_database()")
        paths += (data / "base" / str(oid)).iterdir()
    return [path.name for path in paths if SECRET.encode() in unpacked(path)]


def unpacked(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_a_forgotten_page_leaves_no_byte_and_is_never_queued(store, location, cli, tmp_path):
    fill(store)
    assert ANN in cli("search", SECRET, "--store", location).stdout
    assert files_with_secret(store, tmp_path)
    listed = cli("forget", "--dry-run", "http://www.a.example/old", "--store", location).stdout
    assert listed.split() == [f"{HOST}/old", ANN]
    mark = Lineage(store.db).mark()
    assert "Erased 2 pages" in cli("forget", ANN, "--store", location).stderr
    assert not files_with_secret(store, tmp_path)
    assert [triple.object for triple in store.graph.triples()] == [f"<{ANN}>", '"Kept"']
    assert not Lineage(store.db).has(mark)
    assert not cli("search", SECRET, "--store", location).stdout
    entries = [FrontierEntry(url, HOST, "page") for url in (ANN, f"{HOST}/old", f"{HOST}/new")]
    assert list(Frontier(store.db).add(entries, None, 0)) == [f"{HOST}/new"]


def test_a_killed_forget_is_finished_by_the_next(store, location, cli, tmp_path):
    fill(store)
    index, before = SearchIndex(store), list(store.graph.quads())
    index.update()
    kill("DELETE FROM aliases", "forget", "/person/*", "--store", location)
    assert list(store.graph.quads()) == before
    Eraser(store.db).erase([UrlSelector.parse("/person/*", store.db)])  # And killed just after.
    index.update()
    assert not index.search(SECRET).hits
    assert files_with_secret(store, tmp_path)
    cli("forget", "/person/*", "--store", location)
    assert not files_with_secret(store, tmp_path)


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("HTTPS://A.example/film/1#cast", ["/film/1"]),
        ("a.example/film/1", ["/film/1"]),
        (f"{HOST}/film/1*", ["/film/1", "/film/12"]),
        (f"{HOST}/wiki/C++_(a|b)", ["/wiki/C++_(a%7Cb)"]),
        ("/čtení/*", ["/%C4%8Dten%C3%AD/1"]),
        (r"/film/\d", ["/film/1"]),
        (f"{HOST}/film/.*", ["/film/1", "/film/12"]),
        ("/search?q=1", ["/search?q=1"]),
        ("*2", ["/film/12"]),
    ],
)
def test_what_a_url_or_pattern_chooses(tmp_path, text, paths):
    known = ["/film/1", "/film/12", "/wiki/C++_(a%7Cb)", "/%C4%8Dten%C3%AD/1", "/search?q=1"]
    with open_store(tmp_path / "s.db", create=True) as store:
        Frontier(store.db).add([FrontierEntry(HOST + p, HOST, "page") for p in known], None, 0)
        selector = UrlSelector.parse(text, store.db)
        assert [path for path in known if selector.matches(HOST + path)] == paths
        with pytest.raises(InputError, match="not a valid pattern"):
            UrlSelector.parse("/film/(.*", store.db)


def test_a_crawl_and_its_archive_forget_a_page_for_good(serve, run, tmp_path):
    site = serve(
        {
            "/": '<a href="/ann">Ann</a> <a href="/old">Old</a> <a href="/kept">Kept</a>',
            "/old": Reply("", 301, {"Location": "/ann"}),
            "/ann": f'<title>{SECRET}</title><meta property="og:title" content="{SECRET}">',
            "/kept": '<meta property="og:title" content="Kept">',
        }
    )
    crawl = ("crawl", site.url, "--delay", 0, "--keep-text", "--archive", "-o", "-")
    assert SECRET in run(*crawl).stdout
    assert "archive records" in run("forget", f"{site.url}ann").stderr
    with open_store(tmp_path / "artnet.db") as store:
        assert not files_with_secret(store, tmp_path)
        store.hosts.reset(1)
    site.pages["/"] += '<a href="/newer">Newer</a>'
    site.pages["/newer"] = Reply("", 301, {"Location": "/ann"})
    asked = len(site.log)
    again = run(*crawl)
    assert "Kept" in again.stdout
    assert "forgotten URL" in again.stderr
    assert not {"/ann", "/old"} & {request.path for request in site.log[asked:]}


def churn(store, rounds):
    def visits(round_):
        for page in range(20):
            put(store, f"{HOST}/{page}", {"schema:name": [f"{round_} {n} " * 50 for n in range(5)]})

    for round_ in rounds:
        store.db.write(lambda: visits(round_))  # noqa: B023
    stop(store)


def test_compacting_drops_older_history_and_gives_the_room_back(store, location, cli):
    churn(store, range(8))
    index, mark = SearchIndex(store), Lineage(store.db).mark()
    index.update()
    put(store, "https://b.example/", {"schema:name": "Removed"}, title="Removed")
    index.update()
    stop(store)
    store.hosts.remove(store.hosts.id("https://b.example"))
    churn(store, [8])
    horizon = store.graph.revision()
    churn(store, [9])
    then, now = list(store.graph.quads(horizon)), list(store.graph.quads())
    store.db.reclaim()
    size, current = store.db.size(), Lineage(store.db).mark()
    kill("DELETE FROM entities", "compact", "--before", str(horizon), "--store", location)
    assert store.graph.horizon() == horizon
    cli("compact", "--before", horizon, "--store", location)
    assert (list(store.graph.quads(horizon)), list(store.graph.quads())) == (then, now)
    assert store.db.value("SELECT COUNT(*) FROM triples") == 200
    assert store.db.size() < size - 100_000
    assert (Lineage(store.db).has(mark), Lineage(store.db).has(current)) == (False, True)
    index.update()
    assert not index.search("removed").hits
    cli("compact", "--before", "2001-01-01", "--store", location)
    assert store.graph.horizon() == horizon


def test_beside_a_crawl_history_is_dropped_and_nothing_is_forgotten(store, location, cli):
    for name in "ab":
        put(store, ANN, {"schema:name": name})
    with store.db.crawl_lock():
        report = cli("compact", "--before", "0s", "--store", location).stderr
        assert "Dropped 1 withdrawn" in report
        assert "A crawl is running" in report
        assert "crawl is using" in cli("forget", ANN, "--store", location, status=1).stderr
    assert store.pages.get(ANN)
