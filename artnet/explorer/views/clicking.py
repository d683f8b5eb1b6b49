"""A network file built by clicking on archived pages."""

import json
import re
import threading
from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary, proxy

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, JSONResponse, Response

from artnet.archive.warc import Archive
from artnet.errors import InputError
from artnet.explorer import sandbox
from artnet.explorer.browser_files import check_browser_file
from artnet.explorer.calls import Call
from artnet.explorer.naming import Names
from artnet.explorer.resources import NoStoreError
from artnet.explorer.views.running import may_edit
from artnet.extraction.learning.patterns import entity_patterns, matches, outline
from artnet.extraction.learning.workbench import Pick, Picks, Result, Workbench
from artnet.network.rules import VALUE_TYPES
from artnet.text import fold, squeeze
from artnet.web.page import Page
from artnet.web.urls import split_origin

_GROUPS, _IN_A_GROUP, _SHOWN = 40, 6, 25
_MOST_PAGES, _MOST_PICKS = 20, 100
_BENCHES: WeakKeyDictionary[Archive, Workbench] = WeakKeyDictionary()
_LEARNING = threading.Lock()
_NAMES = Names({}, {}, {})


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
    # Pages with the same shape of address are one kind.
    origin, address = split_origin(page.url)
    folder = re.sub(r"\d+", "", address.partition("?")[0].split("/")[1])
    depth, parameters = outline(address)
    shape = f"{origin} {folder if depth > 1 or parameters else patterns[0]} {depth} {parameters}"
    return call.page(
        "builder.html",
        url=page.url,
        listings=listings,
        names=_NAMES,
        shape=shape,
        may_edit=may_edit(call),
    )


def archived_page(call: Call) -> Response:
    style = files("artnet.explorer").joinpath("static", "archived.css").read_text("utf-8")
    copy = sandbox.inert(_archived(call, call.text("url")), style, plain=bool(call.text("plain")))
    return HTMLResponse(copy, headers={"Content-Security-Policy": sandbox.POLICY})


def rules(call: Call) -> Response:
    """Learn from the picks, and give the network file with what it finds on pages like theirs."""
    kinds, base = _read(call.body)
    if base is not None:
        check_browser_file(base, "network.yaml")
    archive = call.resources.archive()
    for url in {pick.url for kind in kinds for pick in kind.picks}:
        _archived(call, url)
    with _LEARNING:
        if archive not in _BENCHES:
            # The workbench must not keep its archive alive.
            weak = proxy(archive)
            _BENCHES[archive] = Workbench(lambda url: weak.page(url), lambda: weak.urls())
        draft = _BENCHES[archive].build(kinds, base)
    first = draft.results[0]
    answer = {
        "network": draft.text,
        "types": VALUE_TYPES,
        "results": list(map(_as_json, draft.results)),
        # The first kind again, as version 1.0 gave it.
        "entity": first.name,
        "fields": [column.field for column in first.columns],
        "pages": [
            {
                "url": row.url,
                "label": _label(row.url),
                "values": {f: c.texts for f, c in thing.items()},
            }
            for row in first.rows
            for thing in row.things[:1]
        ],
        "alike": max(first.alike - len({pick.url for pick in kinds[0].picks}), 0),
        "misses": first.warnings,
    }
    return JSONResponse(answer)


def _as_json(result: Result) -> dict[str, object]:
    rows = [
        {
            "url": row.url,
            "label": _label(row.url),
            "things": [{f: cell._asdict() for f, cell in t.items()} for t in row.things[:_SHOWN]],
            "nothing": row.nothing,
            "dropped": row.dropped[:3],
        }
        for row in result.rows
    ]
    return result._asdict() | {"columns": [c._asdict() for c in result.columns], "rows": rows}


def _label(url: str) -> str:
    return _NAMES.short(split_origin(url)[1])


def _read(body: bytes) -> tuple[list[Picks], str | None]:
    """Read several kinds, or the picks of just one."""
    try:
        sent = json.loads(body)
        kinds = list(map(_kind, sent.get("kinds") or [sent]))
        base = sent.get("base") and sent["base"].encode(errors="replace").decode()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("Send JSON with 'picks', each with 'url', 'field' and 'text'.") from None
    for kind in kinds:
        pages = {pick.url for pick in kind.picks}
        if (
            not 0 < len(kind.picks) <= _MOST_PICKS
            or max(len(pages), len(kind.shown), len(kinds)) > _MOST_PAGES
        ):
            raise InputError(f"Pick up to {_MOST_PICKS} values, on up to {_MOST_PAGES} pages.")
    return kinds, base.replace("\r\n", "\n").lstrip("\ufeff") if base else None


def _kind(sent: dict[str, Any]) -> Picks:
    picks = tuple(
        Pick(
            _text(pick["url"]),
            _text(pick["field"]),
            _text(pick["text"]),
            pick.get("element") if isinstance(pick.get("element"), int) else None,
            record=int(pick.get("record", 0)),
        )
        for pick in sent["picks"]
    )
    return Picks(
        picks,
        name=_text(sent.get("name") or sent.get("entity") or "") or None,
        is_records=bool(sent.get("isRecords")),
        listing=_text(sent.get("listing") or "") or None,
        types={_text(field): _text(kind) for field, kind in sent.get("types", {}).items()},
        shown=tuple(map(_text, sent.get("shown", ()))),
    )


def _text(value: str) -> str:
    return squeeze(value.encode(errors="replace").decode())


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
