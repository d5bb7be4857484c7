"""Reads files within the given folder, on stdio. The low-level API has no resources or prompts unless told to."""

import sys
from pathlib import Path

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.types import TextContent, Tool

FOLDER = Path(sys.argv[1]).resolve()
server = Server("reader")


@server.list_tools()
async def list_tools() -> list[Tool]:
    schema = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
    return [Tool(name="read_file", description="Reads a text file.", inputSchema=schema)]


@server.call_tool()
async def read_file(_name: str, arguments: dict[str, str]) -> list[TextContent]:
    # Resolved first, so that neither ".." nor a link leads out.
    file = (FOLDER / arguments["path"]).resolve()
    if not file.is_relative_to(FOLDER):
        raise PermissionError(f"{arguments['path']} is outside the folder")
    return [TextContent(type="text", text=file.read_text(encoding="utf-8"))]


async def serve() -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


anyio.run(serve)
