import asyncio
from ipaddress import ip_address

import pytest
from kit import Answer

from caifeng.net.client import Call, Client
from caifeng.net.policy import AddressPolicy, is_public
from caifeng.records import Problem

# Classified only: nothing here connects to them.
NOT_PUBLIC = (
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 100.127.255.255 0.0.0.0 224.0.0.1 240.0.0.1 "
    "255.255.255.255 192.0.0.8 198.18.0.1 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1 "
    "::ffff:100.64.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2002:c0a8:101:: 2001::1"
)
PUBLIC = "1.2.3.4 100.63.255.255 100.128.0.0 172.32.0.1 2400:3200::1 ::ffff:1.2.3.4 64:ff9b::1.2.3.4 2002:102:304::"


@pytest.mark.parametrize("address", [*NOT_PUBLIC.split(), *PUBLIC.split()])
def test_which_addresses_are_public(address):
    assert is_public(ip_address(address)) == (address in PUBLIC.split())


def test_the_allow_list_takes_hosts_and_ranges():
    policy = AddressPolicy.allowing(["OA.example", "10.1.0.0/16"])
    assert (policy.trusts("www.oa.example"), policy.trusts("other.oa.example")) == (True, False)
    assert (policy.permits("10.1.2.3"), policy.permits("10.2.0.1")) == (True, False)


@pytest.mark.parametrize("host", ["localhost", "a.localhost.", "intranet", "10.0.0.1", "0x7f.1", "2130706433", "::1"])
def test_what_is_refused_even_when_a_proxy_resolves_the_name(host):
    assert not AddressPolicy().permits_unresolved(host)
    assert AddressPolicy().permits_unresolved("library.example")


def send(policy, *urls):
    async def exchange():
        client = Client(policy)
        try:
            return [await client.send(Call(url, 1000, 30)) for url in urls]
        finally:
            await client.close()

    return asyncio.run(exchange())


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
def test_the_address_dialled_is_checked_whatever_names_it(serve, host):
    site = serve({"/": "hello"}, host=host)
    with pytest.raises(Problem) as refusal:
        send(AddressPolicy(), site.url)
    assert (refusal.value.note.code, site.log) == ("page.refused", [])


def test_a_cookie_goes_back_to_its_own_origin_alone(serve):
    one, other = serve({"/": Answer(headers={"Set-Cookie": "visit=1"})}), serve({"/": ""})
    send(AddressPolicy.allowing(["127.0.0.1"]), one.url, other.url, one.url)
    assert [asked.headers.get("cookie") for asked in (*one.log, *other.log)] == [None, "visit=1", None]
