"""What holds for every strategy."""

import json
from importlib.resources import files

import pytest

from artnet.focus import STRATEGIES, find_strategy
from artnet.semantics.topic import Topic, load_topic
from support.simulation import Simulation
from support.visits import ORIGIN, WHOLE_SITE, Walk, focus

FROM_THE_PAPERS = [
    *("tfidf", "shukla", "avatar", "lscrawler", "watchdog"),
    *("ganesh", "lokman", "hmm", "web-spider"),
]


def choice(words, language="en"):
    return f"""<html lang="{language}"><p><a href="/off">tax law</a></p>
        <p><a href="/on">{words}</a></p>"""


@pytest.mark.parametrize("name", FROM_THE_PAPERS)
def test_each_runs_on_wordnet_on_unknown_words_and_on_an_ontology(name):
    coffee = str(files("artnet.ontologies") / "topics" / "coffee.ttl")
    for topic, page in [
        (Topic("owls"), choice("owls and an owl")),
        (Topic("kubernetes"), choice("Kubernetes on Kubernetes")),
        (load_topic(coffee), choice("káva, kávové zrno", "cs")),
    ]:
        crawl = Walk(find_strategy(name)(topic))
        assert crawl.visit("/empty", "") == {}
        found = crawl.visit("/", page)
        assert 0 <= found["/off"] < found["/on"] <= 1, topic


def chain(n):
    text = ["owls and owlets hoot", "tax law and audits", "a park with a lake"][n % 3]
    links = (f'<p>{text} <a href="/{n + step}">{text} x{step}</a></p>' for step in (1, 2, 3))
    return f"/{n}", "".join(links), 0.9 if n % 3 == 0 else 0.1


@pytest.mark.parametrize("name", FROM_THE_PAPERS)
def test_a_resumed_crawl_gives_the_priorities_of_an_unbroken_one(name):
    kind, topic = find_strategy(name), Topic("owls")
    options = {"support": 2, "learn": 0.2} if name == "avatar" else {}
    unbroken, resumed = Walk(kind(topic, options)), Walk(kind(topic, options))
    for n in range(30):
        if n in (7, 19):
            resumed.resume(kind(topic, options))
        assert resumed.visit(*chain(n)) == unbroken.visit(*chain(n))


@pytest.mark.parametrize("name", FROM_THE_PAPERS)
def test_a_links_notes_do_not_grow_with_the_pages_that_have_it(name):
    crawl = Walk(find_strategy(name)(Topic("owls")))
    for n in range(40):
        crawl.visit(f"/{n}", f'<a href="/x">owl x{n}</a>', relevance=n % 2)
    assert len(json.dumps(crawl.notes["/x"])) < 120


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_crawl_follows_each_strategys_ranking(name, monkeypatch, tmp_path):
    title = "Owls and an owl of the northern woods"
    (tmp_path / "works.csv").write_text(f"title\n{title}\n")
    options = [f"works={tmp_path / 'works.csv'}"] if name == "library" else []
    # The first page is off the topic, which gives a classifier its other class.
    pages = {"/": '<p>Tax law <a href="/list">more</a>', "/list": choice(title)}
    web = {ORIGIN + path: body for path, body in (pages | {"/on": "Owls", "/off": "Tax"}).items()}
    simulation = Simulation(monkeypatch, tmp_path / "s.db", web, WHOLE_SITE)
    fetched = focus(simulation, "owls", name, options)
    # These two read no anchors, so they keep the page's order.
    blind = name in ("breadth-first", "biocrawler")
    assert fetched == ["/", "/list", *(["/off", "/on"] if blind else ["/on", "/off"])]
