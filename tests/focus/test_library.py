"""Every work and author here is fiction."""

import json

import pytest

from artnet.errors import InputError
from artnet.extraction.embedded.works import Work
from artnet.focus.models.wanted_works import read_wanted
from artnet.focus.strategies.library import Library
from artnet.semantics.topic import Topic
from support.pdf import pdf
from support.server import Reply, links
from support.visits import Walk

OWLS = Work(
    "Owls hunting by ear, in deep snow", ("Ann Lee", "José Núñez"), "2019", "", "Night Birds"
)
VOLES = Work("Voles & mice", ("Bo Wu",), "2001", "10.1234/vole_1")
CSV = """title,authors,year,doi,venue
"Owls hunting by ear, in deep snow","Lee, Ann; Núñez, José",2019,,Night Birds
Voles & mice,Bo Wu,2001,https://doi.org/10.1234/VOLE_1,
"""
BIBTEX = r"""% Wanted
@string{nb = "Night Birds"}
@Article{a, Title = {{Owls} hunting by ear,
    in \emph{deep} snow}, author = "Lee, Ann and Jos{\'e} N\'u\~{n}ez and others",
  year = 2019, journal = nb}
@misc{a, title = {Voles \& mice}, author = {Wu, Bo}, date = {2001-03}, doi = {10.1234/vole\_1},}
"""
EXCEL = """sep=;
Wanted works;;;;;

Key;Publication Year;Author;Title;Publication Title;DOI
1;2019.0;Ann Lee, José Núñez; Owls hunting by ear, in deep snow ;Night Birds;n/a
;;;;;
2;2001;"Wu, Bo";Voles & mice;;doi:10.1234/vole_1
"""


@pytest.fixture
def works(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "works").write_text(text, encoding)
        return str(tmp_path / "works")

    return write


@pytest.fixture
def crawl(works):
    return Walk(Library(Topic("page"), {"works": works(CSV)}))


def found(crawl):
    return [row["title"] for row in crawl.strategy.report() if row["status"] == "found"]


@pytest.mark.parametrize(
    "text", [CSV, BIBTEX, EXCEL, EXCEL.replace(";", "\t").replace("\n", "\r\n")]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_reads_the_same_however_it_was_saved(works, text, encoding):
    assert read_wanted(works(text, encoding)) == [OWLS, VOLES]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,by\nOwls,Lee", "works:1: no header names the column title"),
        ("title,year\n", "lists no works"),
        ("title,year\nOwls,2019\n,2001", "works:3: this work has neither"),
        ("title,year\nOwls, by ear,2019", "works:2: this row has more cells"),
        ('title,year\n"Owls,2019\nVoles,2001\n', "works:2: a quote is never closed"),
        ("title,doi\nOwls,1234", "works:2: '1234' is not a DOI"),
        ("@misc{a, title={Owls}}\n@misc{b, title={Voles}\n", "works:2: this entry is not BibTeX"),
    ],
)
def test_a_faulty_list_is_refused_with_its_line(works, text, message):
    with pytest.raises(InputError, match=message):
        read_wanted(works(text))


def test_a_plain_list_of_titles(works):
    assert read_wanted(works("Title\nOwls, by ear\n")) == [Work("Owls, by ear")]


def test_it_says_what_to_give_it():
    with pytest.raises(InputError, match="--option works=FILE"):
        Library(Topic("page"))


def test_priorities_worked_by_hand(crawl):
    # The title has five telling words: owls, hunting, ear, deep and snow.
    assert crawl.visit(
        "/",
        """<li><a href="/1">Owls hunting in deep snow</a><li><a href="/2">A. Lee</a>
        <li><a href="/3">Tom Lee</a><li>Wu: Voles and mice. <a href="/4">[pdf]</a>
        <li><a href="/5">Night Birds 12</a><li><a href="/6">Staff</a><li><a href="/7">Parking</a>
        <li><a href="/doi/10.1234/vole_1">here</a>""",
    ) == pytest.approx(
        {"/1": 4 / 5, "/2": 0.7, "/3": 0.35, "/4": 0.85, "/5": 0.5, "/6": 0.25, "/7": 0.0625}
        | {"/doi/10.1234/vole_1": 1}
    )
    home = '<h1>Dr Ann Lee</h1><a href="/pubs">Publications</a> <a href="/cats">Cats</a>'
    assert crawl.visit("/2", home) == {"/pubs": 0.8, "/cats": 0.3}


@pytest.mark.parametrize(
    ("body", "titles"),
    [
        (pdf([(18, OWLS.title.upper()), (12, "A. Lee"), "Abstract"]), [OWLS.title]),
        (pdf([(18, OWLS.title), (12, "Ann Lee")]), [OWLS.title]),
        (f"<title>{OWLS.title} | Archive</title><p>By J. Nunez</p>", [OWLS.title]),
        ('<meta name="citation_doi" content="10.1234/vole_1">', [VOLES.title]),
        (pdf([(18, OWLS.title), (12, "Cy Fox"), "Abstract"]), []),
        (f"<h1>A reply to {OWLS.title}</h1><p>Ann Lee is wrong.</p>", []),
        (f"<h1>Papers</h1><h2>References</h2><p>B. Wu. Voles & mice. doi:{VOLES.doi}</p>", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_only_the_work_itself_counts_as_found(crawl, body, titles):
    crawl.visit("/x", body)
    assert found(crawl) == titles


def test_a_found_work_is_hunted_no_more_and_stays_found(crawl, works):
    crawl.visit("/", '<a href="/wu">Bo Wu</a>')
    crawl.visit("/x", "<h1>Voles &amp; mice</h1><p>Bo Wu</p>")
    assert crawl.rescore("/wu") < 0.1
    assert not crawl.strategy.finished()
    crawl.resume(Library(Topic("page"), {"works": works("title,doi\n,10.1234/vole_1")}))
    assert crawl.strategy.finished()


def test_a_crawl_finds_a_pdf_and_reports_what_is_missing(run, serve, works):
    paper = pdf([(18, OWLS.title), (12, "Ann Lee"), "Abstract"])
    site = serve(
        {
            "/": links(*(f"/news/{n}" for n in range(20))) + '<a href="/lee">Ann Lee</a>',
            "/lee": f'<p>{OWLS.title} <a href="/1.pdf">PDF</a></p>',
            "/1.pdf": Reply(paper, headers={"Content-Type": "application/pdf"}),
        },
        default="<p>News</p>",
    )
    hunt = ["focus", site.url, "--strategy", "library", "--option", f"works={works(CSV)}"]
    done = run(*hunt, "--pages", 8, "--delay", 0, "--format", "json", "-o", "found.nt")
    assert [(row["status"], row["url"]) for row in json.loads(done.stdout)] == [
        ("found", f"{site.url}1.pdf"),
        ("missing", None),
    ]
