"""Tag finding on pages written in the manner of common publishing systems."""

import json

import pytest

from artnet import find_tags
from artnet.extraction.tags.tag import spelling_key

URL = "https://site.example/2024/river-birds"
PROSE = "<p>Herons stand in the shallows at dawn, and the otters come out when they leave.</p>" * 8
CLOUD = "".join(
    f'<a href="/tag/{word}/" style="font-size: {size}pt">{word}</a> '
    for size, word in enumerate(["boats", "herons", "maps", "weather"], 8)
)


def links(template, labels=("herons", "otters")):
    return "".join(template.replace("@", label) for label in labels)


def page(inside="", *, before="", after="", head=""):
    return f"""<html><head><title>River birds in winter | Site</title>{head}</head><body>
    <header><h1 class="site-title"><a href="/">Site</a></h1>{before}</header>
    <main><article><h1>River birds in winter</h1><div>{PROSE}</div>{inside}</article></main>
    {after}</body></html>"""


def labels(html):
    return [tag.label for tag in find_tags(html, URL)]


SHOWN = {
    "wordpress": '<footer class="entry-footer">Posted in <a href="/category/news/" '
    'rel="category tag">News</a> and tagged ' + links('<a href="/tag/@/" rel="tag">@</a>, ')
    + '<a href="/2024/river-birds" rel="bookmark">Permalink</a></footer>',
    "wordpress cloud style": '<div class="tagcloud">' + links('<a href="/tag/@/">@</a>') + "</div>",
    "drupal": '<div class="field field--name-field-tags"><div class="field__label">Tags</div><div>'
    + links('<div class="field__item"><a href="/taxonomy/term/4@">@</a></div>') + "</div></div>",
    "blogger": '<span class="post-labels">Labels: ' + links('<a href="/search/label/@">@</a>,')
    + "</span>",
    "ghost": "<div>" + links('<a class="gh-article-tag" href="/tag/@/">#@</a>') + "</div>",
    "medium": "<div>" + links('<div class="qz"><a href="/tag/@?source=x"><div>@</div></a></div>')
    + "</div>",
    "hugo": '<ul class="post-tags">' + links('<li><a href="../../tags/@/">@</a></li>') + "</ul>",
    "hugo nav": '<nav class="terms"><ul>' + links('<li><a href="/tags/@/">@</a></li>')
    + "</ul></nav>",
    "dev.to": "<div>" + links('<a class="crayons-tag" href="/t/@"><span>#</span>@</a>') + "</div>",
    "stack exchange": '<div class="post-taglist"><ul>'
    + links('<li><a href="/questions/tagged/@" class="post-tag" rel="tag">@</a></li>')
    + "</ul></div>",
    "tumblr": "<p>" + links('<a href="/tagged/@">#@</a> ') + "</p>",
    "woocommerce": '<div class="product_meta"><span>Category: <a href="/product-category/b/" '
    'rel="tag">Books</a></span><span class="tagged_as">Tags: '
    + links('<a href="/product-tag/@/" rel="tag">@</a>, ') + "</span></div>",
    "css modules": '<div class="ArticleTags_list__x1">' + links('<a href="/@">@</a>') + "</div>",
    "test id": '<div data-testid="tag-list">' + links('<a href="/x/@">@</a>') + "</div>",
    "news topics": "<h2>Related topics</h2><ul>" + links('<li><a href="/news/c@">@</a></li>')
    + '</ul><a href="/more">More stories</a>',
    "query": "<p>" + links('<a href="/search?tag=@">@</a> ') + "</p>",
    "table row": "<table><tr><th>Keywords</th><td>" + links('<a href="/s?q=@">@</a>; ')
    + '</td></tr><tr><th>Author</th><td><a href="/ann">Ann</a></td></tr></table>',
    "definition list": "<dl><dt>Štítky:</dt>" + links('<dd><a href="/s/@">@</a></dd>')
    + '<dt>Autor:</dt><dd><a href="/ann">Ann</a></dd></dl>',
    "journal": "<p><b>Keywords:</b> herons; otters.</p>",
    "wide separators": "<p>关键词：herons；otters</p>",
    "arabic commas": "<p>الكلمات المفتاحية: herons، otters</p>",
    "dots between": "<p>Mots clés&nbsp;: herons · otters</p>",
    "hashtags in text": "<p>Tags: #herons #otters</p>",
    "ieee": "<p><i>Index Terms</i>—herons, otters</p>",
    "jats": '<div class="kwd-group">' + links('<span class="kwd">@</span>') + "</div>",
    "with buttons": '<div class="tags">' + links('<a href="/tag/@">@</a>')
    + '<a href="#">+3 more</a><a href="/login">Add a tag</a><a href="/tags">All tags</a></div>',
    "with a template": "<p>" + links('<a rel="tag" href="/t">@</a>', ("herons", "otters", "{{t}}"))
    + "</p>",
    "one text": "<p>Tags: herons, otters</p>",
    "plain list": '<ul class="tags">' + links("<li>@</li>") + "</ul>",
    "plain list after a label": "<h4>Tags</h4><ul>" + links("<li>@</li>") + "</ul>",
    "pills": "<div>" + links('<span class="badge tag">@</span>') + "</div>",
    "microdata": '<span itemprop="keywords">herons, otters</span>',
    "icon": '<p><i class="fa fa-tags"></i> ' + links('<a href="/s/@">@</a>, ') + "</p>",
    "unseen words": '<ul class="tags">'
    + links('<li><a href="/tags/@"><span class="sr-only">See all on </span>@</a></li>') + "</ul>",
}  # fmt: skip


