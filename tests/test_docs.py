"""The examples and links in the README and the docs."""

import re
import shlex
import textwrap
from pathlib import Path

import click
import pyoxigraph
import pytest

from artnet.cli import main
from artnet.rdf.vocabulary import PREFIXES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(language, wanted=lambda _: True):
    return [
        pytest.param(page, textwrap.dedent(text), id=f"{page.stem}-{number}")
        for page in PAGES
        for number, (_, kind, text) in enumerate(BLOCK.findall(text_of(page)))
        if kind == language and wanted(text)
    ]


@pytest.mark.parametrize(("page", "text"), blocks("yaml", lambda text: "hosts:" in text))
def test_network_files_pass_the_check(page, text, tmp_path, cli):
    (tmp_path / "example.yaml").write_text(text, encoding="utf-8")
    for name in re.findall(r"[\w-]+\.ttl", text):
        (tmp_path / name).touch()
    assert "warning" not in cli("check", "example.yaml").output.lower()


# tests/crawl/test_other_projects.py runs the files of the project named shop.
@pytest.mark.parametrize(("page", "text"), blocks("python", lambda text: "# shop/" not in text))
def test_python_runs(page, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(text, str(page), "exec"), {"__name__": "example"})


@pytest.mark.parametrize(("page", "text"), blocks("sparql"))
def test_queries_parse(page, text):
    pyoxigraph.Store().query(text, prefixes=dict(PREFIXES))


@pytest.mark.parametrize(("page", "text"), blocks("sh", lambda text: "artnet " in text))
def test_commands_and_their_options_exist(page, text):
    for line in re.findall(
        r"^(?:\.venv/bin/)?artnet (.+)", text.replace("\\\n", " "), re.MULTILINE
    ):
        command, words = main, shlex.split(re.split(r" [|>] ", line)[0], comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        known = {name for p in command.params for name in (*p.opts, *p.secondary_opts)}
        assert {word for word in words if re.fullmatch(r"--[a-z-]+", word)} <= known | {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text_of(page)))
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.+)", text_of(target), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_readme_lists_every_page_and_the_architecture_every_package():
    readme, architecture = text_of(PAGES[0]), text_of(ROOT / "docs" / "architecture.md")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    packages = {path.parent.name for path in (ROOT / "artnet").rglob("__init__.py")}
    assert [name for name in packages if f"{name}/" not in architecture] == []
