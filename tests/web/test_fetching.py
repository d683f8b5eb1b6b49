import gzip
import shutil
import socket
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import repeat

import pytest

from artnet.errors import ArtNetError, InputError
from artnet.web.fetching import USER_AGENT, load_page
from artnet.web.limits import Limits
from support.machine import needs
from support.server import Reply, redirect


def test_a_saved_file(tmp_path):
    path = tmp_path / "a film.html"
    path.write_bytes("<title>Žena</title>".encode("cp1250"))
    assert load_page(path).url == path.as_uri()
    page = load_page(str(path), "HTTP://films.example", charset="cp1250")
    assert (page.url, page.title) == ("http://films.example/", "Žena")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.html"], "cannot be read"),
        (["ftp://ann:secret@films.example/"], "not an http or https URL"),
        (["http://[broken"], "not an http or https URL"),
        ([__file__, "films.example"], "not an http or https URL"),
    ],
)
def test_a_wrong_call(arguments, message):
    with pytest.raises(InputError, match=message) as error:
        load_page(*arguments)
    assert "secret" not in str(error.value)


def test_redirects_cookies_and_compression(serve):
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/html; charset=iso-8859-2"}
    film = Reply(gzip.compress("<title>Žena".encode("iso-8859-2")), headers=headers)
    site = serve(
        {
            "/a": redirect("/ž?b=1&a=2".encode().decode("latin-1")),
            "/%C5%BE?b=1&a=2": lambda hit: (
                film if hit.headers["Cookie"] else redirect(hit.path, **{"Set-Cookie": "a=1"})
            ),
        }
    )
    page = load_page(f"{site.url}a")
    assert (page.url, page.title) == (f"{site.url}%C5%BE?a=2&b=1", "Žena")
    assert site.log[0].headers["User-Agent"] == USER_AGENT


def test_a_password_goes_only_to_its_own_site(serve):
    other = serve({"/": "<p>"})
    site = serve({"/": redirect(other.url)})
    assert load_page(site.url.replace("//", "//ann:secret@")).url == other.url
    assert site.log[0].headers["Authorization"] == "Basic YW5uOnNlY3JldA=="
    assert other.log[0].headers["Authorization"] is None


def drip():
    while True:
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("gone", 404), "404 Not Found"),
        (redirect("/"), "too many redirects"),
        (redirect("file:///a"), "not http or https"),
        (Reply(b"%PDF", headers={"Content-Type": "application/pdf"}), "not a web page"),
        (Reply(repeat(b"x" * 1000)), "page too large"),
        (Reply(gzip.compress(b"x" * 50_000), headers={"Content-Encoding": "gzip"}), "too large"),
    ],
)
def test_failures_are_named(serve, reply, message):
    with pytest.raises(ArtNetError, match=message):
        load_page(serve({"/": reply}).url, limits=Limits(page_size=9000, decompressed_size=9000))


def test_a_pdf_is_fetched_for_a_caller_that_reads_them(serve):
    site = serve({"/": Reply(b"%PDF", headers={"Content-Type": "application/pdf"})})
    assert load_page(site.url, papers=True).body == b"%PDF"


def test_the_time_limit_is_for_the_whole_download(serve):
    with pytest.raises(ArtNetError, match="timed out"):
        load_page(serve({"/": Reply(drip())}).url, limits=Limits(download_time=0.2))


def test_a_redirect_does_not_lead_to_a_private_address(serve, monkeypatch):
    inner = serve({"/": "secret"})
    site = serve({"/": redirect(inner.url.replace("127.0.0.1", "inner.example"))})
    real = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: real("127.0.0.1", *a, **k))
    with pytest.raises(ArtNetError, match="private address"):
        load_page(site.url)
    assert inner.log == []


def test_the_environments_proxy_is_used(serve, monkeypatch):
    site = serve()
    proxy = serve({site.url: "<title>Relayed"})
    monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//ann:secret@"))
    monkeypatch.setenv("no_proxy", "other.example")
    assert load_page(site.url).title == "Relayed"
    assert proxy.log[0].headers["Proxy-Authorization"] == "Basic YW5uOnNlY3JldA=="


def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    needs(shutil.which("openssl"), "openssl")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n<title>Safe")

    pem = tmp_path / "site.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", f"{pem}.crt"]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(f"{pem}.crt", pem)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/"
        with pytest.raises(ArtNetError, match="certificate"):
            load_page(url)
        monkeypatch.setenv("SSL_CERT_FILE", f"{pem}.crt")
        assert load_page(url).title == "Safe"
        server.shutdown()
