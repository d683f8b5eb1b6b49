"""What a page with no markup gives."""

import json

import pytest

from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import XSD

MENU = '<div class="top-menu"><a href="/">Home</a> <a href="/news">News</a></div>'
FOOTER = (
    "<footer><p>© 2020 Site Ltd. By Jo Webmaster, 1 January 2020. All rights reserved.</footer>"
)


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def test_an_article(read, story):
    page = read(
        f"""{MENU}<article><h1>Bridge closed</h1><p>By Ann Lee and Bo Wu | March 3, 2021</p>
        <figure><img src="a.jpg"><figcaption>Photo by Cy Ray</figcaption></figure>
        <div>{paragraphs(story[:2])}<p>Read more: <a href="/2">Ferry sinks</a></p><h2>Next</h2>
        {paragraphs(story[2:])}<div class="share">Share this story with your friends.</div></div>
        </article><div id="comments"><p class="author">Di Fox</p><p>{story[0] * 2}</div>{FOOTER}""",
        head="<title>Bridge closed | Site</title>",
    )
    assert page.texts("a") + page.texts("headline") == ["Article", "Bridge closed"]
    assert page.texts("author/name") == ["Ann Lee", "Bo Wu"]
    assert page.terms("datePublished") == [Literal("2021-03-03", XSD.date)]
    assert page.texts("articleBody") == ["\n".join([*story[:2], "Next", *story[2:]])]
    assert page.texts("artnet:outline") == ["h2:3"]
    assert page.methods("author") == page.methods("articleBody") == {"guessed:layout"}


def test_code_keeps_its_lines_and_a_table_its_rows(read, story):
    extras = "<pre>if a:\n    <b>b</b>()\n</pre><table><tr><th>A<th>B<tr><td><td>2</table>"
    page = read(f"<h1>Bridge</h1>{paragraphs(story[:3])}{extras}{paragraphs(story[3:])}")
    assert page.texts("articleBody")[0].split("\n")[3:7] == ["if a:", "    b()", "A\tB", "\t2"]
    assert page.texts("artnet:outline") == ["pre:4-5 tr:6-7"]


def test_an_article_takes_no_credits_from_elsewhere(read, story):
    page = read(
        f"""<h1>Bridge closed</h1><div>{paragraphs(story)}</div>
        <div class="related"><p>By Cy Ray, 2 May 2019</div>
        <div class="comments"><p class="author">Di Fox</p><time>2021-01-01</time></div>{FOOTER}"""
    )
    assert page.texts("a") == ["Article"]
    assert page.texts("author") == page.texts("datePublished") == []


def test_the_date_of_an_update_is_not_the_date_of_publication(read, story):
    head = "<h1>Brücke</h1><p>Aktualisiert: 5.3.2021</p><p>Datum:3. März 2021</p>"
    assert read(head + paragraphs(story), lang="de").texts("datePublished") == ["2021-03-03"]


def test_the_markup_wins_unless_it_names_the_site_for_a_person(read, story):
    body = f"<h1>Bridge closed</h1><p>By Ann Lee, 3 March 2021</p>{paragraphs(story)}"
    data = {"@type": "Article", "headline": "Bridge closed", "datePublished": "2021-03-02"}
    page = read(body, data=data | {"author": "Bo Wu", "articleBody": " ".join(story)})
    assert page.texts("author/name") + page.texts("datePublished") == ["Bo Wu", "2021-03-02"]
    assert page.methods("author") == page.methods("articleBody") == {"json-ld"}
    page = read(body, data=data | {"author": "site.example"})
    assert page.texts("author/name") == ["Ann Lee"]
    assert "markup that the visible page overrules" in page.drops


@pytest.mark.parametrize(
    ("shown", "lang", "amount", "currency"),
    [
        ("<del>£49.99</del> <b>£39.99</b>", "en", "39.99", "GBP"),
        ("<p>RRP £49.99<p>£39<sup>99</sup><p>Save £10", "en", "39.99", "GBP"),
        ('<p class="old-price">1.499,00 €<p class="price">1.299,00 €', "de", "1299", "EUR"),
        ("<p>1 290 Kč", "cs", "1290", "CZK"),
    ],
)
def test_a_product(read, shown, lang, amount, currency):
    page = read(
        f"""<p>Free delivery over £50</p><h1>Steel kettle</h1><div>{shown}</div>
        <button>Add to basket</button><p>Product code: KT-100<p><b>Brand:</b> Acme
        <table><tr><th>Volume<td>1.7 l</table>
        <div class="related"><a href="/2">Toaster</a> <span class="price">£5.00</span></div>""",
        lang=lang,
    )
    assert page.texts("a") + page.texts("name") == ["Product", "Steel kettle"]
    assert page.terms("offers/price") == [Literal(amount, XSD.decimal)]
    assert page.texts("offers/priceCurrency") == [currency]
    assert page.texts("sku") + page.texts("brand/name") == ["KT-100", "Acme"]
    assert page.texts("additionalProperty/value") == ["1.7 l"]


