"""Keeps a store of the current format in tests/stores/, for every later release to open.

Run it once for each new format: ``python -m scripts.make_store_fixture``.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from artnet.store import FORMAT, open_store
from examples.demo.server import serving

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "stores"
TERMS = "<urn:example:Work> <http://www.w3.org/2000/01/rdf-schema#label> 'work' ."


def artnet(folder: Path, *args: str) -> None:
    subprocess.run([sys.executable, "-m", "artnet", *args], cwd=folder, check=True)


def contents(location: str | Path, earlier: int) -> dict[str, object]:
    """Return all that a store holds, in a form that does not depend on its format."""
    with open_store(location) as store:
        pages = list(store.pages.read())
        return {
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
        FOLDER.mkdir(exist_ok=True)
        held = json.dumps(contents(store, earlier), indent=1)
        (FOLDER / f"format-{FORMAT}.json.gz").write_bytes(gzip.compress(held.encode()))
        target.write_bytes(gzip.compress(store.read_bytes()))


if __name__ == "__main__":
    main()
