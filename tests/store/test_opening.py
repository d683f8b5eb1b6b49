import sqlite3
from contextlib import closing

import pytest

from artnet.errors import ArtNetError, InputError
from artnet.store import open_store
from support.machine import free_port
from support.stores import put


def another_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE state (mine)")


def newer_format(path):
    with open_store(path, create=True) as store:
        store.state.set("format", 99)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("<a> <b> <c> .\n" * 100), "is not an ArtNet store"),
        (another_database, "is not an ArtNet store"),
        (newer_format, "has format 99"),
    ],
)
def test_a_file_that_is_not_ours_is_left_as_it_is(tmp_path, make, message):
    path = tmp_path / "s.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        open_store(path, create=True)
    assert path.read_bytes() == before


def test_reading_makes_no_store(location, tmp_path):
    with pytest.raises(InputError, match="artnet crawl"):
        open_store(location)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_named_and_harms_nothing(tmp_path):
    with open_store(tmp_path / "s.db", create=True) as store:
        put(store, "http://a.example/1", {"schema:name": "kept"})
        store.db.rows("PRAGMA max_page_count = 1")
        with pytest.raises(ArtNetError, match=r"disk is full.*unharmed"):
            put(store, "http://a.example/1", {"schema:name": "x" * 100_000})
        assert [triple.object for triple in store.graph.triples()] == ['"kept"']


@pytest.mark.parametrize("address", ["127.0.0.1:{}/db", "127.0.0.1:{}/db?no such=1"])
def test_a_databases_password_stays_out_of_errors(address):
    with pytest.raises(ArtNetError, match=r"127\.0\.0\.1") as raised:
        open_store("postgresql://me:secret@" + address.format(free_port()))
    assert "secret" not in str(raised.value)
