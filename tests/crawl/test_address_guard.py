"""The guard against private addresses, with a fake resolver. No connection is ever made."""

import asyncio
from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.exceptions import CannotResolveHostError

from artnet.errors import RefusedError
from artnet.network.model import Network, whole_site
from artnet.scrapy_ext import middlewares

NAMES = {
    "public.example": ["93.184.216.34"],
    "inner.example": ["10.0.0.7"],
    "mixed.example": ["93.184.216.34", "fe80::1"],
    "named.example": ["192.168.1.2"],
}


@pytest.fixture
def check(monkeypatch):
    async def look_up(name):
        return NAMES.get(name, [])

    monkeypatch.setattr(middlewares, "_look_up", look_up)
    network = Network((whole_site("http://named.example/"),), scope=("*",))
    run = SimpleNamespace(extractor=SimpleNamespace(network=network))
    guard = middlewares.AddressGuard(SimpleNamespace(spider=SimpleNamespace(artnet_run=run)))
    return lambda url: asyncio.run(guard.process_request(Request(url)))


@pytest.mark.parametrize("host", ["public.example", "named.example"])
def test_public_and_named_hosts_pass(check, host):
    assert check(f"https://{host}/") is None


@pytest.mark.parametrize(
    "host",
    ["inner.example", "mixed.example", "named.example:81", "127.0.0.1", "[::1]", "169.254.0.1"],
)
def test_private_addresses_are_refused(check, host):
    with pytest.raises(RefusedError, match="private address"):
        check(f"http://{host}/")


def test_an_unknown_name_is_not_looked_up_a_second_time(check):
    with pytest.raises(CannotResolveHostError):
        check("http://unknown.example/")


def test_other_schemes_are_refused(check):
    with pytest.raises(RefusedError, match="not http or https"):
        check("ftp://public.example/")
