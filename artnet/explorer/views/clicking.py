"""A network file built by clicking on archived pages."""

import json
from collections.abc import Sequence
from importlib.resources import files
from itertools import islice
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, JSONResponse, Response

from artnet.errors import InputError, RefusedError
from artnet.explorer import sandbox
from artnet.explorer.calls import Call
from artnet.explorer.naming import Names
from artnet.explorer.resources import NoStoreError
from artnet.extraction.learning.examples import field_mistake
from artnet.extraction.learning.patterns import entity_patterns, matches, outline
from artnet.extraction.learning.places import Sample
from artnet.extraction.learning.sites import describe_site
from artnet.extraction.learning.template import Template, learn_from, network_file
from artnet.text import fold, squeeze
from artnet.web.page import Page
from artnet.web.urls import split_origin

_GROUPS, _IN_A_GROUP, _TRIED = 40, 6, 8
_MOST_PAGES, _MOST_PICKS = 5, 100
_NAMES = Names({}, {}, {})


class Pick(NamedTuple):
    """A value that was clicked or typed."""

    url: str
    field: str
    text: str
    """Empty if the page lacks the field."""
    element: int | None


def choose(call: Call) -> Response:
    """List the archived pages, by the shape of their addresses."""
    urls, wanted = call.resources.archive().urls(), fold(call.text("filter").strip())
    groups: dict[object, list[str]] = {}
    for url in urls:
        if not wanted or wanted in fold(url) or wanted in fold(_NAMES.short(url)):
            origin, address = split_origin(url)
            depth, parameters = shape = outline(address)
            folder = address.partition("?")[0].split("/")[1] if depth > 1 or parameters else ""
            groups.setdefault((origin, folder, shape), []).append(url)
    largest = sorted(groups.values(), key=len, reverse=True)[:_GROUPS]
    kinds = [
        (split_origin(group[0])[0], len(group), [(u, _title(call, u)) for u in group[:_IN_A_GROUP]])
        for group in largest
    ]
    return call.page("archive.html", kinds=kinds, archived=len(urls))


def builder(call: Call) -> Response:
    page = _archived(call, call.text("url"))
    patterns = entity_patterns([page.url])
    listings = [u for u in _route(call, page.url) if not matches(patterns, split_origin(u)[1])]
    return call.page("builder.html", url=page.url, listings=listings, names=_NAMES)


def archived_page(call: Call) -> Response:
    style = files("artnet.explorer").joinpath("static", "archived.css").read_text("utf-8")
    copy = sandbox.inert(_archived(call, call.text("url")), style)
    return HTMLResponse(copy, headers={"Content-Security-Policy": sandbox.POLICY})


def rules(call: Call) -> Response:
    """Learn from the picks, and give the network file with what it finds on pages like theirs."""
    picks, listing, entity = _read(call.body)
    pages = {url: _archived(call, url) for url in dict.fromkeys(pick.url for pick in picks)}
    template = learn_from(
        [_example(page, [pick for pick in picks if pick.url == url]) for url, page in pages.items()]
    )
    site = describe_site(
        list(pages.values()), _archived(call, listing) if listing else None, entity
    )
    alike = [
        url
        for url in call.resources.archive().urls()
        if url.startswith(site.base_url) and url not in pages
        if matches(site.patterns, split_origin(url)[1])
    ]
    # From all over the crawl: pages that were fetched together tend to be alike.
    tried = [*pages, *islice(alike, 0, None, max(len(alike) // _TRIED, 1))][: len(pages) + _TRIED]
    answer = {
        "entity": site.entity,
        "fields": list(template.rules),
        "pages": [row for url in tried if (row := _tried(call, template, url))],
        "alike": len(alike),
        "misses": list(map(str, template.misses)),
        "network": network_file(template, site),
    }
    return JSONResponse(answer)


def _read(body: bytes) -> tuple[list[Pick], str | None, str | None]:
    try:
        sent = json.loads(body)
        picks = [
            Pick(_text(p["url"]), _text(p["field"]), _text(p["text"]), p.get("element"))
            for p in sent["picks"]
        ]
        listing, entity = (_text(sent.get(key) or "") or None for key in ("listing", "entity"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("Send JSON with 'picks', each with 'url', 'field' and 'text'.") from None
    if not 0 < len(picks) <= _MOST_PICKS or len({pick.url for pick in picks}) > _MOST_PAGES:
        raise InputError(f"Pick up to {_MOST_PICKS} values, on up to {_MOST_PAGES} pages.")
    if mistake := next(filter(None, (field_mistake(pick.field) for pick in picks)), None):
        raise InputError(mistake)
    return picks, listing, entity


def _text(value: str) -> str:
    return squeeze(value.encode(errors="replace").decode())


def _example(page: Page, picks: Sequence[Pick]) -> tuple[Sample, dict[str, list[str]]]:
    elements = list(page.tree.iter())
    values: dict[str, list[str]] = {}
    for pick in picks:
        values.setdefault(pick.field, []).append(pick.text)
    pointed = {
        (pick.field, pick.text): elements[pick.element]
        for pick in picks
        if isinstance(pick.element, int) and 0 <= pick.element < len(elements)
    }
    return Sample(page, pointed), values


def _tried(call: Call, template: Template, url: str) -> dict[str, object] | None:
    try:
        found = template.apply(_archived(call, url))
    except RefusedError:
        return None
    return {"url": url, "label": _NAMES.short(split_origin(url)[1]), "values": found}


def _archived(call: Call, url: str) -> Page:
    page = call.resources.archive().page(url) if url.startswith(("http://", "https://")) else None
    if page is None:
        raise HTTPException(404, f"The archive has no page at “{url}”.")
    return page


def _title(call: Call, url: str) -> str:
    try:
        record = call.resources.store.pages.get(url)
    except NoStoreError:
        record = None
    return (record and record.title) or _NAMES.short(split_origin(url)[1])


def _route(call: Call, url: str) -> list[str]:
    """Return the archived pages of the same host by which the crawl reached one."""
    try:
        pages = call.resources.store.pages
    except NoStoreError:
        return []
    record, archived = pages.get(url), set(call.resources.archive().urls())
    route = [page.url for page in pages.route(record)] if record else []
    return [u for u in route if u in archived and split_origin(u)[0] == split_origin(url)[0]]
