"""How a suite names an MCP server. The SDK is slow to import, and is left to `mcp_client`."""

from __future__ import annotations

import importlib.util
import shlex
from typing import Any, Self

from pydantic import field_validator, model_validator

from replayeval.core.errors import InvalidValue
from replayeval.core.validation import StrictModel
from replayeval.runner.agents.command_agent import split_command


class McpServer(StrictModel):
    command: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    headers: dict[str, str] = {}

    @field_validator("command", mode="before")
    @classmethod
    def _split(cls, command: Any) -> Any:
        return split_command(command) if isinstance(command, str) else command

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise InvalidValue("mcp needs either a command or a url")
        if (self.url and self.env) or (self.command and self.headers):
            raise InvalidValue("in mcp, env goes with a command, and headers go with a url")
        if importlib.util.find_spec("mcp") is None:
            raise InvalidValue("MCP tools need the SDK: pip install 'replayeval[mcp]'")
        return self

    def __str__(self) -> str:
        return self.url or shlex.join(self.command)


class McpEntry(StrictModel):
    mcp: McpServer
