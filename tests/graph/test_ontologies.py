import pytest

from artnet.errors import InputError
from artnet.graph.dataset import Dataset
from artnet.graph.ontologies import keep_ontologies
from artnet.store import open_store

TURTLE = '@prefix s: <https://schema.org/> .\n<urn:a> s:name "Žofie" ; s:knows [ s:name "B" ] .\n'
XML = """<?xml version="1.0" encoding="{}"?>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://schema.org/">
<r:Description r:about="urn:a"><name>Žofie</name></r:Description></r:RDF>"""
NAME = ("<urn:a>", "<http://schema.org/name>", '"Žofie"')


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        yield store


@pytest.fixture
def keep(store, tmp_path):
    def call(name, data):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        keep_ontologies(store, [tmp_path / name])
        (tmp_path / name).unlink()
        return list(Dataset(store).quads())

    return call


@pytest.mark.parametrize(
    "data",
    [
        TURTLE,
        TURTLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TURTLE.encode("utf-16"),
        " ".join(NAME) + " <urn:graph> .",
        XML.format("UTF-8"),
        XML.format("UTF-16").encode("utf-16"),
        XML.format("ISO-8859-2").encode("iso-8859-2"),
        '{"@context": "https://schema.org", "@id": "urn:a", "name": "Žofie"}',
    ],
)
def test_a_file_is_kept_in_the_store_however_it_was_saved(keep, data):
    assert (*NAME, "<urn:artnet:file:my%20data.owl>") in keep("my data.owl", data)


def test_the_same_file_changes_nothing_and_a_new_version_replaces_it(store, keep):
    first, revision = keep("own.ttl", TURTLE), store.graph.revision()
    assert keep("own.ttl", f"# A comment\n{TURTLE}") == first
    assert store.graph.revision() == revision
    assert len(keep("other.ttl", TURTLE)) == 6
    assert len(keep("own.ttl", "")) == 3
    assert list(Dataset(store, revision).quads()) == first


def test_a_mistake_names_its_file_and_line_and_keeps_the_earlier_statements(store, keep):
    first = keep("own.ttl", TURTLE)
    with pytest.raises(InputError, match=r"own\.ttl:3: .*prefix"):
        keep("own.ttl", f"{TURTLE}<urn:a> ex:b 1 .")
    assert list(Dataset(store).quads()) == first


def test_nothing_remote_is_fetched(keep, serve):
    site = serve({"/context": "{}"})
    with pytest.raises(InputError, match="is remote"):
        keep("own.jsonld", f'{{"@context": "{site.url}context", "@id": "urn:a"}}')
    keep("own.ttl", f"<urn:a> <http://www.w3.org/2002/07/owl#imports> <{site.url}context> .")
    assert site.log == []
