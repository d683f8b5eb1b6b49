"""Keeps a store of the current format in tests/stores/, for every later release to open.

Run it once for each new format: ``python -m scripts.make_store_fixture``.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from artnet.store import FORMAT, Store, open_store
from artnet.store.database import next_revision
from artnet.store.forgotten import Forgotten
from artnet.store.values import Content, Hold, Outcome
from examples.demo.server import serving

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "stores"
FORGOTTEN = "https://people.example/person/7"
TERMS = "<urn:example:Work> <http://www.w3.org/2000/01/rdf-schema#label> 'work' ."


def artnet(folder: Path, *args: str) -> None:
    subprocess.run([sys.executable, "-m", "artnet", *args], cwd=folder, check=True)


def contents(location: str | Path, earlier: int, made_as: int = 1) -> dict[str, object]:
    """Return all that a store of some format held, in a form that does not depend on its format."""
    with open_store(location) as store:
        pages = list(store.pages.read())
        held: dict[str, object] = {
            "earlier": earlier,
            "quads": list(store.graph.quads()),
            "earlier quads": list(store.graph.quads(earlier)),
            "aliases": list(store.graph.aliases()),
            "pages": {
                page.url: [page.title, page.relevance, page.depth, page.fetched_at, page.notes]
                for page in pages
            },
            "texts": {page.url: store.pages.text(page.id) for page in pages},
            "links": {page.url: store.pages.links(page.id) for page in pages},
            "frontier": sorted(store.ranking.best(1000)),
            "problems": store.reports.problems(1000),
            "dropped": sorted(store.reports.dropped(1000)),
            "fields": [share[:5] for share in store.reports.fields()],
        }
        if made_as >= 2:
            changes = store.held.all()
            held |= {
                "entities": list(store.entities.all()),
                "earlier entities": list(store.entities.all(earlier)),
                "held": [[c.url, c.reason, *store.held.difference(c.page)] for c in changes],
                "decisions": store.db.rows("SELECT first, second, same FROM decisions"),
                "forgotten": FORGOTTEN in Forgotten(store.db),
            }
        return held


def hold_and_decide(store: Store) -> None:
    """Add what the demo's sites do not bring about: a held-back change and a user's decision."""
    first, second = [each for each in store.entities.all() if each.kind == "film"][:2]
    page = store.pages.get(first.url)
    assert page
    proposal = Outcome("done", None, Content(store.pages.statements(page.id)[:1]), 3600, "rules")
    store.held.keep(page.id, Hold("it lost most of its facts", proposal), store.db.now())
    pair = sorted(f"<{each.entity}>" for each in (first, second))
    store.db.rows(
        "INSERT INTO decisions VALUES (?, ?, 0, ?, NULL)", (*pair, next_revision(store.db))
    )


def main() -> None:
    target = FOLDER / f"format-{FORMAT}.db.gz"
    if target.exists():
        sys.exit(f"{target} exists, and a released store is never made again.")
    with tempfile.TemporaryDirectory() as scratch, serving((0, 0)) as sites:
        folder = Path(scratch)
        store, network = folder / "artnet.db", folder / "network.yaml"
        (folder / "terms.ttl").write_text(TERMS)
        # The second crawl reads under other rules and is cut short, which leaves history and a
        # ranked frontier.
        network.write_text(f"ontologies: [terms.ttl]\n{sites.network_text()}", encoding="utf-8")
        artnet(folder, "crawl", "network.yaml", "--keep-text")
        with open_store(store) as opened:
            earlier = opened.graph.revision()
        artnet(folder, "crawl", "network.yaml", "--keep-text", "--topic", "books", "--pages", "20")
        with open_store(store) as opened:
            opened.db.write(lambda: hold_and_decide(opened))
        artnet(folder, "forget", "-y", FORGOTTEN)
        FOLDER.mkdir(exist_ok=True)
        held = json.dumps(contents(store, earlier, FORMAT), indent=1)
        (FOLDER / f"format-{FORMAT}.json.gz").write_bytes(gzip.compress(held.encode()))
        target.write_bytes(gzip.compress(store.read_bytes()))


if __name__ == "__main__":
    main()
