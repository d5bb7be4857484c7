"""Uses a server as a LangChain application does, and prints what it got.

The arguments are a connection, and the calls to make as [tool, arguments] pairs, both in JSON.
"""

import asyncio
import json
import sys

from langchain_mcp_adapters.callbacks import Callbacks
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools


async def main(connection: dict, calls: list) -> None:
    progress: list[float] = []

    async def on_progress(done: float, _total: float | None, _message: str | None, _context: object) -> None:
        progress.append(done)

    async def texts_of(tools: list, wanted: list) -> list[str]:
        by_name = {tool.name: tool for tool in tools}
        return [(await by_name[name].ainvoke(arguments))[0]["text"] for name, arguments in wanted]

    callbacks = Callbacks(on_progress=on_progress)
    client = MultiServerMCPClient({"server": connection}, callbacks=callbacks)
    # These tools open a new session for each call.
    tools = await client.get_tools()
    alone = await texts_of(tools, calls[:1])
    async with client.session("server") as session:
        together = await texts_of(await load_mcp_tools(session, callbacks=callbacks), calls)
    schemas = {tool.name: tool.args_schema for tool in tools}
    print(json.dumps({"schemas": schemas, "alone": alone, "together": together, "progress": progress}))


asyncio.run(main(json.loads(sys.argv[1]), json.loads(sys.argv[2])))
