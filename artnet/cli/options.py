"""Options that several commands share, so that each has one spelling."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from artnet.files import replacing

store = click.option(
    "--store",
    "location",
    metavar="S",
    default="artnet.db",
    envvar="ARTNET_STORE",
    show_default=True,
    help="The store: a file, or a postgresql:// URL.",
)
output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, which is replaced only when complete.",
)
table_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """Yield where ``-o`` says that a result goes: that file, or else standard output."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as file:
            yield file
