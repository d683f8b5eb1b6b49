"""Every work and author here is fiction."""

import pytest

from artnet.extraction.embedded import pdf as pdf_reading
from artnet.extraction.embedded.references import parse_reference, split_references
from artnet.extraction.embedded.works import find_doi
from artnet.network.model import SYNTAXES
from support.pdf import pdf

CITATIONS = (*SYNTAXES, "citations")
TITLE = "Owls of 1984: a census"
PAPER = [
    [
        "Journal of Night Birds 12 (2019) 1-9",
        (18, "Hunting by ear in"),
        (18, "deep snow"),
        (12, "Ann Lee1, Bo van Wu2* and José Núñez1"),
        "1 University of the North",
        "Abstract",
        "Since 1950 owls have been heard. doi:10.1234/OWL.2019.7.",
    ],
    ["References", "[1] C. Fox. Voles under the sur-", "face. Mammals, 2001."],
    ["3", "[2] D. Roe. Snow as a filter. Acoustics, 1999.", "Appendix A", "More."],
]


@pytest.mark.parametrize(
    ("text", "authors"),
    [
        (f'[3] A. Lee and B. Wu, "{TITLE}," Birds, vol. 3, pp. 1813–1817, 2001.', "A. Lee|B. Wu"),
        (f"Lee, A. B., & Wu, B. (2001). {TITLE}. Birds, 3(1), 1-9.", "A. B. Lee|B. Wu"),
        (f"Ann Lee and Bo Wu. 2001. {TITLE}. In Proc. Birds 2000.", "Ann Lee|Bo Wu"),
        (f"7. Lee, A., van Wu, B.C.: {TITLE}. Birds 3 (2001) 1-9", "A. Lee|B.C. van Wu"),
        (f"Lee, Ann; Wu, Bo: {TITLE}. Birds, 2001.", "Ann Lee|Bo Wu"),
        (f"Lee AB, Wu B, et al. {TITLE}. Birds. 2001;3:1-9.", "Lee AB|Wu B"),
        (f"Lee, A. & Wu, B. {TITLE}. Birds 3, 1–9 (2001).", "A. Lee|B. Wu"),
        (f"Lee, Ann, and Bo Wu. “{TITLE}.” Birds 3 (2001): 1–9.", "Ann Lee|Bo Wu"),
        (f"Ann B. Lee, Bo Wu, and Cy Fox. {TITLE}. Birds, 2001.", "Ann B. Lee|Bo Wu|Cy Fox"),
        (f"A. Lee and B. Wu, {TITLE}, Birds 3 (2001), 1–9.", "A. Lee|B. Wu"),
    ],
)
def test_reference_styles(text, authors):
    work = parse_reference(f"{text} https://doi.org/10.1234/owl.1999")
    assert (work.title, "|".join(work.authors)) == (TITLE, authors)
    assert (work.date, work.doi) == ("2001", "10.1234/owl.1999")


def test_a_reference_in_no_known_style_keeps_its_text():
    work = parse_reference("[4] see the notes of the meeting")
    assert (work.title, work.authors, work.citation) == ("", (), "see the notes of the meeting")


@pytest.mark.parametrize(
    "unit",
    [
        "A. ",
        "A. Lee, ",
        "Lee, A., ",
        "Lee A, ",
        "a, b; ",
        "Lee, A., and ",
        "A. Lee and ",
        " ",
        "A.B",
    ],
)
def test_a_reference_that_never_ends_is_no_trap(unit):
    assert parse_reference(unit * 400 + "1").date == ""


def test_unnumbered_references_are_told_apart():
    lines = ["Lee, A., Fox, C.,", "Wu, B. (2001). Owls.", "Birds, 3.", "Roe, D. (1999). Snow."]
    assert list(split_references(lines)) == [" ".join(lines[:3]), lines[3]]


@pytest.mark.parametrize(
    "text", ["(doi:10.1234/A(1)b).", "https://doi.org/10.1234%2Fa(1)b?x=1", "/10.1234/a(1)b.pdf"]
)
def test_dois(text):
    assert find_doi(text) == "10.1234/a(1)b"


