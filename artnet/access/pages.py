"""One page, fetched just as a crawl of its network would fetch it."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from artnet.access.browser import Chromium
from artnet.access.gateway import Gateway
from artnet.access.rendering import Renderer
from artnet.errors import InputError
from artnet.network.access import Render, literal
from artnet.network.host_entries import credentials
from artnet.network.model import Network, whole_site
from artnet.network.paging import post_for
from artnet.network.router import Router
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

    async def visit(send: Send, first: HttpRequest) -> HttpResponse:
        router = Router(known)
        host = router.locate(first.url).host or whole_site(f"{split_origin(first.url)[0]}/")
        host = replace(host, credentials=literal(credentials(str(source))) or host.credentials)
        if render:
            host = replace(host, render=host.render or Render())
        if host.language:
            language = {"accept-language": f"{host.language}, *;q=0.5"}
            first = replace(first, headers={**first.headers, **language})
        kind = router.locate_alone(first.url).kind
        if kind and kind.accept:
            first = replace(first, headers={**first.headers, "accept": kind.accept})
        if kind and (post := post_for(kind, first.url)):
            headers = {**first.headers, "content-type": post.content_type}
            first = replace(first, url=post.url, method="POST", body=post.body, headers=headers)
        drawing = (kind.render if kind else host.render) or (host.render if render else None)
        chromium, jar = Chromium() if drawing else None, CookieJar()
        # Other hosts are left out, so that their variables need not be set.
        others = tuple(whole_site(h.base_url) for h in known.hosts if h.base_url != host.base_url)
        gateway = Gateway(
            replace(known, hosts=(host, *others)), send, Renderer(chromium) if chromium else None
        )

        async def hop(request: HttpRequest) -> HttpResponse:
            same_name = urlsplit(request.url).hostname == urlsplit(first.url).hostname
            request = replace(request, public_only=not (same_name or gateway.is_named(request.url)))
            return await jar.exchange(lambda each: gateway.fetch(each, host, drawing), request)

        try:
            return await follow(hop, first)
        finally:
            if chromium:
                await chromium.close()

    return load_page(
        source,
        url,
        user_agent=known.user_agent or USER_AGENT,
        limits=known.limits,
        papers=papers,
        visit=visit,
    )
