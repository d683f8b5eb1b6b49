"""Listings of many shapes. Each is learnt from its first two records and must give all of them."""

import gzip
import json
import re

import pytest

from artnet.errors import InputError
from artnet.extraction.learning import learn_records

BOOKS = [
    {"title": "Dune", "author": "Frank Herbert", "date": "1 May 1965", "price": "$9.50"},
    {"title": "The Long Thaw", "author": "Ann Lee", "date": "12 June 2001", "price": "$12.00"},
    {"title": "Beowulf", "date": "3 March 1815", "price": "$4.25"},
    {"title": "1984", "author": "George Orwell", "date": "8 June 1949"},
    {"title": "Salt & Semaphore", "author": "Bo Fox", "price": "$1,200.00"},
    {"title": "Emma", "author": "Jane Austen", "date": "23 December 1815", "price": "$7.00"},
    {"title": "Kim", "author": "Rudyard Kipling", "date": "2 October 1901", "price": "$6.10"},
]
MORE = [
    {"title": "Ulysses", "date": "2 February 1922", "price": "$15.00"},
    {"title": "Ivanhoe", "author": "Walter Scott", "date": "20 December 1819", "price": "$3.99"},
    {"title": "Nana", "author": "Émile Zola"},
    {"title": "Walden", "author": "Henry Thoreau", "date": "9 August 1854", "price": "$8.00"},
]
MENU = "<ul><li><a href=/>Home</a><li><a href=/new>New in 2024</a></ul>"


def filled(row, book, number):
    """Fill in a row. A part in «» is left out where the book lacks its field."""

    def optional(found):
        return found[1] if all(f in book for f in re.findall(r"{(\w+)}", found[1])) else ""

    blank = dict.fromkeys(BOOKS[0], "")
    parity = ("odd", "even")[number % 2]
    return re.sub("«(.*?)»", optional, row).format(**blank | book, n=number + 100, parity=parity)


def listing(row, around="<div>{}</div>", books=BOOKS, group=None, size=99):
    rows = [filled(row, book, number) for number, book in enumerate(books)]
    groups = ["".join(rows[n : n + size]) for n in range(0, len(rows), size)]
    body = "".join((group or "{}").format(each) for each in groups)
    return f"<title>Books</title>{MENU}<h1>Books</h1>{around.format(body)}<p>© 2024 Shop</p>"


