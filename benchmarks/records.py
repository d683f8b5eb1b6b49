"""How the time to read and store one listing grows from 1,000 records to 10,000.

python benchmarks/records.py
"""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from artnet.crawl import results
from artnet.crawl.options import Options, extractor_for
from artnet.crawl.run import Run
from artnet.network.loading import parse_network
from artnet.store.values import FrontierEntry
from artnet.web.page import Page

SITE = "http://shop.example"
SIZES = (1_000, 10_000)
NETWORK = """
hosts:
  - base_url: %s
    sources:
      - pattern: /
        records:
          product: {type: schema:Product, %s}
"""
MARKUP = (
    "fields: {schema:name: h2, schema:offers: "
    "{css: p, type: schema:Offer, fields: {schema:price: {css: b, as: money}}}}"
)
DATA = (
    "each: {json: '[]'}, id: {json: sku, template: 'urn:sku:{}'}, "
    "fields: {schema:name: {json: name}, schema:price: {json: price, as: decimal}}"
)
ID = "id: {attr: data-sku, template: 'urn:sku:{}'}"


def markup(size: int) -> str:
    return "".join(
        f'<li data-sku="{n}"><h2><a href="/p/{n}">Item {n}</a></h2><p><b>{n}.50 EUR</b></p></li>'
        for n in range(size)
    )


def html(size: int) -> str:
    return f"<html lang=en><ul>{markup(size)}</ul>"


def rows(size: int) -> list[dict[str, object]]:
    return [{"sku": n, "name": f"Item {n}", "price": n + 0.5} for n in range(size)]


CASES: dict[str, tuple[str, Callable[[int], str]]] = {
    "HTML": (f"each: li, {ID}, {MARKUP}", html),
    "HTML, XPath, no id": (f"each: {{xpath: //li}}, {MARKUP}", html),
    "XML": (f"each: li, {ID}, {MARKUP}", lambda size: f"<shop>{markup(size)}</shop>"),
    "JSON": (DATA, lambda size: json.dumps(rows(size))),
    "CSV": (
        DATA,
        lambda n: "sku,name,price\n" + "".join(f"{i},Item {i},{i}.5\n" for i in range(n)),
    ),
}


def seconds(rules: str, body: bytes, size: int) -> float:
    """Return the CPU time from the page's bytes to its commit."""
    with tempfile.TemporaryDirectory() as folder:
        options = Options(store=str(Path(folder) / "a.db"))
        extractor = extractor_for(parse_network(NETWORK % (SITE, rules), "network"), options)
        url, host, kind = extractor.router.locate(f"{SITE}/")
        assert host and kind
        run = Run(extractor, options)
        try:
            recorder = run.recorder
            lease = recorder.frontier.take(recorder.worker, FrontierEntry(url, SITE, kind.name))
            start = time.process_time()
            reading = extractor.read_whole(Page(body, url), host, kind, url)
            recorder.commit(lease, results.of_reading(extractor, reading), reading)
            run.store.db.flush()
            spent = time.process_time() - start
        finally:
            run.close()
    assert len(reading.records) == size
    return spent


def main() -> None:
    print(f"{'':20}{SIZES[0]:>9,}{SIZES[1]:>9,}    ratio")
    for name, (rules, page) in CASES.items():
        few, many = (page(size).encode() for size in SIZES)
        seconds(rules, few, SIZES[0])  # Imports and caches are paid for here.
        # Five small runs on each side of the large one meet the same load on the machine.
        runs = [seconds(rules, few, SIZES[0]) for _ in range(5)]
        large = seconds(rules, many, SIZES[1])
        small = mean(runs + [seconds(rules, few, SIZES[0]) for _ in range(5)])
        print(f"{name:20}{small:8.2f}s{large:8.2f}s{large / small:9.1f}")


if __name__ == "__main__":
    main()
