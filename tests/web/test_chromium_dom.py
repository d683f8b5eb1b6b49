"""Our tree against the one that Chromium builds from the same saved pages."""

import gzip
import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from artnet.web.page import Page

pytestmark = pytest.mark.slow

URL = "http://127.0.0.1/"
HEADERS = {"content-type": "text/html; charset=utf-8"}
NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"
# The pages' scripts must not run, but <noscript> must be parsed as if they did.
NO_SCRIPTS = """<meta http-equiv=content-security-policy content="default-src 'none'">"""
OUTLINE = """html => {
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.style.display = "none";
    frame.contentDocument.write(html);
    frame.contentDocument.close();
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
    walk(frame.contentDocument.documentElement, 0);
    frame.remove();
    return JSON.stringify(lines);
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
        tab = playwright.chromium.launch(executable_path=program, args=[NO_NETWORK]).new_page()
        tab.set_content(NO_SCRIPTS)
        for path in paths:
            body = path.read_bytes()
            html = Page(gzip.decompress(body) if path.suffix == ".gz" else body, URL).html
            if is_changed_on_purpose(html):
                continue
            theirs = comparable(json.loads(tab.evaluate(OUTLINE, html.replace("\0", ""))))
            ours = comparable(outline(Page(html, URL, HEADERS).tree))
            compared += 1
            if ours != theirs:
                first = next((p for p in zip(ours, theirs, strict=False) if p[0] != p[1]), None)
                different.append((path.name, str(first)[:300]))
    assert compared > 150
    assert not different, "\n".join(map(str, different))