CARD = (
    "<div class='card post-{n}'><h3><a href=/b/{n}>{title}</a></h3>«<p class=by>{author}</p>»"
    "«<p class=when>{date}</p>»«<span class=cost>{price}</span>»</div>"
)
CELLS = "<tr class={parity}><td><a href=/b/{n}>{title}</a><td>{author}<td>{date}<td>{price}"
BARE_CELLS = "<tr><td>{title}<td>{author}<td>{date}<td>{price}"
TERMS = (
    "<dt><a href=/b/{n}>{title}</a></dt>«<dd class=by>{author}</dd>»«<dd class=on>{date}</dd>»"
    "«<dd class=for>{price}</dd>»"
)
SIDEBAR = filled(CARD, BOOKS[1], 1) + filled(CARD, MORE[1], 2) + filled(CARD, BOOKS[0], 3)
SHAPES = {
    "cards": {"row": CARD},
    "a grid": {"row": f"<div>{CARD}</div>", "group": "<div class=row>{}</div>", "size": 3},
    "a grid of one column": {"row": CARD, "group": "<div class=row>{}</div>", "size": 1},
    "a grid that is a table": {
        "row": "<td><a href=/b/{n}>{title}</a><br>«<i>{author}</i>»«<u>{date}</u>»«<b>{price}</b>»",
        "around": "<table>{}</table>", "group": "<tr>{}", "size": 3,
    },
    "cards and a sidebar of them": {
        "row": CARD, "around": f"<div class=popular>{SIDEBAR}</div><div id=all>{{}}</div>",
    },
    "cards with adverts between": {
        "row": CARD, "size": 2, "group": "{}<div class='card ad'><h3>Buy our mug</h3></div>",
    },
    "cards and those last viewed": {
        "row": CARD,
        "around": f"<div id=all>{{}}</div><div><h2>Recently viewed</h2>{SIDEBAR}</div>",
    },
    "sections": {"row": CARD, "group": "<section><h2>Shelf</h2>{}</section>", "size": 2},
    "a table": {"row": CELLS, "around": "<table><tr><th>Book<th>By<th>Out<th>Cost{}</table>"},
    "a table with plain heads and a pager": {
        "row": BARE_CELLS,
        "around": "<table><tr><td>Book<td>By<td>Out<td>Cost{}<tr><td colspan=4>Next page</table>",
    },
    "a table with a body and a sum": {
        "row": CELLS,
        "around": "<table><thead><tr><td>Book<td>By<td>Out<td>Cost<tbody>{}"
        "<tfoot><tr><td>All<td><td><td>$99.00</table>",
    },
    "a table in a layout table": {
        "row": BARE_CELLS,
        "around": "<table><tr><td>Menu<td><table>{}</table><td>News<td>More<tr><td>End</table>",
    },
    "several tables": {
        "row": CELLS, "size": 2, "group": "<h2>Shelf</h2><table><tr><th>A<th>B<th>C<th>D{}</table>",
    },
    "rows with headings between": {
        "row": BARE_CELLS, "around": "<table>{}</table>", "size": 3,
        "group": "<tr><td colspan=4><b>Shelf</b>{}",
    },
    "two rows a record": {
        "row": "<tr class=thing><td>{n}.<td><a href=/b/{n}>{title}</a><tr><td><td class=sub>"
        "«by <a class=user>{author}</a>» «<span class=age>{date}</span>» «<b>{price}</b>»<tr>",
        "around": "<table>{}</table>",
    },
    "two rows of the same markup": {
        "row": "<tr><td>{title}<td>{author}<tr><td>{date}<td>{price}",
        "around": "<table>{}</table>",
    },
    "a definition list": {"row": TERMS, "around": "<dl>{}</dl>"},
    "a definition list for each": {"row": TERMS, "group": "<dl>{}</dl>", "size": 1},
    "headings and paragraphs": {
        "row": "<h3>{title}</h3>«<p>Author: {author}</p>»"
        "«<p>Date: {date}</p>»«<p>Price: {price}</p>»"
    },
    "text between line breaks": {
        "row": "<a href=/b/{n}>{title}</a>« by {author}»<br>«<i>{date}</i>» «<b>{price}</b>»<hr>"
    },
    "labels": {
        "row": "<li><h4>{title}</h4>«<div><b>Writer:</b> {author}</div>»"
        "«<div><b>Out:</b> {date}</div>»«<div><b>Cost:</b> {price}</div>»",
        "around": "<ul>{}</ul>",
    },
    "labels and values of one class": {
        "row": "<article><h2>{title}</h2>«<span class=k>Writer</span><span class=v>{author}</span>»"
        "«<span class=k>Out</span><span class=v>{date}</span>»"
        "«<span class=k>Cost</span><span class=v>{price}</span>»</article>"
    },
    "icons": {
        "row": "<div><h2>{title}</h2><ul>«<li><i class='fa fa-user'></i> {author}»"
        "«<li><i class='fa fa-clock'></i> {date}»«<li><i class='fa fa-tag'></i> {price}»</ul></div>"
    },
    "nothing but the values' shapes": {
        "row": "<div><b>{title}</b>«<i>{author}</i>»«<p>{date}</p>»«<p>{price}</p>»</div>"
    },
    "paragraphs with no names": {
        "row": "<div><h2>{title}</h2>«<p>{author}</p>»«<p>{date}</p>»«<p>{price}</p>»</div>"
    },
    "one line": {
        "row": "<li><a href=/b/{n}>{title}</a>« by {author}»« ({date})»« – {price}»",
        "around": "<ol>{}</ol>",
    },
    "generated classes": {
        "row": "<a class='css-1a2b3c' href=/b/{n}><div class=css-9z8y7x>{title}</div>"
        "«<div class=css-4d5e6f>{author}</div>»«<div class=css-7g8h9i>{date}</div>»"
        "«<div class=css-0j1k2l>{price}</div>»</a>"
    },
    "utility classes": {
        "row": "<div class='flex p-4'><div class='text-lg font-bold'>{title}</div>"
        "«<div class='text-sm text-gray-500'>{author}</div>»"
        "«<div class='text-sm mt-2'>{date}</div>»"
        "«<div class='text-lg text-red-600'>{price}</div>»</div>"
    },
    "attributes": {
        "row": "<li data-id={n}><a href=/b/{n} title='{title}'>Read…</a>«<img alt='{author}'>»"
        "«<abbr title='{date}'>then</abbr>»«<button data-price='{price}'>Buy</button>»",
        "around": "<ul>{}</ul>",
    },
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_two_records_teach_the_rest_and_a_missing_field_shifts_nothing(shape):
    template = learn_records(listing(**SHAPES[shape]), BOOKS[:2])
    assert not template.misses
    assert template.apply(listing(**SHAPES[shape])) == BOOKS, template
    assert template.apply(listing(**SHAPES[shape], books=MORE)) == MORE, template


@pytest.mark.parametrize("shape", ["cards", "a grid", "a table", "a definition list", "labels"])
@pytest.mark.parametrize("chosen", [(0,), (5, 1), (2, 3), (0, 2, 6)])
def test_any_records_will_do(shape, chosen):
    page = listing(**SHAPES[shape])
    assert learn_records(page, [BOOKS[n] for n in chosen]).apply(page) == BOOKS


@pytest.mark.parametrize(
    ("around", "group", "row"),
    [
        ("<div>{}</div>", "<h2>{day}</h2>{rows}", "<p><b>{}</b> <i>{}</i></p>"),
        ("{}", "<section><h2>{day}</h2><ul>{rows}</ul></section>", "<li><b>{}</b> <i>{}</i>"),
        ("<table>{}</table>", "<tr><th colspan=2>{day}{rows}", "<tr><td>{}<td>{}"),
    ],
)
@pytest.mark.parametrize("first_day", [1, 2])
def test_a_heading_gives_its_value_to_the_records_under_it(around, group, row, first_day):
    talks = [("Keynote", "9:00"), ("Graphs", "10:30"), ("Lunch", "12:00"), ("Close", "16:15")]
    days = {"3 May 2024": talks[:first_day], "4 May 2024": talks[first_day:]}
    groups = (
        group.format(day=d, rows="".join(row.format(*t) for t in ts)) for d, ts in days.items()
    )
    page = MENU + around.format("".join(groups))
    wanted = [{"day": d, "talk": talk, "at": at} for d, ts in days.items() for talk, at in ts]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


def test_a_cell_that_spans_rows_is_in_each_of_them():
    page = """<table><tr><td rowspan=2>Peru<td>Lima<td>10<tr><td>Cusco<td>4
        <tr><td rowspan=3>Chad<td>Sarh<td>1<tr><td>Mao<td>2<tr><td>Bol<td>3</table>"""
    rows = ["Peru Lima 10", "Peru Cusco 4", "Chad Sarh 1", "Chad Mao 2", "Chad Bol 3"]
    wanted = [dict(zip(("land", "town", "size"), row.split(), strict=True)) for row in rows]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


@pytest.mark.parametrize(
    "sale",
    [
        "<p class=price><del><b class=sum>$9.00</b></del> <ins><b class=sum>$5.00</b></ins></p>",
        "<p class=price><b class='sum old'>$9.00</b> <b class=sum>$5.00</b></p>",
        "<p class=price><b class=sum>$5.00</b> <s>$9.00</s></p>",
        "<p class=price><b class=was>$9.00</b> <b class=now>$5.00</b></p>",
    ],
)
def test_a_reduced_price_is_the_price(sale):
    prices = [f"<p class=price><b class=sum>${n}.00</b></p>" for n in (1, 2, 3, 4)] + [sale]
    page = "".join(f"<li><h2>Mug {'ABCDE'[n]}</h2>{p}" for n, p in enumerate(prices))
    wanted = [{"name": f"Mug {'ABCDE'[n]}", "price": f"${n + 1}.00"} for n in range(5)]
    assert learn_records(f"<ul>{page}</ul>", wanted[:2]).apply(f"<ul>{page}</ul>") == wanted


def test_a_title_that_is_not_always_a_link_and_has_a_badge_at_times():
    titles = ["<a href=/1>Ann</a>", "<a href=/2>Bo</a>", "Cy", "<a href=/4>Di</a> <em>New</em>"]
    page = "<table>" + "".join(f"<tr><td>{t}<td>{n}0 kg" for n, t in enumerate(titles, 1))
    wanted = [{"who": w, "mass": f"{n}0 kg"} for n, w in enumerate(("Ann", "Bo", "Cy", "Di"), 1)]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


@pytest.mark.parametrize(
    ("start", "row"),
    [
        ("<table><tr><td>Person<td>Where", "<tr><td>{}<td>{}"),
        ("<div><p class='r hd'><i>Person</i><i>Where</i>", "<p class=r><i>{}</i><i>{}</i>"),
    ],
)
def test_a_head_that_is_built_like_the_rows_is_no_record(start, row):
    rows = [("Ann Lee", "Oslo"), ("Bo Fox", "Rome"), ("Cy Young", "Lima")]
    page = start + "".join(row.format(*each) for each in rows)
    wanted = [{"name": name, "city": city} for name, city in rows]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


def test_equal_values_in_the_examples_and_in_their_columns():
    rows = [("Board", "0", "0", "Open"), ("Board", "0", "2", "Open"), ("Audit", "3", "1", "Shut")]
    page = "<table>" + "".join("<tr><td>{}<td>{}<td>{}<td>{}".format(*row) for row in rows)
    wanted = [dict(zip(("body", "won", "lost", "state"), row, strict=True)) for row in rows]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


def test_replies_inside_comments_are_records_too():
    def comment(who, said, replies=""):
        return f"<li class=comment><b>{who}</b><p>{said}</p><ul>{replies}</ul></li>"

    page = f"<ul>{comment('Ann', 'Hello', comment('Bo', 'Hi there'))}{comment('Cy', 'Bye')}</ul>"
    wanted = [
        {"who": w, "said": s} for w, s in (("Ann", "Hello"), ("Bo", "Hi there"), ("Cy", "Bye"))
    ]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


def test_a_field_given_as_a_list_gives_lists():
    tags = {"Dune": ["sand", "war"], "Emma": ["love"], "Kim": ["spy", "road", "India"]}
    page = "".join(
        f"<div><h2>{title}</h2>{''.join(f'<a class=tag href=/t>{t}</a>' for t in each)}</div>"
        for title, each in tags.items()
    )
    wanted = [{"title": title, "tags": each} for title, each in tags.items()]
    assert learn_records(page, wanted[:2]).apply(page) == wanted


def test_a_value_that_is_not_there_is_named_and_costs_only_itself():
    page = listing(CARD)
    template = learn_records(page, [BOOKS[0] | {"isbn": "9780441013593"}, BOOKS[1]])
    assert [(miss.example, miss.field) for miss in template.misses] == [(0, "isbn")]
    assert template.apply(page) == BOOKS
    assert template.apply("") == []
    assert learn_records(page, [{"title": "Zzz"}, {"title": "Qqq"}]).apply(page) == []


@pytest.mark.parametrize("examples", [[], [{}], BOOKS[0]])
def test_examples_that_are_no_records_are_refused(examples):
    with pytest.raises(InputError, match="records"):
        learn_records(listing(CARD), examples)


@pytest.mark.parametrize("site", ["itoshima-library", "rc-race-shop", "tibia"])
def test_saved_listings_of_real_sites(shared, site):
    def keys(record):
        return {
            field: re.sub(r"[\W_]+", "", text.casefold()) for field, text in record.items() if text
        }

    folder = shared / "data" / "listings" / site
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    pages = {name: gzip.decompress((folder / name).read_bytes()).decode() for name in truth}
    template = learn_records(pages[min(truth)], truth[min(truth)]["records"][:2])
    for name, page in pages.items():
        assert list(map(keys, template.apply(page))) == list(map(keys, truth[name]["records"]))
