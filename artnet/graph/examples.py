"""The example queries, which the checkout keeps in examples/queries."""

from importlib.resources import files
from typing import NamedTuple


class Example(NamedTuple):
    name: str
    title: str
    """The comment on its first line."""
    text: str


def example_queries() -> list[Example]:
    """Return the examples in order."""
    found = (each for each in files("artnet.queries").iterdir() if each.name.endswith(".rq"))
    texts = sorted((each.name.removesuffix(".rq"), each.read_text("utf-8")) for each in found)
    return [Example(name, text.partition("\n")[0].lstrip("# "), text) for name, text in texts]
