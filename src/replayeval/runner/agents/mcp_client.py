"""The tools of an MCP server, for one run of a case."""

from __future__ import annotations

import asyncio
import functools
import os
import re
import sys
import tempfile
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO, TypeVar, cast

import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from replayeval.core import jsontext
from replayeval.core.errors import ReplayEvalError
from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents.loop_host import LoopHost
from replayeval.runner.agents.mcp_server import McpServer
from replayeval.runner.agents.tools_base import Tool, ToolResult, ToolSchema
from replayeval.suite.variables import expanded

T = TypeVar("T")

# Recorded requests carry this, so it does not follow the package's version.
_CLIENT_INFO = types.Implementation(name="replayeval", version="1")
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # Those that models take.
_MOST_PAGES = 1000
_SECONDS_TO_END = 10  # The SDK asks, terminates and kills, and waits two seconds after each.


class McpFailure(ReplayEvalError):
    """The server could not be started or reached, or went away."""


@contextmanager
def connected(server: McpServer, host: LoopHost) -> Iterator[list[Tool]]:
    """Yield a server's tools. A stdio server's process lasts as long as the block."""
    with tempfile.TemporaryFile("w+", errors="replace") as file:
        log = cast(Any, file)  # On Windows it is a wrapper around one.
        transport = _http(server) if server.url else stdio_client(_process(server, host), log)
        connection = _Connection(server, Client(transport, client_info=_CLIENT_INFO), log)
        host.at_close(connection.close)
        try:
            listed = host.wait(connection.open())
            yield [Tool(_schema(tool), functools.partial(connection.run, tool)) for tool in listed]
        finally:
            connection.close()


class _Connection:
    """One session with a server.

    The SDK's client must be entered and left in one task, whereas tools are called from many. So a
    task of its own, the holder, enters it, sets `_ready`, and waits for `_done`. Once the holder
    has ended, for whatever reason, `_ended` tells the threads that are waiting in `close`.
    """

    def __init__(self, server: McpServer, client: Client, log: TextIO) -> None:
        self._server, self._client, self._log = server, client, log
        self._ready, self._done = asyncio.Event(), asyncio.Event()
        self._ended = threading.Event()
        self._holder: asyncio.Task[None] | None = None

    async def open(self) -> list[types.Tool]:
        self._holder = asyncio.create_task(self._hold())
        self._holder.add_done_callback(self._note_end)
        try:
            await self._while_connected(self._ready.wait())
            return await self._while_connected(self._list())
        except MCPError as error:
            raise self._failure(error) from None

    def run(self, tool: types.Tool, args: JsonObject, host: LoopHost) -> ToolResult:
        if self._server.url:
            return host.wait(self._call(tool.name, args))
        # The process knows the service by a port that is new in each run; the model must not.
        case = host.subprocess_server()
        local_args = jsontext.loads(case.with_local_links(jsontext.dump_bytes(args).decode()))
        result = host.wait(self._call(tool.name, local_args))
        return replace(result, text=case.with_real_links(result.text))

    async def _call(self, name: str, args: JsonObject) -> ToolResult:
        try:
            result = await self._while_connected(self._client.call_tool(name, args))
        except MCPError as error:
            if error.code == types.CONNECTION_CLOSED:
                raise self._failure(error) from None
            return ToolResult.failure(error.message)
        return _tool_result(result)

    def close(self) -> None:
        """End the connection and its process. Any thread may call this, any number of times."""
        if self._holder is not None and not self._ended.is_set():
            self._holder.get_loop().call_soon_threadsafe(self._stop)
            self._ended.wait(_SECONDS_TO_END)

    def _stop(self) -> None:
        # Only once: a second cancellation would break off the SDK's shutdown of the process.
        if self._holder and not self._ready.is_set() and not self._done.is_set():
            self._holder.cancel()
        self._done.set()

    def _note_end(self, holder: asyncio.Task[None]) -> None:
        if not holder.cancelled():
            holder.exception()  # Already reported where it mattered; keeps asyncio from logging it.
        self._ended.set()

    async def _hold(self) -> None:
        async with self._client:
            self._ready.set()
            await self._done.wait()

    async def _list(self) -> list[types.Tool]:
        tools: dict[str, types.Tool] = {}
        cursor = None
        for _ in range(_MOST_PAGES):
            page = await self._client.list_tools(cursor=cursor)
            tools |= {tool.name: tool for tool in page.tools}
            # An empty cursor is a cursor too. Servers that mean "no more" by it give it again.
            if page.next_cursor in (None, cursor):
                return list(tools.values())
            cursor = page.next_cursor
        raise McpFailure(f"the MCP server {self._server} lists tools without end")

    async def _while_connected(self, work: Coroutine[Any, Any, T]) -> T:
        """Return the result of some work, or raise `McpFailure` if the session ends first."""
        assert self._holder is not None
        task = asyncio.create_task(work)
        try:
            await asyncio.wait([task, self._holder], return_when=asyncio.FIRST_COMPLETED)
        finally:
            task.cancel()
        if task.done():
            return task.result()
        cause = None if self._holder.cancelled() else self._holder.exception()
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if cause is None or isinstance(cause, Exception):
            raise self._failure(cause)
        raise cause  # The run was halted from inside a request.

    def _failure(self, cause: Exception | None) -> McpFailure:
        self._log.seek(0)
        output = "".join(f"\n  {line}" for line in self._log.read().splitlines()[-10:])
        reason = str(cause) or type(cause).__name__
        return McpFailure(f"the MCP server {self._server} failed: {reason}{output}")


