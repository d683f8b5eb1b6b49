"""Random input for the parsers that are ArtNet's own, under a cap of 2 GB and 30 seconds.

python -m benchmarks.fuzz [--seconds N] [--seed N] [TARGET ...]

An input is a few pieces of a target's syntax, some of which may be repeated thousands of times.
It is reported if it raises anything but ArtNet's own errors, or if its time grows faster than its
size and passes ten seconds at about a megabyte. Keep what it finds as a test.
"""

# ruff: noqa: E501

import argparse
import faulthandler
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from random import Random

from artnet.errors import ArtNetError
from artnet.extraction.graph import extractor_for, route_of
from artnet.extraction.values import convert
from artnet.network.loading import parse_network
from artnet.network.rules import VALUE_TYPES
from artnet.web.page import Page
from artnet.web.sitemaps import read_sitemap

URL = "http://fuzz.invalid/a/1"
REPEATED_SIZE = 15_000
WORTH_TIMING = 0.012


def read_page(html: str) -> None:
    extractor, page = extractor_for(None), Page(html, URL)
    _, host, kind = route_of(URL, extractor)
    extractor.read_whole(page, host, kind, URL)
    _ = page.text, page.css("tbody > tr, template a")


def read_values(text: str) -> None:
    for value_type in VALUE_TYPES[2:]:
        for language in (None, "en", "cs", "ja"):
            with suppress(ArtNetError):
                convert(text[:400], value_type, language)


def pieces(text: str) -> list[str]:
    return [*text.replace("\n", "¦").split("¦"), " ", "\n", "x"]


MARKUP = (
    """<div>¦</div>¦<p>¦<a href=/b>¦</a>¦<b>¦<!--¦-->¦<table>¦<td>¦<template>¦<h1>¦</h1>¦<¦>¦"¦&"""
)
TARGETS: dict[str, tuple[Callable[[str], object], str, list[str]]] = {
    "json-ld": (
        read_page,
        "<script type=application/ld+json>",
        pieces(
            r"""{¦}¦[¦]¦,¦:¦"¦'¦\¦\'¦\"¦“¦//¦/*¦<!--¦;¦1¦01¦1e999¦null¦undefined¦"a"¦"a":¦{"a":¦a:¦\ud800
{"@context":¦"@context":{"a":"b:c"},¦"@id":¦"@id":"",¦"@type":¦"@value":¦"@list":¦"@graph":¦"@reverse":
"@language":¦"@vocab":¦"@import":¦{},¦"http://a/b"¦"_:b"¦{"@type":"Article","name":"a"},¦&quot;
{"@type":"WebPage","mainEntity":{"@id":"#a"}},¦</script><script type=application/ld+json>¦"keywords":"""
        ),
    ),
    "microdata": (
        read_page,
        "<div itemscope itemtype=http://schema.org/Thing>",
        pieces(
            f"""{MARKUP}¦<div itemscope>¦<div itemprop=name>¦<i itemprop=a itemscope itemref=r>¦</i>
<p id=r itemprop="a b">¦<i itemscope itemref="r r"></i>¦<a itemprop=url href=//[>¦<p itemprop="¦a ¦">
<time itemprop=d datetime=0000-01-01>¦<i itemscope itemid=//[ itemtype=x:>¦<meta itemprop=a content=b>
<p itemscope itemtype=http://schema.org/Article><b itemprop=name>a</b>¦<img itemprop=i srcset="¦, """
        ),
    ),
    "rdfa": (
        read_page,
        "<div vocab=http://schema.org/ typeof=Thing>",
        pieces(
            f"""{MARKUP}¦<div typeof=Thing>¦<div property=name>¦<i rel=a inlist>¦</i>¦<i rev=a about=[_:]>
<p prefix="¦a: b:c ¦">¦<p property="¦a ¦<p typeof=rdfa:Pattern resource=#p>¦<link property=rdfa:copy href=#p>
<i property=a datatype=rdf:XMLLiteral @b=1>¦<p property=a inlist content=b>¦<p xmlns:a=//[ lang=->
<div prefix="a: b:">¦<p about=//[ vocab="">"""
        ),
    ),
    "page": (
        read_page,
        "",
        pieces(
            f"""{MARKUP}¦<div class=h-card>¦<p class="p-name vcard fn adr">¦<div class=tags>¦Tags:¦, ¦<li>¦<ul>
<a rel=tag href=/tag/a>a</a>¦<div class=sidebar>¦<main>¦<header>¦<noscript>¦</noscript>¦<svg>¦<frame ¦<title>
<i hidden id=S:0>¦</i>¦<template id=B:0></template>¦<!--$-->¦<meta name=keywords content="¦<script>¦<font>
<meta http-equiv=refresh content="¦1¦.¦<meta property=og:title content=a>¦[email protected]¦<?xml ?>¦<a/>
<template shadowrootmode=open>¦<meta name=citation_title content=a>¦<h2>References</h2>¦<img src=a>¦<tr>"""
        ),
    ),
    "sitemaps": (
        lambda text: list(read_sitemap(text.encode(errors="replace"), URL)),
        "",
        pieces(
            """<urlset>¦<rss>¦<url>¦</url>¦<loc>¦</loc>¦http://a.example/¦<lastmod>¦</lastmod>¦2020¦-01¦T00:00
+99:99¦Mon, 1 Jan 99999 00:00 +0000¦<![CDATA[¦]]>¦<!--¦-->¦<¦>¦&#0;¦&#9999999;¦<link href="¦"¦ href¦<item>
<image>¦<a:¦[¦<?xml encoding="utf-16"?>"""
        ),
    ),
    "values": (
        read_values,
        "",
        pieces(
            """1¦0¦12¦1941¦000¦.¦,¦:¦-¦−¦–¦/¦+¦'¦(¦)¦$¦€¦ kr¦%¦k¦M¦ million¦万¦e99¦½¦²¦⁹⁵¦٣¦①¦ March ¦年¦月¦T¦P¦H¦Z
 pm¦ min¦ h¦ ms¦ BC¦ to ¦ and a half¦ at night¦ UTC¦ thg ¦ⅷ"""
        ),
    ),
    "network": (
        lambda text: parse_network(text, "fuzz.yaml"),
        "hosts:\n- base_url: http://fuzz.invalid/\n  entities:\n    a:\n      ",
        [
            *pieces(
                r"""pattern: ¦pattern: /a¦fields: {¦name: ¦{css: ¦{xpath: ¦regex: ¦as: ¦then: ¦all: ¦type: ¦id: ¦}¦{¦[
]¦, ¦- ¦: ¦'¦"¦(¦)¦a{99}¦+¦*¦|¦\1¦&a ¦*a¦<<: ¦!!x ¦#¦? ¦//a¦:not(¦a b¦1e999¦~¦2020-13-45¦${¦0"""
            ),
            *("\n      ", "\n  ", "\t", "\ufeff"),
        ],
    ),
}