def test_a_stated_price_gives_way_only_if_the_page_strikes_it_out(read):
    data = {"@type": "Product", "name": "Kettle", "offers": {"price": "50"}}
    now = '<span class="price">£40</span>'
    assert read(f"<h1>Kettle</h1>{now}", data=data).texts("offers/price") == ["50"]
    assert read(f"<h1>Kettle</h1><s>£50</s> {now}", data=data).texts("offers/price") == ["40"]


def test_a_code_that_customers_never_see_is_no_sku(read):
    data = {"@type": "Product", "name": "Kettle", "sku": "998877"}
    page = read("<h1>Kettle</h1><p>Item no. 100-200", data=data)
    assert page.texts("sku") + page.texts("productID") == ["100-200", "998877"]
    assert read("<h1>Kettle</h1>", data=data).texts("sku") == ["998877"]


def test_an_article_about_money_is_no_product(read, story):
    page = read(f"<h1>Bridge costs</h1><p>The repair will cost $5,000.</p>{paragraphs(story)}")
    assert page.texts("a") + page.texts("offers") == ["Article"]


STEPS = ["Wash the leeks well, and cut them into thin rings.", "Boil them for ten minutes or so."]
INGREDIENTS = ["2 leeks", "1 tbsp oil", "2 cups water", "salt"]


@pytest.mark.parametrize(
    "layout",
    [
        "<h2>Ingredients</h2><ul>{items}</ul><h2>Method</h2><ol>{steps}</ol><h2>Notes</h2><p>Hot!",
        "<p><b>Zutaten für 4 Personen</b><p>{lines}<p><b>Zubereitung:</b>{prose}",
        '<ul class="ingredients">{items}</ul><ol class="steps">{steps}</ol>',
        "<ul>{items}</ul>{prose}",
    ],
)
def test_a_recipe(read, layout):
    card = layout.format(
        items="<li>" + "<li>".join(INGREDIENTS),
        lines="<br>".join(INGREDIENTS),
        steps="<li>" + "<li>".join(STEPS),
        prose=paragraphs(STEPS),
    )
    page = read(f"{MENU}<h1>Leek soup</h1><p>Total time: 1 hour</p><div>{card}</div>")
    assert page.texts("a") + page.texts("name") == ["Recipe", "Leek soup"]
    assert page.texts("recipeIngredient") == INGREDIENTS
    assert page.texts("recipeInstructions/text") == STEPS
    assert page.texts("totalTime") == ["PT1H"]


@pytest.mark.parametrize(
    ("lang", "labels"),
    [
        ("en", ("Directed by", "Starring", "Running time", "Release date")),
        ("de", ("Regie", "Darsteller", "Länge", "Erscheinungsjahr")),
        ("fr", ("Réalisation", "Acteurs principaux", "Durée", "Sortie")),
        ("es", ("Dirección", "Reparto", "Duración", "Año")),
        ("pl", ("Reżyseria", "Obsada", "Czas trwania", "Rok produkcji")),
    ],
)
@pytest.mark.parametrize(
    ("wrapper", "row"),
    [
        ("table", "<tr><th>{}<td>{}"),
        ("dl", "<dt>{}<dd>{}"),
        ("p", "{}: {}<br>"),
        ("div", "<b>{}:</b> {} "),
        ("div", "<div><h4>{}:</h4>{}</div>"),
    ],
)
def test_a_film(read, lang, labels, wrapper, row):
    values = ('<a href="/who/1">Ann Lee</a>', "Bo Wu, Cy Ray (voice)", "104 min", "1971")
    rows = "".join(map(row.format, labels, values))
    page = read(f"<h1>The Ferry (1971)</h1><{wrapper}>{rows}</{wrapper}>", lang=lang)
    assert page.texts("a") + page.texts("name") == ["Movie", "The Ferry"]
    assert page.terms("director") == ["https://site.example/who/1"]
    assert page.texts("director/name") + page.texts("actor/name") == ["Ann Lee", "Bo Wu", "Cy Ray"]
    assert page.texts("duration") + page.texts("datePublished") == ["PT1H44M", "1971"]
    assert page.methods("duration") == {"guessed:label"}


