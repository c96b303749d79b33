import pytest

from plainweb.rules import RuleStore
from plainweb.service.hosts import EXEMPT_HOSTS, is_configured
from tests.support.gateway import ROOT


@pytest.mark.parametrize(
    ("patterns", "host", "configured"),
    [
        (["example.org"], "Example.org.", True),
        (["example.org"], "www.example.org", False),
        (["*.example.org"], "example.org", True),
        (["*.example.org"], "a.b.example.org", True),
        (["*.example.org"], "badexample.org", False),
        (["*", "!*.example.org"], "www.example.org", False),
        (["*"], "example.org", True),
        pytest.param(["*.example.org"], "a." * 121 + "example.org", True, id="the longest name"),
        pytest.param(["*"], "a." * 2000 + "org", False, id="too long for a name"),
        (["*", "!2001:db8::1"], "2001:DB8:0:0::1", False),
        (["*"], "pypi.org", False),
        (["pypi.org"], "pypi.org", True),
        ([], "en.wikipedia.org", True),
        (["!example.org"], "en.wikipedia.org", True),
        (["example.org"], "en.wikipedia.org", False),
        (["example.org"], "mine.example", True),
        (["!mine.example"], "mine.example", False),
    ],
)
def test_patterns(tmp_path, patterns, host, configured):
    (tmp_path / "mine.yaml").write_text("version: 1\nname: mine\nmatch: {hosts: [mine.example]}\nremove: [aside]\n")
    assert is_configured(host, patterns, RuleStore([tmp_path]).current) is configured


def test_the_exempt_hosts_are_published():
    page = (ROOT / "docs" / "gateway.md").read_text()
    assert [host for host in EXEMPT_HOSTS if f"`{host}`" not in page] == []
