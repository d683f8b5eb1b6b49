"""What is promised. A line may be added to surface.txt; one that was released never leaves it."""

import inspect
import json
import os
import re
from itertools import takewhile
from pathlib import Path

import click
from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

import artnet
from artnet import pipelines
from artnet.api import Store
from artnet.cli import main
from artnet.crawl import exporters
from artnet.crawl.options import NAMES
from artnet.explorer.app import create_app
from artnet.focus import STRATEGIES, find_strategy
from artnet.spiders.focused import FocusedSpider

PINNED = Path(__file__).with_name("surface.txt")
# The public attributes of the classes that also have internal ones.
MEMBERS = {
    "Page": "url headers body html tree title language text css xpath resolve",
    "Link": "url anchor element context",
    "RecordTemplate": "apply",
    "Reading": "url page facts links tags relevance",
    "Topic": "score accepts",
    "Template": "apply",
}


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name not in ("self", "limits")]
    return re.sub(r"<.*?>", "…", str(inspect.Signature(bare)))


def members(name, kind):
    own = {*vars(kind), *inspect.get_annotations(kind)}
    for member in MEMBERS.get(name, "").split() or sorted(m for m in own if m[0] != "_"):
        value = getattr(kind, member, None)
        yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def python():
    for name in artnet.__all__:
        value = getattr(artnet, name)
        made_by_users = name not in ("ArtNetError", "Iri", "Reading", "Template")
        made_by_users = made_by_users and name not in ("Match", "RecordTemplate", "Repair")
        yield f"artnet.{name}{signature(value) if made_by_users else ''}"
        if inspect.isclass(value):
            yield from members(name, value)
    yield from members("Store", Store)
    yield from (f"artnet.pipelines.{name}" for name in pipelines.__all__)
    found = (name for name, value in vars(exporters).items() if inspect.isclass(value))
    yield from (
        f"{exporters.__name__}.{n}"
        for n in found
        if getattr(exporters, n).__module__ == exporters.__name__
    )


def commands(command, path):
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")
    yield path
    for parameter in command.params:
        names = "/".join([*parameter.opts, *parameter.secondary_opts])
        choices = "|".join(getattr(parameter.type, "choices", ()))
        shown = names if isinstance(parameter, click.Option) else parameter.human_readable_name
        yield f"{path} {shown} {choices}".rstrip()


def crawling():

    loader = SpiderLoader(Settings({"SPIDER_MODULES": ["artnet.spiders"]}))
    yield from (f"spider {name}" for name in loader.list())
    yield from (f"spider argument {name}" for name in ("network", *NAMES))
    own = inspect.get_annotations(FocusedSpider)
    yield from (f"spider focused argument {name}" for name in own if name[0] != "_")
    for name in STRATEGIES:
        yield f"strategy {name}"
        yield from (f"strategy {name} option {key}" for key in find_strategy(name).defaults)


def keys(schema, path="network"):
    if isinstance(schema, list):
        for each in schema:
            yield from keys(each, path)
    elif isinstance(schema, dict):
        for word, inner in schema.items():
            if word in ("properties", "$defs", "definitions"):
                for name, value in inner.items():
                    place = f"{path}.{name}" if word == "properties" else name
                    yield from [f"key {place}"] * (word == "properties")
                    yield from keys(value, place)
            else:
                yield from keys(inner, path)


def routes():
    paths = re.findall(r'\.route\("(/[^"]*)"', inspect.getsource(create_app))
    return (f"route {path}" for path in paths)


def additions(old, new):
    """What a line has gained, if all that the old one offered still works: else None."""
    if "(" in old:
        (name, _, before), (other, _, after) = old[:-1].partition("("), new[:-1].partition("(")
        before, after = (text.split(", ") for text in (before, after))
        added = [each for each in after if each not in before and each != "*"]
        by_place = list(takewhile("*".__ne__, before))
        kept = set(before) <= set(after) and after[: len(by_place)] == by_place
        fits = name == other and kept and all("=" in each for each in added)
    else:
        (name, _, before), (other, _, after) = old.rpartition(" "), new.rpartition(" ")
        added = sorted(set(after.split("|")) - set(before.split("|")))
        fits = name == other and "|" in before and set(before.split("|")) < set(after.split("|"))
    return [f"{name} + {each}" for each in added] if fits else None


def as_pinned(offered, pinned):
    """Keep a released line whose function or option has grown, and give each addition its own."""
    lines = set(offered)
    for old in pinned - offered:
        for new in offered - pinned:
            if added := additions(old, new):
                lines = lines - {new} | {old, *added}
    return lines


def test_only_a_compatible_change_counts_as_growth():
    assert additions("f(a, b=1)", "f(a, b=1, *, c=2)") == ["f + c=2"]
    assert additions("x --format a|b", "x --format a|c|b") == ["x --format + c"]
    for changed in ("f(a, c=2, b=1)", "f(a, b=2)", "f(a, b=1, *, c)", "g(a, b=1, c=2)"):
        assert not additions("f(a, b=1)", changed)


def test_the_public_surface_is_the_pinned_one(cli):
    schema = json.loads(cli("check", "--schema").stdout)
    offered = {*python(), *commands(main, "artnet"), *crawling(), *keys(schema), *routes()}
    pinned = PINNED.read_text(encoding="utf-8").splitlines()
    assert sorted(as_pinned(offered, set(pinned))) == pinned


def test_help_loads_nothing_heavy(run):
    imports = run("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = set(re.findall(r"\| +(\w+)$", imports, re.MULTILINE))
    assert "click" in loaded
    assert not loaded & {"scrapy", "rdflib", "nltk", "numpy", "lxml", "rich", "starlette", "yaml"}


def test_commands_and_options_complete_in_a_shell(run):
    shell = {
        "_ARTNET_COMPLETE": "bash_complete",
        "COMP_WORDS": "artnet crawl --pa",
        "COMP_CWORD": "2",
    }
    assert run(env=os.environ | shell).stdout.split() == ["plain,--pages"]
