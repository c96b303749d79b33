import random
from ipaddress import IPv4Address, IPv6Address, ip_network

import pytest

from plainweb.service.addresses import AddressPolicy


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 192.0.0.9
    198.18.0.1 240.0.0.1 168.63.129.16 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::7f00:1 ::ffff:0:7f00:1
    64:ff9b:1::808:808 2001::1 2001:db8::1 localhost 2130706433 0x7f.1 010.0.0.1""".split(),
)
def test_what_is_not_global_is_refused(address):
    assert not AddressPolicy().allows(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "64:ff9b::808:808", "::ffff:8.8.8.8"])
def test_what_is_global_is_allowed(address):
    assert AddressPolicy().allows(address)


def test_allow_private_opens_its_range_alone():
    policy = AddressPolicy([ip_network("10.1.0.0/16"), ip_network("fd00::/8")])
    assert list(map(policy.allows, ["10.1.9.9", "fd00::1", "10.2.0.1", "::1"])) == [True, True, False, False]


def test_an_ipv4_address_is_judged_alike_inside_any_ipv6_one():
    chance, policy = random.Random(1), AddressPolicy([ip_network("10.0.0.0/9")])
    for _ in range(500):
        inner = chance.choice([10, 127, 100, 172, 224, chance.randrange(256)]) << 24 | chance.getrandbits(24)
        carriers = [0xFFFF << 32 | inner, 0x64FF9B << 96 | inner, 0x2002 << 112 | inner << 80 | 1]
        assert {policy.allows(str(IPv6Address(each))) for each in carriers} == {policy.allows(str(IPv4Address(inner)))}