@pytest.mark.parametrize("markup", SHOWN.values(), ids=SHOWN)
def test_the_tags_are_found_beside_a_cloud(markup):
    cloud = f'<aside><div class="widget"><h3>Tags</h3>{CLOUD}</div></aside>'
    assert labels(page(markup, after=cloud)) == ["herons", "otters"]


@pytest.mark.parametrize(
    "label",
    [
        "Tags:",
        "Tagged with",
        "Schlagw&ouml;rter:",
        "MOTS-CLÉS&nbsp;:",
        "Etiquetas",
        "Klíčová slova:",
        "Tagi:",
        "Címkék:",
        "Trefwoorden",
        "Теги:",
        "Ετικέτες:",
        "ETİKETLER",
        "タグ：",
        "标签：",
        "태그",
        "الوسوم:",
        "תגיות:",
        "Tag(s):",
    ],
)
def test_a_label_in_any_language_is_enough(label):
    markup = f"<div><b>{label}</b> {links('<a href=/x/@>@</a> ')}</div>"
    assert labels(page(markup)) == ["herons", "otters"]


def test_a_small_page_with_no_layout():
    assert labels("<a rel=tag href=/t/jazz>Jazz</a> <a rel='TAG nofollow' href=/t/b>jazz</a>") == [
        "Jazz"
    ]


def test_an_item_need_not_be_an_article():
    tags = links('<a href="/tag/@">@</a>', ["ice", "frost"])
    html = f"<div><h1>River birds</h1><div>{PROSE}</div><footer>{tags}</footer></div>"
    assert labels(html) == ["ice", "frost"]


def test_the_longest_post_of_a_front_page_is_not_the_main_item():
    assert (
        labels(f"<h1>Blog</h1><article>{TEASER}{PROSE}</article><article>{TEASER}</article>") == []
    )


def test_an_items_own_topics_may_stand_in_a_sidebar():
    topics = links('<a class="topic-tag" href="/topics/@">@</a>')
    side = f'<div class="Layout-sidebar"><h3>Topics</h3><div>{topics}</div></div>'
    assert labels(page(after=side)) == ["herons", "otters"]


OTHERS = links('<a href="/tag/@/" rel="tag">@</a> ', ["boats", "maps"])
TEASER = f'<h3><a href="/2023/other">Another post</a></h3><div class="tags">{OTHERS}</div>'
NOT_THE_ITEMS = {
    "cloud": {"after": f"<div><h3>Tags</h3>{CLOUD}</div>"},
    "menu": {"before": f"<nav>{OTHERS}</nav>"},
    "footer": {"after": f"<footer><h4>Tags</h4>{OTHERS}</footer>"},
    "sidebar": {"after": f'<div id="sidebar"><h4>Tags</h4><p class="tags">{OTHERS}</p></div>'},
    "popular": {"after": f'<div><h4>Popular tags</h4><p class="tags">{OTHERS}</p></div>'},
    "next post": {"after": f"<article>{TEASER}</article>"},
    "related posts": {"inside": f"<div class=card>{TEASER}</div>" * 2},
    "link in a sentence": {
        "inside": '<p>We wrote much more about all the <a href="/tag/boats">boats</a> and the '
        '<a href="/tag/maps">maps</a> last year.</p>'
    },
    "quoted hashtags": {
        "inside": "<p>" + links('<a href="https://social.example/hashtag/@">#@</a>') + "</p>"
    },
    "empty list": {"inside": '<div class="tags">Tags:</div><div><a href="/next">Next</a></div>'},
    "highlighted code": {"inside": "<pre>" + links('<span class="tag">@</span>') + "</pre>"},
    "price": {"inside": "<p>" + links('<span class="price-tag">@</span>') + "</p>"},
    "form": {"inside": '<label>Tags:</label><input name=t> <a href="/help">Help</a>'},
    "site keywords": {"head": '<meta name="keywords" content="Site, news, sport">'},
}


