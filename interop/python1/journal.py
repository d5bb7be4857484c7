"""A journal that prints to stdout: harmless on HTTP+SSE, and a fault on stdio. With a port, it serves the former."""

import sys

from mcp.server.fastmcp import FastMCP

entries: list[str] = []
server = FastMCP("journal", host="127.0.0.1")


@server.tool()
def write_entry(text: str) -> int:
    """Adds an entry, and returns its number."""
    entries.append(text)
    print(f"journal: {text}", flush=True)
    return len(entries)


if len(sys.argv) > 1:
    server.settings.port = int(sys.argv[1])
    server.run("sse")
else:
    server.run()
