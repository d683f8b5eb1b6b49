"""docs/tutorial.md, followed step by step."""

import re
import shlex
from pathlib import Path

import pytest
import rdflib

PAGE = Path(__file__).parents[1] / "docs" / "tutorial.md"
SCHEMA = rdflib.Namespace("http://schema.org/")


@pytest.mark.slow
def test_the_tutorial_ends_in_a_merged_graph(demo, run, tmp_path):
    text = PAGE.read_text(encoding="utf-8").replace("http://127.0.0.1:8461", demo.films)
    text = text.replace("http://127.0.0.1:8462", demo.books)
    said = {}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "yaml":
            (tmp_path / "network.yaml").write_text(block, encoding="utf-8")
            continue
        for _, command, *arguments in map(shlex.split, block.splitlines()):
            said[command] = run(command, *arguments).stdout
    assert "Ingrid Snowberry" in said["query"]
    assert "schema:name" in (tmp_path / "learnt.yaml").read_text(encoding="utf-8")
    assert "Mlhavá" in said["matches"]
    assert "Větrník" not in said["matches"]
    graph = rdflib.Graph().parse(tmp_path / "graph.ttl")
    people = set(graph.subjects(rdflib.RDF.type, SCHEMA.Person))
    (writer,) = {p for p in people if "Růžena Mlhavá" in map(str, graph.objects(p, SCHEMA.name))}
    works = {str(work) for work in graph.subjects(SCHEMA.author, writer)}
    assert all(any(work.startswith(site) for work in works) for site in (demo.films, demo.books))
