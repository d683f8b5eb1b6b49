"""The demo's two sites for any test: served on free ports, or already crawled."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from filelock import FileLock

from examples.demo.server import serving


@dataclass(frozen=True)
class Served:
    """The origins of the two sites, with no slash at the end, and their network file."""

    films: str
    books: str
    network: Path


@dataclass(frozen=True)
class Crawled(Served):
    """A store, and where the sites were when it was made."""

    path: Path


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Both sites, being served: `run("crawl", demo.network)`."""
    network = tmp_path_factory.mktemp("demo") / "network.yaml"
    with serving((0, 0)) as sites:
        network.write_text(_with_eight_films(sites), encoding="utf-8")
        yield Served(sites.films, sites.books, network)


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory, worker_id):
    """A whole crawl, made once for all workers: `cli("query", q, "--store", demo_store.path)`.

    Tests share it, so one that changes a store makes its own.
    """
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "demo-store"
    folder.mkdir(exist_ok=True)
    network, store, origins = folder / "network.yaml", folder / "demo.db", folder / "origins.json"
    with FileLock(folder / "lock"):
        if not origins.exists():
            with serving((0, 0)) as sites:
                network.write_text(_with_eight_films(sites), encoding="utf-8")
                command = [sys.executable, "-m", "artnet", "crawl", network, "--store", store]
                done = subprocess.run(command, capture_output=True, text=True, timeout=180)
            assert done.returncode == 0, done.stderr
            origins.write_text(json.dumps([sites.films, sites.books]))
    return Crawled(*json.loads(origins.read_text()), network, store)


def _with_eight_films(sites):
    """Return the demo's network without the book site's films. Only test_demo.py matches those."""
    network = yaml.safe_load(sites.network_text())
    del network["match"], network["hosts"][1]["entities"]["book"]["records"]
    return yaml.safe_dump(network, sort_keys=False, allow_unicode=True)
