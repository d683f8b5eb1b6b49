import pytest

from artnet.network.loading import load_network
from artnet.rdf.vocabulary import WN

CRAWLER = r"""<crawler>
  <dbLayer><password>hunter2</password></dbLayer>
  <threadsPerHost>2</threadsPerHost>
  <globalCrawlDelayMinimum>500</globalCrawlDelayMinimum>
  <policyIgnored>false</policyIgnored>
  <hosts><host>
    <baseUrl>http://films.example/cs/</baseUrl>
    <crawlDelay>1500</crawlDelay>
    <source><pattern update="1"></pattern><pattern>/\p{Lower}+</pattern></source>
    <entities><entity weight="3">
      <pattern update="60">
        /žánr/(?&lt;id>\d+)
      </pattern>
      <scraper>org.example.Site$Film</scraper>
    </entity></entities>
  </host></hosts>
</crawler>"""
MAPPING = """<mapping><entry target="OBJECT">
  <from>http://films.example#film</from>
  <to>http://www.w3.org/2006/03/wn/wn20/instances/synset-movie-noun-1</to>
</entry></mapping>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1250"])
def test_settings_patterns_and_mappings_carry_over(cli, tmp_path, encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding}"?>'
    (tmp_path / "crawler.xml").write_text(declaration + CRAWLER, encoding)
    (tmp_path / "map.xml").write_text(MAPPING)
    notes = cli("import-semnet", "map.xml", "crawler.xml", "-o", "n.yaml").stderr
    network = load_network(tmp_path / "n.yaml")
    (host,) = network.hosts
    (film,), (source,) = host.entities, host.sources
    assert (network.min_delay, host.delay, host.concurrency, host.obey_robots) == (
        0.5,
        1.5,
        2,
        True,
    )
    assert (film.name, film.weight, film.revisit) == ("film", 3, 60 * 86_400)
    assert film.patterns[0].regex.fullmatch("/cs/žánr/7")
    assert source.patterns[0].regex.fullmatch("/cs/")
    assert network.mapping.targets == {
        ("object", "http://films.example#film"): (WN["movie-noun-1"],)
    }
    assert "crawler.xml:2: <dbLayer>" in notes
    assert r"crawler.xml:9: the pattern /\p{Lower}+" in notes
    assert "crawler.xml:14: the Java scraper org.example.Site$Film" in notes
    assert "hunter2" not in notes + (tmp_path / "n.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CRAWLER[:200], "this is not XML"),
        ("<html/>", "not a SemNet"),
        (MAPPING, "Give SemNet's crawler.xml"),
        (CRAWLER.replace("1500", "1,5"), "in.xml:8: '1,5'"),
        (CRAWLER.replace("http://films", "films"), "cannot be fetched"),
    ],
)
def test_a_wrong_file_writes_nothing(cli, tmp_path, text, cause):
    (tmp_path / "in.xml").write_text(text)
    assert cause in cli("import-semnet", "in.xml", "-o", "n.yaml", status=2).stderr
    assert not (tmp_path / "n.yaml").exists()


def test_semnets_own_job_loads(cli, shared, tmp_path):
    done = cli("import-semnet", shared / "data/artnet/semnet/job.xml", "-o", "n.yaml")
    network = load_network(tmp_path / "n.yaml")
    assert [(len(host.entities), len(host.sources)) for host in network.hosts] == [(2, 3), (3, 7)]
    assert len(network.mapping.targets) == 12
    assert "wn:director-noun-3: director, theater director" in done.stderr