def seconds(read: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 30)
    with suppress(ArtNetError):
        read(text)
    return time.process_time() - start


def fuzz(name: str, budget: float, random: Random) -> int:
    read, start, alphabet = TARGETS[name]
    end, inputs, faults = time.process_time() + budget, 0, set()
    while time.process_time() < end:
        inputs += 1
        runs = [
            "".join(random.choices(alphabet, k=random.randint(1, 3)))
            for _ in range(random.randint(1, 6))
        ]
        repeated = random.choices(range(len(runs)), k=random.choice((0, 0, 0, 0, 1, 2)))

        def text(size: int, runs: list[str] = runs, repeated: list[int] = repeated) -> str:
            times = (size // max(len(run), 1) if n in repeated else 1 for n, run in enumerate(runs))
            return start + "".join(map(str.__mul__, runs, times))

        try:
            short = seconds(read, text(REPEATED_SIZE))
            if not repeated or short < WORTH_TIMING:
                continue
            if seconds(read, text(4 * REPEATED_SIZE)) < 9 * short:
                continue
            if (long := seconds(read, text(64 * REPEATED_SIZE))) < 10:
                continue
            fault = f"{short:.2f} s, then {long:.2f} s"
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {place.filename}:{place.lineno}"
        if fault not in faults:
            faults.add(fault)
            print(f"{name}: {fault}: {runs!r}, repeating {repeated}", flush=True)
    print(f"{name}: {inputs:,} inputs, {len(faults)} faults", flush=True)
    return len(faults)


def out_of_time(*_: object) -> None:
    raise TimeoutError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time for each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    signal.signal(signal.SIGVTALRM, out_of_time)
    names = options.targets or TARGETS
    sys.exit(bool(sum(fuzz(name, options.seconds, Random(options.seed)) for name in names)))


if __name__ == "__main__":
    main()
