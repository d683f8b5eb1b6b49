"""Waiting for the search index, which ``artnet search`` and ``artnet tags`` both read."""

import click

from artnet.search import SearchIndex
from artnet.store import Store


def updated_index(store: Store) -> SearchIndex:
    """Return the store's index once it has caught up, and say so if that takes a while."""
    index = SearchIndex(store)
    if not index.update(seconds=2):
        click.echo("Indexing what the store has gained. Later calls will be quick.", err=True)
        index.update()
    return index
