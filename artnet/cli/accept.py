"""``artnet accept``."""

import click

from artnet.cli import options
from artnet.errors import InputError


@click.command("accept")
@click.argument("targets", metavar="[URL-OR-PATTERN]...", nargs=-1)
@options.store
@click.option("--all", "every", is_flag=True, help="Accept every change that is held back.")
def command(targets: tuple[str, ...], location: str, every: bool) -> None:
    """Let changes through that a crawl has held back.

    `artnet status --held` shows them. A pattern is a URL with * for any text.

    \b
    Example:
      artnet accept 'https://films.example/film/*'
    """
    from artnet.store import open_store
    from artnet.store.record import Record
    from artnet.store.selecting import UrlSelector

    if bool(targets) == every:
        raise InputError("Name the pages whose changes to accept, or give --all.")
    with open_store(location) as store:
        held = store.held.all()
        chosen = dict.fromkeys(held if every else ())
        for target in targets:
            selector = UrlSelector.parse(target, store.db)
            if not (matching := [change for change in held if selector.matches(change.url)]):
                raise InputError(f"No change to {target} is held back. See `artnet status --held`.")
            chosen |= dict.fromkeys(matching)
        for change in chosen:
            Record(store.db).accept(change.page)
    click.echo(f"Accepted {len(chosen):,} {'change' if len(chosen) == 1 else 'changes'}.", err=True)
