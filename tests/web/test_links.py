import pytest
from hypothesis import given
from hypothesis import strategies as st

from artnet.errors import RefusedError
from artnet.web.limits import Limits
from artnet.web.links import Link, find_links
from artnet.web.page import Page
from artnet.web.urls import TRACKING_PARAMETERS, normalise
from support.server import links

SITE = "http://films.example"
URL = f"{SITE}/film/7?tab=a/b"


def found(html, url=URL, **options):
    return find_links(Page(html, url, **options), [])


def paths(html, **options):
    return [link.url.removeprefix(SITE) for link in found(html, **options)]


def test_bad_links_are_counted_and_the_others_kept():
    bad = ["http://[broken", "javascript:go()", "mailto:a@b.example", "file:///a", "/" + "x" * 9000]
    drops = []
    kept = find_links(Page(links("/a", *bad, *bad, "#top", "", " ", "b"), URL), drops)
    assert [link.url for link in kept] == [f"{SITE}/a", f"{SITE}/film/b"]
    assert [d.reason for d in drops] == ["not a URL", *["not http or https"] * 3, "URL too long"]


def test_every_kind_of_link():
    html = """<link rel=stylesheet href=/css><link rel="Next" href=/next><link rel=prev href=/prev>
        <a rel=nofollow href=/a>a</a><map><area href=/area></map><iframe src=/iframe></iframe>
        <img src=/img><a name=x>no</a><frame src=/frame>"""
    assert paths(html) == ["/next", "/prev", "/a", "/area", "/iframe", "/frame"]


def test_hrefs_are_resolved_as_a_browser_does():
    assert paths(links(" \n/a\n/b\t ", "?p=2", "..\\c", "d #e")) == [
        *("/a/b", "/film/7?p=2", "/c", "/film/d%20")
    ]
    head = f"<head><style>{' ' * 10_000}</style><base target=_top><base href=/x/><base href=/y/>"
    assert paths(head + links("a")) == ["/x/a"]
    assert paths("<base href='http://[broken'>" + links("a")) == ["/film/a"]
    assert paths(links("/ž?q=ž").encode("cp1250"), charset="cp1250") == ["/%C5%BE?q=%9E"]


@given(
    st.lists(
        st.sampled_from([*"/.?#:;a\\ \n", "..", "../", "a/", "//", "http:", "%2e"]), max_size=6
    )
)
def test_the_short_cuts_agree_with_the_url_parser(pieces):
    href = "".join(pieces)
    expected = (Page("", URL).resolve(href) or "").partition("#")[0]
    urls = [link.url for link in found(links(href))]
    assert urls == [expected] or (not urls and (expected == URL or "http://" not in expected))


def test_passwords_go():
    drops = []
    html = links("http://ann:secret@films.example/a", "ftp://ann:secret@films.example/")
    assert [link.url for link in find_links(Page(html, URL), drops)] == [f"{SITE}/a"]
    assert "secret" not in drops[0].detail


def test_a_url_gets_its_first_anchor_text():
    html = """<a href=/a><img></a><a href=/b><img alt="B poster"></a>
        <a href=/a#x> The <b>A</b>\nfilm</a><a href=/a>more</a>"""
    assert found(html) == [Link(f"{SITE}/a", "The A film"), Link(f"{SITE}/b", "B poster")]


def test_context_is_the_words_around_the_anchor_in_its_block():
    html = """<p>Other</p><div>Far<p>block</p>A <i>fine</i> film <b>by <a href=/a>Ann</a>,</b>
        <script>no</script><!-- no -->from <a href=/b>Brno</a>.<ul><li>Other</ul></div>"""
    assert found(html)[0].context == "A fine film by , from Brno."
    assert Link(URL).context == ""


def test_context_is_whole_words_and_short():
    [link] = found(f"<p>{'extraordinarily ' * 500}<a href=/a>x</a>{' remarkable' * 500}")
    assert set(link.context.split()) == {"extraordinarily", "remarkable"}
    assert len(link.context) <= 501


def test_the_limit_counts_distinct_links():
    assert len(found(links(*"abcabc"), limits=Limits(links=3))) == 3
    with pytest.raises(RefusedError, match="too many links"):
        found(links(*"abcd"), limits=Limits(links=3))


@pytest.mark.parametrize(
    ("href", "spelling"),
    [
        ("/p?z=1&utm_source=x&a=2#top", "/p?z=1&a=2"),
        ("http://www.films.example/%7ea|b;jsessionid=1", "/%7ea|b"),
        ("/p?a=2&z=1&fbclid=x", None),
    ],
)
def test_a_normalised_link_remembers_how_the_page_spelt_it(href, spelling):
    [link] = found(links(href))
    url = normalise(link.url).replace("www.", "")
    normal = link.normalised(url, TRACKING_PARAMETERS)
    assert (normal.url, normal.element) == (url, link.element)
    assert normal.spelling.replace("%7C", "|") == (SITE + spelling if spelling else "")
    assert link.normalised(f"{SITE}/rewritten", TRACKING_PARAMETERS).spelling == ""
