import asyncio
import gzip
import socket
import ssl
import threading

import pytest
import trustme

from artnet.errors import ArtNetError, RefusedError
from artnet.web.fetching import load_page
from artnet.web.http import Client
from artnet.web.limits import Limits
from artnet.web.messages import HttpRequest
from support import untidy
from support.server import Raw, Reply


def send(*requests):
    async def work():
        client = Client()
        try:
            return [await client.send(request) for request in requests]
        finally:
            await client.close()

    return asyncio.run(work())


@pytest.mark.parametrize("name", untidy.READ)
def test_what_browsers_read_is_read(serve, name):
    site = serve({"/": untidy.READ[name], "/next": "next"})
    limits = Limits(download_time=20)
    first, second = send(HttpRequest(site.url, limits=limits), HttpRequest(f"{site.url}next"))
    assert (first.status, second.body) == (200, b"next")
    assert first.body == (untidy.TINY if name.endswith("tiny") else untidy.PAGE)


@pytest.mark.parametrize("name", untidy.REFUSED)
def test_what_is_incomplete_is_refused(serve, name):
    reply, cause = untidy.REFUSED[name]
    with pytest.raises(ArtNetError, match=cause):
        load_page(serve({"/": reply}).url)


@pytest.mark.parametrize("line", [b"a" * 65_536, b"X: a\r\n" * 10_000, b"\r\n" * 30_000])
def test_endless_headers_are_refused_at_once(serve, line):
    reply = untidy.endless_headers(line)
    if line.isspace():
        reply = Raw(b"HTTP/1.1 100 Continue\r\n\r\n" * 1000 for _ in range(10**5))
    with pytest.raises(ArtNetError, match="headers too large"):
        load_page(serve({"/": reply}).url)
    assert next(reply.data)


@pytest.mark.parametrize("coding", [None, "gzip"])
def test_the_start_of_a_body_can_be_kept(serve, coding):
    body = gzip.compress(untidy.PAGE * 99) if coding else untidy.PAGE * 99
    site = serve({"/": Reply(body, headers={"Content-Encoding": coding})})
    limits = Limits(page_size=1000, decompressed_size=1000)
    [response] = send(HttpRequest(site.url, limits=limits, start_only=True))
    assert response.body == untidy.PAGE[:1000]


def test_a_connection_is_kept_and_one_that_went_stale_is_replaced(serve):
    threads = []

    def note(hit):
        threads.append(threading.current_thread())
        return Raw(b"") if len(threads) == 3 else "page"

    site = serve(default=note)
    assert [response.body for response in send(*[HttpRequest(site.url)] * 3)] == [b"page"] * 3
    assert threads[0] is threads[1] is threads[2] is not threads[3]


def test_a_private_address_is_refused_before_any_connection(serve):
    site = serve({"/": "inner"})
    for url in (site.url, site.url.replace("127.0.0.1", "localhost")):
        with pytest.raises(RefusedError, match="private address"):
            send(HttpRequest(url, public_only=True))
    assert site.log == []


def test_https_goes_through_a_proxys_tunnel(serve, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    site, asked = serve({"/": untidy.READ["space-in-name"]}), []
    site.secure(context)

    def pipe(source, sink):
        while data := source.recv(65_536):
            sink.sendall(data)

    def tunnel():
        near, far = proxy.accept()[0], socket.create_connection(site._server.server_address)
        asked.append(near.recv(65_536))
        near.sendall(b"HTTP/1.0 200 Connection established\r\n\r\n")
        threading.Thread(target=pipe, args=(far, near), daemon=True).start()
        pipe(near, far)

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        threading.Thread(target=tunnel, daemon=True).start()
        address = f"http://ann:secret@127.0.0.1:{proxy.getsockname()[1]}"
        assert send(HttpRequest(site.url, proxy=address))[0].body == untidy.PAGE
    assert b"Proxy-Authorization: Basic YW5uOnNlY3JldA==" in asked[0]
    assert site.log[0].headers["Proxy-Authorization"] is None