def test_a_publishers_page(read):
    markup = """<meta name="citation_title" content="Hunting by ear">
        <meta name="citation_author" content="Lee, Ann">
        <meta name="citation_author" content="Bo Wu">
        <meta name="citation_publication_date" content="2019/7/2">
        <meta name="citation_doi" content="10.1234/owl">
        <meta name="citation_pdf_url" content="7.pdf">
        <meta name="citation_reference" content="citation_title=Voles; mice; citation_author=C Fox;
          citation_publication_date=2001; citation_doi=10.1234/vole">
        <meta name="citation_reference" content="Roe, D. (1999). Snow as a filter. Acoustics.">"""
    page = read(markup, syntaxes=CITATIONS)
    assert page["rdf:type"] == ["schema:ScholarlyArticle"]
    assert page["schema:name"] == ["Hunting by ear"]
    assert page["schema:author schema:name"] == ["Ann Lee", "Bo Wu"]
    assert page["schema:datePublished"] == ["2019-07-02"]
    assert page["schema:sameAs"] == ["https://doi.org/10.1234/owl"]
    assert page["schema:encoding"] == ["https://films.example/film/7.pdf"]
    assert page["schema:citation schema:name"] == ["Snow as a filter", "Voles; mice"]
    assert page["schema:citation schema:identifier"] == ["10.1234/vole"]
    assert read(markup).facts == []


def test_a_paper_with_no_metadata(read):
    page = read(
        """<h1>Hunting by ear</h1><p>DOI: 10.1234/owl</p><h2>Abstract</h2><p>Owls hear voles.</p>
        <h2>5. References</h2><ol><li><p>C. Fox. Voles in winter. Mammals, 2001.
        <a href="https://doi.org/10.1234/vole">link</a></p></li></ol>
        <h2>Comments</h2><p>This is a comment, and no reference at all.</p>""",
        syntaxes=CITATIONS,
    )
    assert (page["schema:name"], page["schema:identifier"]) == (["Hunting by ear"], ["10.1234/owl"])
    assert page["schema:citation schema:name"] == ["Voles in winter"]
    assert page["schema:citation schema:identifier"] == ["10.1234/vole"]


def test_an_ordinary_page_is_no_paper(read):
    assert read("<h1>Shop</h1><p>See doi:10.1234/owl</p>", syntaxes=CITATIONS).facts == []


def test_a_pdf(read):
    page = read(
        pdf(*PAPER, Title="Microsoft Word - final3.doc", Author="admin"), syntaxes=CITATIONS
    )
    assert page["rdf:type"] == ["schema:ScholarlyArticle"]
    assert page["schema:name"] == ["Hunting by ear in deep snow"]
    assert page["schema:author schema:name"] == ["Ann Lee", "Bo van Wu", "José Núñez"]
    assert page["schema:datePublished"] == ["2019"]
    assert page["schema:identifier"] == ["10.1234/owl.2019.7"]
    assert page["schema:citation schema:name"] == ["Snow as a filter", "Voles under the surface"]
    assert page["schema:citation schema:datePublished"] == ["1999", "2001"]


def test_a_leaflet_is_no_paper(read):
    page = read(pdf([(20, "Opening hours"), "Main Library"]), syntaxes=CITATIONS)
    assert (page["rdf:type"], page["schema:author"]) == (["schema:DigitalDocument"], [])


@pytest.mark.parametrize(
    ("body", "reason"), [(pdf(*PAPER)[:300], "unreadable PDF"), (pdf([]), "PDF without text")]
)
def test_a_pdf_that_cannot_be_read_is_counted(read, body, reason):
    page = read(body, syntaxes=CITATIONS)
    assert (page.facts, page.reasons) == ([], [reason])


def test_without_the_extra_the_drop_says_what_to_install(read, monkeypatch):
    monkeypatch.setattr(pdf_reading, "find_spec", lambda name: None)
    [drop] = read(pdf(*PAPER), syntaxes=CITATIONS).drops
    assert drop.reason == "no PDF support"
    assert "[pdf]" in drop.detail
