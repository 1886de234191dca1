"""The `Status` objects in which the API server reports a failure, with its own wording."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from replayeval.adapters import Document, Unknown, dumps
from replayeval.presets.kubernetes.kinds import ApiKind, qualified


class StatusError(Exception):
    """Ends a request with a failure. The mock raises it only before it has changed anything."""

    def __init__(
        self, code: int, reason: str, message: str, details: Document | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.body = status("Failure", message=message, reason=reason or None, details=details)
        self.body["code"] = code


class Cause(NamedTuple):
    """One thing that is wrong with an object."""

    field: str
    message: str
    reason: str = "FieldValueInvalid"


def status(outcome: str, **fields: Any) -> Document:
    given = {name: value for name, value in fields.items() if value is not None}
    return {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": outcome, **given}


def details_of(name: str, group: str, kind: str, **more: Any) -> Document:
    fields = {"name": name, "group": group, "kind": kind, **more}
    return {key: value for key, value in fields.items() if value}


def quoted(value: Any) -> str:
    """Return a value as the server's messages show it."""
    if isinstance(value, str) and not value.isprintable():
        raise Unknown("how the server quotes unprintable characters is not modelled")
    return dumps(value)


def invalid_value(field: str, value: Any, why: str) -> Cause:
    return Cause(field, f"Invalid value: {quoted(value)}: {why}")


def required(field: str, why: str = "") -> Cause:
    return Cause(field, f"Required value: {why}" if why else "Required value", "FieldValueRequired")


def forbidden(field: str, why: str) -> Cause:
    return Cause(field, f"Forbidden: {why}", "FieldValueForbidden")


def bad_request(message: str) -> StatusError:
    return StatusError(400, "BadRequest", message)


def not_found(kind: ApiKind, name: str) -> StatusError:
    message = f"{qualified(kind.plural, kind.group)} {quoted(name)} not found"
    return StatusError(404, "NotFound", message, details_of(name, kind.group, kind.plural))


def already_exists(kind: ApiKind, name: str, *, terminating: bool) -> StatusError:
    message = f"{qualified(kind.plural, kind.group)} {quoted(name)} already exists"
    if terminating:
        message = f"object is being deleted: {message}"
    return StatusError(409, "AlreadyExists", message, details_of(name, kind.group, kind.plural))


def not_allowed(kind: ApiKind, name: str, why: str, **details: Any) -> StatusError:
    message = f"{qualified(kind.plural, kind.group)} {quoted(name)} is forbidden: {why}"
    details = details_of(name, kind.group, kind.plural, **details)
    return StatusError(403, "Forbidden", message, details)


def conflict(noun: str, group: str, name: str, why: str) -> StatusError:
    """`noun` is the plural in some messages and the kind in others."""
    message = f"Operation cannot be fulfilled on {qualified(noun, group)} {quoted(name)}: {why}"
    return StatusError(409, "Conflict", message, details_of(name, group, noun))


def invalid(noun: str, group: str, name: str, causes: Sequence[Cause]) -> StatusError:
    # A cause that several validators report is repeated in the details, but not in the message.
    texts = list(dict.fromkeys(f"{cause.field}: {cause.message}" for cause in causes))
    summary = texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"
    message = f"{qualified(noun, group)} {quoted(name)} is invalid: {summary}"
    details = details_of(name, group, noun, causes=listed(causes))
    return StatusError(422, "Invalid", message, details)


def listed(causes: Sequence[Cause]) -> list[Document]:
    return [
        {"reason": cause.reason, "message": cause.message, "field": cause.field} for cause in causes
    ]
