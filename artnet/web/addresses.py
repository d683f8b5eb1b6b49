"""Which addresses belong to the public internet, where a page may send the crawler."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special-purpose blocks that some releases of Python call global.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")))


@lru_cache(maxsize=4096)
def is_public(ip: str) -> bool:
    """Tell whether an IP address is a public one. Whatever is not an address is not.

    An IPv6 address that wraps an IPv4 address is judged by the one inside.
    """
    try:
        address = ip_address(ip.strip("[]"))
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if inner := _wrapped(address):
            address = inner
        elif address not in _GLOBAL_UNICAST:
            return False
    special = address.is_multicast or any(address in block for block in _SPECIAL)
    return address.is_global and not special


def _wrapped(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour
