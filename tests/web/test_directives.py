import pytest

from artnet.web.directives import read_directives
from artnet.web.page import Page

SITE = "http://films.example"


def read(html="", headers=None):
    return read_directives(Page(html, f"{SITE}/film/7", headers))


@pytest.mark.parametrize(
    ("html", "header", "noindex", "nofollow"),
    [
        ("<meta name=ROBOTS content='NoIndex,follow'>", "", True, False),
        ("<meta name=robots content=none>", "", True, True),
        ("<meta name=robots content=all><meta name=ArtNet content=nofollow>", "", False, True),
        ("<meta name=otherbot content=noindex>", "", False, False),
        ("<meta name=robots content='max-image-preview:none'>", "", False, False),
        ("<meta name=robots content='max-image-preview: none, nofollow'>", "", False, True),
        ("", "noindex, nofollow", True, True),
        ("", "otherbot: noindex, nofollow", False, False),
        ("", "otherbot: noindex\nnofollow", False, True),
        ("", "otherbot: nofollow, ArtNet: noindex", True, False),
        ("", "max-image-preview: none, nofollow", False, True),
        ("", "unavailable_after: Friday, 25 Jun 2100 15:00:00 GMT, noindex", True, False),
    ],
)
def test_robots_rules(html, header, noindex, nofollow):
    directives = read(html, {"x-robots-tag": header})
    assert (directives.noindex, directives.nofollow) == (noindex, nofollow)


@pytest.mark.parametrize(
    ("html", "header", "path"),
    [
        ("<link rel=Canonical href=' 7-title#top '>", "", "/film/7-title"),
        ("", '</a,b>; rel=preload; title="x, y", </film/8>; rel="canonical"', "/film/8"),
        ("<base href=/x/><link rel=canonical href=a>", "</b>; rel=canonical", "/x/a"),
        ("<link rel=canonical href=/a><link rel=canonical href=/a>", "", "/a"),
        ("<link rel=canonical href=/a><link rel=canonical href=/b>", "", None),
        ("<link rel=canonical href=''><link rel=canonical href='javascript:x'>", "", None),
        ("", "<http://[broken>; rel=canonical", None),
    ],
)
def test_canonical(html, header, path):
    assert read(html, {"link": header}).canonical == (path and SITE + path)


@pytest.mark.parametrize(
    ("content", "path"),
    [
        ("0;url=/new", "/new"),
        (" 3.5 , URL = '/new' ", "/new"),
        ("0; /new", "/new"),
        ("0", None),
        ("5; url=", None),
        ("0; url=7#again", None),
        ("600; url=/logout", None),
        ("0; url=javascript:go()", None),
        ("soon; url=/new", None),
    ],
)
def test_refresh(content, path):
    expected = path and SITE + path
    assert read(f'<meta http-equiv=Refresh content="{content}">').refresh == expected
    assert read(headers={"refresh": content}).refresh == expected


def test_a_refresh_for_browsers_without_scripts_is_no_redirect():
    assert (
        read("<noscript><meta http-equiv=refresh content='0;url=/no'></noscript>").refresh is None
    )


def test_rules_for_the_crawls_own_user_agent():
    page = Page(
        "<meta name=MyBot content=nofollow>",
        "http://a.example/",
        {"x-robots-tag": "mybot: noindex"},
    )
    for agent in ("MyBot/1.0", "Mozilla/5.0 (compatible; MyBot/1.0; +https://a.example/)"):
        assert read_directives(page, agent).noindex
        assert read_directives(page, agent).nofollow
    assert read_directives(page, "OtherBot/1.0") == read_directives(Page("", page.url))
