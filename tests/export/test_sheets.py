import csv
import io
from functools import partial
from pathlib import Path

import openpyxl
import pytest

from artnet.errors import InputError
from artnet.export import sheets
from artnet.export.sheets import tagging, workbook, write_sheets
from artnet.extraction.tags import Tag, tag_facts
from artnet.rdf.terms import Blank, Fact, Iri, Literal
from artnet.rdf.vocabulary import SCHEMA, WN, XSD
from artnet.store import open_store
from support.stores import facts, put

FILM, OTHER, ANN = (Iri(f"https://site.example/{name}") for name in ("film", "other", "ann"))
UNKNOWN = Iri("https://site.example/a")


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        film = {
            "rdf:type": [SCHEMA.Movie, WN["movie-noun-1"]],
            "schema:name": Literal("Žluťoučký kůň", language="cs"),
            "schema:datePublished": Literal("1979", XSD.gYear),
            "schema:isbn": "0012345678",
            "schema:genre": ["Drama", "Comedy"],
            "schema:director": [ANN, UNKNOWN],
            "schema:aggregateRating": Blank("r"),
        }
        rating = Fact(Blank("r"), SCHEMA.ratingValue, Literal("4.5", XSD.decimal))
        tags = tag_facts(FILM, [Tag("sci-fi", "", 12), Tag("url")])
        put(store, FILM, [*facts(FILM, film), rating, *tags], title="Kůň", relevance=0.25)
        put(store, ANN, {"rdf:type": SCHEMA.Person, "schema:name": "Ann"}, relevance=0.75)
        put(store, OTHER, {"schema:keywords": "SciFi"})
        yield store


def written(store, form, table=None):
    file = io.BytesIO()
    notes = write_sheets(store, file, form, table)
    return file.getvalue(), notes


def rows(store, table=None):
    data, _ = written(store, "csv", table)
    assert data.startswith(b"\xef\xbb\xbf")
    found = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return [{name: cell for name, cell in row.items() if cell} for row in found]


def book(store, table=None):
    data, notes = written(store, "xlsx", table)
    return openpyxl.load_workbook(io.BytesIO(data)), notes


def records(sheet):
    header, *body = sheet.values
    return [dict(zip(header, row, strict=True)) for row in body]


@pytest.mark.parametrize("table", ["schema:Movie", "movie", "https://schema.org/Movie"])
def test_a_row_for_an_entity_and_a_column_for_a_field(store, table):
    assert rows(store, table) == [
        {
            "url": FILM,
            "type": "wn:movie-noun-1 | schema:Movie",
            "schema:name": "Žluťoučký kůň",
            "schema:aggregateRating / schema:ratingValue": "4.5",
            "schema:datePublished": "1979",
            "schema:director": f"{UNKNOWN} | {ANN}",
            "schema:director (name)": " | Ann",
            "schema:genre": "Comedy | Drama",
            "schema:isbn": "0012345678",
            "schema:keywords": "sci-fi | url",
        }
    ]


def test_csv_has_every_entity_unless_told(store):
    assert [row["url"] for row in rows(store)] == [ANN, FILM, OTHER]
    with pytest.raises(InputError, match="Did you mean 'schema:Movie'"):
        rows(store, "schema:Moive")


def test_the_page_by_tag_table(store, monkeypatch):
    assert rows(store, "tags") == [
        {"url": FILM, "name": "Žluťoučký kůň", "SciFi": "12", "url (tag)": "1"},
        {"url": OTHER, "SciFi": "1"},
    ]
    monkeypatch.setattr(tagging, "COLUMNS", 1)
    assert rows(store, "tags")[0]["other tags"] == "url"


def test_pages_by_relevance(store):
    assert [(r["url"], r["relevance"]) for r in rows(store, "relevance")] == [
        (ANN, "0.75"),
        (FILM, "0.25"),
    ]


def test_a_workbook_has_a_sheet_for_each_type(store, cli, tmp_path):
    cli("export", "--format", "xlsx", "-o", "out.xlsx")
    found = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert found.sheetnames == ["Movie", "Person", "untyped", "tags", "relevance"]
    (film,) = records(found["Movie"])
    assert (film["schema:datePublished"], film["schema:isbn"]) == (1979, "0012345678")
    assert written(store, "xlsx") == written(store, "xlsx")


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "{=A1}", "<r><t>a&</t></r>", "http://a.example/"]
)
def test_text_stays_text(store, text):
    put(store, ANN, {"rdf:type": SCHEMA.Person, "schema:name": text, "schema:keywords": text})
    cell = book(store, "schema:Person")[0].active["C2"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)
    for table in (None, "tags"):
        lines = csv.reader(io.StringIO(written(store, "csv", table)[0].decode("utf-8-sig")))
        assert not [cell for line in lines for cell in line if cell[:1] in tuple("=+-@")]


