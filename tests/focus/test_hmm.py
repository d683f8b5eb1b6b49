import numpy as np
import pytest
from pytest import approx

from artnet.errors import InputError
from artnet.focus.models import training_pages
from artnet.focus.models.markov import Markov, distances
from artnet.focus.strategies.hmm import Hmm
from artnet.semantics.topic import Topic
from artnet.store import open_store
from artnet.web.page import Page
from support.stores import put
from support.visits import ORIGIN, Walk

OWLS = "Owls are birds. An owl has feathers, a beak and wings, and owls nest in trees."
PARKS = "The park has a ranger, a lake, a trail and a campsite."
TAXES = "The tax return, the invoice and the audit are due."
# Parks lead to owls and taxes do not, though neither says a word of them.
SITE = {f"/owl{n}": (OWLS, []) for n in range(3)}
SITE |= {f"/park{n}": (PARKS, [f"/owl{n}"]) for n in range(3)}
SITE |= {f"/tax{n}": (TAXES, [f"/tax{(n + 1) % 3}"]) for n in range(3)}


def markup(text, links):
    return f"<p>{text}</p>" + "".join(f'<p><a href="{link}">more</a></p>' for link in links)


def assert_prefers_parks(crawl):
    by_park = crawl.visit("/new-park", markup(PARKS, ["/a"]))["/a"]
    assert by_park > 1.5 * crawl.visit("/new-tax", markup(TAXES, ["/b"]))["/b"]


def test_formulas_6_to_8_worked_by_hand():
    # Pages 0 and 1 are targets, 2 and 3 link to them, and 4 is two links away.
    targets, clusters = [True, True, False, False, False], [0, 0, 1, 2, 2]
    edges = [(0, 1), (1, 2), (2, 0), (3, 1), (3, 4), (4, 3)]
    assert distances(targets, edges, 3) == [0, 0, 1, 1, 2]
    model = Markov(targets, clusters, edges, states=3, smoothing=0)
    # Of the three links that leave T1, two reach T0 and one T2.
    assert model.transitions == approx(np.array([[1 / 2, 1 / 2, 0], [2 / 3, 0, 1 / 3], [0, 1, 0]]))
    assert model.emissions == approx(np.array([[1, 0, 0], [0, 1 / 2, 1 / 2], [0, 0, 1]]))
    # A seed in cluster 2 has δ = (0, 1/2, 1), or (0, 1/3, 2/3). For its child in cluster 2,
    # δ(T1) = max(0, 0, 2/3 · 1) · 1/2 = 1/3 and δ(T2) = 1/3 · 1/3 · 1 = 1/9, or 3/4 and 1/4.
    seed = model.step(None, 2)
    assert seed == approx([0, 1 / 3, 2 / 3])
    child = model.step(seed, 2)
    assert child == approx([0, 3 / 4, 1 / 4])
    # The next state is (1/2, 1/4, 1/4), and the states are worth 1, 1/2 and 1/4.
    assert model.promise(child) == approx(1 / 2 + 1 / 8 + 1 / 16)


@pytest.mark.parametrize("marked", [True, False])
def test_it_learns_from_a_trail_of_saved_pages(tmp_path, marked):
    lines = ["URL;Target;File"]
    for path, page in SITE.items():
        (tmp_path / path[1:]).write_text(markup(*page))
        lines.append(f"{ORIGIN}{path};{'Yes' if marked and 'owl' in path else ''};{path[1:]}")
    (tmp_path / "trail.csv").write_text("\r\n".join(lines), encoding="utf-16")
    topic = Topic("geology" if marked else "owls")
    assert_prefers_parks(Walk(Hmm(topic, {"trail": str(tmp_path / "trail.csv"), "clusters": 2})))


def test_a_trail_is_fetched_and_a_lost_page_costs_only_itself(serve, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(training_pages, "PAUSE", 0)
    site = serve({path: markup(*page) for path, page in SITE.items()})
    paths = ["/gone", *SITE, "/owl0"]
    (tmp_path / "trail.csv").write_text("\n".join(["url", *(site.origin + p for p in paths)]))
    crawl = Walk(Hmm(Topic("owls"), {"trail": str(tmp_path / "trail.csv"), "clusters": 2}))
    assert_prefers_parks(crawl)
    assert site.paths == paths[:-1]
    assert "trail.csv:2: " in caplog.text


def test_it_learns_from_an_earlier_crawl(tmp_path):
    with open_store(tmp_path / "old.db", create=True) as store:
        for path, (text, links) in SITE.items():
            put(store, ORIGIN + path, text=text, links=[(ORIGIN + link, "") for link in links])
    options = {"store": str(tmp_path / "old.db"), "clusters": 2}
    assert_prefers_parks(Walk(Hmm(Topic("owls"), options)))
    with pytest.raises(InputError, match="both pages on the topic and other"):
        Hmm(Topic("zork"), options)


@pytest.mark.parametrize("examples", [0, 2])
def test_it_learns_from_its_own_best_pages(examples):
    given = [Page(OWLS, f"{ORIGIN}/example{n}") for n in range(examples)]
    crawl = Walk(Hmm(Topic("owls"), {"clusters": 2}, given))
    for copy in ("", "/again"):
        for path, (text, links) in SITE.items():
            body = markup(text, [copy + link for link in links])
            crawl.visit(copy + path, body, relevance=0.9 if "owl" in path else 0)
    assert_prefers_parks(crawl)


def test_pages_that_are_all_alike_do_not_break_it():
    crawl = Walk(Hmm(Topic("owls")))
    for n in range(25):
        found = crawl.visit(f"/{n}", f'<a href="/{n + 1}"></a>', relevance=n % 2)
    assert 0 < found["/25"] < 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("url\nowl.html", "trail.csv:2: 'owl.html' is not a URL"),
        ("url,target\nhttps://site.example/,maybe", "trail.csv:2: the target is 'maybe'"),
        ("url,file\nhttps://site.example/,lost.html", "trail.csv:2: .*lost.html"),
        ("url\n", "both pages on the topic and other"),
        ("https://site.example/", "no header"),
    ],
)
def test_a_wrong_trail_is_refused(tmp_path, text, message):
    (tmp_path / "trail.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        Hmm(Topic("owls"), {"trail": str(tmp_path / "trail.csv")})
