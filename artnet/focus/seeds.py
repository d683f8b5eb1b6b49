"""Seeds for a person with a topic and no URL, from a search service."""

import json
import re
import socket
from collections.abc import Iterable
from itertools import islice
from typing import Any
from urllib.parse import urlencode, urlsplit

from artnet.errors import ArtNetError, InputError
from artnet.semantics.topic import Topic
from artnet.text import squeeze
from artnet.web.addresses import is_public
from artnet.web.fetching import load_page
from artnet.web.urls import normalise

MOST = 10
_QUERY_WORDS = 3


def query_for(topic: Topic) -> str:
    """Return what to search for. A service wants every word, so details are left out."""
    subject = squeeze(re.sub(r"[(),;]", " ", topic.text.partition(":")[0]))
    if subject and "wn:" not in topic.text and "://" not in topic.text:
        return subject
    best = sorted(topic.words, key=lambda word: -topic.words[word])
    return " ".join(best[: 1 if topic.own_ontology else _QUERY_WORDS])


def search_mediawiki(site: str, query: str, user_agent: str) -> list[str]:
    """Return the best articles of the wiki at ``site``: its address, or that of its api.php."""
    base = _checked(site).partition("?")[0].partition("/wiki/")[0].removesuffix("/index.php")
    base = base.rstrip("/")
    parameters = {
        "action": "query",
        "generator": "search",
        "gsrsearch": query,
        "gsrlimit": MOST,
        "prop": "info",
        "inprop": "url",
        "format": "json",
    }
    if base.endswith(".php"):
        answer = _ask(base, parameters, user_agent)
    else:
        try:
            answer = _ask(f"{base}/w/api.php", parameters, user_agent)
        except ArtNetError:
            answer = _ask(f"{base}/api.php", parameters, user_agent)
    if isinstance(error := answer.get("error"), dict):
        raise ArtNetError(f"{site} refuses the search: {error.get('info', error.get('code'))}")
    found = answer.get("query")
    pages = _records(found.get("pages") if isinstance(found, dict) else None)
    # A generator lists pages by id. Their rank is the index.
    pages.sort(key=lambda page: index if isinstance(index := page.get("index"), int) else MOST)
    return _usable((page.get("fullurl") for page in pages), site, query)


def search_searxng(instance: str, query: str, user_agent: str) -> list[str]:
    """Return the first results of the SearXNG instance at an address."""
    base = _checked(instance).partition("?")[0].rstrip("/").removesuffix("/search")
    try:
        answer = _ask(f"{base}/search", {"q": query, "format": "json"}, user_agent)
    except ArtNetError as error:
        if "answered 403" not in str(error):
            raise
        raise ArtNetError(
            f"{instance} does not give JSON. Add json to search.formats in its settings.yml, "
            "or name another instance."
        ) from error
    return _usable(
        (result.get("url") for result in _records(answer.get("results"))), instance, query
    )


def _checked(service: str) -> str:
    if not service.lower().startswith(("http://", "https://")):
        raise InputError(f"'{service}' is not a URL. Write https://{service}.")
    return service


def _ask(endpoint: str, parameters: dict[str, Any], user_agent: str) -> dict[str, Any]:
    page = load_page(f"{endpoint}?{urlencode(parameters)}", user_agent=user_agent)
    try:
        answer = json.loads(page.body)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise ArtNetError(f"{endpoint} did not answer in JSON. Is that the service's address?")
    return answer


def _records(value: object) -> list[dict[str, Any]]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [item for item in items if isinstance(item, dict)]


def _usable(urls: Iterable[object], service: str, query: str) -> list[str]:
    texts = dict.fromkeys(url for url in urls if isinstance(url, str))
    seeds = list(islice((url for url in texts if _may_be_seed(url, service)), MOST))
    if not seeds:
        raise ArtNetError(f"{service} finds nothing for '{query}'. Try other words, or give a URL.")
    return seeds


def _may_be_seed(url: str, service: str) -> bool:
    """A crawl trusts its seeds' hosts, so a stranger's result must not name a private one."""
    try:
        host = urlsplit(normalise(url)).hostname
        if host == urlsplit(service).hostname:
            return True
        return all(is_public(str(info[4][0])) for info in socket.getaddrinfo(host, None))
    except (ArtNetError, OSError, ValueError):
        return False
