"""Telling a webhook when a crawl needs a person, and when it no longer does."""

import json
import logging
from collections.abc import Sequence
from html import escape

from artnet.crawl.run import Run
from artnet.errors import ArtNetError
from artnet.store.checks import Failure, failures
from artnet.text import as_message
from artnet.web.fetching import environment_proxy
from artnet.web.http import Client
from artnet.web.limits import Limits
from artnet.web.messages import HttpRequest, HttpResponse

logger = logging.getLogger(__name__)

_TOLD = "alerts"
_MOST_LINES = 20
_LIMITS = Limits(download_time=20.0)


class CheckFailedError(ArtNetError):
    """The crawl itself went well, but ``--check`` found something wrong."""


def failures_of(run: Run) -> list[Failure]:
    """Return what is wrong with a run's hosts."""
    return failures(run.store, run.dispatcher.slots.keys())


async def notify(run: Run, url: str, found: Sequence[Failure]) -> None:
    """Post the failures if they are of other kinds or hosts than last time, or are all gone.

    What was told is kept in the store, so a crawl that runs every hour does not repeat itself. A
    post that fails is logged, and tried again at the next check.
    """
    told: list[list[str]] = run.store.state.get(_TOLD, [])
    others = [each for each in told if each[1] not in run.dispatcher.slots]
    now = sorted([*others, *map(list, {(str(each.check), each.origin) for each in found})])
    if now == told:
        return
    lines = [as_message(failure.message) for failure in found[:_MOST_LINES]] or ["All is well."]
    # Slack and Mattermost show `text`, and would take <…> in it for a link or a mention.
    text = escape("\n".join([f"ArtNet, {run.store.name}:", *lines]), quote=False)
    body = {"text": text, "ok": not found, "failures": [failure._asdict() for failure in found]}
    try:
        response = await _post(url, json.dumps(body).encode(), run.user_agent)
        cause = None if 200 <= response.status < 300 else f"HTTP {response.status}"
    except ArtNetError as error:
        cause = str(error)
    if cause:
        # The address is a secret, as anyone who has it can post.
        logger.warning("Warning: the webhook could not be told: %s", cause.replace(url, "it"))
    else:
        run.store.state.set(_TOLD, now)


async def _post(url: str, body: bytes, user_agent: str) -> HttpResponse:
    headers = {"content-type": "application/json", "user-agent": user_agent}
    client = Client()
    try:
        proxy = environment_proxy(url)
        return await client.send(HttpRequest(url, headers, "POST", body, _LIMITS, proxy))
    finally:
        await client.close()