def test_a_long_number_is_not_rounded(store):
    number = Literal("12345678901234567890", XSD.integer)
    put(store, ANN, {"rdf:type": SCHEMA.Person, "schema:identifier": number})
    assert records(book(store, "Person")[0].active)[0]["schema:identifier"] == number.text


@pytest.mark.parametrize("text", ["abc" * 25_000, "😀" * 20_000], ids=["narrow", "wide"])
def test_a_long_text_goes_on_in_the_next_columns(store, text):
    put(store, ANN, {"rdf:type": SCHEMA.Person, "schema:text": text})
    found, notes = book(store, "Person")
    pieces = list(records(found.active)[0].values())[2:]
    assert "".join(pieces) == text
    assert max(len(piece.encode("utf-16-le")) // 2 for piece in pieces) <= 32_767
    assert "next columns" in notes[0]


def test_a_large_table_goes_on_in_further_sheets(store, monkeypatch):
    for n in range(4):
        values = {"rdf:type": SCHEMA.Book, "schema:name": f"N{n}", "schema:text": f"T{n}"}
        put(store, f"https://site.example/book/{n}", values)
    whole = {(r["url"], *cell) for r in rows(store, "Book") for cell in r.items()}
    monkeypatch.setattr(workbook, "ROWS", 4)
    monkeypatch.setattr(workbook, "COLUMNS", 3)
    found, notes = book(store, "Book")
    assert found.sheetnames == ["Book", "Book (2)", "Book (3)", "Book (4)"]
    assert {(r["url"], *cell) for s in found for r in records(s) for cell in r.items()} == whole
    assert "too large" in notes[0]


def test_any_type_gives_a_valid_sheet_name(store, monkeypatch):
    names = ["History", "a*b?'", "x" * 40, "x" * 41, "MOVIE", "zz"]
    put(store, OTHER, {"rdf:type": [Iri(f"https://terms.example/{name}") for name in names]})
    assert {"History (2)", "a_b__", "x" * 31, "x" * 27 + " (2)", "Movie (2)"} < set(
        book(store)[0].sheetnames
    )
    monkeypatch.setattr(sheets, "SHEETS", 1)
    assert len(records(book(store)[0]["other types"])) == 3


def test_nodes_in_a_circle_or_on_their_own(store):
    a, b, lone = Blank("a"), Blank("b"), Blank("lone")
    said = [(OTHER, SCHEMA.about, a), (a, SCHEMA.about, b), (b, SCHEMA.about, a)]
    put(store, OTHER, [*(Fact(*s) for s in said), Fact(lone, SCHEMA.name, Literal("Lone"))])
    assert [row["url"] for row in rows(store, "untyped")] == [OTHER, "_:lone"]


def test_an_empty_store(tmp_path):
    with open_store(tmp_path / "empty.db", create=True) as empty:
        assert rows(empty) == rows(empty, "tags") == []
        assert book(empty)[0].sheetnames == ["entities"]
        with pytest.raises(InputError, match="topic"):
            rows(empty, "relevance")


def test_a_record_is_a_row_and_its_kind_stands_in_for_a_type(store):
    said = [*facts("urn:sku:1", {"schema:name": "Lamp"}), *facts(FILM, {"schema:sku": "F1"})]
    put(store, "https://site.example/shop", said, records={"urn:sku:1": "product", FILM: "product"})
    assert rows(store, "product") == [{"url": "urn:sku:1", "schema:name": "Lamp"}]
    assert [row["schema:sku"] for row in rows(store, "Movie")] == ["F1"]


def test_a_kind_is_a_table_and_a_listing_is_no_row(store):
    put(store, "https://site.example/all", {"artnet:relevance": "1"}, kind="source")
    put(store, "https://site.example/x", {"artnet:relevance": "1"}, kind="poem", alias="urn:poem:1")
    assert [row["url"] for row in rows(store, "untyped")] == [OTHER, "urn:poem:1"]
    assert [row["url"] for row in rows(store, "poem")] == ["urn:poem:1"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
def test_a_workbook_that_does_not_fit_on_the_disk_gets_one_line(store, run):
    import resource

    names = [f"{number * 7919:x}" for number in range(2000)]
    put(store, OTHER, [Fact(Iri(f"urn:n:{n}"), SCHEMA.name, Literal(n)) for n in names])
    full = run("export", "--format", "xlsx", "-o", "/dev/full", status=1)
    assert full.stderr.startswith("Error: /dev/full: cannot be written: No space left")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
    small = run("export", "-o", "out.xlsx", status=1, preexec_fn=limit)
    assert small.stderr.startswith("Error: A temporary file cannot be written")
    assert full.stderr.count("\n") == small.stderr.count("\n") == 1
