"""Our tree against the one that Chromium builds from the same saved pages."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from artnet.web.page import Page

pytestmark = pytest.mark.slow

# The page's own scripts must not run, but <noscript> must be parsed as if they did.
HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'",
}
OUTLINE = """() => {
    const lines = [];
    const walk = (element, depth) => {
        const name = element.localName;
        const own = name == "noscript" ? [] : [...element.childNodes];
        if (name != "tbody") {
            const text = own.filter(n => n.nodeType == 3).map(n => n.data).join("");
            lines.push([depth, name, text]);
        }
        for (const child of own) if (child.nodeType == 1) walk(child, depth + (name != "tbody"));
    };
    walk(document.documentElement, 0);
    return lines;
}"""


def outline(element, depth=0):
    """Yield each element's depth, name and own text, leaving out tbody, as the script does."""
    own = [] if element.tag == "noscript" else element.xpath("text()")
    if element.tag != "tbody":
        yield depth, element.tag, "".join(own)
    for child in () if element.tag == "noscript" else element.iterchildren("*"):
        yield from outline(child, depth + (element.tag != "tbody"))


def comparable(lines):
    return [(depth, name, "".join(filter(str.isalnum, text))) for depth, name, text in lines]


def is_changed_on_purpose(html):
    return any(sign in html for sign in ('id="S:', "protected]", "shadowrootmode"))


def test_saved_pages_get_the_tree_that_chromium_builds(shared):
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    folders = ("artnet", "tags", "swde", "listings")
    paths = sorted(
        path for folder in folders for path in (shared / "data" / folder).rglob("*.htm*")
    )
    compared, different = 0, []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page()
        for path in paths:
            html = Page(path.read_bytes(), "http://127.0.0.1/").html
            if is_changed_on_purpose(html):
                continue
            html = html.replace("refresh", "stay").replace("Refresh", "Stay").replace("\0", "")
            tab.unroute_all()
            tab.route("**/*", lambda route, _, body=html: route.fulfill(body=body, headers=HEADERS))
            tab.goto("http://127.0.0.1/", wait_until="domcontentloaded")
            theirs = comparable(tab.evaluate(OUTLINE))
            ours = comparable(outline(Page(html, "http://127.0.0.1/", HEADERS).tree))
            compared += 1
            if ours != theirs:
                first = next((p for p in zip(ours, theirs, strict=False) if p[0] != p[1]), None)
                different.append((path.name, str(first)[:300]))
    assert compared > 150
    assert different == []
