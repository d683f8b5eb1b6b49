import codecs
import os
import subprocess
import sys

import pytest

from artnet.errors import InputError
from artnet.network.loading import load_network, parse_network
from artnet.network.model import SYNTAXES
from artnet.rdf.vocabulary import RDFS, SCHEMA, WN
from artnet.web.urls import TRACKING_PARAMETERS

FILMS = r"""
prefixes:
  ex: https://example.org/terms#
hosts:
  - base_url: HTTPS://Films.Example:443
    delay: 1.5s
    language: cs
    seeds: [/films]
    sources:
      - {pattern: '/films(\?page=\d+)?', revisit: 1d}
    entities:
      film:
        pattern: '/film/[^/]+'
        type: schema:Movie
        weight: 3
        fields:
          schema:name: {css: h1, required: true}
          ex:žánr: {css: .genres, split: /}
      person:
        pattern: '/person/\d+'
        type: schema:Person
"""


def host(lines="", top=""):
    body = "".join(f"    {line}\n" for line in lines.splitlines())
    return parse_network(f"{top}\nhosts:\n  - base_url: http://a.example/\n{body}", "n.yaml").hosts[
        0
    ]


def fingerprints(text):
    (site,) = parse_network(text, "n.yaml").hosts
    return {kind.name: kind.fingerprint for kind in (*site.entities, *site.sources)}


def test_a_file_gives_its_hosts_kinds_and_fields():
    (site,) = parse_network(FILMS, "films.yaml").hosts
    film, person = site.entities
    assert (site.base_url, site.seeds) == (
        "https://films.example/",
        ("https://films.example/films",),
    )
    assert (site.delay, site.language, site.sources[0].revisit) == (1.5, "cs", 86_400)
    assert (film.weight, person.weight, film.types) == (3, 1, (SCHEMA.Movie,))
    assert [f.predicate for f in film.fields] == [SCHEMA.name, "https://example.org/terms#žánr"]
    assert (film.embedded, site.sources[0].embedded) == (SYNTAXES, ())


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + FILMS.encode(),
        FILMS.replace("\n", "\r\n").encode(),
        FILMS.encode("utf-16"),
        FILMS.replace("\n", " \t\n").encode(),
        FILMS.replace("delay: ", "delay:\u00a0").replace("type: ", "type:\t").encode(),
        FILMS.replace("'/film/[^/]+'", "|\n          /film/[^/]+").encode(),
        f"---{FILMS}\t# the end\n---\n".encode(),
    ],
    ids=["mark", "crlf", "utf-16", "blank ends", "odd spaces", "block", "document marks"],
)
def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path, data):
    (tmp_path / "n.yaml").write_bytes(data)
    assert load_network(tmp_path / "n.yaml") == parse_network(FILMS, "n.yaml")


def test_values_are_the_text_that_was_written():
    site = host("language: no\nsources: [{pattern: 2024}, 1.10]\nobey_robots: no")
    assert (site.language, site.obey_robots) == ("no", False)
    assert [source.patterns[0].regex.pattern for source in site.sources] == ["2024", "1.10"]


@pytest.mark.parametrize(
    ("text", "seconds"), [("0", 0), (".5", 0.5), ("250ms", 0.25), ("2 min", 120), ("1H", 3600)]
)
def test_times_take_units(text, seconds):
    assert host(f"delay: {text}").delay == seconds


def test_limits_take_units():
    text = "limits: {page_size: 2MB, download_time: 3min, links: 5_000}" + FILMS
    limits = parse_network(text, "n.yaml").limits
    assert (limits.page_size, limits.download_time, limits.links) == (2 * 2**20, 180, 5000)


def test_anchors_and_merges_share_settings():
    site = host("entities:\n  a: &a {pattern: /a, weight: 2}\n  b: {<<: *a, pattern: /b}")
    assert [(k.weight, k.patterns[0].regex.pattern) for k in site.entities] == [
        (2, "/a"),
        (2, "/b"),
    ]


def test_an_entity_overrides_its_hosts_syntaxes():
    site = host("embedded: rdfa\nentities: {a: {pattern: /a}, b: {pattern: /b, embedded: no}}")
    assert [kind.embedded for kind in site.entities] == [("rdfa",), ()]
    assert host("embedded: [citations]").entities[0].embedded == ("citations",)


def test_ignored_parameters_replace_or_extend_the_usual_ones():
    assert host("ignore_parameters: []").ignore_parameters == ()
    assert host("ignore_parameters: [default, s]").ignore_parameters == (*TRACKING_PARAMETERS, "s")


