"""A network file is changed in place, in whatever style it is written."""

import pytest
import yaml

from artnet.extraction.learning.editing import YamlText
from artnet.extraction.learning.writing import Block

NEW = {"css": ".new"}
STYLES = {
    "a word": "a:\n  f: h1  # one\n  g: x  # two\n",
    "a line": "a:\n  f: {css: h1}  # one\n  # two\n  g: x\n",
    "a block": "a:\n  f:  # one\n      css: h1  # two\n      first: true\n\n  g: x\n",
    "a block at the end": "a:\n  g: x  # one\n  f:\n    xpath: >\n      //h1\n# two",
    "two lines": "a:\n  f: {css: h1,  # one\n    first: true}\n  g: x  # two\n",
    "a list": "a:\n  f:\n  # one\n  - h1\n  -   css: h2  # two\n  g: x\n",
    "a flow list": "a:\n  f: [h1, {css: h2}]  # one\n  g: x  # two\n",
    "all in one line": "# one\n{a: {f: h1, g: x}}  # two\n",
    "an anchor": "a:\n  f: &r\n    css: h1  # one\n  g: *r  # two\n",
    "an alias": "a:\n  g: &r {css: h1}  # one\n  f: *r  # two\n",
    "an alias of a list": "a:\n  g: &r [h1, h2]  # one\n  f: *r  # two\n",
    "odd spaces": "a:\t\n  f:\xa0h1\xa0# one\n  g: x  # two\n",
}


def loaded(text):
    return yaml.safe_load(text.replace("\xa0", " ").replace("\t", ""))["a"]


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_a_rule_is_added_and_all_else_stays(style, first):
    before = loaded(STYLES[style])
    text = YamlText(STYLES[style]).insert(("a", "f"), [NEW], first=first).text
    old = before["f"] if isinstance(before["f"], list) else [before["f"]]
    assert loaded(text) == before | {"f": [NEW, *old] if first else [*old, NEW]}
    assert "# one" in text and "# two" in text


@pytest.mark.parametrize("style", STYLES)
def test_a_key_is_added_and_all_else_stays(style):
    text = YamlText(STYLES[style]).set(("a", "h"), Block(k=[NEW, NEW])).text
    assert loaded(text) == loaded(STYLES[style]) | {"h": {"k": [NEW, NEW]}}
    assert "# one" in text and "# two" in text


@pytest.mark.parametrize("style", STYLES)
def test_a_rule_is_replaced_only_if_no_comment_or_anchor_is_lost(style):
    new = [NEW, NEW, NEW]
    if (edited := YamlText(STYLES[style]).update(("a", "f"), new)) is None:
        assert style in ("a block", "two lines", "a list", "an anchor")
    else:
        assert loaded(edited.text) == loaded(STYLES[style]) | {"f": new}
        assert "# one" in edited.text and "# two" in edited.text


def test_only_the_selector_is_rewritten_if_the_rest_is_the_same():
    edited = YamlText(STYLES["a block"]).update(("a", "f"), {"xpath": "//b", "first": "true"})
    assert edited.text == STYLES["a block"].replace("css: h1", "xpath: //b")
