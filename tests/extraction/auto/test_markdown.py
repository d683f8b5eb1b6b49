"""A store's pages as Markdown."""

import json

import pytest
from markdown_it import MarkdownIt

from artnet.export.markdown import documents, json_lines, markdown
from artnet.rdf.terms import Fact, Literal, blank
from artnet.rdf.vocabulary import SCHEMA, XSD
from artnet.store import open_store
from support.stores import facts, put

URL = "http://site.example/1"


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        yield store


def test_the_outline_gives_headings_lists_and_code(store):
    body = "Intro\nPart\nOne\nTwo\nx = ```\nSaid\nA\tB\n\t1|2"
    outline = "h1:2 ul:3-4 pre:5 blockquote:6 tr:7-8 h2:90"
    put(
        store, URL, {"schema:headline": "Hi", "schema:articleBody": body, "artnet:outline": outline}
    )
    assert "".join(markdown(documents(store))) == (
        f"# Hi\n\n- page: <{URL}>\n\nIntro\n\n## Part\n\n- One\n- Two\n\n"
        "````\nx = ```\n````\n\n> Said\n\n| A | B |\n| --- | --- |\n|  | 1\\|2 |\n"
    )


def test_steps_stand_in_their_order(store):
    said = facts(URL, {"schema:name": "Soup"})
    for number in range(1, 12):
        step = blank(URL, str(number))
        said += [
            Fact(said[0].subject, SCHEMA.recipeInstructions, step),
            Fact(step, SCHEMA.text, Literal(f"Step {number}")),
            Fact(step, SCHEMA.position, Literal(str(number), XSD.integer)),
        ]
    put(store, URL, said)
    steps = "".join(f"1. Step {number}\n" for number in range(1, 12))
    assert "".join(markdown(documents(store))).endswith(f"## recipeInstructions\n\n{steps}")


def test_a_crawl_with_no_auto_gives_the_text_that_it_kept(store):
    put(store, URL, {"schema:name": "Hi"}, text="One\nTwo")
    assert [page.markdown for page in documents(store)] == ["One\n\nTwo"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> ![x](http://e.example/x) *a* _b_ `c` ~~d~~ &amp; a\\*",
        "# Not a heading",
        "---",
        "1. Not a list",
        "> no quote",
        "Issue #",
    ],
)
def test_a_pages_text_stays_text(store, text):
    put(store, URL, {"schema:name": text, "schema:articleBody": text})
    tokens = MarkdownIt().enable("strikethrough").parse("".join(markdown(documents(store))))
    title, _, body = [token.children for token in tokens if token.children]
    for pieces in (title, body):
        assert {piece.type for piece in pieces} == {"text"}
        assert "".join(piece.content for piece in pieces) == text


def test_nothing_steers_a_terminal_or_breaks_a_line(store):
    put(store, URL, {"schema:name": "a\x1b[2J\x9b\u2028b"})
    line = "".join(json_lines(documents(store)))
    assert line.strip().isprintable() and json.loads(line)["title"] == "a\x1b[2J\x9b\u2028b"
    assert "".join(markdown(documents(store))).replace("\n", "").isprintable()
