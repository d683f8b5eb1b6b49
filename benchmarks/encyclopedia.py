"""The encyclopedia that the focused crawls are measured on: its pages, topics and subjects."""

import json
import runpy
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from artnet.web.page import Page

SHARED = Path(__file__).resolve().parents[2] / "shared"
ORIGIN = "http://encyclopedia.test"
TOPICS = {
    "given": SHARED / "data" / "encyclopedia" / "topics.json",
    "tuning": Path(__file__).with_name("topics") / "tuning.json",
    "held-out": Path(__file__).with_name("topics") / "held-out.json",
}


@dataclass(frozen=True)
class Task:
    """A topic, the article to start from, and the articles that count as on topic."""

    name: str
    description: str
    seed: str
    relevant: frozenset[str]


def tasks(group: str = "given") -> list[Task]:
    """Return the topics of one group in ``TOPICS``."""
    site, on_topic = folder(), _tool()["on_topic"]
    return [
        Task(t["name"], t["description"], t["seed"], frozenset(on_topic(site, t["subjects"])))
        for t in json.loads(TOPICS[group].read_text())
    ]


@cache
def folder() -> Path:
    """Return where the site is built, and build it if need be."""
    return _tool()["build"](_tool()["CACHE"])


def articles() -> list[str]:
    """Return the names of all the articles."""
    return sorted(path.stem for path in (folder() / "wiki").iterdir())


def address(article: str) -> str:
    """Return an article's URL."""
    return f"{ORIGIN}/wiki/{quote(article)}.html"


def article(url: str) -> str:
    """Return the name of the article at a URL."""
    return unquote(url.partition("/wiki/")[2]).removesuffix(".html")


def page(url: str) -> Page | None:
    """Return the page at a URL, or None where the site has none."""
    path = folder() / "wiki" / f"{article(url)}.html"
    return Page(path.read_bytes(), url) if path.is_file() else None


@cache
def _tool() -> dict:
    tool = SHARED / "tools" / "encyclopedia.py"
    if not tool.is_file():
        sys.exit(f"This benchmark needs the encyclopedia in {SHARED}.")
    return runpy.run_path(str(tool))
