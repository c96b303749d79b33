import subprocess
import sys
from importlib.metadata import version


def test_no_command_shows_the_commands(cli):
    result = cli()
    assert result.status == 2
    assert "convert" in result.err


def test_version(cli):
    assert cli("--version").out == f"plainweb {version('plainweb')}\n"


def test_converting_a_file_imports_no_server_or_client():
    script = "import sys, plainweb.cli; plainweb.cli.main(['convert', '-']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], input="<p>Tides", text=True).split()
    assert "Tides" in loaded
    assert not {"mitmproxy", "fastapi", "httpx", "rich", "pebble", "tiktoken"} & {*loaded}
