import pickle
import re

import pytest
from lxml import etree

from artnet.errors import RefusedError
from artnet.network import regexes
from artnet.network.examples import examples
from artnet.network.regexes import Regex, xpath_functions
from artnet.web.page import Page
from artnet.web.queries import EXSLT, Query

EXPONENTIAL = "(a|aa)+"


@pytest.fixture(autouse=True)
def short_time_outs(monkeypatch):
    monkeypatch.setattr(regexes, "_SECONDS", 0.1)


@pytest.mark.parametrize("name", ["abcde-" * 10, "a" * 60])
def test_nested_repeats_give_their_answer(name):
    pattern = Regex("/film/([a-z0-9]+-?)+")
    assert pattern.fullmatch(f"/film/{name}.jpg") is None
    assert pattern.fullmatch(f"/film/{name}").expand(r"\g<0>/") == f"/film/{name}/"


@pytest.mark.parametrize(
    "use",
    [
        lambda text: Regex(EXPONENTIAL).fullmatch(text),
        lambda text: Regex(f"{EXPONENTIAL}$").search(text),
        lambda text: list(Regex(f"{EXPONENTIAL}$").finditer(text)),
        lambda text: Regex(f"{EXPONENTIAL}$").sub("", text),
        lambda text: Regex(r"a*a*a*a*(b)\1c").search(text * 200 + "c"),
        lambda text: Query(
            xpath=f"//p[re:test(., '{EXPONENTIAL}$')]", extensions=xpath_functions()
        )(Page(f"<p>{text}", "http://a.example/").tree),
    ],
)
def test_what_would_hang_is_refused(use):
    with pytest.raises(RefusedError, match="regex too slow"):
        use("a" * 80 + "b")


def test_a_slow_expression_still_matches_easy_texts_after_many_time_outs():
    pattern = Regex(EXPONENTIAL)
    for _ in range(300):
        with pytest.raises(RefusedError):
            pattern.fullmatch("a" * 80 + "b")
    assert pattern.fullmatch("aaa")
    assert pickle.loads(pickle.dumps(pattern)) == pattern


def test_long_texts_give_what_re_gives():
    text, pattern = "word " * 50_000 + "142 min, 90 min", r"(?P<n>\d+) min(?!ute)"
    assert [m["n"] for m in Regex(pattern).finditer(text)] == re.findall(pattern, text)


@pytest.mark.parametrize(
    "pattern",
    ["(((a{99}){99}){99}){999}", "(((a?){99}){99}){99}", "(" * 999, "(" * 30 + "a" + ")+" * 30],
)
def test_an_expression_that_is_too_large_is_an_error(pattern):
    with pytest.raises(re.error):
        Regex(pattern)


@pytest.mark.parametrize(
    ("pattern", "warned"),
    [("/film/([a-z0-9]+-?)+", True), ("/(x|(/?a+)*)", True), ("/film(/[a-z]+)+", False)],
)
def test_check_warns_of_a_repeated_repeat(cli, tmp_path, pattern, warned):
    path = tmp_path / "network.yaml"
    path.write_text(
        f"hosts:\n- base_url: http://127.0.0.1/\n  entities: {{a: {{pattern: '{pattern}'}}}}\n"
    )
    assert ("repeats a repeat" in cli("check", path).output) == warned


def test_examples_of_deeply_repeated_patterns_stay_short():
    found = examples(Regex("/" + "(" * 14 + "a" + ")+" * 14))
    assert all(len(text) < 20_000 for text in found)


@pytest.mark.parametrize(
    "xpath",
    [
        "//p[re:test(., '^RUN', 'i')]/text()",
        r"re:replace(//p, '(\d+)', 'g', '<\1>')",
        r"re:replace(//p, '\d', '', '')",
        r"re:match(//p, '(\d+) (min)')/text()",
        r"re:match(//p/text(), '\d+', 'g')/text()",
        "count(re:match(//none, 'x'))",
    ],
)
def test_xpath_functions_give_what_lxmls_own_give(xpath):
    tree = Page("<p>Runs 142 min <b>or 90</b>", "http://a.example/").tree
    expected = etree.XPath(xpath, namespaces={"re": EXSLT})(tree)
    assert Query(xpath=xpath, extensions=xpath_functions())(tree) == expected
