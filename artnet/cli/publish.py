"""``artnet publish``"""

import click

from artnet.cli import options
from artnet.cli.tables import console
from artnet.errors import InputError, RefusedError


@click.command()
@click.argument("url", envvar="ARTNET_PUBLISH_URL")
@options.store
@click.option("--graph", metavar="IRI", help="The named graph to write to; else the default graph.")
@click.option("--replace", is_flag=True, help="Remove everything else from that graph.")
@click.option("--inferred", is_flag=True, help="Add what follows from the ontologies and WordNet.")
@click.option(
    "--batch",
    metavar="N",
    type=click.IntRange(1),
    default=50_000,
    show_default=True,
    help="Triples in one request.",
)
def command(
    url: str, location: str, graph: str | None, replace: bool, inferred: bool, batch: int
) -> None:
    """Send the graph to a triple store.

    URL is its Graph Store Protocol endpoint, with user:password@ if it needs them. It can also
    come from ARTNET_PUBLISH_URL. Sending twice changes nothing, so a broken run is simply repeated.

    \b
      artnet publish http://localhost:7878/store
      artnet publish http://localhost:7878/store --graph urn:films --replace
    """
    from artnet.export.publish import Endpoint
    from artnet.graph.dataset import Dataset
    from artnet.rdf.ntriples import encode
    from artnet.rdf.terms import Iri
    from artnet.store import open_store

    try:
        endpoint = Endpoint(url, graph and encode(Iri(graph.strip("<>")))[1:-1])
    except RefusedError:
        raise InputError(
            f"--graph takes an absolute IRI, such as urn:films, not '{graph}'."
        ) from None
    sent = 0
    with open_store(location) as store, console(stderr=True).status("Reading") as status:
        triples = Dataset(store).triples(inferred=inferred)
        for sent in endpoint.send(triples, batch, replace=replace):
            status.update(f"{sent:,} triples sent")
    click.echo(f"Sent {sent:,} triples to {endpoint.name}", err=True)
