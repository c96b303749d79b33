"""Rendering through each door, with real Chromium."""

import asyncio
import os
import subprocess

import pytest
from mcp import Client

from plainweb.mcp_server import create_server
from plainweb.service.converter import Converter
from plainweb.service.rendering import renderer
from plainweb.settings import load_settings
from tests.support.apps import ARTICLE, NO_SANDBOX, PROSE, app, front_matter, notice, shell, showing
from tests.support.gateway import BIN, MARKDOWN, clean_environment
from tests.support.origin import LONG_PAGE, PAGE


def browser_visits(origin, url):
    return sum(url.endswith(each.target) and "Chrome" in each.headers["User-Agent"] for each in origin.requests)


def counting(origin, html):
    """A script that shows `html`, and a function that says how often it ran."""
    ran = origin.serve("", status=204)
    return f"fetch('{ran}', {{method: 'POST'}}); {html}", lambda: origin.hits(ran)


def test_a_shell_is_rendered_through_each_http_door(rendering_gateway, origin, read):
    url, _ = app(origin)
    with rendering_gateway.client() as client:
        proxied = client.get(url, headers=MARKDOWN)
    posted = rendering_gateway.request("/rewrite", "POST", json={"url": url}).json()["markdown"]
    assert proxied.text == read(url) == posted
    assert PROSE.strip() in posted
    assert (front_matter(posted)["url"], notice(posted)) == (url, "")
    assert "render;dur=" in proxied.headers["Server-Timing"]
    assert all(each.headers["User-Agent"].startswith("plainweb/") for each in origin.requests[1:])


def test_mcp_renders(origin, origin_ca_file, chromium):
    given = {"upstream_ca": origin_ca_file, "allow_private": "127.0.0.1", "chromium_sandbox": False, "workers": 1}

    async def main():
        async with Converter(load_settings(given)) as converter, Client(create_server(converter)) as client:
            return await client.call_tool("read_page", {"url": app(origin)[0]})

    assert PROSE.strip() in asyncio.run(main()).content[0].text


def test_convert_renders_the_users_own_url_at_its_route(plain_origin, chromium, tmp_path):
    url = plain_origin.serve(shell(f"show(`{ARTICLE}<p>The route is ${{location.hash.slice(2)}}.</p>`)"))
    command = [BIN / "plainweb", "convert", f"{url}#/pilots", NO_SANDBOX]
    done = subprocess.run(command, env=clean_environment(PLAINWEB_HOME=tmp_path), capture_output=True, text=True)
    assert ("The route is pilots." in done.stdout, done.stderr, done.returncode) == (True, "", 0)


def test_auto_leaves_a_full_page_alone_and_the_caller_beats_the_rule(rendering_gateway, origin, read):
    page = PAGE.replace("</main>", f"</main><script>document.querySelector('main').innerHTML += '{ARTICLE}'</script>")
    url = origin.serve(page)
    assert "pilot boat" not in read(url)
    assert browser_visits(origin, url) == 0
    assert "pilot boat" in read(f"{url}?ai-render=1")
    ruled = origin.serve(page, path="/ruled")
    (rendering_gateway.home / "rules/a.yaml").write_text(
        "match: {hosts: [localhost], paths: [/ruled]}\noptions: {render: '1'}"
    )
    rendering_gateway.wait_for_log("Reloaded the rules")
    assert "pilot boat" in read(ruled)
    assert "pilot boat" not in read(f"{ruled}?ai-render=0")


def test_credentials_stop_auto_and_never_reach_the_browser(rendering_gateway, origin):
    url, _ = app(origin)
    with rendering_gateway.client(headers=MARKDOWN | {"Cookie": "who=ann", "Authorization": "Bearer ann"}) as client:
        link = notice(client.get(url).text).split()[-1]
        assert browser_visits(origin, url) == 0
        asked = client.get(link).text
    assert "pilot boat" in asked
    assert "without your cookies" in notice(asked)
    assert sum("ann" in str(each.headers) for each in origin.requests) == 2


