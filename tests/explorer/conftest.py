import shutil
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import sync_playwright

from artnet.explorer.server import Explorer
from artnet.explorer.settings import Settings
from artnet.graph.sparql.index import Index
from artnet.search import SearchIndex
from artnet.store import open_store
from support.machine import needs


@contextmanager
def exploring(location, **changes):
    """Yields a client of an explorer that runs on loopback."""
    usual = {"archive": Path(f"{location}.archive"), "host": "127.0.0.1", "names": ()}
    settings = Settings(str(location), **usual | {"seconds": 60, "rows": 1000} | changes)
    if "://" in settings.location or Path(location).exists():
        with open_store(location) as store:  # So that no test waits on a busy machine.
            Index(store).current()
            SearchIndex(store).update()
    explorer = Explorer(settings, 0)
    thread = threading.Thread(target=explorer.run)
    thread.start()
    try:
        with httpx.Client(base_url=explorer.url, timeout=90, trust_env=False) as client:
            yield client
    finally:
        explorer.stop()
        thread.join()


@pytest.fixture
def explore():
    """Starts explorers: `client = explore(path, rows=5)`."""
    with ExitStack() as stack:
        yield lambda *args, **changes: stack.enter_context(exploring(*args, **changes))


@pytest.fixture(scope="session")
def client(demo_store):
    """An explorer of the demo."""
    with exploring(demo_store.path) as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    needs(program, "chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser):
    """A browser tab in which no script of the explorer's may fail."""
    page, errors = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert not errors
