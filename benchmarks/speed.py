"""Pages a CPU second and peak memory: ArtNet, the usual glue, and Scrapy doing nothing.

python -m benchmarks.speed [--site NAME] [--rounds N] [--without-usual]

Each program runs in a process of its own against nginx, and is charged for all of it, from
start-up to its written dump. Of several rounds, the median counts.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.processes import ARTNET, ROOT, measure, nginx, print_table

RIVALS = (sys.executable, "-m", "benchmarks.rivals")
SITES = ("encyclopedia", "python-docs")


@dataclass(frozen=True)
class Site:
    folder: Path
    seed: str
    fields: dict[str, dict[str, str]]

    def write_network(self, origin: str, path: Path) -> Path:
        """Write a network file. As JSON, which is YAML too, the usual way can share it."""
        entity = {"pattern": r"/[^?]*\.html", "type": "schema:Article", "fields": self.fields}
        host = {"base_url": f"{origin}/", "seeds": [self.seed], "entities": {"article": entity}}
        path.write_text(json.dumps({"hosts": [host]}, indent=2))
        return path


def site_named(name: str) -> Site:
    if name == "python-docs":
        folder = Path("/usr/share/doc/python3.11/html")
        if not folder.is_dir():
            sys.exit("This benchmark needs Debian's python3.11-doc.")
        fields = {
            "schema:name": {"css": "h1"},
            "schema:articleSection": {"css": "h2"},
            "schema:isPartOf": {"css": "li.nav-item-1 > a", "as": "link"},
        }
        return Site(folder, "/index.html", fields)
    folder = Path(tempfile.gettempdir()) / "artnet-benchmark-encyclopedia"
    tool = ROOT.parent / "shared" / "tools" / "encyclopedia.py"
    if not (folder / "subjects.json").exists():
        if not tool.is_file():
            sys.exit(f"This benchmark needs {tool}.")
        subprocess.run([sys.executable, tool, "build", folder], check=True, stdout=sys.stderr)
    fields = {"schema:name": {"css": "h1"}, "schema:abstract": {"css": "h1 + p"}}
    return Site(folder, "/wiki/United_Kingdom.html", fields)


def compare(name: str, rounds: int, with_usual: bool) -> list[list[object]]:
    site = site_named(name)
    results = defaultdict(list)
    with nginx(site.folder) as server:
        [origin] = server.origins
        for _ in range(rounds):
            with tempfile.TemporaryDirectory() as temporary:
                folder = Path(temporary)
                network = site.write_network(origin, folder / "site.yaml")
                store, dump, urls = folder / "store.db", folder / "out.nt", folder / "urls"
                programs = {
                    "ArtNet": [
                        *ARTNET,
                        "crawl",
                        network,
                        "--store",
                        store,
                        "--delay=0",
                        "-o",
                        dump,
                    ],
                    "the ceiling": [*RIVALS, "ceiling", urls],
                    "the usual way": [*RIVALS, "usual", network, dump],
                }
                for program, command in list(programs.items())[: 3 if with_usual else 2]:
                    cost = measure(command)
                    paths = {hit.path for hit in server.take_hits() if hit.status == 200}
                    if not urls.exists():
                        urls.write_text("\n".join(origin + path for path in sorted(paths)))
                    results[program].append((len(paths), len(paths) / cost.cpu, cost.megabytes))
    medians = {
        program: list(map(median, zip(*runs, strict=True))) for program, runs in results.items()
    }
    return [
        [
            *(name, program, f"{pages:,.0f}", f"{speed:.0f}"),
            f"{speed / medians['the usual way'][1]:.2f}" if with_usual else "",
            f"{speed / medians['the ceiling'][1]:.0%}",
            f"{megabytes:.0f}",
        ]
        for program, (pages, speed, megabytes) in sorted(medians.items(), key=lambda m: m[1][1])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", choices=SITES, action="append")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--without-usual", action="store_true", help="skip the slowest program")
    options = parser.parse_args()
    print_table(
        ["Site", "Program", "Pages", "Pages a CPU second", "× usual", "Of ceiling", "Peak MB"],
        *(
            row
            for name in options.site or SITES
            for row in compare(name, options.rounds, not options.without_usual)
        ),
    )


if __name__ == "__main__":
    main()
