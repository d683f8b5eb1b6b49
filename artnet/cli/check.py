"""``artnet check``"""

import click

from artnet.cli import tables
from artnet.text import as_message


@click.command("check")
@click.argument("names", metavar="NETWORK...", nargs=-1)
@click.option("--schema", is_flag=True, help="Print the JSON Schema of a network file instead.")
def command(names: tuple[str, ...], schema: bool) -> None:
    """Check network files, without any request.

    Each mistake is listed with its file and line, and the exit status is then 2. What is allowed
    but probably not meant, such as two patterns that claim one URL, gets a warning.

    \b
      artnet check films.yaml
      artnet check --schema > network.schema.json
    """
    if schema == bool(names):
        raise click.UsageError("Give either a NETWORK or --schema.")
    if schema:
        from artnet.network.schema import json_schema

        tables.print_json(json_schema())
        return

    from artnet.extraction.checking import check_network

    network, warnings = check_network(*names)
    for warning in warnings:
        click.echo(f"Warning: {as_message(warning)}", err=True)
    rows: list[tuple[str, str, int, str]] = []
    for host in network.hosts:
        for kind in (k for top in (*host.entities, *host.sources) for k in (top, *top.parts)):
            patterns = "  ".join(pattern.regex.pattern for pattern in kind.patterns)
            rows.append((host.base_url, kind.name, len(kind.fields), patterns))
            rows += (
                (host.base_url, f"{record.name} (record)", len(record.fields), patterns)
                for record in kind.records
            )
    tables.print_rows(("host", "kind", "fields", "pattern"), rows, "table")
    click.echo("No mistakes found.", err=True)
