"""Options that several commands share, so that each has one spelling."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from artnet.cli.interrupts import raise_if_interrupted
from artnet.errors import InputError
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
auto = click.option(
    "--auto", is_flag=True, default=None, help="Read pages with no rules, into plain schema.org."
)
model = click.option(
    "--model", metavar="NAME-OR-FOLDER", help="Let a sentence-embedding model judge the topic too."
)
table_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)


def check_output(path: Path | None, *inputs: str | Path) -> None:
    """Refuse, before any long work, a file that cannot be written or that the command reads."""
    if path is None or str(path) == "-":
        return
    target = path.expanduser().resolve()
    if target in {Path(each).expanduser().resolve() for each in inputs}:
        raise InputError(f"{path} is the store itself, or one of its archives. Name another file.")
    folder = next(parent for parent in target.parents if parent.exists())
    device = path.exists() and not path.is_file()
    if not device and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: cannot be written in {folder}. Name another file.")


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """Yield where ``-o`` says that a result goes: that file, or else standard output."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        raise_if_interrupted()
    else:
        with replacing(path) as file:
            yield file
            raise_if_interrupted()
