"""How long pages take on a large store: ``python -m benchmarks.explorer [ENTITIES]``.

Each request goes over loopback, and none is asked twice. The client is in the same process, so its
share is in the CPU time. The store and its indexes are made first, and kept for the next time.
"""

import random
import sys
import threading
import time
from collections.abc import Iterable
from statistics import median

import httpx

from artnet.explorer.server import Explorer
from artnet.explorer.settings import Settings
from artnet.graph.sparql.index import Index
from artnet.search import SearchIndex
from artnet.store import open_store
from benchmarks.large_store import ENTITIES, SHARES, STARS, WORDS, large_store, url_of

REQUESTS = 30


def cases(entities: int) -> dict[str, tuple[str, list[dict[str, object]]]]:
    chance, words = random.Random(1), WORDS.split()

    def some(kind: str) -> list[dict[str, object]]:
        numbers = chance.sample(range(int(entities * SHARES[kind])), REQUESTS)
        return [{"iri": url_of(kind, number)} for number in numbers]

    def asking(name: str, values: Iterable[object]) -> list[dict[str, object]]:
        return [{name: value} for value in values][:REQUESTS]

    pairs = (" ".join(chance.sample(words, 2)) for _ in range(REQUESTS))
    return {
        "Search, a common word": ("/search", asking("q", words)),
        "Search, two words": ("/search", asking("q", pairs)),
        "Search, a name": ("/search", asking("q", STARS)),
        "Suggestions": ("/suggest", asking("q", {word[:3] for word in words})),
        "A film": ("/entity", some("film")),
        "A person": ("/entity", some("person")),
        "The people with most credits": (
            "/entity",
            asking("iri", (url_of("person", number) for number in range(10))),
        ),
        "A tag": ("/tag", asking("name", words)),
        "A type's members": ("/type", [{"iri": "schema:Book", "page": n} for n in range(1, 11)]),
    }


def main(entities: int = ENTITIES) -> None:
    path = large_store(entities)
    with open_store(path) as store:
        Index(store).current()
        SearchIndex(store).update()
        print(f"{store.reports.triples():,} triples\n")
    explorer = Explorer(Settings(str(path), path.parent / "none", "127.0.0.1", (), 30, 1000), 0)
    server = threading.Thread(target=explorer.run)
    server.start()
    print("| Page | Median ms | Slowest ms | Median CPU ms |\n|---|---|---|---|")
    try:
        with httpx.Client(base_url=explorer.url, timeout=600, trust_env=False) as client:
            # The first of each loads WordNet, the templates and the indexes.
            client.get("/search", params={"q": "first"}).raise_for_status()
            client.get("/entity", params={"iri": url_of("book", 0)}).raise_for_status()
            for name, (route, requests) in cases(entities).items():
                walls, cpus = [], []
                for parameters in requests:
                    wall, cpu = time.perf_counter(), time.process_time()
                    client.get(route, params=parameters).raise_for_status()
                    walls.append(1000 * (time.perf_counter() - wall))
                    cpus.append(1000 * (time.process_time() - cpu))
                print(f"| {name} | {median(walls):.0f} | {max(walls):.0f} | {median(cpus):.0f} |")
    finally:
        explorer.stop()
        server.join()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
