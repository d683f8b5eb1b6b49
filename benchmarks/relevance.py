"""How well ``Topic.accepts`` judges the encyclopedia's pages.

python -m benchmarks.relevance [given|tuning|held-out ...]
"""

import json
import sys
from pathlib import Path
from statistics import mean

from artnet.semantics.relevance import sifted
from artnet.semantics.topic import Topic
from benchmarks import encyclopedia
from benchmarks.encyclopedia import Task

HOMONYMS = Path(__file__).with_name("topics") / "homonyms.json"


def measures(task: Task, accepted: set[str], pages: int) -> tuple[float, float, float, float]:
    """Return precision, recall, their harmonic mean, and fallout."""
    right = len(accepted & task.relevant)
    return (
        right / max(len(accepted), 1),
        right / len(task.relevant),
        2 * right / (len(accepted) + len(task.relevant)),
        (len(accepted) - right) / (pages - len(task.relevant)),
    )


def homonyms() -> str:
    """Judge model-written sentences by each sense of the word that they use."""
    verdicts, words = [], json.loads(HOMONYMS.read_text())
    for word, senses in words.items():
        for context in senses:
            topic = Topic(f"{word} ({context})")
            for meant, texts in senses.items():
                verdicts += (topic.accepts(text) == (meant == context) for text in texts)
    return f"Right on {sum(verdicts)} of {len(verdicts)} verdicts over {len(words)} homonyms."


def main() -> None:
    groups = {group: encyclopedia.tasks(group) for group in sys.argv[1:] or encyclopedia.TOPICS}
    topics = {task: Topic(task.description) for tasks in groups.values() for task in tasks}
    accepted: dict[Task, set[str]] = {task: set() for task in topics}
    articles, spam = encyclopedia.articles(), []
    for article in articles:
        page = encyclopedia.page(encyclopedia.address(article))
        text = f"{page.title}\n{page.text}"
        for task, topic in topics.items():
            if topic.accepts(text):
                accepted[task].add(article)
        if sifted(page).spam:
            spam.append(article)
    print("| Topic | Precision | Recall | Harmonic mean | Fallout |\n|---|--:|--:|--:|--:|")
    for group, tasks in groups.items():
        rows = {task.name: measures(task, accepted[task], len(articles)) for task in tasks}
        rows[f"**Mean, {group}**"] = tuple(map(mean, zip(*rows.values(), strict=True)))
        for name, (precision, recall, both, fallout) in rows.items():
            print(f"| {name} | {precision:.2f} | {recall:.2f} | {both:.2f} | {fallout:.4f} |")
    print(f"\nMarked as spam: {len(spam)} of {len(articles):,} pages.", *spam[:20])
    print(homonyms())


if __name__ == "__main__":
    main()
