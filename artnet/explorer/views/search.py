"""Search, its suggestions, and the tags."""

import math

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from artnet.explorer.calls import Call
from artnet.explorer.naming import Names
from artnet.explorer.rendering import address
from artnet.rdf.vocabulary import PREFIXES
from artnet.text import fold, printable

_HITS, _ITEMS, _CLOUD = 20, 60, 150
_SIZES = 5
_NAMES = Names(PREFIXES, {}, {})


def search(call: Call) -> Response:
    index, current = call.resources.search()
    words, widen = call.text("q").strip(), bool(call.text("widen"))
    results = index.search(words, _HITS, (call.number - 1) * _HITS, widen=widen) if words else None
    return call.page(
        "search.html",
        words=words,
        widen=widen,
        results=results,
        further=bool(results and call.number * _HITS < results.total),
        names=_NAMES,
        current=current,
    )


def suggest(call: Call) -> Response:
    index, _ = call.resources.search()
    return JSONResponse(
        [
            {
                "label": printable(label),
                "note": printable(_NAMES.short(url)) if url else "tag",
                "href": address("/entity", iri=url) if url else address("/tag", name=label),
            }
            for label, url in index.suggest(call.text("q"), 8)
        ]
    )


def tags(call: Call) -> Response:
    index, current = call.resources.search()
    concepts = index.tags(_CLOUD, (call.number - 1) * _CLOUD)
    counts = [concept.items for concept in concepts] or [1]
    least, span = min(counts), math.log(max(counts) / min(counts)) or 1
    cloud = [
        (concept, round((_SIZES - 1) * math.log(concept.items / least) / span))
        for concept in sorted(concepts, key=lambda concept: fold(concept.label))
    ]
    total = index.tag_count()
    further = call.number * _CLOUD < total
    return call.page("tags.html", cloud=cloud, total=total, further=further, current=current)


def tag(call: Call) -> Response:
    index, current = call.resources.search()
    report = index.tag(call.text("name"), _ITEMS, (call.number - 1) * _ITEMS)
    if report is None:
        raise HTTPException(404, f"Nothing has the tag “{call.text('name')}”.")
    further = call.number * _ITEMS < report.concept.items
    return call.page("tag.html", report=report, further=further, names=_NAMES, current=current)
