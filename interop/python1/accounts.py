"""An account lookup and a policy, on stdio."""

from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel


class Account(BaseModel):
    id: int
    holder: str


# Neighbours that a double cannot tell apart, so a rounded id finds the wrong holder.
HOLDERS: dict[int, str] = {9007199254740992: "Noor Haddad", 9007199254740993: "Zoë Brandt"}

server = FastMCP("accounts")


@server.tool()
def find_account(id: int) -> Account:
    """Finds an account by its id."""
    if id not in HOLDERS:
        raise ValueError(f"No account has the id {id}")
    return Account(id=id, holder=HOLDERS[id])


@server.resource("policy://refunds", mime_type="text/plain")
def refund_policy() -> str:
    return "Refunds are given for 30 days."


server.run()
