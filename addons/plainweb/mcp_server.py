"""The reading tools over MCP."""

from importlib.metadata import version
from typing import Any, NamedTuple

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from plainweb.errors import OptionError, PlainwebError
from plainweb.service.arguments import FIELDS, parse_arguments, schema
from plainweb.service.converter import Converter
from plainweb.service.negotiation import Door, Form
from plainweb.service.reading import read_url
from plainweb.settings import Settings

PAGE_TOKENS = 5000
_DOOR = Door(read_call="read_page", outline_call="outline_page", max_tokens=PAGE_TOKENS)
_ARGUMENTS = [name for name in FIELDS if name not in ("html", "chunk_tokens")]


class _Tool(NamedTuple):
    form: Form
    description: str


_TOOLS = {
    "read_page": _Tool(
        "markdown",
        f"Read a web page's main content as Markdown, {PAGE_TOKENS} tokens at a time unless max_tokens is given. "
        "If there is more, `next` in the front matter gives the arguments that get it. To spend fewer tokens on a "
        "long page, pass a question as q, or a section from outline_page.",
    ),
    "outline_page": _Tool("outline", "List a web page's headings, each with its size and a section id for read_page."),
}


def create_server(converter: Converter) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=True)
        return types.ListToolsResult(
            tools=[
                types.Tool(name=name, description=tool.description, input_schema=schema(_ARGUMENTS), annotations=hints)
                for name, tool in _TOOLS.items()
            ]
        )

    async def call_tool(_: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in _TOOLS:
                raise OptionError(f"There is no tool {call.name!r:.80}. Valid tools: {', '.join(_TOOLS)}.")
            arguments = parse_arguments(call.arguments or {}, _TOOLS[call.name].form, _DOOR, _ARGUMENTS)
            reading = await read_url(converter, arguments.url, arguments.ask)
            assert reading.converted, "a door that pages always has a document"
            text, failed = reading.converted.markdown.decode(), reading.source.status >= 400
        except PlainwebError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server("plainweb", version=version("plainweb"), on_list_tools=list_tools, on_call_tool=call_tool)


async def serve_stdio(settings: Settings) -> None:
    """Serve until the client closes standard input."""
    # The streams come first, so that no worker inherits them.
    async with stdio_server() as (incoming, outgoing), Converter(settings).serving() as converter:
        server = create_server(converter)
        await server.run(incoming, outgoing, server.create_initialization_options())
