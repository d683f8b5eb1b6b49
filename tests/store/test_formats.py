"""Stores that earlier releases made."""

import gzip
import json
from hashlib import sha256
from pathlib import Path

import pytest

from artnet.store import FORMAT
from artnet.store.database import schema
from scripts.make_store_fixture import contents

STORES = Path(__file__).parents[1] / "stores"
SCHEMAS = {1: "d713b28dc454b9eb", 2: "93bce1c44a6a5379"}


def test_the_schema_changes_only_with_the_format():
    words = " ".join(";".join(schema()).split())
    assert sha256(words.encode()).hexdigest()[:16] == SCHEMAS[FORMAT]


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_whole(number, location, tmp_path, cli):
    old = tmp_path / "old.db"
    old.write_bytes(gzip.decompress((STORES / f"format-{number}.db.gz").read_bytes()))
    held = json.loads(gzip.decompress((STORES / f"format-{number}.json.gz").read_bytes()))
    assert held["quads"] != held["earlier quads"]
    assert all(held.values())
    cli("copy", location, "--store", old)
    for store in (old, location):
        assert json.loads(json.dumps(contents(store, held["earlier"], number))) == held
    assert "urn:example:Work" in cli("export", "--store", location).stdout
    assert "lighthouse" in cli("search", "lighthouse", "--store", location).stdout.lower()
