"""What the hidden Markov model learns from: the pages that someone visited, or a crawl's."""

import logging
import time
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from artnet.errors import ArtNetError, InputError, RefusedError
from artnet.focus.documents import documents
from artnet.lists import read_table
from artnet.semantics.topic import Topic
from artnet.semantics.words import stems
from artnet.store import open_store
from artnet.text import without_passwords
from artnet.web.fetching import load_page
from artnet.web.links import find_links
from artnet.web.page import Page
from artnet.web.urls import normalise

logger = logging.getLogger(__name__)

MOST_STORED = 2000
_TEXT_READ = 8000
_TERMS_KEPT = 100
_LINKS_KEPT = 400
PAUSE = 1.0
"""Seconds between requests for a trail's pages, as between a crawl's."""
_COLUMNS = {"url": "url|address|link|page", "target": "target|relevant", "file": "file|saved"}
_MARKS = dict.fromkeys(("yes", "y", "true", "1", "x", "*"), 1.0)
_MARKS |= dict.fromkeys(("no", "n", "false", "0", "-", ""), 0.0)


class TrainingPage(NamedTuple):
    """What training needs of a page. URLs are checksums, since a crawl saves hundreds of these."""

    url: int
    relevance: float
    terms: dict[str, int]
    links: list[int]


def summarise(url: str, relevance: float, text: str, links: Iterable[str]) -> TrainingPage:
    """Return what is kept of a page. The URLs must be normalised."""
    return TrainingPage(
        _key(url), relevance, terms(text), list(map(_key, islice(links, _LINKS_KEPT)))
    )


def terms(text: str) -> dict[str, int]:
    """Return the commonest stems of a text's opening."""
    return dict(Counter(stems(text[:_TEXT_READ])).most_common(_TERMS_KEPT))


def summarise_page(page: Page, relevance: float) -> TrainingPage:
    """Return what is kept of a page that no crawl has read."""
    links = _normalised(link.url for link in find_links(page, []))
    return summarise(page.url, relevance, f"{page.title}\n{page.text}", links)


def edges(summaries: Sequence[TrainingPage]) -> list[tuple[int, int]]:
    """Return the links among the pages, as pairs of indexes."""
    places = {each.url: place for place, each in enumerate(summaries)}
    return [
        (source, places[url])
        for source, each in enumerate(summaries)
        for url in dict.fromkeys(each.links)
        if url in places and url != each.url
    ]


def read_trail(path: str, topic: Topic) -> list[TrainingPage]:
    """Read a table of the pages that someone visited. If it marks no target, the topic judges."""
    rows = read_table(path, _COLUMNS, required=1)
    for line, row in rows:
        if not _normalised([row["url"]]):
            address = without_passwords(row["url"])
            raise InputError(f"{path}:{line}: '{address}' is not a URL. Start it with https://.")
        if row["target"].lower() not in _MARKS:
            raise InputError(f"{path}:{line}: the target is '{row['target']}'. Write yes or no.")
    marked = {normalise(row["url"]) for _, row in rows if _MARKS[row["target"].lower()]}
    summaries: dict[str, TrainingPage] = {}
    for line, row in rows:
        if (url := normalise(row["url"])) in summaries:
            continue
        try:
            if summaries and not row["file"]:
                time.sleep(PAUSE)
            page = load_page(Path(path).parent / row["file"] if row["file"] else row["url"], url)
            summaries[url] = summarise_page(
                page, url in marked if marked else topic.score(page.text)
            )
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from error
        except ArtNetError as error:
            logger.warning("%s:%d: %s. The trail goes on without it.", path, line, error)
    return list(summaries.values())


def read_crawl(location: str, topic: Topic) -> list[TrainingPage]:
    """Read the latest pages of an earlier crawl, and judge them by this crawl's topic."""
    with open_store(location) as store:
        pages = list(deque(store.pages.read(), MOST_STORED))
        summaries = []
        for page, document in zip(pages, documents(store, pages), strict=True):
            text = f"{document.title}\n{document.body}"
            links = _normalised(url for url, _ in store.pages.links(page.id))
            summaries.append(summarise(page.url, topic.score(text), text, links))
    return summaries


def _normalised(urls: Iterable[str]) -> list[str]:
    normal = []
    for url in urls:
        with suppress(RefusedError):
            normal.append(normalise(url))
    return normal


def _key(url: str) -> int:
    return zlib.crc32(url.encode())
