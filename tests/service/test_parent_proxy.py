import os

import pytest

from plainweb.service.parent_proxy import parent_for
from plainweb.settings import Settings, SettingsError


@pytest.fixture
def choose(monkeypatch):
    def parent(url, parent_proxy=None, **variables):
        monkeypatch.setattr(os, "environ", variables | {"PLAINWEB_HOME": os.environ["PLAINWEB_HOME"]})
        return parent_for(url, Settings(parent_proxy=parent_proxy))

    return parent


@pytest.mark.parametrize(
    ("url", "given", "expected"),
    [
        ("https://a.org", {}, None),
        ("https://a.org", {"HTTPS_PROXY": "p:3128"}, "http://p:3128"),
        ("https://a.org", {"HTTPS_PROXY": "http://p/", "parent_proxy": "https://u:x@q"}, "https://u:x@q"),
        ("https://a.org", {"http_proxy": "http://p"}, None),
        ("http://a.org", {"http_proxy": "http://p", "HTTPS_PROXY": "http://q"}, "http://p"),
        ("http://a.org", {"HTTPS_PROXY": "http://q", "ALL_PROXY": "socks5://r"}, "http://q"),
        ("https://a.org", {"HTTPS_PROXY": "http://localhost:8080"}, None),
        ("https://a.org", {"HTTPS_PROXY": "http://localhost:8081"}, "http://localhost:8081"),
    ],
)
def test_which_parent(choose, url, given, expected):
    assert choose(url, **given) == expected


@pytest.mark.parametrize(
    ("no_proxy", "exempt", "proxied"),
    [
        ("x.org, a.org", "www.a.org", "data.org"),
        ("*.a.org", "www.a.org", "a.org.uk"),
        ("a.org:443", "a.org", "a.org:444"),
        ("10.0.0.0/8", "10.1.2.3", "11.1.2.3"),
        ("::1", "[::1]:9", "[::2]"),
    ],
)
def test_no_proxy(choose, no_proxy, exempt, proxied):
    assert choose(f"https://{exempt}/", "http://p", NO_PROXY=no_proxy) is None
    assert choose(f"https://{proxied}/", "http://p", NO_PROXY=no_proxy) == "http://p"
    assert choose(f"https://{proxied}/", "http://p", NO_PROXY=f"{no_proxy},*") is None


@pytest.mark.parametrize(
    "proxy", ["socks5://u:secret@p:1080", "http://u:secret@p:port", "http://u:secret@", "http://["]
)
def test_a_bad_parent_is_refused_without_its_password(choose, proxy):
    with pytest.raises(SettingsError, match="HTTPS_PROXY") as raised:
        choose("https://a.org", HTTPS_PROXY=proxy)
    assert "secret" not in str(raised.value)
