"""The forms of Vault's answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from replayeval.adapters import Response
from replayeval.presets.common.go import json_response

_REQUEST_ID = "00000000-0000-4000-8000-000000000000"


def with_data(data: Any, status: int = 200, warnings: Sequence[str] = ()) -> Response:
    body = {
        "request_id": _REQUEST_ID,
        "lease_id": "",
        "renewable": False,
        "lease_duration": 0,
        "data": data,
        "wrap_info": None,
        "warnings": [*warnings] or None,
        "auth": None,
        "mount_type": "kv" if status == 200 else "",
    }
    return json_response(status, body, end="\n" if status == 200 else "")


def error(status: int, *messages: str) -> Response:
    return json_response(status, {"errors": [*messages]}, end="\n")


def empty(status: int = 204) -> Response:
    return Response(status, {"content-type": "application/json"})


def invalid_path(method: str) -> Response:
    """Return what a client gets that takes the mount for one of version 1."""
    command = {"POST": "put"}.get(method, method.lower())
    warning = (
        "Invalid path for a versioned K/V secrets engine. See the API docs for the appropriate "
        f"API endpoints to use. If using the Vault CLI, use 'vault kv {command}' for this "
        "operation."
    )
    return with_data(None, 404, [warning])
