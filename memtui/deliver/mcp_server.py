"""The tools over MCP, on standard input and output."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memtui.deliver import tools

_INSTRUCTIONS = (
    "The user's reviewed memory of this project, shared by all their agents, and an index of its code and documents. "
    "Search it before you ask the user to repeat a preference or a decision."
)


def server_for(toolbox: tools.Toolbox) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": tools.listing()})

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        return types.CallToolResult.model_validate(await asyncio.to_thread(toolbox.call, asked.name, asked.arguments))

    return Server(
        "memtui", version=version("memtui"), instructions=_INSTRUCTIONS,
        on_list_tools=list_tools, on_call_tool=call_tool,
    )  # fmt: skip


async def serve(toolbox: tools.Toolbox) -> None:
    """Until the agent closes its end."""
    server = server_for(toolbox)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
