"""A refund calculator with numeric defaults, on Streamable HTTP at the given port."""

import sys

from mcp.server.fastmcp import FastMCP

server = FastMCP("refunds", host="127.0.0.1", port=int(sys.argv[1]))


@server.tool()
def refund(price: float, quantity: int = 1, fee_rate: float = 0.25) -> float:
    """The amount to pay back, less the restocking fee."""
    return round(price * quantity * (1 - fee_rate), 2)


server.run("streamable-http")
