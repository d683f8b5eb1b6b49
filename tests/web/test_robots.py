import pytest

from artnet.web.fetching import USER_AGENT
from artnet.web.limits import Limits
from artnet.web.robots import Robots, retry_after

SITE = "http://films.example"
RULES = "User-agent: *\nDisallow: /private\nAllow: /private/open\nDisallow: /*.pdf$\n"


def allowed(body, *paths, agent=USER_AGENT):
    robots = Robots(body.encode() if isinstance(body, str) else body, agent)
    return [path for path in paths if robots.allows(SITE + path)]


@pytest.mark.parametrize(
    "body",
    [
        RULES,
        RULES.encode("utf-8-sig"),
        RULES.encode("utf-16"),
        RULES.replace("\n", "\r"),
        RULES.replace("\n", " # why\r\n"),
        b"# caf\xe9 \xff\0\n" + RULES.encode(),
    ],
)
def test_rules_however_the_file_was_saved(body):
    paths = ("/", "/private/a", "/private/open", "/a.pdf", "/a.pdf?x")
    assert allowed(body, *paths) == ["/", "/private/open", "/a.pdf?x"]


@pytest.mark.parametrize(
    ("name", "ours"),
    [("artnet", True), ("ArtNet/2.0", True), ("art", False), ("crawler", False), ("*bot", False)],
)
def test_the_group_is_chosen_by_the_whole_product_token(name, ours):
    body = f"User-agent: *\nDisallow: /a\n\nUser-agent: {name}\nDisallow: /b"
    assert allowed(body, "/a", "/b") == ["/a" if ours else "/b"]


def test_a_users_own_name_counts_too():
    body = "User-agent: Mozilla\nDisallow: /a\nUser-agent: LibraryBot\nDisallow: /b"
    assert allowed(body, "/a", "/b", agent="Mozilla/5.0 (compatible; LibraryBot/1.0)") == ["/a"]


def test_paths_are_compared_as_bytes():
    body = "User-agent: *\nDisallow: /ž\nDisallow: /%7ea\n".encode() + b"Disallow: /\xe8"
    assert allowed(body, "/%C5%BE", "/~a", "/%E8", "/z") == ["/z"]


@pytest.mark.parametrize(
    ("lines", "delay"),
    [
        ("", 0),
        ("Crawl-delay: 2", 2),
        ("crawl-delay: 0,5 seconds", 0.5),
        ("Crawl-delay: nan", 0),
        ("Crawl-delay: 2\nRequest-rate: 10/1m", 6),
        ("Allow: /\nUser-agent: other\nCrawl-delay: 9", 0),
    ],
)
def test_delay(lines, delay):
    assert Robots(f"User-agent: *\n{lines}".encode(), USER_AGENT).delay == delay


def test_sitemaps():
    body = f"Sitemap: {SITE}/a.xml\n{RULES}sitemap: /b.xml\nSitemap: {SITE}/a.xml"
    assert Robots(body.encode(), USER_AGENT).sitemaps == [f"{SITE}/a.xml", "/b.xml"]


def test_a_rule_that_the_size_limit_cuts_is_left_out():
    body = b"User-agent: *\nDisallow: /\nAllow: /abc"
    assert not Robots(body, USER_AGENT, Limits(robots_size=len(body) - 2)).allows(f"{SITE}/abc")


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 120 ", 120),
        ("Thu, 01 Jan 1970 00:02:00 GMT", 20),
        ("Thu Jan  1 00:02:00 1970", 20),
        ("Thu, 01 Jan 1970 00:00:00 GMT", 0),
        *((text, None) for text in ("", "soon", "-5", "inf", "²")),
    ],
)
def test_retry_after(header, seconds):
    assert retry_after(header, now=100) == seconds
