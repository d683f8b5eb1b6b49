"""``artnet validate``"""

from collections import Counter
from pathlib import Path

import click

from artnet.cli import options
from artnet.cli.export import guessed_option, inferred_option, merged_option
from artnet.cli.tables import print_note, print_rows
from artnet.rdf.vocabulary import shorten


@click.command()
@click.argument("shapes", type=click.Path(path_type=Path))
@options.store
@options.table_format
@inferred_option
@merged_option
@guessed_option
def command(
    shapes: Path, location: str, form: str, inferred: bool, merged: bool, guessed: bool
) -> None:
    """Check the graph against SHACL shapes.

    Each finding names the pages behind it. The exit status is 1 if any is a violation.

    \b
      artnet validate shapes.ttl
      artnet validate shapes.ttl --merged --format csv
    """
    from artnet.graph.dataset import prefixes
    from artnet.graph.merging import open_dataset
    from artnet.graph.shapes import validate
    from artnet.store import open_store

    with open_store(location) as store:
        dataset, known = open_dataset(store, merged=merged, guessed=guessed), prefixes(store)
        findings, checked = validate(dataset, shapes, inferred=inferred)
    rows = [
        (f.severity, " ".join(f.pages), f.node, shorten(f.path, known), *f[4:]) for f in findings
    ]
    if rows or form != "table":
        print_rows(("severity", "page", "node", "path", "value", "message"), rows, form)
    counts = Counter(finding.severity for finding in findings)
    violations = len(findings) - counts["Warning"] - counts["Info"]
    print_note(
        f"Nodes checked: {checked:,}. Violations: {violations:,}. Warnings: {counts['Warning']:,}."
    )
    if not checked:
        print_note("No shape applies to anything in the graph. Check each shape's target.")
    if violations:
        raise SystemExit(1)
