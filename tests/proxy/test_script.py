import subprocess

from tests.support.gateway import BIN, MARKDOWN, ROOT, clean_environment
from tests.support.origin import FRESH, LONG_PAGE, PAGE


def mitmdump(folder, *settings):
    listen = ["--listen-host", "127.0.0.1", "--listen-port", "0"]
    options = [word for setting in (f"confdir={folder}", *settings) for word in ("--set", setting)]
    return [BIN / "mitmdump", "-s", ROOT / "addons" / "gateway.py", *listen, *options]


def test_the_addon_in_a_stock_mitmdump(start_gateway, origin, plain_origin, tmp_path, program):
    command = mitmdump(tmp_path, "plainweb_hosts=localhost", "plainweb_force=false", "plainweb_origin_timeout=1")
    env = {"PYTHONUNBUFFERED": 1, "PLAINWEB_FORCE": 1}
    gateway = start_gateway(command=command, env=env, ca=tmp_path / "mitmproxy-ca-cert.pem")
    with gateway.client() as client:
        for server in (origin, plain_origin):
            assert "# Tides" in client.get(server.serve(), headers=MARKDOWN).text
            assert client.get(server.serve()).text == PAGE
            url = server.serve(LONG_PAGE, headers=FRESH)
            assert "`buoys`" in client.get(f"{url}?ai=outline").text
            assert client.get(f"{url}?ai=json").json()["title"] == "Harbour guide"
            assert server.hits(url) == 1

    # curl speaks HTTP/2 to a stock mitmproxy.
    curl = [program("curl"), "-sS", "-x", gateway.url, "--cacert", gateway.ca, "-H", "Accept: text/markdown"]
    urls = [origin.route(lambda handler: handler.stall()), origin.serve()]
    output = subprocess.check_output([*curl, *urls], text=True, env=clean_environment())
    assert "origin_timeout" in output
    assert "# Tides" in output
    assert gateway.stop() == 0
    assert "Traceback" not in gateway.log


def test_a_bad_setting_stops_mitmdump(tmp_path):
    command, env = mitmdump(tmp_path, "plainweb_workers=many"), clean_environment(PLAINWEB_HOME=tmp_path)
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "cannot use 'many'" in done.stdout + done.stderr
