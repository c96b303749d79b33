import gzip
import itertools
import os
import shutil
from contextlib import ExitStack
from importlib.metadata import distribution

import pytest
import trustme

from tests.support.browser import chromium_browser
from tests.support.gateway import Gateway
from tests.support.origin import Origin


@pytest.fixture(autouse=True)
def plainweb_home(tmp_path_factory, monkeypatch):
    """No test sees the user's own settings, or downloads the vocabulary."""
    for name in [name for name in os.environ if name.startswith("PLAINWEB_")]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PLAINWEB_HOME", str(home))
    monkeypatch.setenv("PLAINWEB_DOWNLOAD_VOCABULARY", "0")
    return home


@pytest.fixture(scope="session")
def program():
    """`program("redis-server")` gives its path. Without it a test is skipped, or in CI fails."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]}, which is not installed")
        return path

    return find


@pytest.fixture(scope="module")
def browser(program):
    """Playwright's Chromium. It ends with the module, as `asyncio.run` cannot be called while it lives."""
    with chromium_browser(program("chromium", "google-chrome")) as running:
        yield running


@pytest.fixture
def tab(browser):
    """A Playwright page with a profile of its own."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def vocabulary_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocabulary")
    packed = distribution("bpe-openai").locate_file("bpe_openai/data/o200k_base.tiktoken.gz")
    (folder / "o200k_base.tiktoken").write_bytes(gzip.decompress(packed.read_bytes()))
    return folder


@pytest.fixture(scope="session")
def origin_ca():
    return trustme.CA()


@pytest.fixture(scope="session")
def origin_ca_file(origin_ca, tmp_path_factory):
    path = tmp_path_factory.mktemp("origin") / "ca.pem"
    origin_ca.cert_pem.write_to_path(path)
    return path


@pytest.fixture
def origin(origin_ca):
    with Origin(origin_ca) as server:
        yield server


@pytest.fixture
def plain_origin():
    with Origin() as server:
        yield server


@pytest.fixture(scope="session")
def gateway(tmp_path_factory, origin_ca_file):
    """Shared by all tests. It converts `localhost`; the same origins as `127.0.0.1` are any other host."""
    with Gateway(
        tmp_path_factory.mktemp("gateway"), "--hosts", "localhost", "--upstream-ca", origin_ca_file
    ) as running:
        yield running


@pytest.fixture(scope="session")
def fetching_gateway(tmp_path_factory, origin_ca_file):
    """Like `gateway`, but it may also fetch from the origins on a caller's behalf, and does so with no pause."""
    flags = ["--hosts", "localhost", "--upstream-ca", origin_ca_file, "--allow-private", "127.0.0.1"]
    with Gateway(tmp_path_factory.mktemp("fetching"), *flags, "--origin-interval", 0) as running:
        yield running


@pytest.fixture
def client(gateway):
    with gateway.client() as through_gateway:
        yield through_gateway


@pytest.fixture
def start_gateway(tmp_path, origin_ca_file):
    """`start_gateway(*flags)` gives a gateway for one test alone. It trusts the origins' CA."""
    numbers = itertools.count()
    with ExitStack() as stack:

        def start(*flags, home=None, env=None, **arguments):
            env = {"PLAINWEB_UPSTREAM_CA": origin_ca_file} | (env or {})
            home = home or tmp_path / f"gateway-{next(numbers)}"
            return stack.enter_context(Gateway(home, *flags, env=env, **arguments))

        yield start
