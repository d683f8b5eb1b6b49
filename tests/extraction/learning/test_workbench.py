"""Point and click, short of the browser."""

import pytest

from artnet.errors import InputError
from artnet.extraction.learning.workbench import Pick, Picks, Workbench
from artnet.network.loading import parse_network
from artnet.web.page import Page

SITE = "https://films.example"
TITLES = ["8mm", "Brazil", "The Long Thaw", "Go", "Heat"]
MONTHS = ["February", "May", "June", "July", "March"]
FILM = "<h1>{} (1999)</h1><p class=out>{} 26, 1999 (wide)</p><p>By <a href=/person/{}>Ann {}</a>"
ROWS = "".join(f"<li><a href=/film/{n}>{t}</a> <b>${n + 5}</b>" for n, t in enumerate(TITLES))
BODIES = {
    **{f"/film/{n}": FILM.format(t, MONTHS[n], n, "BCDEF"[n]) for n, t in enumerate(TITLES)},
    "/film/9": "<p>Withdrawn</p>",
    "/person/0": "<h1>Ann B</h1>",
    "/films": f"<ul>{ROWS}</ul><a rel=next href='?page=2'>More</a>",
    "/about": "<a href=/>Home</a>",
}
PAGES = {SITE + path: Page(body, SITE + path) for path, body in BODIES.items()}


def pick(path, field, text, record=0):
    elements = list(PAGES[SITE + path].tree.iter())
    clicked = max(n for n, element in enumerate(elements) if text in element.text_content())
    return Pick(SITE + path, field, text, clicked, record)


def build(*kinds, base=None):
    return Workbench(PAGES.get, lambda: list(PAGES)).build(kinds, base)


NAME, DATE = pick("/film/0", "name", "8mm"), pick("/film/0", "released", "February 26, 1999")
BY = pick("/film/0", "written by", "Ann B")
MUGS = tuple(
    pick("/films", field, text, n)
    for n in (0, 1)
    for field, text in (("name", TITLES[n]), ("price", f"${n + 5}"))
)


def test_the_table_has_every_page_and_marks_those_that_give_nothing():
    (film,) = build(Picks((NAME, DATE))).results
    assert [row.things[0]["name"].texts for row in film.rows] == [*([t] for t in TITLES), []]
    assert [row.nothing for row in film.rows] == [None] * 5 + [
        "required field missing: schema:name"
    ]
    assert [(c.predicate, c.type) for c in film.columns] == [
        ("schema:name", "text"),
        ("schema:datePublished", "date"),
    ]


def test_mending_one_field_changes_no_other():
    def fields(*picks):
        return parse_network(build(Picks(picks)).text, "built.yaml").hosts[0].entities[0].fields

    mended = fields(NAME, DATE, BY, pick("/film/1", "name", "Brazil"))
    assert mended[1:] == fields(NAME, DATE, BY)[1:]


@pytest.mark.parametrize(("kind", "links"), [("text", []), ("link", [f"{SITE}/person/1"])])
def test_the_user_chooses_link_or_text(kind, links):
    (film,) = build(Picks((BY,), types={"written by": kind})).results
    assert (film.columns[0].type, film.columns[0].can_link) == (kind, True)
    assert film.rows[1].things[0]["written by"] == (["Ann C"], links)


def test_a_value_that_is_not_of_the_chosen_type_is_shown_as_dropped():
    (film,) = build(Picks((BY,), types={"written by": "date"})).results
    assert "Ann B" in film.rows[0].dropped[0]


def test_two_kinds_and_a_listing_make_one_file():
    person = Picks((pick("/person/0", "name", "Ann B"),))
    draft = build(Picks((NAME,)), person, Picks(MUGS, "film", is_records=True))
    (host,) = parse_network(draft.text, "built.yaml").hosts
    assert [kind.name for kind in host.entities] == ["film", "person"]
    (source,) = host.sources
    assert source.next and source.records[0].id
    assert [thing["price"].texts for thing in draft.results[2].rows[0].things] == [
        [f"${n}"] for n in range(5, 10)
    ]


def test_an_existing_file_keeps_its_comments_and_gains_a_field():
    base = (
        f"# Mine\nhosts:\n- base_url: {SITE}/\n  entities:\n    movie:  # Films\n"
        "      pattern: /film/.*\n      fields:\n        schema:name: h1  # Sure\n"
    )
    draft = build(Picks((DATE,)), base=base)
    assert draft.results[0].name == "movie"
    assert draft.text.startswith(base)
    assert "schema:datePublished" in draft.text


def test_a_listing_that_leads_nowhere_is_warned_of():
    (film,) = build(Picks((NAME,), listing=f"{SITE}/about")).results
    assert "links to no page like these" in film.warnings[0]


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (Picks((NAME,), "a.b"), "cannot name a kind"),
        (Picks((NAME._replace(field="1!"),)), "cannot name a field"),
        (Picks((NAME,), types={"name": "dat"}), "Did you mean 'date'"),
        (Picks((NAME,), shown=(f"{SITE}/none",)), "has no page"),
        (Picks(()), "Pick a value"),
    ],
)
def test_mistakes_are_refused(kind, message):
    with pytest.raises(InputError, match=message):
        build(kind)
