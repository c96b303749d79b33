import asyncio
from unittest.mock import AsyncMock

import httpx
import pytest

from plainweb.proxy.reach import Reach
from plainweb.proxy.server import serve
from plainweb.service.access import with_token
from plainweb.settings import load_settings


@pytest.mark.parametrize(("fault", "status"), [(None, 502), (RuntimeError, 500)])
def test_nothing_is_reached_when_the_early_check_passes_wrongly_or_fails(monkeypatch, plain_origin, fault, status):
    """It passes wrongly for a name that resolves to a public address first, and to a private one next."""
    monkeypatch.setattr(Reach, "check", AsyncMock(side_effect=fault))
    monkeypatch.setenv("no_proxy", "*")
    settings, url = load_settings({"listen": "127.0.0.1:0", "token": "hush", "workers": 1}), plain_origin.serve()

    async def main():
        async with serve(settings) as server, httpx.AsyncClient(proxy=with_token(server.url, settings)) as client:
            assert (await client.get(url, timeout=30)).status_code == status
            with pytest.raises((httpx.ConnectError, httpx.ProxyError)):
                await client.get(url.replace("http:", "https:"), timeout=30)

    connections = []
    monkeypatch.setattr(plain_origin, "verify_request", lambda *arguments: connections.append(arguments))
    asyncio.run(main())
    assert connections == []
