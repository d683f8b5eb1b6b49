"""Starting a crawl from a file of URLs."""

from dataclasses import replace
from pathlib import Path

from artnet.network.loading import load_network
from artnet.network.model import Network
from artnet.network.router import Router, origin_of, site_of
from artnet.web.seed_lists import read_seeds
from artnet.web.urls import normalise, split_origin


def with_seed_file(network: Network, path: str | Path) -> Network:
    """Return the network as if the file's URLs had been named on the command line.

    They replace the seeds of the hosts that they are on, and any other site becomes a host.
    """
    router = Router(replace(network, scope=()))
    hosts = {origin_of(host): host for host in network.hosts}
    added: dict[str, str] = {}
    seeds: dict[str, dict[str, None]] = {}
    for url in read_seeds(path):
        origin = split_origin(normalise(url))[0]
        if known := router.host(origin):
            origin = origin_of(known)
        else:
            origin = added.setdefault(site_of(origin), origin)
            if origin not in hosts:
                (hosts[origin],) = load_network(url).hosts
        seeds.setdefault(origin, {})[normalise(url, None, hosts[origin].ignore_parameters)] = None
    started = (replace(host, seeds=tuple(seeds.get(o, host.seeds))) for o, host in hosts.items())
    return replace(network, hosts=tuple(started))
