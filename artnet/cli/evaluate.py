"""``artnet evaluate``"""

from pathlib import Path

import click

from artnet.cli import options, tables
from artnet.files import replacing


@click.command("evaluate")
@click.argument("relevant", metavar="RELEVANT")
@options.store
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    metavar="SCORE",
    default=0.5,
    show_default=True,
    help="The relevance from which a page counts as accepted.",
)
@click.option(
    "--plot",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the harvest against the pages fetched, as SVG.",
)
@options.table_format
def command(relevant: str, location: str, threshold: float, plot: Path | None, form: str) -> None:
    """Score a crawl against a list of the relevant URLs.

    RELEVANT is a file with a URL on each line, or a CSV with a column of them.

    \b
      artnet evaluate birds.txt --plot harvest.svg
    """
    from artnet.analysis.evaluation import evaluate
    from artnet.errors import InputError
    from artnet.store import open_store

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"{plot}: the plot is SVG. Give a name that ends in .svg.")
    with open_store(location) as store:
        result = evaluate(store, relevant, threshold)
    if plot:
        with replacing(plot) as file:
            file.write(result.plot().encode())
    if not any(result.relevant):
        click.echo(
            "No listed URL was fetched. Do their scheme and host match the crawl's?", err=True
        )
    if result.accepted is None:
        click.echo("The crawl had no topic, so it has no verdicts to score.", err=True)
    rows = [
        ("pages", len(result.relevant), "fetched"),
        ("listed", result.listed, "distinct pages on the list"),
        ("relevant", sum(result.relevant), "fetched and on the list"),
        ("harvest rate", result.harvest_rate, "relevant / pages"),
        ("coverage", result.coverage, "relevant / listed"),
        ("precision", result.precision, "accepted and relevant / accepted"),
        ("recall", result.recall, "accepted and relevant / relevant"),
        ("harmonic mean", result.harmonic_mean, "of precision and recall"),
        ("fallout", result.fallout, "accepted and not relevant / not relevant"),
        ("time", result.seconds, "seconds of crawling"),
    ]
    if form == "json":
        tables.print_json({name.replace(" ", "_"): value for name, value, _ in rows})
    else:
        tables.print_rows(("measure", "value", "meaning"), rows, form)
