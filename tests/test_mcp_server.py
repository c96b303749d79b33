import ast
import asyncio

import yaml
from mcp import Client, StdioServerParameters

from plainweb.options import OPTIONS
from tests.support.gateway import BIN, clean_environment
from tests.support.origin import LONG_PAGE, TOPICS, Origin


def test_the_tools_through_the_sdks_client(plainweb_home, plain_origin):
    flags = ["mcp", "--allow-private", "127.0.0.1", "--origin-interval", "0", "--workers", "1"]
    env = clean_environment(PLAINWEB_HOME=plainweb_home)
    url = plain_origin.serve(LONG_PAGE.replace("write it down.", "write it down, " * 50))

    async def main():
        async with Client(StdioServerParameters(command=str(BIN / "plainweb"), args=flags, env=env)) as client:

            async def call(tool="read_page", failed=False, **arguments):
                result = await client.call_tool(tool, {"url": url} | arguments)
                assert result.is_error is failed, result
                return result.content[0].text

            for tool in (await client.list_tools()).tools:
                assert tool.input_schema["properties"].keys() >= {"url", *(spec.keyword for spec in OPTIONS)}

            pages = [await call(links="none")]
            while more := yaml.safe_load(pages[-1].split("---\n")[1]).get("next"):
                written = ast.parse(more, mode="eval").body
                pages.append(await call(written.func.id, **{each.arg: each.value.value for each in written.keywords}))
            assert len(pages) > 1
            assert "".join(pages).count("should look twice") == 8 * len(TOPICS)
            assert "notice" not in "".join(pages)

            assert 'read_page(url, section="ID")' in await call("outline_page")
            assert "on ferries" not in await call(section="buoys")
            assert "max_tokens" in await call(failed=True, max_tokens="many")
            assert "status: 404" in await call(failed=True, url=plain_origin.serve(status=404))
            text = plain_origin.serve("A line of the log.\n" * 5000, headers={"Content-Type": "text/plain"})
            assert "page: " in await call(url=text)
            with Origin(host="127.0.0.2") as inner:
                assert "allow_private" in await call(failed=True, url=inner.serve())
                assert inner.requests == []

    asyncio.run(main())
