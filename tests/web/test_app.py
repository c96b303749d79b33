import json
import os
import subprocess

from tests.support.gateway import MARKDOWN


def test_health_home_and_openapi(gateway):
    assert gateway.request("/health").json() == {"status": "ok"}
    assert gateway.request("/health", "HEAD").status_code == 200
    assert 'href="/demo?ai=1"' in gateway.request("/").text
    assert "/health" in gateway.request("/openapi.json").json()["paths"]


def test_the_certificate_is_served_without_its_key(gateway):
    served = gateway.request("/ca.pem").text
    assert served == gateway.ca.read_text()
    assert "PRIVATE" not in served


def test_the_demo_page_negotiates(gateway):
    assert gateway.request("/demo").headers["Content-Type"].startswith("text/html")
    page = gateway.request("/demo", headers=MARKDOWN)
    assert "|Green|75 °C|2|" in page.text
    assert "newsletter" not in page.text
    assert "No reader" not in page.text
    assert gateway.request("/demo?ai=1", headers={"If-None-Match": page.headers["ETag"]}).status_code == 304


def test_errors_are_markdown(gateway):
    for path, status in [("/missing", 404), ("/demo?ai=1&ai-images=big", 400)]:
        response = gateway.request(path)
        assert (response.status_code, response.headers["Content-Type"]) == (status, "text/markdown; charset=utf-8")


def test_a_wrong_path_or_method_is_told_the_right_one(gateway):
    assert "/https://example.org/page" in gateway.request("/example.org/page").text
    assert "takes POST, not GET" in gateway.request("/rewrite").text


def test_the_pac_file_routes_the_configured_hosts_alone(start_gateway, program, tmp_path):
    gateway = start_gateway("--hosts", "*.example.org", "--hosts", "!bank.example.org")
    hosts = ["example.org", "www.example.org", "bank.example.org", "example.com"]
    page = tmp_path / "pac.html"
    page.write_text(f"""<script>{gateway.request("/proxy.pac").text}
      const shExpMatch = (host, glob) => glob[0] === "*" ? host.endsWith(glob.slice(1)) : host === glob;
      document.write("<p>" + {json.dumps(hosts)}.map(host => FindProxyForURL("", host)) + "</p>")</script>""")
    flags = ["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND"] + ["--no-sandbox"] * (os.geteuid() == 0)
    chromium = [program("chromium", "google-chrome"), *flags, f"--user-data-dir={tmp_path / 'profile'}"]
    shown = subprocess.run([*chromium, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=90).stdout
    proxy = f"PROXY 127.0.0.1:{gateway.port}"
    assert f"<p>{proxy},{proxy},DIRECT,DIRECT</p>" in shown
