import socket
import subprocess
import sys
from importlib.metadata import version

from tests.support.gateway import BIN, clean_environment


def test_no_command_shows_the_commands(cli):
    result = cli()
    assert result.status == 2
    assert "convert" in result.err


def test_version(cli):
    assert cli("--version").out == f"plainweb {version('plainweb')}\n"


def test_converting_a_file_imports_only_what_it_needs(plainweb_home):
    (plainweb_home / "config.yaml").write_text("workers: 2\nrobots: no\nhosts: example.org\nconvert_timeout: 5")
    script = "import sys, plainweb.cli; plainweb.cli.main(['convert', '-']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], input="<p>Tides", text=True).split()
    assert "Tides" in loaded
    assert not {"mitmproxy", "fastapi", "httpx", "rich", "pebble", "tiktoken", "pydantic", "numpy"} & {*loaded}


def test_the_list_of_commands_does_not_load_the_converter():
    script = "import sys, plainweb.cli; plainweb.cli.main([]); print(*sys.modules)"
    assert "plainweb.pipeline" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_a_port_in_use_is_named_with_no_flag_that_plainweb_lacks(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [BIN / "plainweb", "serve", "--listen", f"127.0.0.1:{taken.getsockname()[1]}"]
        env = clean_environment(PLAINWEB_HOME=tmp_path)
        said = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60).stderr
    assert "already in use" in said
    assert "--mode" not in said and " \n" not in said
