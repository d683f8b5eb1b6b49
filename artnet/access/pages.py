"""One page, fetched just as a crawl of its network would fetch it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from artnet.access.browser import Chromium
from artnet.access.gateway import Gateway
from artnet.access.rendering import Renderer
from artnet.errors import InputError
from artnet.network.access import Render, literal
from artnet.network.host_entries import credentials
from artnet.network.model import Host, Kind, Network, whole_site
from artnet.network.paging import post_for
from artnet.network.router import SEED, Router
from artnet.web.cookies import CookieJar
from artnet.web.fetching import load_page
from artnet.web.messages import USER_AGENT, HttpRequest, HttpResponse, Send, follow
from artnet.web.page import Page
from artnet.web.urls import split_origin


def fetch_page(
    source: str | Path,
    url: str | None = None,
    *,
    network: Network | None = None,
    render: bool = False,
    papers: bool = False,
) -> Page:
    """Read a saved page, or fetch one with its host's headers, cookies, login and rendering.

    ``render`` uses the browser also where the network does not ask for it.
    """
    known = network or Network(())
    if render and (isinstance(source, Path) or "://" not in source):
        raise InputError(f"{source}: only a URL can be rendered. A saved page is read as it is.")

    return load_page(
        source,
        url,
        user_agent=known.user_agent or USER_AGENT,
        limits=known.limits,
        papers=papers,
        visit=partial(_visit, known, literal(credentials(str(source))), render),
    )


async def _visit(
    network: Network, login: tuple[str, str] | None, render: bool, send: Send, first: HttpRequest
) -> HttpResponse:
    route = Router(network).locate_alone(first.url)
    host = route.host or whole_site(f"{split_origin(first.url)[0]}/")
    drawing = route.kind.render if route.kind and route.kind is not SEED else host.render
    if render:
        drawing = drawing or host.render or Render()
    host = replace(host, credentials=login or host.credentials, render=host.render or drawing)
    # Of the other hosts only the names are kept, so that their variables need not be set.
    others = (whole_site(h.base_url) for h in network.hosts if h.base_url != host.base_url)
    renderer = Renderer(Chromium()) if drawing or (host.render and host.login) else None
    jar = CookieJar()
    gateway = Gateway(replace(network, hosts=(host, *others)), send, renderer)

    async def hop(request: HttpRequest) -> HttpResponse:
        same_name = urlsplit(request.url).hostname == urlsplit(first.url).hostname
        request = replace(request, public_only=not (same_name or gateway.is_named(request.url)))
        return await jar.exchange(lambda each: gateway.fetch(each, host, drawing), request)

    try:
        return await follow(hop, _as_crawled(first, host, route.kind))
    finally:
        if renderer:
            await renderer.close()


def _as_crawled(request: HttpRequest, host: Host, kind: Kind | None) -> HttpRequest:
    headers = dict(request.headers)
    if host.language:
        headers["accept-language"] = f"{host.language}, *;q=0.5"
    if kind and kind.accept:
        headers["accept"] = kind.accept
    if kind and (post := post_for(kind, request.url)):
        headers["content-type"] = post.content_type
        request = replace(request, url=post.url, method="POST", body=post.body)
    return replace(request, headers=headers)
