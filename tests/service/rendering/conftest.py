import pytest

from tests.support.apps import NO_SANDBOX
from tests.support.gateway import Gateway


@pytest.fixture(scope="session")
def chromium(program):
    return program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def rendering_gateway(tmp_path_factory, origin_ca_file, chromium):
    """It may reach 127.0.0.1, and no other loopback address."""
    flags = ["--hosts", "localhost", "--upstream-ca", origin_ca_file, "--allow-private", "127.0.0.1", NO_SANDBOX]
    with Gateway(tmp_path_factory.mktemp("rendering"), *flags, "--origin-interval", 0) as running:
        yield running


@pytest.fixture
def read(rendering_gateway):
    return lambda url, **headers: rendering_gateway.request(f"/{url}", headers=headers).text
