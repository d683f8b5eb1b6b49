"""What a page costs a PostgreSQL store: room, and time under the lock that writers share.

    python -m benchmarks.sizing postgresql://localhost/empty [PAGES]

Each page has a dozen triples and fifty links, of which one is new and ten are looked up.
"""

import random
import sys
import time

from artnet.drops import Drop
from artnet.extraction.statements import Precedence, Statement
from artnet.store import open_store
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import Runs
from artnet.store.values import Content, FrontierEntry, Outcome

ORIGIN = "https://films.example"


def url(number: int) -> str:
    return f"{ORIGIN}/film/{number}-the-title-of-film-{number * 7919:x}/"


def outcome(number: int, links: list[str]) -> Outcome:
    values = [
        *(f'"Value {number * 31 + n:x} of the page"@en' for n in range(6)),
        *(f"<{u}>" for u in links[:6]),
    ]
    statements = [
        Statement(f"<{url(number)}>", f"<http://schema.org/property{n}>", value, Precedence.OWN)
        for n, value in enumerate(values)
    ]
    content = Content(
        statements,
        [(link, "The title of a film") for link in links],
        title=f"Film {number}",
        filled={f"schema:property{n}": True for n in range(6)},
        drops=[Drop("no pattern", f"{ORIGIN}/about")],
    )
    return Outcome("done", None, content, 86_400, "fingerprint")


def main(location: str, pages: int = 20_000) -> None:
    chance, locked = random.Random(1), 0.0
    with open_store(location, create=True) as store:
        db, host = store.db, store.hosts.id(ORIGIN)
        frontier, record, worker = Frontier(db), Record(db), Runs(db).join("sizing", None)
        frontier.add([FrontierEntry(url(0), ORIGIN, "film")], None, 0)
        cpu = time.process_time()
        for number in range(pages):
            lease = frontier.lease(worker, host, "film")
            links = [url(number + 1), *(url(chance.randint(0, number)) for _ in range(49))]
            said, found = (
                outcome(number, links),
                [FrontierEntry(u, ORIGIN, "film") for u in links[:10]],
            )

            def commit(lease=lease, said=said, found=found):
                record.settle(lease, worker.id, worker.run, said)
                frontier.add(found, lease.id, lease.depth + 1)

            started = time.perf_counter()
            db.write(commit)
            locked += time.perf_counter() - started
        cpu = time.process_time() - cpu
        size = db.value(
            "SELECT SUM(pg_total_relation_size(relid)) FROM pg_stat_user_tables "
            "WHERE schemaname = 'artnet'"
        )
    print("| For each page | Measured |\n|---|---|")
    print(f"| Room in the database, with indexes | {size / pages / 1000:.1f} KB |")
    print(f"| Time under the writers' lock | {locked / pages * 1000:.1f} ms |")
    print(f"| A worker's CPU time for the store | {cpu / pages * 1000:.1f} ms |")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
