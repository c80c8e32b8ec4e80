"""Serves the tools over standard input and output, through the official SDK."""

import asyncio
import functools
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from runner.base.errors import RunnerError
from runner.base.version import __version__
from runner.mcp_server.tools import NAMES, Tools

_INSTRUCTIONS = """\
Do a job once in a browser or a Linux app, then save it as a recipe that runs with no model.
Start with open. Act on the refs in the outline; a ref is good until its part of the screen changes.
Some actions need a person's approval, which you cannot give: if one is refused, tell the user."""


def serve(tools: Tools) -> None:
    server: MCPServer[Any] = MCPServer(
        "recipe-runner", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    # One thread: calls never overlap, and one that the client cancels still runs to its end.
    with ThreadPoolExecutor(1, "agent") as worker:
        for name in NAMES:
            tool = getattr(tools, name)
            server.add_tool(
                _offered(tool, tools.redact, worker),
                description=inspect.getdoc(tool),
                structured_output=False,
            )
        try:
            server.run("stdio")
        finally:
            worker.submit(tools.close).result()


def _offered(
    tool: Callable[..., str], redact: Callable[[str], str], worker: ThreadPoolExecutor
) -> Callable[..., Awaitable[str]]:
    def call(arguments: dict[str, Any]) -> str:
        try:
            return redact(tool(**arguments))
        except RunnerError as error:
            told = "\n".join([f"{error.status}: {error.message}", *error.hints])
            raise ToolError(redact(told)) from error

    @functools.wraps(tool)
    async def offered(**arguments: Any) -> str:
        return await asyncio.wrap_future(worker.submit(call, arguments))

    return offered
