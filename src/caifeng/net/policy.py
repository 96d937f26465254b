"""Which addresses may be dialled."""

from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")  # only partly non-global before Python 3.11.10


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    if address in _NAT64:
        return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
    if wrapped := address.ipv4_mapped or address.sixtofour:
        return is_public(wrapped)
    return address in _GLOBAL_UNICAST and address.is_global


@dataclass(frozen=True, slots=True)
class AddressPolicy:
    """Public addresses only, but for the hosts and ranges that the operator names."""

    hosts: frozenset[str] = frozenset()
    ranges: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def allowing(cls, names: Iterable[str]) -> Self:
        hosts, ranges = set(), []
        for name in names:
            try:
                ranges.append(ip_network(name, strict=False))
            except ValueError:
                hosts.add(name.lower().removeprefix("www."))
        return cls(frozenset(hosts), tuple(ranges))

    def trusts(self, host: str) -> bool:
        return host.removeprefix("www.") in self.hosts

    def permits(self, address: str) -> bool:
        parsed = ip_address(address)
        return is_public(parsed) or any(parsed in allowed for allowed in self.ranges)

    def permits_unresolved(self, host: str) -> bool:
        """What can still be told of a host that a proxy will resolve."""
        try:
            return self.permits(host)
        except ValueError:
            last_label = host.rstrip(".").rpartition(".")[2]
            # A proxy may read 0x7f.1 or 2130706433 as an address, and a single label as an intranet name.
            return "." in host.rstrip(".") and last_label != "localhost" and not last_label[:1].isdigit()
