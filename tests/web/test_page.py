import pytest

from artnet.errors import RefusedError
from artnet.web.limits import Limits
from artnet.web.page import Page

URL = "http://films.example/film/7"


@pytest.mark.parametrize("body", [b"", b"  ", b"<!-- open", b"<", b"\0", b"</html>", "\ufeff"])
def test_a_page_with_nothing_on_it(body):
    page = Page(body, URL)
    assert (page.tree.tag, page.title, page.language, page.base_url) == ("html", "", None, URL)


def test_a_page_that_is_cut_anywhere_is_read_as_far_as_it_goes():
    body = '<title>Kůň</title><meta charset="utf-8"><meta name=a content=b><p>Žena'.encode()
    titles = [Page(body[:end], URL).title for end in range(len(body) + 1)]
    assert set(titles[len("<title>Kůň</title>".encode()) :]) == {"Kůň"}


@pytest.mark.parametrize(
    "bad", [b"\xff", b"\xe8", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
)
def test_bad_bytes_in_utf8_cost_only_themselves(bad):
    body = "\ufeff<!--?--><script>?</script><p title='?' a?=1>ž?ž<b?>x</b?><p>end?".encode()
    page = Page(body.replace(b"?", bad), URL)
    assert page.text.replace("\ufffd", "") == "žžx\nend"
    assert set("".join(page.xpath("//@title | //script/text()").getall())) == {"\ufffd"}


def test_nuls_and_lone_surrogates():
    assert Page("<p>a\0b \ud800 c</p><p>d", URL).text == "ab \ufffd c\nd"


@pytest.mark.parametrize("end", ["</body>", "</html>", "</BODY ></html><!-- x --><html><body>"])
def test_what_follows_an_early_end_stays_where_a_browser_puts_it(end):
    page = Page(f"<body><script>'</html>'</script><div id=a>one {end}<b>two</b></div>", URL)
    assert page.css("body > #a > b::text").getall() == ["two"]
    assert page.css("script::text").get() == "'</html>'"


def test_content_with_no_body_tag_is_in_the_body():
    page = Page("<title>T</title><main><h1>Film</h1></main><p>End", URL)
    assert page.css("body h1::text").get() == "Film"


@pytest.mark.parametrize("depth", [250, 300, 990])
def test_deep_pages_lose_nothing(depth):
    assert Page("<div>" * depth + "in" + "</div>" * depth + "<p>after", URL).text == "in\nafter"


@pytest.mark.parametrize(("depth", "limit"), [(20, 10), (1001, 1000), (3000, 1000), (3000, 9999)])
def test_a_page_past_the_nesting_limit_is_refused(depth, limit):
    with pytest.raises(RefusedError, match="nested too deeply"):
        Page("<div>" * depth, URL, limits=Limits(nesting=limit)).css("div")


def test_tags_that_old_pages_never_close_are_not_nesting():
    assert len(Page("<ul>" + "<li><font size=2>item" * 3000, URL).css("ul > li")) == 3000


def test_a_tag_with_endless_attributes_is_refused_but_long_values_are_not():
    with pytest.raises(RefusedError, match="too many attributes"):
        Page(f"<p {' '.join(f'a{n}=1' for n in range(20_000))}>", URL).css("p")
    words = "a b " * 20_000
    assert Page(f"<script>a<b {words}</script><p title='{words}'>x</p>{words}", URL).css("p")


@pytest.mark.parametrize(
    ("html", "headers", "language"),
    [
        ("<html lang=en_US>", {"content-language": "de"}, "en-us"),
        ("<html xml:lang=cs>", {}, "cs"),
        ("<meta http-equiv=Content-Language content=sk>", {"content-language": "de"}, "sk"),
        ("<p>", {"content-language": "de"}, "de"),
        ("<html lang='{{ lang }}'>", {}, None),
    ],
)
def test_language(html, headers, language):
    assert Page(html, URL, headers).language == language


def test_the_title_of_an_icon_is_not_the_title_of_the_page():
    assert Page("<body><svg><title>Close</title></svg>", URL).title == ""


def test_text_is_the_visible_content_one_block_a_line():
    page = Page(
        """<title>T</title><style>p {}</style><body class="has-sidebar">
        <header><a href=/>Home</a></header><nav>Films</nav><div class="site-menu">Books</div>
        <h1>Py<b>ram</b>id</h1>Loose <!-- no --> words<br>next<script>no()</script>
        <p hidden>no</p><p style="display: none">no</p><noscript>no</noscript>
        <table><tr><th>Year<td>1999</table><ul><li>one<ul><li>two</ul></ul>
        <article><footer>By Ann</footer></article><footer>Imprint</footer>""",
        URL,
    )
    assert page.text == "Pyramid\nLoose words\nnext\nYear\n1999\none\ntwo\nBy Ann"


def test_text_keeps_to_the_main_element_and_the_heading():
    assert Page("<h1>Film</h1><p>Advert<main>Plot</main>Tail", URL).text == "Film\nPlot"
    assert Page("<main></main><p>Plot", URL).text == "Plot"


def test_a_wrapper_named_after_a_sidebar_is_content():
    html = "<div class=sidebar-left><p>A long plot, told in full.<div id=sidebar>Ads</div></div>"
    assert Page(html, URL).text == "A long plot, told in full."