def test_a_films_facts_that_have_no_label(read):
    page = read(
        '<h1>Přívoz</h1><div class="genres"><a href="/g/1">Krimi</a> / Drama</div>'
        "<div>USA / Kanada, <span>2018, </span>159 min</div>"
        '<aside><h3>Tagy</h3><a href="/?t=1">řeka</a>, <a href="/?t=2">loď</a></aside>',
        data={"@type": "Movie", "name": "Přívoz"},
        lang="cs",
    )
    assert page.texts("genre") == ["Krimi", "Drama"]
    assert page.texts("countryOfOrigin/name") == ["USA", "Kanada"]
    assert page.texts("datePublished") + page.texts("duration") == ["2018", "PT2H39M"]
    assert [tag.label for tag in page.reading.tags] == ["řeka", "loď"]


def test_a_book(read):
    page = read(
        "<h1>The Ferry</h1><p>by Ann Lee<ul><li>Publisher: Acme &amp; Sons<li>Language: Czech"
        "<li>ISBN 0-413-60010-6 [978-0-413-60010-3]<li>Pages: 159<li>Date: June 2010</ul>"
    )
    assert page.texts("a") + page.texts("author/name") == ["Book", "Ann Lee"]
    assert page.texts("publisher/name") + page.texts("inLanguage") == ["Acme & Sons", "cs"]
    assert page.texts("isbn") == ["0-413-60010-6", "978-0-413-60010-3"]
    assert page.texts("numberOfPages") + page.texts("datePublished") == ["159", "2010-06"]


def test_a_works_author_is_the_entity_of_their_own_page(read):
    page = read('<h1>The Ferry</h1><p>Author: <a href="/who/1">Ann Lee</a><p>ISBN: 0413600106')
    assert page.terms("author") == ["https://site.example/who/1"]


def test_an_encyclopedias_entry_is_about_its_person(read, story):
    page = read(
        '<h1>Ann Lee</h1><table class="infobox"><tr><th>Born<td>Ann Mary Lee<br>May 3, 1950 '
        "(age 70)<br>Leeds, England<tr><th>Occupation<td>Actress, writer<tr><th>Spouse<td>Bo Wu"
        f"</table>{paragraphs(story)}",
        data={"@type": "Article", "name": "Ann Lee", "author": "Contributors"},
    )
    assert page.texts("a") + page.texts("name") == ["Person", "Ann Lee"]
    assert page.texts("birthDate") + page.texts("birthPlace/name") == [
        "1950-05-03",
        "Leeds, England",
    ]
    assert page.texts("author") + page.texts("subjectOf/author/name") == ["Contributors"]
    assert page.texts("artnet:mainText") == ["\n".join(story)]


def test_a_job_and_an_event(read):
    job = read("<h1>Welder</h1><p>Company: Acme<p>Job type: Full time<p>Salary: £30,000")
    assert job.texts("a") + job.texts("hiringOrganization/name") == ["JobPosting", "Acme"]
    assert job.texts("baseSalary/value") + job.texts("baseSalary/currency") == ["30000", "GBP"]
    advert = read("<h1>Schweißer</h1><h2>Ihre Aufgaben</h2><p>Schweißen<h2>Ihr Profil</h2><p>Mut")
    assert advert.texts("a") + advert.texts("title") == ["JobPosting", "Schweißer"]
    event = read("<h1>Fair</h1><dl><dt>When<dd>3 May 2026, 19:30<dt>Venue<dd>Town Hall</dl>")
    assert event.texts("a") + event.texts("startDate") == ["Event", "2026-05-03T19:30:00"]
    assert event.texts("location/name") == ["Town Hall"]


@pytest.mark.parametrize("path", ["/", "/privacy-policy", "/contact"])
def test_other_pages_are_none_of_these(read, story, path):
    page = read(f"{MENU}<h1>Site</h1>{paragraphs(story)}", url=f"https://site.example{path}")
    assert page.texts("a") == ["WebPage"]


