import math

import pytest

from artnet.errors import InputError
from artnet.focus.models.text_classifier import METHODS, WEIGHTS, Classifier, Weighting
from artnet.focus.strategies.portal import Portal
from artnet.semantics.topic import Topic
from artnet.web.page import Page
from support.visits import Walk

LINKS = '<p><a href="/owl">talons</a></p><p><a href="/tax">income</a></p>'


def test_the_three_weights_worked_by_hand():
    documents = [{"owl": 3, "the": 1}, {"tax": 1, "the": 1}]
    weights = {kind: Weighting(kind, documents).weigh(documents[0]) for kind in WEIGHTS}
    assert weights["binary"] == {"owl": 1, "the": 1}
    assert weights["tf"] == {"owl": 3, "the": 1}
    assert weights["tfidf"] == pytest.approx({"owl": 3 / 4 * math.log(2 / 1), "the": 0})


def test_naive_bayes_worked_by_hand():
    # With smoothing 0.03, P(owl | on) = 1.03 / 1.06 and P(owl | off) = 0.03 / 1.06.
    model = Classifier([{"owl": 1}, {"tax": 1}], ["on", "off"], "bayes", "binary")
    assert model.predict({"owl": 5}) == ("on", pytest.approx(1.03 / 1.06))
    assert model.shares({"unknown": 1}) == {"on": 0.5, "off": 0.5}


@pytest.mark.parametrize("method", METHODS)
def test_it_learns_from_an_examples_dublin_core_record_and_resumes(method):
    example = Page('<meta name="DC.subject" content="talons">', "https://example.example/")
    crawl = Walk(Portal(Topic("birds"), {"method": method}, [example]))
    crawl.visit("/", "<p>Income and duty.</p>")
    priorities = crawl.visit("/2", LINKS, relevance=0.3)
    assert priorities["/owl"] > priorities["/tax"]
    crawl.resume(Portal(Topic("birds"), {"method": method}, [example]))
    assert crawl.rescore("/owl") == pytest.approx(priorities["/owl"])


def test_with_no_examples_it_learns_from_the_crawls_best_pages():
    crawl = Walk(Portal(Topic("birds")))
    crawl.visit("/1", "<p>Sharp talons and a beak.</p>", relevance=0.9)
    crawl.visit("/2", "<p>Income and duty.</p>", relevance=0.0)
    priorities = crawl.visit("/3", LINKS, relevance=0.3)
    assert priorities["/owl"] > 0.5 > priorities["/tax"]


def test_a_wrong_option_names_the_right_one():
    with pytest.raises(InputError, match="Did you mean 'tfidf'"):
        Portal(Topic("birds"), {"weights": "tf-idf"})
