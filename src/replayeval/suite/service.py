"""A service as a suite declares it: where it is, what may be done to it, and what it is like."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from replayeval.core.validation import StrictModel
from replayeval.suite.adapters import AdapterSettings


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def as_text(value: Any) -> Any:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return str(value) if is_number else value


Texts = Annotated[
    list[Annotated[str, BeforeValidator(as_text)]],
    BeforeValidator(_as_list, json_schema_input_type=str | float | list[str | float]),
]
Text = Annotated[str, BeforeValidator(as_text, json_schema_input_type=str | float)]


class Tls(StrictModel):
    verify: bool | str = Field(True, description="False, or the path of a CA bundle.")
    cert: str | None = Field(None, description="The path of a client certificate with its key.")


class Service(AdapterSettings):
    url: str = Field(description="The base URL, usually ${A_VARIABLE}.")
    headers: dict[str, Text] = Field({}, description="For seeding, undo, probing and hooks.")
    auth: Any = Field(None, description="A code reference to an httpx.Auth, for the same.")
    socket: str | None = Field(None, description="The path of the Unix socket that it listens on.")
    tls: Tls | None = None
    timeout: float = Field(30, gt=0, description="Seconds to wait for a live answer.")
    borrow: Texts = Field([], description="Addresses (or globs) that cases may change live.")
    allow_live: Texts = Field([], description="Undeclared writes to let through: POST /reload.")
    others_write: bool = Field(
        False, description="Other people write to it, so a change that we cannot explain is a note."
    )
    secret: Texts = Field([], description="Further fields and headers that hold secrets.")
    keep_headers: Texts = Field([], description="Further headers that tell requests apart.")
    ignore_headers: Texts = Field([], description="The tools' headers that are not compared.")
    openapi: str | None = Field(None, description="An OpenAPI 3 document, as JSON or YAML.")
    file: str | None = Field(None, description="A service file to start from.")
    handlers: Any = Field(None, description="A code reference to your own routes for the mock.")
