import gzip
import re

import pytest

from artnet.errors import RefusedError
from artnet.web.limits import Limits
from artnet.web.sitemaps import Entry, read_sitemap

SITE = "http://films.example"
DAY = 86_400
PLAIN = f"""<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><lastmod>1970-01-02</lastmod><loc> {SITE}/a?x=1&amp;copy=2 </loc>
  <image:image><image:loc>{SITE}/a.jpg</image:loc></image:image>
  <xhtml:link rel="alternate" href="{SITE}/de"/></url>
<!-- <url><loc>{SITE}/old</loc></url> -->
<url><loc><![CDATA[{SITE}/ž]]></loc><lastmod>never</lastmod></url></urlset>"""
EXPECTED = [Entry(f"{SITE}/a?x=1&copy=2", DAY), Entry(f"{SITE}/%C5%BE")]


def read(body, **limits):
    body = body.encode() if isinstance(body, str) else body
    return list(read_sitemap(body, f"{SITE}/sitemap.xml", Limits(**limits)))


@pytest.mark.parametrize(
    "body",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("?>", ' encoding="windows-1250"?>').encode("cp1250"),
        gzip.compress(PLAIN.encode(), mtime=0),
        gzip.compress(gzip.compress(PLAIN.encode(), mtime=0), mtime=0),
        gzip.compress(PLAIN[:9].encode(), mtime=0) + gzip.compress(PLAIN[9:].encode(), mtime=0),
        f"\n<b>Warning</b>: 1 < 2 in sitemap.php\n{PLAIN}",
        PLAIN.replace("&amp;", "&"),
        PLAIN.replace("www.sitemaps.org", "other.example"),
        re.sub("(</?)(?=url|l)", r"\1s:", PLAIN),
    ],
    ids=range(11),
)
def test_one_sitemap_in_many_forms(body):
    assert read(body) == EXPECTED


def test_an_index():
    body = "<sitemapindex><sitemap><loc>/a.xml.gz</loc><lastmod>1970-02</lastmod></sitemap>"
    assert read(body) == [Entry(f"{SITE}/a.xml.gz", 31 * DAY, is_sitemap=True)]


def test_text():
    assert read(f"\ufeff{SITE}/a\r\n\r\njunk\r {SITE}/b") == [Entry(f"{SITE}/{n}") for n in "ab"]


def test_rss():
    body = f"""<rss><channel><link>{SITE}/</link><image><url>{SITE}/logo</url></image>
    <item><link>{SITE}/a</link><pubDate>Fri, 02 Jan 1970 01:00:00 +0100</pubDate>
    <description><![CDATA[<link>{SITE}/no</link>]]></description></item>
    <item><guid>{SITE}/b</guid></item><item><link>mailto:a@b.example</link></item></channel></rss>"""
    assert read(body) == [Entry(f"{SITE}/a", DAY), Entry(f"{SITE}/b")]


def test_atom():
    body = """<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry>
    <source><link href="/no"/></source><link rel="edit" href="/no"/><link href='/a?b&amp;c'/>
    <published>1970-01-01T00:00:00Z</published><updated>1970-01-02T00:00:00Z</updated></entry>"""
    assert read(body) == [Entry(f"{SITE}/a?b&c", DAY)]


def test_a_sitemap_that_is_cut_off_never_gives_half_a_url():
    for end in range(PLAIN.index("<url>"), len(PLAIN)):
        assert {entry.url for entry in read(PLAIN[:end])} <= {entry.url for entry in EXPECTED}
    assert read(PLAIN[: PLAIN.index("CDATA")]) == EXPECTED[:1]


@pytest.mark.parametrize("form", ["<url><loc>{}</loc></url>", "{}\n"])
def test_a_long_sitemap_whole_and_cut(form):
    urls = [f"{SITE}/{n}/{'x' * 100}" for n in range(5000)]
    body = gzip.compress(
        (("<urlset>" if "<" in form else "") + "".join(map(form.format, urls))).encode()
    )
    assert [entry.url for entry in read(body)] == urls
    part = [entry.url for entry in read(body[: len(body) * 3 // 4])]
    assert len(part) > 2500
    assert part == urls[: len(part)]


def test_entities_are_neither_expanded_nor_fetched(serve):
    site = serve({"/secret": "secret"})
    body = f"""<!DOCTYPE urlset [<!ENTITY a SYSTEM "{site.url}secret"><!ENTITY b "boom">]>
    <urlset><url><loc>{SITE}/&a;&b;</loc></url></urlset>"""
    assert read(body) == [Entry(f"{SITE}/&a;&b;")]
    assert site.log == []


def test_the_size_limit_holds_before_and_after_decompression():
    body = PLAIN.encode() + b" " * 1_000_000
    for form in (body, gzip.compress(body)):
        with pytest.raises(RefusedError, match="sitemap too large"):
            read(form, sitemap_size=500_000)


def test_a_web_page_is_no_sitemap():
    assert read("") == []
    with pytest.raises(RefusedError, match="not a sitemap"):
        read(f"<html><p>Not here. Try\n{SITE}/")


@pytest.mark.parametrize(
    "filler", [b"<a/>", b"<url/>", b"<url><loc></loc></url>", b"<", b"<!---->"]
)
def test_a_small_archive_of_countless_empty_elements_is_refused_after_its_entries(filler):
    start = b"<urlset><url><loc>http://films.example/a</loc></url>"
    entries = read_sitemap(gzip.compress(start + filler * 2_000_000, 1), "http://films.example/")
    assert next(entries).url == "http://films.example/a"
    with pytest.raises(RefusedError, match="sitemap too large"):
        next(entries)