class _RequestsOnly(httpx2.AsyncClient):
    """Never opens the stream of server notices, whose timing would differ in each recording."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if request.method == "GET" and "last-event-id" not in request.headers:
            return httpx2.Response(405, request=request)
        return await super().send(request, **options)


@asynccontextmanager
async def _http(server: McpServer) -> AsyncIterator[Any]:
    url, headers = expanded([server.url, server.headers], os.environ)
    async with (
        _RequestsOnly(headers=headers, timeout=httpx2.Timeout(30, read=300)) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def _process(server: McpServer, host: LoopHost) -> StdioServerParameters:
    """Return how to start a stdio server, so that its requests go to the case's own server."""
    case = host.subprocess_server()
    inherited = {**os.environ, **case.environment}
    # A service's real URL, copied into an argument or a variable, would go round the mock.
    own = {
        name: case.with_local_links(value)
        for name, value in expanded(server.env, inherited).items()
    }
    program, *args = map(case.with_local_links, expanded(server.command, inherited))
    # `python` is the one that runs replayeval, whether or not its environment is activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), inherited.get("PATH", os.defpath)])
    environment = {**inherited, "PATH": path, **own}
    return StdioServerParameters(command=program, args=args, env=environment, cwd=host.directory)


def _schema(tool: types.Tool) -> ToolSchema:
    # MCP allows dots, slashes and more length in a name than the providers do.
    name = re.sub(r"[^A-Za-z0-9_-]", "_", tool.name)[:64]
    return ToolSchema(name, tool.description or "", tool.input_schema)


def _tool_result(result: types.CallToolResult) -> ToolResult:
    if not result.content and result.structured_content is not None:
        return ToolResult(jsontext.dumps(result.structured_content), result.is_error)
    texts, images = [], []
    for block in result.content:
        media_type, data = _binary_content(block)
        if isinstance(block, types.TextContent):
            texts.append(block.text)
        elif not data:
            texts.append(block.model_dump_json(by_alias=True, exclude_none=True))
        elif media_type in _IMAGE_TYPES:
            images.append(f"data:{media_type};base64,{data}")
        else:
            texts.append(f"[{media_type} content, which cannot be shown]")
    return ToolResult("\n".join(texts), result.is_error, tuple(images))


def _binary_content(block: types.ContentBlock) -> tuple[str, str]:
    """Return a block's media type and its base64, or two empty strings if it is not binary."""
    if isinstance(block, types.ImageContent | types.AudioContent):
        return block.mime_type, block.data
    resource = block.resource if isinstance(block, types.EmbeddedResource) else None
    if isinstance(resource, types.BlobResourceContents):
        return resource.mime_type or "binary", resource.blob
    return "", ""
