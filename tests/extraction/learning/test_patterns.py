import pytest

from artnet.extraction.learning.patterns import entity_patterns, matches, source_patterns
from artnet.extraction.learning.sites import describe_site
from artnet.web.page import Page
from support.server import links

ORIGIN = "https://films.example"


@pytest.mark.parametrize(
    ("examples", "alike", "unlike"),
    [
        (["/film/alien"], "/film/brazil", "/person/ann"),
        (["/film/7-alien/prehled/"], "/film/81-brazil/prehled/", "/film/7-alien/galerie/"),
        (["/film/7-alien", "/film/8-brazil"], "/film/99", "/film/top"),
        (["/title/tt0078748/"], "/title/tt01/", "/title/top/"),
        (["/wiki/Apollo_13"], "/wiki/Alien", "/w/index.php"),
        (["/book.php?id=7&lang=cs"], "/book.php?id=81&lang=cs", "/author.php?id=7&lang=cs"),
        (["/cgi-bin/title.cgi?11169"], "/cgi-bin/title.cgi?5", "/cgi-bin/ea.cgi?5"),
        (["/2020/05/a-post.html"], "/2021/11/other.html", "/2021/11/"),
        (["/a/one", "/b/c/two"], "/b/c/three", "/b/three"),
    ],
)
def test_entity_patterns(examples, alike, unlike):
    patterns = entity_patterns(ORIGIN + address for address in examples)
    assert all(matches(patterns, address) for address in (*examples, alike))
    assert not matches(patterns, unlike)


@pytest.mark.parametrize(
    ("listing", "following", "alike", "unlike"),
    [
        ("/films", "?page=2", "/films?page=30", "/films?sort=year"),
        ("/films?page=1", "?page=2", "/films?page=30", "/people?page=2"),
        ("/films/", "/films/page/2/", "/films/page/30/", "/films/top/"),
        ("/genre/4/", "/genre/4/page/2/", "/genre/4/page/9/", "/genre/5/page/2/"),
        ("/list.html", "/list-2.html", "/list-30.html", "/about.html"),
        ("/", "/page/2", "/page/30", "/about"),
    ],
)
def test_source_patterns(listing, following, alike, unlike):
    page = Page(links(following, "/film/1", unlike, "https://other.example/2"), ORIGIN + listing)
    patterns = source_patterns(page, [r"/film/\d+"])
    assert matches(patterns, listing) and matches(patterns, alike)
    assert not matches(patterns, unlike)


def test_a_listing_beside_its_entities_is_no_entity():
    listing = Page(links("/wiki/Alien"), f"{ORIGIN}/wiki/List_of_films")
    site = describe_site([Page("", f"{ORIGIN}/wiki/Alien")], listing)
    assert matches(site.patterns, "/wiki/Brazil")
    assert not matches(site.patterns, "/wiki/List_of_films")


def test_in_a_flat_manual_a_shared_word_marks_the_entities_and_none_is_a_source():
    commands = [f"/git-{name}.html" for name in ("add", "log", "rm", "p4")]
    body = f'<a rel=next href="/git-add.html">Next</a>{links(*commands, "/howto.html")}'
    for examples in (commands[:1], commands[1:3]):
        pages = [Page("", ORIGIN + address) for address in examples]
        site = describe_site(pages, Page(body, f"{ORIGIN}/git.html"))
        assert (site.patterns, site.sources) == ((r"/git-[^/?]+\.html",), (r"/git\.html",))


def test_a_word_that_titles_share_by_chance_is_left_free():
    urls = [f"{ORIGIN}/film/star-wars", f"{ORIGIN}/film/star-trek"]
    assert matches(entity_patterns(urls), "/film/alien")
    listed = ["/film/star-wars", "/film/alien", "/film/brazil"]
    assert matches(entity_patterns(urls, listed), "/film/alien")
