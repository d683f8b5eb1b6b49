import pytest

from artnet.store import open_store


def test_gathered_writes_show_together_and_each_stays_atomic(tmp_path):
    def fail():
        store.state.set("half", 1)
        raise ZeroDivisionError

    path = tmp_path / "artnet.db"
    with open_store(path, create=True) as store, open_store(path) as reader:
        store.db.gather()
        store.state.set("first", 1)
        with pytest.raises(ZeroDivisionError):
            store.db.write(fail)
        store.state.set("last", 1)
        assert reader.state.get("first") is None
        store.db.flush()
        assert [reader.state.get(key) for key in ("first", "half", "last")] == [1, None, 1]
        store.state.set("later", 1)
        assert reader.state.get("later") == 1
