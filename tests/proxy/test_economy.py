import asyncio
import os

import httpx
from mitmproxy.utils import typecheck

from plainweb.proxy.economy import READ_BYTES
from plainweb.proxy.server import serve
from plainweb.settings import load_settings


def test_mitmproxy_reads_in_large_pieces_and_checks_no_types(monkeypatch, plain_origin):
    download, sizes, checked = os.urandom(3 * READ_BYTES), set(), []
    url = plain_origin.serve(download, headers={"Content-Type": "application/zip"})
    read = asyncio.StreamReader.read

    async def main():
        async with serve(load_settings({"listen": "127.0.0.1:0", "workers": 1})) as server:
            monkeypatch.setattr(asyncio.StreamReader, "read", lambda self, size: sizes.add(size) or read(self, size))
            monkeypatch.setattr(typecheck, "check_option_type", lambda name, *_: checked.append(name))
            async with httpx.AsyncClient(proxy=server.url, trust_env=False) as client:
                assert (await client.get(url)).content == download

    asyncio.run(main())
    assert READ_BYTES in sizes
    assert "http_version" not in checked
