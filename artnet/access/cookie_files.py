"""Cookies as people export them: cookies.txt, JSON, or a copied Cookie header."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from artnet.errors import InputError
from artnet.files import read_text
from artnet.network.access import Pairs, Template
from artnet.web.cookies import Cookie

_HTTP_ONLY = "#HttpOnly_"
_NETSCAPE = re.compile(
    r"(\S+)\s+(TRUE|FALSE)\s+(/\S*)\s+(TRUE|FALSE)"
    r"(?:\s+(-?[0-9]+)(?:\.[0-9]+)?\s+|\t\t)(\S+)\s*(.*)",
    re.IGNORECASE,
)
_PAIR = re.compile(r"([^\s=:;,]+)\s*[=:]\s*(.*)")
_ADVICE = "Export them as cookies.txt or JSON, or write lines of name=value."


def read_cookies(given: Template | Pairs, base_url: str) -> list[Cookie]:
    """Return the live cookies for a host. Those of other sites in an export are left out."""
    host = urlsplit(base_url).hostname or ""
    if not isinstance(given, Template):
        return [_checked(Cookie(name, t.expand(), host), t.place) for name, t in given]
    value = given.expand()
    if "=" in value and not re.search(r"\.(txt|json)$", value):
        name, text = given.place, value
    else:
        # The variable may hold a mistyped cookie, and not the name of a file.
        path = given.folder / Path(value).expanduser()
        name = f"{given.place}: {given.text}" if given.variables else str(path)
        try:
            text = read_text(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    is_json = text.lstrip().startswith(("[", "{"))
    found = list(_from_json(text, name, host) if is_json else _from_lines(text, name, host))
    if not (own := [cookie for cookie in found if cookie.fits(host)]):
        raise InputError(f"{name}: has no cookie for {host}. Log in there, and export them again.")
    if not (live := [cookie for cookie in own if cookie.expires > time.time()]):
        raise InputError(f"{name}: the cookies for {host} have expired. Export them again.")
    return [_checked(cookie, name) for cookie in live]


def _checked(cookie: Cookie, place: str) -> Cookie:
    # In a damaged line a value may stand where the name should, so neither is shown.
    if not re.fullmatch(r"[!-:<>-~]*", cookie.name) or re.search(r"[\x00-\x1f;]", cookie.value):
        raise InputError(f"{place}: a cookie's name or value has a sign that cannot be sent.")
    value = cookie.value.strip().encode("utf-8", "surrogateescape").decode("latin-1")
    return replace(cookie, value=value)


def _from_lines(text: str, name: str, host: str) -> Iterator[Cookie]:
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip().removeprefix(_HTTP_ONLY)
        if not line or line.startswith("#"):
            continue
        if row := _NETSCAPE.fullmatch(line):
            domain, below, path, secure, expires, key, value = row.groups()
            yield Cookie(
                key,
                value,
                re.sub(r"^\.|:[0-9]+$", "", domain.lower()),
                path,
                host_only=below.upper() == "FALSE" and not domain.startswith("."),
                secure=secure.upper() == "TRUE",
                http_only=_HTTP_ONLY in written,
                expires=_moment(float(expires or 0)),
            )
            continue
        for piece in filter(None, map(str.strip, re.sub(r"(?i)^cookie: ", "", line).split(";"))):
            if not (pair := _PAIR.fullmatch(piece)):
                raise InputError(f"{name}:{number}: this line is no cookie. {_ADVICE}")
            yield Cookie(pair[1], pair[2], host)


def _from_json(text: str, name: str, host: str) -> Iterator[Cookie]:
    try:
        data = json.loads(text)
        if isinstance(data, dict):
            pairs = [{"name": key, "value": value} for key, value in data.items()]
            data = data["cookies"] if isinstance(data.get("cookies"), list) else pairs
        yield from (_from_object(item, host) for item in data)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}: this is not JSON: {error.msg}.") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{name}: this JSON is no list of cookies. {_ADVICE}") from None


def _from_object(item: dict[str, Any], host: str) -> Cookie:
    """Read the fields of browser extensions, Playwright and Selenium."""
    domain = (item.get("domain") or host).lower()
    expires = item.get("expirationDate") or item.get("expires") or item.get("expiry")
    if isinstance(item["value"], dict | list):
        raise TypeError
    return Cookie(
        item["name"].strip(),
        str(item["value"]),
        domain.removeprefix("."),
        item.get("path") or "/",
        host_only=bool(item.get("hostOnly", not domain.startswith("."))),
        secure=bool(item.get("secure")),
        http_only=bool(item.get("httpOnly")),
        expires=_moment(expires) if isinstance(expires, int | float) else inf,
    )


def _moment(seconds: float) -> float:
    return seconds if seconds > 0 else inf  # 0 and -1 stand for a session's cookie.
