import subprocess

import pytest

from tests.support.gateway import BIN, MARKDOWN, clean_environment, wait_for
from tests.support.origin import FRESH


@pytest.fixture
def user(bench_gateway, rules_folder):
    with bench_gateway.unlocked() as client:
        yield client


@pytest.fixture
def opened(user, story):
    return user.post("/workbench/open/file", content=story).json()


@pytest.fixture
def ask(user, opened):
    return lambda action, **body: user.post(f"/workbench/pages/{opened['id']}/{action}", json=body)


def test_every_route_needs_the_secret_and_refuses_another_site(bench_gateway, user, opened):
    page = f"/workbench/pages/{opened['id']}"
    posts = ["/workbench/recent", "/workbench/open/demo", f"{page}/try", f"{page}/save"]
    for method, path in [("GET", "/workbench"), ("GET", f"{page}/preview"), *(("POST", path) for path in posts)]:
        assert bench_gateway.request(path, method).status_code == 403
        assert user.request(method, path, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403


def test_a_url_is_fetched_under_the_address_policy(gateway, plain_origin):
    with gateway.unlocked() as user:
        assert user.post("/workbench/open/url", json={"url": plain_origin.serve()}).status_code == 403
    assert not plain_origin.requests


def test_a_page_seen_through_the_proxy_opens_without_a_second_fetch(bench_gateway, user, plain_origin):
    with bench_gateway.client() as client:
        client.get(url := plain_origin.serve(headers=FRESH), headers=MARKDOWN)
    seen = next(page for page in user.post("/workbench/recent").json() if page["url"] == url)
    assert user.post("/workbench/open/recent", json={"id": seen["id"]}).json()["url"] == url
    assert plain_origin.hits(url) == 1


def test_what_cannot_be_opened_says_why(user, plain_origin):
    markdown = plain_origin.serve("# Tides", headers={"Content-Type": "text/markdown"})
    for path, arguments, cause in [
        ("open/url", {"json": {"url": markdown}}, "rules work on HTML"),
        ("open/url", {"json": {"url": "tides"}}, "whole http or https address"),
        ("open/url", {"json": {}}, "url: Field required"),
        ("open/file", {"content": "<p>Tides"}, "Type its address"),
        ("open/recent", {"json": {"id": "gone"}}, "no longer"),
        ("pages/gone/try", {"json": {"text": ""}}, "no longer open"),
    ]:
        assert cause in user.post(f"/workbench/{path}", **arguments).json()["error"]


def test_a_saved_rule_passes_the_command_lines_test_and_is_in_force(bench_gateway, ask, opened, rules_folder, story):
    saved = ask("save", text=opened["text"] + "remove: .pitch  # Sells tables\n").json()
    assert (rules_folder / "news-example-org.yaml").read_text() == saved["text"]
    assert "# Sells tables" in saved["text"]
    command = [BIN / "plainweb", "rules", "test", rules_folder]
    done = subprocess.run(command, env=clean_environment(PLAINWEB_HOME=bench_gateway.home), capture_output=True)
    assert (done.returncode, b"1 test" in done.stdout) == (0, True)
    page = {"url": opened["url"], "html": story}
    wait_for(lambda: "we sell" not in bench_gateway.request("/rewrite", "POST", json=page).json()["markdown"])


def test_a_second_save_renews_its_own_test_but_not_one_that_was_edited(ask, opened):
    text = ask("save", text=opened["text"]).json()["text"]
    text = ask("save", text=text + "content: h1\n").json()["text"]
    assert ask("test", text=text).json() == {"count": 1, "failures": []}
    edited = text.replace("    contains:\n", "    contains:\n      - Neap tides\n")
    assert ask("save", text=edited).json()["text"] == edited != text
    [(line, failure)] = ask("test", text=edited).json()["failures"]
    assert ("- url:" in edited.split("\n")[line - 1], "Neap tides" in failure) == (True, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("news-example-org", "../outside"),
        ("news-example-org", ".hidden"),
        ("news.example.org", "other.example.org"),
        ("version: 1", "content: .missing"),
        ("version: 1", "remove: ['a[']"),
    ],
)
def test_a_rule_that_could_not_work_is_not_saved(ask, opened, rules_folder, old, new):
    assert ask("save", text=opened["text"].replace(old, new)).status_code in (400, 422)
    assert not [*rules_folder.parent.rglob("*.yaml"), *rules_folder.rglob("*.html")]


def test_a_job_that_never_ends_is_killed_and_the_page_stays_open(start_gateway):
    with start_gateway("--convert-timeout", 3).unlocked() as user:
        page = user.post("/workbench/open/file?url=https://a.org/", content="<div>" * 200 + "<p>Tides").json()
        path = f"/workbench/pages/{page['id']}"
        slow = user.post(f"{path}/match", json={"selector": "b " + "div " * 20 + "p"})
        assert "convert_timeout" in slow.json()["error"]
        assert "Tides" in user.post(f"{path}/try", json={"text": page["text"]}).json()["markdown"]
