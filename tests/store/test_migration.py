"""From format 1 to format 2, on both databases."""

import gzip
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from artnet.errors import ArtNetError
from artnet.store import FORMAT, _connect, open_store
from artnet.store.database import marks, schema
from artnet.store.frontier import Frontier
from artnet.store.runs import Runs
from scripts.make_store_fixture import contents
from support.stores import put

STORES = Path(__file__).parents[1] / "stores"
HELD = json.loads(gzip.decompress((STORES / "format-1.json.gz").read_bytes()))

KILLED = """
import os, signal, sys
from artnet.store import migration, open_store

statements = migration.schema("format-2.sql")

def until_killed(name):
    yield from statements[: int(sys.argv[2])]
    os.kill(os.getpid(), signal.SIGKILL)

migration.schema = until_killed
open_store(sys.argv[1])
"""


def unpack(path):
    path.write_bytes(gzip.decompress((STORES / "format-1.db.gz").read_bytes()))
    return path


@pytest.fixture
def old(location, tmp_path):
    """The store of format 1, as that release laid it out in each database."""
    if not location.startswith("postgresql"):
        return str(unpack(Path(location)))
    with closing(sqlite3.connect(unpack(tmp_path / "source.db"))) as source:
        objects = source.execute("SELECT type, name, sql FROM sqlite_master WHERE sql <> ''")
        objects, db = objects.fetchall(), _connect(location, True)

        def load():
            db.rows("CREATE SCHEMA artnet")
            db.define(sql for _, _, sql in objects)
            for table in (name for kind, name, _ in objects if kind == "table"):
                if rows := source.execute(f"SELECT * FROM {table}").fetchall():
                    db.many(f"INSERT INTO {table} VALUES ({marks(rows[0])})", rows)
                db.copied(table)

        db.write(load)
        db.close()
    return location


def is_whole(location):
    return json.loads(json.dumps(contents(location, HELD["earlier"]))) == HELD


def layout(store):
    if store.db.shared:
        queries = (
            "SELECT table_name::text, column_name::text, data_type::text, collation_name::text, "
            "is_nullable::text, column_default::text FROM information_schema.columns "
            "WHERE table_schema = 'artnet' ORDER BY table_name, ordinal_position",
            "SELECT indexdef FROM pg_indexes WHERE schemaname = 'artnet' ORDER BY 1",
        )
    else:
        queries = (
            "SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2",
            "SELECT sql FROM sqlite_master WHERE type = 'index' ORDER BY 1",
        )
    return [store.db.rows(sql) for sql in queries]


def test_a_migrated_store_is_whole_and_laid_out_as_a_new_one(old, request, tmp_path):
    assert is_whole(old)
    shared = old.startswith("postgresql")
    new = request.getfixturevalue("postgresql").new_database() if shared else tmp_path / "new.db"
    with open_store(old) as store, open_store(new, create=True) as fresh:
        assert store.state.get("format") == FORMAT
        assert layout(store) == layout(fresh)


def test_a_crawl_goes_on_from_a_migrated_store(old):
    with open_store(old, create=True) as store:
        before, (url, *_) = store.graph.revision(), store.ranking.best(1)[0]
        page, worker = store.pages.get(url), Runs(store.db).join("next", None)
        host = store.hosts.id("/".join(url.split("/")[:3]))
        assert Frontier(store.db).lease(worker, host, page.kind).url == url
        film = next(each for each in store.entities.all() if each.kind == "film")
        assert film.main
        assert film in store.entities.pages_of(film.entity)
        put(store, film.url, {"schema:name": "Renamed"}, kind="film")
        assert f"<{film.entity}>" in store.graph.changed_subjects(before, store.graph.revision())
        assert [list(quad) for quad in store.graph.quads(before)] == HELD["quads"]


def test_a_killed_migration_is_done_again(old):
    for done in (3, len(schema("format-2.sql"))):
        killed = subprocess.run([sys.executable, "-c", KILLED, old, str(done)], capture_output=True)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        with closing(_connect(old, False)) as db:
            assert "streaks" in db.tables()
            assert "revisions" not in db.tables()
    assert is_whole(old)


def test_a_read_only_file_is_read_and_left_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = tmp_path / "disc"
    folder.mkdir()
    path = unpack(folder / "old.db")
    before = path.read_bytes()
    path.chmod(0o444)
    folder.chmod(0o555)
    assert is_whole(path)
    with open_store(path) as store, pytest.raises(ArtNetError, match="readonly"):
        store.state.set("key", 1)
    assert len(list((tmp_path / "cache").rglob("copy-*"))) == 1
    assert (list(folder.iterdir()), path.read_bytes()) == ([path], before)
    folder.chmod(0o755)


def test_a_file_that_an_older_crawl_is_using_is_not_migrated(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path = unpack(tmp_path / "old.db")
    before = path.read_bytes()
    with FileLock(tmp_path / "old.db.lock"):
        assert is_whole(path)
        with pytest.raises(ArtNetError, match="Another crawl is using"):
            open_store(path, create=True)
    assert path.read_bytes() == before


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_a_worker_of_format_1_is_told_at_its_next_commit(old):
    with closing(_connect(old, False)) as worker:
        commit = "UPDATE clock SET revision = revision + 1"
        worker.rows(commit)
        open_store(old).close()
        with pytest.raises(ArtNetError, match=r"moved this store to format 2\. Upgrade ArtNet"):
            worker.rows(commit)
