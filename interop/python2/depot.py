"""The parcel depot on the Python SDK 2. With a port it serves Streamable HTTP, and otherwise stdio."""

import sys
from typing import Annotated

from mcp.server.mcpserver import Context, Elicit, ElicitationResult, ListRoots, MCPServer, Resolve, Sample
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import CreateMessageResult, ListRootsResult, SamplingMessage, TextContent
from pydantic import BaseModel


class Parcel(BaseModel):
    id: int


class Address(BaseModel):
    city: str


server = MCPServer("depot")


@server.tool()
def track(id: int) -> Parcel:
    if id < 0:
        raise ToolError("No such parcel")
    return Parcel(id=id)


@server.tool()
async def count(shelves: int, context: Context) -> str:
    for shelf in range(1, shelves + 1):
        await context.report_progress(shelf, shelves, f"shelf {shelf}")
    return f"Counted {shelves} shelves"


# The SDK turns these into input rounds or into requests of its own, to suit the revision.
def ask_address() -> Elicit[Address]:
    return Elicit("Where to?", Address)


def ask_wording() -> Sample:
    return Sample([SamplingMessage(role="user", content=TextContent(type="text", text="Word a label"))], max_tokens=20)


def ask_roots() -> ListRoots:
    return ListRoots()


@server.tool()
def dispatch(answer: Annotated[ElicitationResult[Address], Resolve(ask_address)]) -> str:
    return f"Sent to {answer.data.city}" if answer.action == "accept" else f"Held: {answer.action}"


@server.tool()
def label(
    wording: Annotated[CreateMessageResult, Resolve(ask_wording)],
    folders: Annotated[ListRootsResult, Resolve(ask_roots)],
) -> str:
    return f"{wording.content.text} in {folders.roots[0].uri}"


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