def test_only_a_get_that_returned_200_is_rendered(rendering_gateway, origin):
    page = showing(ARTICLE)
    supplied = {"url": origin.serve(page), "html": page, "render": "1"}
    with rendering_gateway.client(headers=MARKDOWN | {"X-AI-Render": "1"}) as client:
        texts = [client.post(origin.serve(page)).text, client.get(origin.serve(page, 404)).text]
    for text in [*texts, rendering_gateway.request("/rewrite", "POST", json=supplied).json()["markdown"]]:
        assert "only for a GET" in notice(text)
        assert "render=1" not in notice(text)
    assert len(origin.requests) == 2


@pytest.mark.parametrize("headers", [{"Cache-Control": "max-age=600"}, {}])
def test_page_two_is_not_rendered_again(origin, read, rendering_gateway, headers):
    data = origin.serve(LONG_PAGE, headers=headers)
    script, runs = counting(origin, f"fetch('{data}').then((r) => r.text()).then(show)")
    first = read(origin.serve(shell(script), headers=headers) + "?ai-max-tokens=400")
    second = read(front_matter(first)["next"].removeprefix(f"{rendering_gateway.url}/"))
    assert (front_matter(second)["page"][:2], notice(second), runs()) == ("2 ", "", 1)
    assert origin.hits(data) == (1 if headers else 2)


def test_changed_data_is_rendered_anew_in_a_fresh_context(origin, read):
    data = origin.serve(ARTICLE, headers={"Cache-Control": "no-store", "Set-Cookie": "a=1"}, path="/data")
    script = f"""const seen = document.cookie + localStorage.length; localStorage.a = 1;
        fetch('{data}').then((r) => r.text()).then((html) => show(`${{html}}<p>It had seen ${{seen}} before.</p>`))"""
    url = origin.serve(shell(script), headers={"Cache-Control": "max-age=600"})
    assert "pilot boat" in read(url)
    origin.serve(ARTICLE.replace("pilot boat", "tug"), path="/data")
    assert all(words in read(url) for words in ("The tug", "seen 0 before"))


def test_a_script_that_leaves_for_another_page_is_followed(origin, read):
    target = origin.serve(showing(f"{ARTICLE}<p>Read the <a href='more'>tide tables</a> too.</p>"), path="/docs/a")
    text = read(origin.serve(shell(f"setTimeout(() => location = '{target}', 200)")))
    assert front_matter(text)["url"] == target
    assert f"({origin.url}/docs/more)" in text


def test_a_page_that_hangs_comes_back_and_frees_its_place(start_gateway, origin, chromium):
    gateway = start_gateway("--allow-private", "127.0.0.1", NO_SANDBOX, "--render-timeout", 6, "--render-pages", 1)
    hung = gateway.request("/" + origin.serve(shell("for (;;);")))
    assert (hung.status_code, "render_timeout" in notice(hung.text), "render=1" in hung.text) == (200, True, False)
    assert "pilot boat" in gateway.request("/" + app(origin)[0]).text


def test_each_obstacle_names_its_cure(monkeypatch, chromium, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert NO_SANDBOX in renderer.obstacle(load_settings())
    assert renderer.obstacle(load_settings({"chromium_sandbox": False})) is None
    assert "chromium setting" in renderer.obstacle(load_settings({"chromium": tmp_path / "none"}))
    monkeypatch.setattr(renderer, "find_spec", lambda _: None)
    assert "plainweb[browser]" in renderer.obstacle(load_settings())


def test_a_chromium_that_does_not_start_leaves_a_notice(start_gateway, origin, program):
    gateway = start_gateway("--allow-private", "127.0.0.1", NO_SANDBOX, "--chromium", program("false"))
    text = gateway.request("/" + app(origin)[0]).text
    assert ("did not start" in notice(text), "render=1" in text) == (True, False)