def test_mapping_can_be_limited_to_a_role():
    text = FILMS + "mapping:\n  schema:Movie: {to: wn:movie-noun-1, role: object}\n"
    targets = parse_network(text + "  schema:name: rdfs:label", "n.yaml").mapping.targets
    assert targets["object", SCHEMA.Movie] == (WN["movie-noun-1"],)
    assert ("subject", SCHEMA.Movie) not in targets
    assert targets["predicate", SCHEMA.name] == targets["subject", SCHEMA.name] == (RDFS.label,)


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "terms.ttl").touch()
    (tmp_path / "n.yaml").write_text("ontologies: terms.ttl\ntopic: terms.ttl" + FILMS)
    network = load_network(tmp_path / "n.yaml")
    assert network.ontologies == (tmp_path / "terms.ttl",)
    assert network.topic == str(tmp_path / "terms.ttl")


def test_a_url_is_a_whole_site_and_keeps_its_password_apart():
    (site,) = load_network("https://ann:p%40ss@a.example/docs?b=1&a=2").hosts
    assert (site.base_url, site.seeds) == (
        "https://a.example/",
        ("https://a.example/docs?a=2&b=1",),
    )
    assert site.credentials == ("ann", "p@ss")
    assert "p@ss" not in repr(site)
    assert site.entities == host().entities


def test_a_url_on_a_described_host_is_its_seed():
    network = load_network("https://csfd.cz/film/7/", "csfd", "isfdb")
    assert [len(site.entities) for site in network.hosts] == [2, 3]
    assert network.hosts[0].seeds == ("https://csfd.cz/film/7/",)


def test_files_merge_unless_they_disagree(tmp_path):
    one, two = tmp_path / "one.yaml", tmp_path / "two.yaml"
    one.write_text("{hosts: {base_url: 'http://a.example'}, topic: film, limits: {links: 500000}}")
    two.write_text("{hosts: {base_url: 'http://b.example'}, min_delay: 2, stop_tags: misc}")
    network = load_network(one, two, one)
    assert (len(network.hosts), network.topic, network.min_delay) == (2, "film", 2)
    assert (network.limits.links, network.stop_tags) == (500_000, ("misc",))
    two.write_text("{hosts: {base_url: 'http://b.example'}, topic: book}")
    with pytest.raises(InputError, match="each set another 'topic'"):
        load_network(one, two)
    two.write_text("{hosts: {base_url: 'http://a.example', delay: 3}}")
    with pytest.raises(InputError, match="both describe"):
        load_network(one, two)


@pytest.mark.parametrize(("name", "advice"), [("cfsd", "'csfd'"), ("a.example/x", "https://a.ex")])
def test_an_unknown_name_gets_advice(name, advice):
    with pytest.raises(InputError, match=advice):
        load_network(name)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("1.5s", "9s # slower", ""),
        ("weight: 3", "revisit: 2d", ""),
        (
            "schema:name: {css: h1, required: true}",
            "http://schema.org/name: {required: yes, css: 'h1', as: text}",
            "",
        ),
        ("css: h1", "css: h2", "film"),
        ("split: /", "split: ';'", "film"),
        ("schema:Person", "foaf:Person", "person"),
        ("terms#", "words#", "film"),
        ("language: cs", "language: sk", "film person"),
        ("language: cs", "language: cs\n    tags: .tag", "film person"),
        ("language: cs", "language: cs\n    embedded: false", "film person"),
        ("language: cs", "language: cs\n    charset: cp1250", "film person source"),
        ("revisit: 1d", "follow: a.next", "source"),
        ("prefixes:", "stop_tags: misc\nprefixes:", "film person"),
        ("prefixes:", "mapping: {schema:name: rdfs:label}\nprefixes:", "film person"),
    ],
)
def test_a_fingerprint_changes_exactly_when_a_pages_result_could(old, new, changed):
    before, after = fingerprints(FILMS), fingerprints(FILMS.replace(old, new))
    assert old in FILMS
    assert [name for name in before if before[name] != after[name]] == changed.split()


def test_fingerprints_are_the_same_in_another_process(tmp_path):
    (tmp_path / "n.yaml").write_text(FILMS)
    code = (
        "import sys; from artnet.network.loading import load_network; "
        "print(load_network(sys.argv[1]).hosts[0].entities[0].fingerprint)"
    )
    command = [sys.executable, "-c", code, tmp_path / "n.yaml"]
    printed = subprocess.check_output(command, text=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert printed.strip() == fingerprints(FILMS)["film"]
