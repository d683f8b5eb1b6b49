"""``artnet serve --edit``: saving the network file, crawling, accepting and repairing."""

import re
from contextlib import suppress
from pathlib import Path
from secrets import compare_digest

from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from artnet.errors import InputError, RefusedError
from artnet.explorer.browser_files import check_browser_file
from artnet.explorer.calls import Call
from artnet.explorer.resources import NoStoreError
from artnet.files import replacing
from artnet.network.loading import parse_network
from artnet.web.urls import normalise

NETWORK_FILE = Path("explorer.yaml")
_MOST_HELD = 50


def may_edit(call: Call) -> bool:
    """Whether the server edits at all, and this browser has shown its token."""
    token = call.resources.settings.token
    given = cookie_parser(call.headers.get("cookie", "")).get(_cookie(call), "")
    return token is not None and compare_digest(given.encode(), token.encode())


def screen(call: Call) -> Response:
    """Show what can be run. With the token in its address, it first lets the browser in."""
    token = call.resources.settings.token
    if token is not None and compare_digest(call.text("token").encode(), token.encode()):
        response = RedirectResponse("/run", 303)
        response.set_cookie(_cookie(call), token, httponly=True, samesite="lax")
        return response
    check_editor(call)
    held = []
    with suppress(NoStoreError):
        held = call.resources.store.held.all()
    saved = NETWORK_FILE if NETWORK_FILE.is_file() else None
    job = call.resources.job
    return call.page("run.html", job=job, saved=saved, held=held[:_MOST_HELD], total=len(held))


def save(call: Call) -> Response:
    check_editor(call)
    text = call.body.decode(errors="replace")
    check_browser_file(text, str(NETWORK_FILE))
    parse_network(text, str(NETWORK_FILE))
    with replacing(NETWORK_FILE) as file:
        file.write(text.encode())
    return PlainTextResponse(f"Saved as {NETWORK_FILE}.")


def act(call: Call) -> Response:
    """Start or stop a command, and go back to the screen that shows it."""
    check_editor(call)
    job, action, file = call.resources.job, call.text("action"), str(NETWORK_FILE)
    if action == "stop":
        job.stop()
    elif action == "crawl":
        job.start(*_crawl(call))
    elif action == "accept":
        job.start("accept", *(["--", call.text("url")] if call.text("url") else ["--all"]))
    elif action in ("check", "repair"):
        job.start("repair", file, *(["-o", file] if action == "repair" else []))
    else:
        raise InputError("The action is crawl, stop, accept, check or repair.")
    return RedirectResponse("/run", 303)


def _crawl(call: Call) -> list[str]:
    url, topic, pages = (call.text(name).strip() for name in ("url", "topic", "pages"))
    if not re.fullmatch(r"[1-9][0-9]{0,8}", pages):
        raise InputError("Give the most pages to fetch, such as 100.")
    if not re.fullmatch(r"[\w ,'()-]*", topic):  # Anything else could name a file.
        raise InputError("Give the topic in words.")
    if not url and (topic or not NETWORK_FILE.is_file()):
        raise InputError("Give an address to start at, or save a network file first.")
    try:
        start = normalise(url) if url else str(NETWORK_FILE)
    except RefusedError:
        raise InputError("The address must be a URL, such as https://example.org/.") from None
    command = ["focus", f"--topic={topic}"] if topic else ["crawl"]
    return [*command, start, "--pages", pages, "--archive", *["--auto"] * bool(call.text("auto"))]


def _cookie(call: Call) -> str:
    """Browsers share cookies between ports, so each server needs a name of its own."""
    return "artnet-" + re.sub(r"\W", "-", call.headers.get("host", ""))


def check_editor(call: Call) -> None:
    """Refuse a request that may not change anything."""
    if call.resources.settings.token is None:
        raise HTTPException(403, "This server only reads. Start it with `artnet serve --edit`.")
    if not may_edit(call):
        raise HTTPException(403, "Open the address with the token that the server printed.")
