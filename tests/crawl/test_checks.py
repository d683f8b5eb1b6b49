"""`crawl --check` and the webhook."""

import json
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.crawls import Crawl, film, finish, host, until
from support.server import links

EXPECTING = {"fields": {"schema:name": {"css": "h1", "filled": 0.9}}, "revisit": "1s"}


@pytest.fixture
def hook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.told.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.told, server.status = [], 204
        server.url = f"http://127.0.0.1:{server.server_port}/secret-path"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def site(serve):
    return serve({"/": links("/film/1", "/film/2"), "/film/1": film("A"), "/film/2": "<p>No name"})


def test_a_failed_check_exits_1_and_the_webhook_hears_of_each_change(site, hook, tmp_path, cli):
    crawl = Crawl(tmp_path, host(site, film=EXPECTING))
    options = ("--check", "--webhook", hook.url)
    hook.status = 500
    said = crawl.run(*options, "-o", "out.nt", status=1)
    assert "is filled in 50% (1 of 2 pages), and 90% is expected" in said
    assert "the webhook could not be told: HTTP 500" in said
    assert "secret-path" not in said
    assert '"A"' in (tmp_path / "out.nt").read_text()
    hook.status = 204
    crawl.run(*options, status=1)
    crawl.run(*options, status=1)
    site.pages["/film/2"] = film("B")
    cli("hosts", "reset", site.url, "--yes")
    crawl.run(*options)
    assert [told["ok"] for told in hook.told] == [False, False, True]
    assert hook.told[1]["failures"][0]["check"] == "filled"


@pytest.mark.slow
def test_the_webhook_is_told_while_the_crawl_keeps_running(site, hook, tmp_path):
    process = Crawl(tmp_path, host(site, film=EXPECTING)).start("--watch", "--webhook", hook.url)
    try:
        assert "90% is expected" in until(lambda: hook.told)[0]["text"]
    finally:
        process.send_signal(signal.SIGINT)
        finish(process)
