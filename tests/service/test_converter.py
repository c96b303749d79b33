import asyncio
import shutil
import socket

from plainweb.service.converter import Converter
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source
from plainweb.service.upkeep import Upkeep
from plainweb.settings import load_settings
from tests.support.gateway import MARKDOWN, wait_for
from tests.support.origin import PAGE

RULE = "version: 1\nname: tides\nmatch: {hosts: [localhost]}\nremove: ['%s']\n"


def test_rule_edits_apply_without_a_restart(start_gateway, plain_origin):
    gateway, url = start_gateway(), plain_origin.serve()
    rule = gateway.home / "rules" / "tides.yaml"
    with gateway.client(headers=MARKDOWN) as client:
        assert client.get(url).text == PAGE
        rule.write_text(RULE % ".aside")
        wait_for(lambda: client.get(url).text != PAGE)
        assert "Spring tides" not in client.get(url).text
        assert "markdown" not in plain_origin.last.headers["Accept"]
        gateway.wait_for_log("rule=tides")

        rule.write_text(RULE % "p[")
        gateway.wait_for_log(r"tides\.yaml:4")
        text = client.get(url).text
        assert "The moon" in text
        assert "Spring tides" not in text


def test_counts_become_exact_when_the_vocabulary_arrives(vocabulary_folder, monkeypatch):
    settings = load_settings({"download_vocabulary": True, "workers": 1})

    async def main():
        arrive = asyncio.Event()

        async def download(_):
            await arrive.wait()
            return shutil.copytree(vocabulary_folder, settings.vocabulary)

        monkeypatch.setattr(Upkeep, "_download_vocabulary", download)
        async with Converter(settings).serving() as converter, asyncio.timeout(60):
            assert (await converter.present(Source(PAGE.encode()), Ask())).tokens_estimated
            arrive.set()
            while (await converter.present(Source(PAGE.encode()), Ask())).tokens_estimated:
                await asyncio.sleep(0.05)

    asyncio.run(main())


def test_estimates_are_marked_and_exact_counts_are_not(gateway, start_gateway, vocabulary_folder):
    assert gateway.request("/demo?ai=1").headers["X-Markdown-Tokens-Estimated"] == "true"
    exact = start_gateway("--vocabulary", vocabulary_folder).request("/demo?ai=1")
    assert "X-Markdown-Tokens-Estimated" not in exact.headers
    assert int(exact.headers["X-Markdown-Tokens"]) > 0


def test_a_download_that_hangs_or_fails_holds_nothing_up(start_gateway):
    with socket.create_server(("127.0.0.1", 0)) as silent_proxy:
        silent_proxy.settimeout(60)
        env = {"HTTPS_PROXY": f"http://127.0.0.1:{silent_proxy.getsockname()[1]}"}
        hanging = start_gateway("--download-vocabulary", env=env)
        with silent_proxy.accept()[0]:
            assert hanging.request("/demo?ai=1").headers["X-Markdown-Tokens-Estimated"] == "true"
            assert hanging.stop() == 0
        failing = start_gateway("--download-vocabulary", env=env)
        silent_proxy.accept()[0].close()
        failing.wait_for_log("counts are estimates")


def test_a_full_queue_refuses_at_once_and_then_recovers():
    async def main():
        async with Converter(load_settings({"workers": 1, "max_queue": 2})).serving() as converter:
            *served, refused = await asyncio.gather(*(converter.run(int, n) for n in "1234"), return_exceptions=True)
            assert served == [1, 2, 3]
            assert (refused.status, refused.retry_after) == (503, 1)
            assert await converter.run(int, "5") == 5

    asyncio.run(main())