KETTLE = {"title": "Steel kettle", "price": {"amount": "39.90", "currency": "EUR"}, "sku": "KT-100"}
STATE = {"props": {"product": KETTLE, "others": [{"title": "Toaster", "price": 5, "sku": "T-1"}]}}
STREAM = f"5:{json.dumps(STATE)}\n"
FLAT = [{"product": 1}, {"title": 2, "price": 3, "sku": 4, "currency": 5}]


@pytest.mark.parametrize(
    "script",
    [
        f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(STATE)}</script>',
        f"<script>window.__INITIAL_STATE__ = {json.dumps(STATE)};</script>",
        f"<script>window.__STATE__ = JSON.parse({json.dumps(json.dumps(STATE))})</script>",
        "".join(
            f"<script>self.__next_f.push([1,{json.dumps(chunk)}])</script>"
            for chunk in (STREAM[:5], STREAM[5:])
        ),
        '<script id="__NUXT_DATA__" type="application/json">'
        f"{json.dumps([*FLAT, 'Steel kettle', 39.9, 'KT-100', 'EUR'])}</script>",
    ],
)
def test_data_for_scripts_counts(read, script):
    page = read(f'<div id="app"></div>{script}', head="<title>Steel kettle | Site</title>")
    assert page.texts("a") + page.texts("sku") == ["Product", "KT-100"]
    assert page.texts("offers/price") + page.texts("offers/priceCurrency") == ["39.9", "EUR"]
    assert page.methods("offers/price") == {"guessed:script"}


def test_an_article_in_a_script(read, story):
    post = {"title": "Bridge", "author": {"name": "Ann Lee"}, "publishedAt": "2021-03-03"}
    state = json.dumps({"props": {"post": post | {"body": paragraphs(story)}}})
    page = read(f'<script id="__NEXT_DATA__" type="application/json">{state}</script>')
    assert page.texts("headline") + page.texts("author/name") == ["Bridge", "Ann Lee"]
    assert page.texts("datePublished") == ["2021-03-03"]
    assert page.texts("articleBody") == ["\n".join(story)]


@pytest.mark.parametrize(
    "card",
    [
        '<div class="card"><img src="/{n}.jpg"><h3><a href="/item/{n}">Kettle no {n}</a></h3>'
        '<a href="/brand/acme">Acme</a><p>£{n}9.90</p><button>Add to basket</button></div>',
        '<a class="card" href="/item/{n}"><h3>Kettle no {n}</h3><div>£{n}9.90</div></a>',
        '<li><a href="/item/{n}">Kettle no {n}</a> <span class="price">£{n}9.90</span></li>',
    ],
)
def test_a_listing_gives_its_records(read, card):
    cards = "".join(card.format(n=n) for n in range(1, 6))
    page = read(f"{MENU}<h1>Kettles</h1><div>{cards}</div>{FOOTER}")
    urls = [f"https://site.example/item/{n}" for n in range(1, 6)]
    assert page.texts("a") + page.texts("offers") == ["CollectionPage"]
    assert page.terms("itemListElement/item") == list(page.reading.records) == urls
    assert page.texts("itemListElement/position") == list("12345")
    assert page.texts("name", urls[1]) + page.texts("offers/price", urls[1]) == [
        "Kettle no 2",
        "29.9",
    ]


def test_a_list_in_the_markup_gives_its_records(read):
    entries = [{"@type": "ListItem", "url": f"/item/{n}", "name": f"No {n}"} for n in (1, 2)]
    page = read(
        "<h1>Best</h1>", data={"@type": "ItemList", "name": "Best", "itemListElement": entries}
    )
    assert list(page.reading.records) == [f"https://site.example/item/{n}" for n in (1, 2)]
    assert page.texts("itemListElement/item/name") == ["No 1", "No 2"]
    assert page.methods("itemListElement/item") == {"json-ld"}


def test_teasers_under_an_article_do_not_make_it_a_listing(read, story):
    teasers = "".join(f'<li><h3><a href="/{n}">Story {n}</a></h3><p>{story[0]}' for n in range(20))
    page = read(
        f"<h1>Bridge</h1><p>3 March 2021<div>{paragraphs(story[2:])}</div><ul>{teasers}</ul>"
    )
    assert page.texts("a") == ["Article"]
    assert page.texts("articleBody") == ["\n".join(story[2:])]
