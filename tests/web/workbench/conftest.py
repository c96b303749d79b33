import pytest

from tests.support.gateway import Gateway

STORY = """<!doctype html><html><head><title>Spring tides</title>
<link rel="canonical" href="https://news.example.org/tides"></head><body>
<nav><a href="/">Harbour News</a> <a href="/shop">Visit the gift shop</a></nav>
<div class="css-1x2y3z story"><h1>Spring tides</h1>
<p id="lead">The moon pulls the sea towards it twice a day, and the pilots plan <em>every crossing</em> around that.</p>
<p>When sun and moon stand in one line, the water climbs the harbour wall further than on any other day.</p>
<p class="pitch">Those who sail these waters should carry a table of the tides, and we sell a fine one.</p>
<p>A week later the two pull against each other, and the sea hardly seems to move at all.</p></div>
<footer><p class="legal">Copyright of the Harbour Press</p></footer></body></html>"""


@pytest.fixture(scope="session")
def story():
    return STORY


@pytest.fixture(scope="module")
def bench_gateway(tmp_path_factory):
    """A gateway apart, as these tests save rules."""
    flags = ["--hosts", "localhost", "--allow-private", "127.0.0.1", "--origin-interval", 0]
    with Gateway(tmp_path_factory.mktemp("workbench"), *flags) as running:
        yield running


@pytest.fixture
def rules_folder(bench_gateway):
    (folder := bench_gateway.home / "rules").mkdir(exist_ok=True)
    yield folder
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        path.unlink()
