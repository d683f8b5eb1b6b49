"""`library` and `biocrawler` against breadth-first, by real crawls of generated sites.

python -m benchmarks.hunting

The sites and everyone on them are fiction. Scores come from the server's own log.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from tests.support.pdf import pdf
from tests.support.server import Reply, Site, html

SEEDS = (1, 2, 3)
SYLLABLES = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in "aeiou"]


@dataclass
class Task:
    """A site, the paths that are worth fetching, and the requests that a crawl may make."""

    budget: int
    pages: dict[str, object] = field(default_factory=dict)
    targets: set[str] = field(default_factory=set)
    works: list[str] = field(default_factory=list)

    def add(self, path: str, title: str, body: str, head: str = "") -> None:
        self.pages[path] = html(f"<h1>{title}</h1>{body}", f"<title>{title}</title>{head}")


def word(chance: random.Random) -> str:
    return "".join(chance.choices(SYLLABLES, k=3))


def listing(links: list[tuple[str, str]], name: str = "list") -> str:
    items = "".join(f'<li><a href="{path}">{text}</a></li>' for path, text in links)
    return f'<ul class="{name}">{items}</ul>'


def university(chance: random.Random) -> Task:
    """Departments, staff and 720 papers. Of the 30 wanted works, 5 are not on the site."""
    task = Task(budget=150)
    jargon = [word(chance) for _ in range(300)]
    surnames = [word(chance).title() for _ in range(80)]  # So some people share one.
    news = [(f"/news/{n}", " ".join(chance.sample(jargon, 4))) for n in range(400)]
    for path, title in news:
        task.add(path, title, listing(chance.sample(news, 6)))
    papers, departments = [], [(f"/dept/{n}", word(chance).title()) for n in range(8)]
    for department, subject in departments:
        staff = []
        for _ in range(15):
            name, home = f"{word(chance).title()} {chance.choice(surnames)}", f"/u/{word(chance)}"
            staff.append((home, name))
            entries = []
            for _ in range(6):
                title, path = " ".join(chance.sample(jargon, 5)), f"/files/{word(chance)}"
                if chance.random() < 0.5:
                    path += ".pdf"
                    paper = pdf([(18, title), (12, name), "Abstract"])
                    task.pages[path] = Reply(paper, headers={"Content-Type": "application/pdf"})
                    entries.append(f'<li>{name}. {title}. <a href="{path}">[pdf]</a></li>')
                else:
                    task.add(path, title, f"<p>{name}</p><h2>Abstract</h2>")
                    entries.append(f'<li><a href="{path}">{title}</a></li>')
                papers.append((path, f"{title},{name}"))
            # Not everyone calls the list of their papers by a telling name.
            label = chance.choice(["Publications", "Papers", "Research", "My work"])
            tabs = [(f"{home}/{n}", t) for n, t in enumerate(["Teaching", "Hobbies", label])]
            task.add(home, name, listing(tabs))
            for path, text in tabs:
                body = "".join(entries) if text == label else listing(chance.sample(news, 4))
                task.add(path, text, body)
        task.add(f"{department}/a", "People", listing(staff))
        links = [*chance.sample(news, 10), (f"{department}/a", "People")]
        task.add(department, subject, listing(links))
    task.add("/", "University", listing(news[:10] + departments))
    wanted = chance.sample(papers, 25)
    absent = [f"{' '.join(chance.sample(jargon, 5))},{w.partition(',')[2]}" for _, w in wanted[:5]]
    task.targets, task.works = {path for path, _ in wanted}, [w for _, w in wanted] + absent
    return task


def shop(chance: random.Random) -> Task:
    """400 products with JSON-LD, behind paged listings, among 1,600 pages with only the logo's."""
    task = Task(budget=300)
    firm = {"@context": "https://schema.org", "@type": "Organization", "name": "Shop", "logo": "/l"}
    products = [(f"/{word(chance)}-{word(chance)}", word(chance)) for _ in range(400)]
    # Articles have addresses of the same shape as products.
    articles = [(f"/{word(chance)}-{word(chance)}", word(chance)) for _ in range(400)]
    threads = [(f"/forum/{n}", word(chance)) for n in range(800)]
    tags = [(f"/tag/{word(chance)}", word(chance)) for _ in range(400)]
    shelves = [(f"/shelf?page={n}", "more") for n in range(20)]
    closed = [(f"/account/{n}", "account") for n in range(200)]

    def add(path: str, title: str, body: str = "", **item: object) -> None:
        aside = "".join(
            listing(chance.sample(links, 3), name)
            for name, links in {
                "blog": articles,
                "talk": threads,
                "tags": tags,
                "me": closed,
            }.items()
        )
        blocks = [firm, {"@context": "https://schema.org", **item}] if item else [firm]
        head = f'<script type="application/ld+json">{json.dumps(blocks)}</script>'
        task.add(path, title, aside + body, head)

    for path, title in articles + threads + tags:
        add(path, title)
    for path, title in products:
        facts = {key: word(chance) for key in ("sku", "color", "material", "brand", "description")}
        related = listing(chance.sample(products, 1), "related")
        add(path, title, related, **{"@type": "Product", "name": title}, **facts)
    for n, (path, _) in enumerate(shelves):
        goods = listing(products[20 * n : 20 * n + 20], "goods")
        add(path, "Shelf", goods + listing(shelves[n + 1 : n + 2], "pager"))
    add("/", "Shop", listing(shelves[:1], "pager"))
    task.targets = {path for path, _ in products}
    return task


def fetched(task: Task, strategy: str) -> int:
    """Crawl the task's site, and return how many of its targets were requested."""
    site = Site(task.pages)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "works.csv").write_text("\n".join(["title,authors", *task.works]))
        extra = {"library": ["--option", "works=works.csv"], "breadth-first": ["--topic", "page"]}
        command = [sys.executable, "-m", "artnet", "focus", site.url, "--strategy", strategy]
        command += ["--pages", str(task.budget), "--delay", "0", *extra.get(strategy, [])]
        try:
            subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        finally:
            site.close()
    return len(task.targets.intersection(site.paths))


def compare(goal: str, make: Callable[[random.Random], Task], strategy: str) -> None:
    tasks = [make(random.Random(seed)) for seed in SEEDS]
    for name in (strategy, "breadth-first"):
        counts = [fetched(task, name) for task in tasks]
        print(
            f"| {goal} | {len(tasks[0].pages):,} | {tasks[0].budget} | `{name}` "
            f"| {mean(counts):.0f} ({min(counts)}–{max(counts)}) |",
            flush=True,
        )


def main() -> None:
    print("| Task | Pages | Requests | Strategy | Fetched: mean (range) |\n|---|--:|--:|---|--:|")
    compare("25 wanted papers", university, "library")
    compare("400 pages with product data", shop, "biocrawler")


if __name__ == "__main__":
    main()
