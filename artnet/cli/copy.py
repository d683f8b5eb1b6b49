import click

from artnet.cli import options


@click.command("copy")
@click.argument("target")
@options.store
def command(target: str, location: str) -> None:
    """Copy the store to a new one, such as from SQLite to PostgreSQL.

    TARGET is a path or a postgresql:// URL that holds no crawl yet. The frontier and the history
    go along, so a crawl can go on there. Archives are files, and stay where they are.

    \b
    Example:
      artnet copy postgresql://db.example/crawl --store artnet.db
    """
    from artnet.store import open_store
    from artnet.store.copying import copy

    with open_store(location) as source, open_store(target, create=True) as copied:
        copy(source, copied)
        pages, triples = copied.reports.states().total(), copied.reports.triples()
        click.echo(f"Copied {pages:,} pages and {triples:,} triples to {copied.name}.", err=True)
