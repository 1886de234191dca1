"""A failure that a case asks for, to see how the agent recovers."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import Any, Literal

from pydantic import Field, PositiveInt, field_validator

from replayeval.core.errors import InvalidValue
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.validation import StrictModel
from replayeval.suite.service import Text


class Fault(StrictModel):
    request: str = Field(description="A method and a path, with * for any text: PATCH /configs/*.")
    status: int | Literal["timeout", "dropped"]
    service: str | None = Field(None, description="By default, any service.")
    nth: PositiveInt | list[PositiveInt] | Literal["every"] = 1
    reply: Any = Field(None, description="The answer's JSON body.")
    reply_headers: dict[str, Text] = {}
    applied: bool = Field(False, description="The request takes effect; only its answer is lost.")

    @field_validator("request")
    @classmethod
    def _names_a_route(cls, request: str) -> str:
        if not re.fullmatch(r"([A-Z]+|\*) [/*]\S*", request):
            raise InvalidValue(f'request must read like "PATCH /configs/*", not "{request}"')
        return request

    @field_validator("status", mode="before")
    @classmethod
    def _is_a_failure(cls, status: Any) -> Any:
        if status not in ("timeout", "dropped") and status not in range(400, 600):
            raise InvalidValue(f"status must be 400 to 599, timeout or dropped, not {status}")
        return status

    def matches(self, service: str, request: Request) -> bool:
        route = f"{request.method} {request.path}"
        return self.service in (None, service) and fnmatchcase(route, self.request)

    def strikes(self, count: int) -> bool:
        """Return whether the `count`th matching request fails."""
        return count in self.nth if isinstance(self.nth, list) else self.nth in ("every", count)

    def response(self) -> Response | NoResponse:
        if isinstance(self.status, str):
            return NoResponse(self.status)
        headers = {name.lower(): value for name, value in self.reply_headers.items()}
        if self.reply is None:
            return Response(self.status, headers)
        return Response.of_json(self.status, self.reply, headers)
