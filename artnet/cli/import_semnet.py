"""``artnet import-semnet``"""

from pathlib import Path

import click

from artnet.cli import options
from artnet.text import as_message


@click.command("import-semnet")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=Path)
@options.output
def command(paths: tuple[Path, ...], output: Path | None) -> None:
    """Turn SemNet's XML files into a network file.

    Give crawler.xml and any mappings, or the job.xml that names them. What could not be carried
    over is listed on standard error.

    \b
      artnet import-semnet crawler.xml wn_map.xml -o network.yaml
    """
    from artnet.errors import InputError
    from artnet.extraction.checking import wordnet_senses
    from artnet.network.loading import parse_network
    from artnet.network.semnet import import_semnet

    if output and output.resolve() in (path.resolve() for path in paths):
        raise InputError(f"{output} is one of the files to read. Name another with -o.")
    imported = import_semnet(*paths)
    network = parse_network(imported.text, "the converted file")
    with options.writing(output) as file:
        file.write(imported.text.encode())
    _list("Not carried over:", imported.notes)
    _list("Check these patterns:", list(network.warnings))
    _list("SemNet numbers senses by WordNet 2.0. In 3.0, they are:", list(wordnet_senses(network)))


def _list(title: str, lines: list[str]) -> None:
    if lines:
        click.echo(as_message("\n  ".join([title, *lines])), err=True)
