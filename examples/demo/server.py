"""Both sites on loopback."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from examples.demo.sites import FOLDER, Response, book_site, film_site

NETWORK = FOLDER / "network.yaml"
PORTS = (8461, 8462)
"""Where ``network.yaml`` expects the film site and the book site."""

_TRACKING = re.compile(r"[?&](utm_\w+|PHPSESSID)=[^&]*")
_MISSING = Response(b"<h1>No such page</h1>", status=404)


@dataclass(frozen=True)
class Demo:
    """Where the two sites are: origins, with no slash at the end."""

    films: str
    books: str

    def network_text(self) -> str:
        """Return the network file, with the addresses that the sites have now."""
        origins = dict(zip(map(_origin, PORTS), (self.films, self.books), strict=True))
        text = NETWORK.read_text(encoding="utf-8")
        return re.sub("|".join(origins), lambda found: origins[found[0]], text)


@contextmanager
def serving(ports: tuple[int, int] = PORTS) -> Iterator[Demo]:
    """Serve both sites for as long as the block runs. Port 0 is any free port."""
    with _site(film_site(), ports[0]) as films, _site(book_site(), ports[1]) as books:
        yield Demo(films, books)


@contextmanager
def _site(pages: dict[str, Response], port: int) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            response = pages.get(_TRACKING.sub("", self.path), _MISSING)
            self.send_response(response.status)
            self.send_header("Content-Type", response.content_type)
            self.send_header("Content-Length", str(len(response.body)))
            if response.location:
                self.send_header("Location", response.location)
            self.end_headers()
            self.wfile.write(response.body)

        def log_message(self, format: str, *args: object) -> None:
            """Leave the terminal to the crawl."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield _origin(server.server_port)
        finally:
            server.shutdown()


def _origin(port: int) -> str:
    return f"http://127.0.0.1:{port}"
