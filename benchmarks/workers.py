"""Four workers on eight hosts, with PostgreSQL next to them and some milliseconds away.

    python -m benchmarks.workers postgresql://localhost/empty [PAGES [ROUNDS]]

A relay on loopback holds each packet back, in both directions. The database's ``artnet`` schema is
made and dropped for each crawl, so it must not have one.
"""

import asyncio
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psycopg

from benchmarks.processes import ARTNET, nginx, print_table

WORKERS, HOSTS = 4, 8
DELAYS = (0.0, 0.005)


class Relay:
    """Passes connections on to a server. Each byte arrives ``delay`` seconds late, either way."""

    def __init__(self, host: str, port: int, delay: float) -> None:
        self._target, self._delay = (host, port), delay
        self.round_trips = 0

    @contextmanager
    def listening(self) -> Iterator[int]:
        """Yield the port to connect to."""
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(server.close)
            loop.call_soon_threadsafe(loop.stop)
            thread.join()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(*self._target)
        asked = False

        async def pass_on(
            source: asyncio.StreamReader, sink: asyncio.StreamWriter, asking: bool
        ) -> None:
            nonlocal asked
            with suppress(ConnectionError):
                while data := await source.read(2**20):
                    self.round_trips += asked and not asking
                    asked = asking
                    asyncio.get_running_loop().call_later(self._delay, sink.write, data)
            await asyncio.sleep(2 * self._delay)
            sink.close()

        await asyncio.gather(pass_on(reader, far_writer, True), pass_on(far_reader, writer, False))


def write_site(folder: Path, pages: int) -> None:
    """Each page has three fields, and ten links of which three lead further down a tree."""
    chance = random.Random(1)
    folder.mkdir()
    for number in range(pages):
        below = [n for n in range(3 * number + 1, 3 * number + 4) if n < pages]
        targets = [*below, *(chance.randrange(number + 1) for _ in range(7))]
        links = "".join(f'<a href="/{n}.html">Film {n}</a>' for n in targets)
        facts = f"<h1>Film {number}</h1><b>{1900 + number % 120}</b><p>{'Words. ' * 200}</p>"
        (folder / f"{number}.html").write_text(f"<title>Film {number}</title>{facts}{links}")


def write_network(path: Path, origins: list[str]) -> None:
    fields = {
        "schema:name": {"css": "h1"},
        "schema:datePublished": {"css": "b", "as": "year"},
        "schema:description": {"css": "p"},
    }
    film = {"pattern": r"/\d+\.html", "type": "schema:Movie", "fields": fields}
    hosts = [
        {"base_url": origin, "delay": 0, "seeds": ["/0.html"], "entities": {"film": film}}
        for origin in origins
    ]
    path.write_text(json.dumps({"hosts": hosts}))


def crawl(location: str, network: Path, delay: float) -> tuple[float, int]:
    """Return the seconds from the workers' start to their end, and their round trips."""
    url = urlsplit(location)
    relay = Relay(url.hostname or "localhost", url.port or 5432, delay)
    with psycopg.connect(location, autocommit=True) as connection, relay.listening() as port:
        connection.execute("CREATE SCHEMA artnet")
        user = "".join(url.netloc.rpartition("@")[:2])
        store = url._replace(netloc=f"{user}127.0.0.1:{port}").geturl()
        command = [*ARTNET, "crawl", str(network), "--store", store, "--run", "benchmark"]
        try:
            started = time.monotonic()
            workers = [subprocess.Popen(command, stderr=subprocess.PIPE) for _ in range(WORKERS)]
            for worker in workers:
                said = worker.communicate()[1].decode()
                if worker.returncode:
                    sys.exit(said)
            return time.monotonic() - started, relay.round_trips
        finally:
            connection.execute("DROP SCHEMA artnet CASCADE")


def main(location: str, pages: int = 16_000, rounds: int = 3) -> None:
    rates: dict[float, list[tuple[float, float, float]]] = {delay: [] for delay in DELAYS}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        write_site(folder / "site", pages // HOSTS)
        with nginx(folder / "site", HOSTS) as server:
            write_network(folder / "network.yaml", server.origins)
            for delay in DELAYS * rounds:
                seconds, trips = crawl(location, folder / "network.yaml", delay)
                hits = server.take_hits()
                if not len(hits) == len({(h.port, h.path) for h in hits}) == pages // HOSTS * HOSTS:
                    sys.exit(f"Expected each page once, and saw {len(hits):,} requests.")
                fetching = hits[-1].time - hits[0].time
                rates[delay].append((len(hits) / fetching, len(hits) / seconds, trips / len(hits)))
    medians = {delay: list(map(median, zip(*each, strict=True))) for delay, each in rates.items()}
    near = medians[0.0]
    print_table(
        ["Delay each way", "Pages a second", "With start and end", "Round trips a page"],
        *(
            [
                f"{delay * 1000:.0f} ms",
                f"{fetching:.0f} ({fetching / near[0]:.0%})",
                f"{whole:.0f} ({whole / near[1]:.0%})",
                f"{trips:.2f}",
            ]
            for delay, (fetching, whole, trips) in medians.items()
        ),
    )


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
