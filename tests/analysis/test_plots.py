from xml.etree import ElementTree

import pytest

from artnet.analysis.plots import line_plot


def plot(lines):
    return ElementTree.fromstring(line_plot(lines, title="<t>\x00", x_label="x", y_label="y"))


def test_points_span_the_axes_and_names_stay_text():
    svg = plot({"<script>&": [(0, 0), (50, 0.25), (100, 0.5)]})
    assert svg.find("{*}polyline").get("points") == "64.0,344.0 324.0,194.0 584.0,44.0"
    assert {"<script>&", "0.3", "100"} <= {text.text for text in svg.findall("{*}text")}


@pytest.mark.parametrize("line", [[], [(0, 0)], [(n, 1) for n in range(100_000)]], ids=len)
def test_any_line_gives_a_small_plot(line):
    assert len(plot({"a": line}).find("{*}polyline").get("points").split()) <= 601
