"""The requests of a paged site: a URL with another cursor, and the body of a POST."""

import json
import re
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, unquote_plus, urlencode

from artnet.network.model import Kind
from artnet.network.rules import Body

Cursor = str | int
_POSTED = re.compile(r"(?<=[?&])artnet-post=([^&]*)&?")
"""All of a POST source's pages have one URL. This parameter tells them apart in the store and
the archive. It holds the name and value to set in the body, and is never sent."""


class Post(NamedTuple):
    """A POST request as it is sent."""

    url: str
    body: bytes
    content_type: str


def post_for(kind: Kind, url: str) -> Post | None:
    """Return the request for the page known by ``url``, or None if it is a plain GET."""
    if kind.post is None:
        return None
    body = _body(kind, kind.post, url)
    if kind.post.is_form:
        data, media = urlencode(body, doseq=True), "application/x-www-form-urlencoded"
    else:
        data, media = json.dumps(body), "application/json"
    return Post(_sent_url(url), data.encode(errors="replace"), media)


def cursor_of(kind: Kind, url: str, parameter: str) -> object:
    """Return the value that a page's own request gives a parameter, or None."""
    if kind.post and (holder := _holder(_body(kind, kind.post, url), parameter, kind.post)):
        value = holder[0].get(holder[1])
        if value is not None:
            return value[0] if isinstance(value, list) and value else value
    pairs = (pair.partition("=") for pair in url.partition("?")[2].split("&"))
    return next((unquote(v) for name, _, v in pairs if unquote_plus(name) == parameter), None)


def with_cursor(kind: Kind, url: str, parameter: str, cursor: Cursor) -> str:
    """Return the URL of the page whose request has another value for one parameter.

    That of a POST is in its body, unless the URL has it already.
    """
    path, _, query = _sent_url(url).partition("?")
    pairs = [pair for pair in query.split("&") if pair]
    kept = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) != parameter]
    if kind.post and kept == pairs:
        parameter, cursor = "artnet-post", json.dumps([parameter, cursor], separators=(",", ":"))
    kept.append(f"{quote(parameter, safe='[]$')}={quote(str(cursor), safe='', errors='replace')}")
    return f"{path}?{'&'.join(kept)}"


def _sent_url(url: str) -> str:
    return _POSTED.sub("", url).rstrip("?&") if "artnet-post=" in url else url


def _body(kind: Kind, post: Body, url: str) -> Any:
    body = json.loads(post.data)
    if found := _POSTED.search(url):
        try:
            parameter, cursor = json.loads(unquote(found[1]))
        except (ValueError, TypeError):
            return body
        # A page could link to such a URL, and must not get to rewrite the rest of the body.
        is_paging = isinstance(parameter, str) and any(parameter == e.parameter for e in kind.next)
        if is_paging and isinstance(cursor, Cursor) and (holder := _holder(body, parameter, post)):
            holder[0][holder[1]] = cursor
    return body


def _holder(body: Any, parameter: str, post: Body) -> tuple[dict[str, Any], str] | None:
    """Return the object that holds a parameter such as ``variables.after``, and its last name."""
    *parents, name = [parameter] if post.is_form else parameter.split(".")
    for parent in parents:
        if isinstance(body, list) and parent.isdecimal() and int(parent) < len(body):
            body = body[int(parent)]
        elif isinstance(body, dict):
            body = body.setdefault(parent, {})
    return (body, name) if isinstance(body, dict) else None