@pytest.mark.parametrize("parts", NOT_THE_ITEMS.values(), ids=NOT_THE_ITEMS)
def test_what_is_not_the_items_is_left_out(parts):
    assert labels(page(**parts)) == []


def test_a_listing_has_no_tags_of_its_own():
    assert labels(f"<title>Blog</title><h1>Blog</h1>{f'<article>{TEASER}</article>' * 2}") == []


@pytest.mark.parametrize(
    "item",
    [
        '<li><a href="/tag/jazz">jazz</a> (1,204)</li>',
        '<li><a href="/tag/jazz">jazz <span class="count">1204</span></a></li>',
        '<li><a href="/tag/jazz">jazz</a><span>×1204</span></li>',
        '<li><a href="/tag/jazz" data-count="1204">jazz</a></li>',
        '<li><a href="/tag/jazz" title="1,204 people gave this tag">jazz</a></li>',
    ],
)
def test_counts_are_kept(item):
    year = '<li><a href="/tag/dune">Dune (1984)</a></li><li><a href="/tag/y">1969</a></li>'
    tags = find_tags(page(f'<ul class="tags">{item}{year}</ul>'), URL)
    assert [(t.label, t.count) for t in tags] == [
        ("jazz", 1204),
        ("Dune (1984)", None),
        ("1969", None),
    ]


def test_each_tag_says_where_it_came_from():
    head = '<meta property="article:tag" content="Herons"><meta property="article:tag" content=ice>'
    tags = find_tags(page(SHOWN["wordpress"], head=head), URL)
    assert [(t.label, t.origin) for t in tags] == [
        ("herons", "rel"),
        ("otters", "rel"),
        ("ice", "meta"),
    ]


def test_keywords_serve_only_where_no_tags_are_shown():
    script = '<script type="application/ld+json">{"keywords": ["Tag:ice", "Lite:true"],}</script>'
    meta = '<meta name="Keywords" content="frost, snow">'
    assert labels(page(head=script + meta)) == ["ice"]
    assert labels(page(head=meta)) == ["frost", "snow"]
    assert labels(page(SHOWN["hugo"], head=meta)) == ["herons", "otters"]


@pytest.mark.parametrize(
    "html",
    [
        "",
        b"\xff\xfe\x00",
        "Tags:",
        "<a rel=tag>",
        '<a href="http://[/tag/x">x</a><a href="http://[/tag/y">\ud800</a>',
        '<script type="application/ld+json">{"keywords": ' + "[" * 5000,
        "<div class=tags>" * 250,
    ],
    ids=range(7),
)
def test_broken_pages_give_no_error(html):
    assert set(labels(html)) <= {"x"}


def test_saved_pages(shared):
    right = total = 0
    folder = shared / "data/tags"
    for name, truth in json.loads((folder / "labels.json").read_text()).items():
        html = (folder / "pages" / name).read_text(errors="replace")
        wanted = set(map(spelling_key, truth["tags"]))
        found = {spelling_key(tag.label) for tag in find_tags(html, truth["url"])}
        found -= set(map(spelling_key, truth["optional"])) - wanted
        right += 2 * len(found & wanted)
        total += len(found) + len(wanted)
    assert right / total >= 0.93


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Garças. Lontras do rio. Inverno.", ["Garças", "Lontras do rio", "Inverno"]),
        ("St. Louis, Dr. No", ["St. Louis", "Dr. No"]),
        ("Nenhuma. Acrescente uma.", []),
    ],
)
def test_full_stops_divide_only_a_list_that_has_nothing_else(text, expected):
    assert labels(page(f"<p><b>Palavras-chave</b>: {text}</p>")) == expected
