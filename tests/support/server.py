"""A real HTTP server on loopback, whose pages a test sets and whose log it reads."""

import socket
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """A response. The body is text, bytes, or an iterable of bytes to stream."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    wait: float = 0


@dataclass
class Raw:
    """Bytes to send as they are, or an iterable of them. Then: "close", "reset" or "stay"."""

    data: object
    then: str = "close"


@dataclass
class Hit:
    """A request, timed by the server's own clock."""

    path: str
    headers: object
    time: float
    method: str = "GET"
    body: bytes = b""


def redirect(target, status=301, **headers):
    return Reply("", status, {"Location": target, **headers})


def html(body="", head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def links(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


class Site:
    """Serves `pages`: path and query to a body, a Reply, a function of the Hit, or a list of
    those to give in turn, the last for ever. `default` answers for any other path."""

    def __init__(self, pages=None, default=None):
        self.pages = dict(pages or {})
        self.default = default or Reply("missing", 404)
        self.log = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        """The paths requested, in order, without robots.txt."""
        return [hit.path for hit in self.log if hit.path != "/robots.txt"]

    def secure(self, context):
        """Speak TLS from now on."""
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.origin, self.url = (url.replace("http", "https") for url in (self.origin, self.url))

    def answer(self, hit):
        self.log.append(hit)
        reply = self.pages.get(hit.path, self.default)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        if callable(reply):
            reply = reply(hit)
        return reply if isinstance(reply, Reply | Raw) else Reply(reply)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        hit = Hit(self.path, self.headers, time.monotonic(), self.command, sent)
        reply = self.server.site.answer(hit)
        if isinstance(reply, Raw):
            self._send_raw(reply)
            return
        time.sleep(reply.wait)
        text = isinstance(reply.body, str)
        body = reply.body.encode() if text else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8" if text else "text/html"}
        if isinstance(body, bytes):
            headers["Content-Length"] = str(len(body))
            body = [body]
        else:
            headers["Connection"] = "close"
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            for line in value if isinstance(value, list) else [value]:
                if line is not None:
                    self.send_header(name, line)
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk)

    do_POST = do_PUT = do_GET

    def _send_raw(self, raw):
        for chunk in [raw.data] if isinstance(raw.data, bytes) else raw.data:
            self.wfile.write(chunk)
        self.close_connection = raw.then != "stay"
        if raw.then == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            self.connection.close()

    def log_message(self, *args):
        pass
