import sqlite3
import sys
from contextlib import closing
from pathlib import PurePosixPath

import pytest

from artnet.errors import ArtNetError, InputError
from artnet.store import disks, open_store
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


def test_a_store_can_be_made_anew_under_a_reader_of_the_deleted_one(tmp_path, run):
    path = tmp_path / "s.db"
    with open_store(path, create=True) as reader:
        put(reader, "http://a.example/1", {"schema:name": "old"})
        path.unlink()
        with open_store(tmp_path / "other.db", create=True) as other:
            put(other, "http://a.example/2", {"schema:name": "new"})
        run("copy", path, "--store", "other.db")
        assert '"new"' in run("export", "--store", path).stdout


def test_a_damaged_store_gets_advice(tmp_path, cli):
    path = tmp_path / "artnet.db"
    with open_store(path, create=True) as store:
        put(store, "http://a.example/1", {"schema:name": "kept"})
    data = path.read_bytes()
    for damaged in (data[: len(data) // 2], data[:8192] + b"\xff" * (len(data) - 8192)):
        path.write_bytes(damaged)
        said = cli("status", status=1).stderr
        assert "is damaged" in said
        assert ".recover" in said
        assert path.read_bytes() == damaged


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(ArtNetError, match=r"SQLite 3\.31\.1, and ArtNet needs 3\.35"):
        open_store(tmp_path / "s.db", create=True)
    assert not list(tmp_path.iterdir())


MOUNTS = r"""/dev/sda1 / ext4 rw 0 0
nas:/home /mnt/our\040nas nfs4 rw 0 0
/dev/sdb1 /mnt/our\040nas/local xfs rw 0 0
me@far: /mnt/far fuse.sshfs rw 0 0"""


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("/mnt/our nas/crawls/s.db", "nfs4"),
        ("/mnt/our nas/local/s.db", None),
        ("/mnt/far/s.db", "fuse.sshfs"),
        ("/mnt/farther/s.db", None),
    ],
)
def test_a_network_disk_is_told_from_a_local_one(path, found):
    assert disks.network_mount(PurePosixPath(path), disks.linux_mounts(MOUNTS)) == found


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_crawl_on_a_network_disk_is_warned(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(disks, "linux_mounts", lambda _: [(str(tmp_path), "cifs")])
    with open_store(tmp_path / "s.db", create=True) as store, store.db.crawl_lock():
        assert "is on a network disk (cifs)" in caplog.text
