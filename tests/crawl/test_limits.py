"""One crawl of pages that each pass a limit, or try to steer the crawler."""

import base64
import gzip
import time
from itertools import repeat

import pytest

from support.crawls import Crawl, film, host
from support.server import Reply, Site, html, links, redirect

LIMITS = {
    "page_size": "200KB",
    "decompressed_size": "1MB",
    "sitemap_size": "100KB",
    "download_time": "3s",
    "redirects": 3,
    "url_length": 300,
    "links": 50,
    "nesting": 100,
}


def drip():
    for _ in range(100):
        yield b"<p>more"
        time.sleep(0.1)


def zipped(body):
    return Reply(gzip.compress(body.encode()), headers={"Content-Encoding": "gzip"})


def endless(content_type):
    return Reply(repeat(b"x" * 65_536, 32_768), headers={"Content-Type": content_type})


REFUSED = {
    "stream": (endless("text/html"), "too large"),
    "video": (endless("video/mp4"), "not a page: video/mp4"),
    "pdf": (Reply(b"%PDF-1.7 and so on"), "not a page"),
    "large": (Reply(b"x" * 300_000), "too large"),
    "bomb": (zipped(" " * 20_000_000), "too large when decompressed"),
    "garbled": (Reply(b"not gzip at all", headers={"Content-Encoding": "gzip"}), "broken compr"),
    "short": (Reply(iter([b"<h1>Half"]), headers={"Content-Length": "999"}), "connection lost"),
    "drip": (Reply(drip()), "too slow"),
    "hop": (redirect("/1"), "too many redirects"),
    "links": (film("Links", *(f"/film/{n}" for n in range(60))), "too many links"),
    "deep": (html("<div>" * 200), "nested too deep"),
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    bystander = Site()
    steering = f"""<!DOCTYPE html [<!ENTITY e SYSTEM "{bystander.url}">]><h1>Steering</h1>&e;
        <script type="application/ld+json">{{"@context": "{bystander.url}", "a": 1}}</script>
        """ + links("mailto:a\x1b]0;title\x07b", "http://me:hunter2@[broken/", bystander.url)
    pages = {f"/film/{name}": page for name, (page, _) in REFUSED.items()}
    pages |= {
        "/film/roomy": zipped(film("Roomy") + " " * 500_000),
        "/film/steering": steering,
        "/film/moved": Reply("{}", 301, {"Location": "/film/plain", "Content-Type": "image/png"}),
    }
    site = Site(
        {"/": links(*pages, "/film/" + "long" * 100), "/film/plain": film("Plain"), **pages}
    )
    site.pages |= {f"/{n}": redirect(f"/{n + 1}") for n in range(1, 9)}
    site.pages["/robots.txt"] = f"Sitemap: /big.xml\nSitemap: {bystander.url}sitemap.xml"
    site.pages["/big.xml"] = Reply(gzip.compress(b"<urlset>" + b" " * 200_000))
    described = host(site, sitemaps=True, base_url=site.url.replace("://", "://me:hunter2@"))
    crawl = Crawl(tmp_path_factory.mktemp("crawl"), described, limits=LIMITS)
    crawl.report, crawl.site, crawl.bystander = crawl.run("-v", "-o", "out.nq"), site, bystander
    site.close()
    bystander.close()
    return crawl


@pytest.mark.parametrize("name", REFUSED)
def test_a_page_past_a_limit_is_refused_by_name(crawled, name):
    assert REFUSED[name][1] in crawled.page(f"{crawled.site.url}film/{name}").cause


def test_the_crawl_goes_on(crawled):
    assert sorted(crawled.names().values()) == ["Plain", "Roomy", "Steering"]
    assert "URL too long" in crawled.report
    assert "too large" in crawled.page(f"{crawled.site.url}big.xml").cause


@pytest.mark.parametrize("name", ["stream", "video"])
def test_an_endless_stream_is_not_downloaded(crawled, name):
    assert REFUSED[name][0].body.__length_hint__() > 32_000


def test_a_page_cannot_send_the_crawler_to_another_local_port(crawled):
    assert not crawled.bystander.log
    assert "private address" in crawled.page(f"{crawled.bystander.url}sitemap.xml").cause


def test_passwords_reach_their_host_and_nothing_else(crawled):
    sent = f"Basic {base64.b64encode(b'me:hunter2').decode()}"
    assert {hit.headers["Authorization"] for hit in crawled.site.log} == {sent}
    assert "hunter2" not in crawled.report
    for name in ("out.nq", "artnet.db"):
        assert b"hunter2" not in (crawled.folder / name).read_bytes()


def test_control_characters_do_not_reach_the_terminal(crawled, cli):
    status = cli("status", "--all", "--store", crawled.store).stdout
    assert "]0;title" in status or "%1B" in status
    assert not {"\x1b", "\x07"} & set(status + crawled.report)
