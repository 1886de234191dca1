"""A kind of resource, and the conventions that the service follows for it."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, Literal

from pydantic import field_validator, model_validator

from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json
from replayeval.core.validation import StrictModel
from replayeval.service.state import Document

_PARAMETER = re.compile(r"\{([^{}/]+)\}")


class Kind(StrictModel):
    """Only `path` is needed for a conventional API. What is left out is learned."""

    path: str
    """One item's path, such as `/projects/{project}/flags/{key}`."""
    key: str | None = None
    """The field that cases address an item by, when the server chooses the id in the path."""
    id: str | None = None
    """The field that holds the id. By default the path's last parameter, or else `id`."""
    example: dict[str, Any] = {}
    """The fields that a valid item needs."""
    create: Literal["POST", "PUT"] | None = None
    """POST to the collection, or PUT to the item."""
    envelope: str | None = None
    """The field that wraps an item in requests and answers."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    @field_validator("path")
    @classmethod
    def _ends_in_an_item(cls, path: str) -> str:
        if not _PARAMETER.search(path):
            raise InvalidValue(f'the path "{path}" needs a parameter, as in /configs/{{name}}')
        return path if path.startswith("/") else f"/{path}"

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The path's parameters, outermost first. An address has one key for each."""
        return tuple(_PARAMETER.findall(self.path))

    @property
    def server_chooses_id(self) -> bool:
        return self.key is not None and self.key != (self.id or self.parameters[-1])

    def id_in(self, document: Document) -> Json:
        """Return the id that a document holds, or None."""
        names = (self.id,) if self.id else (self.parameters[-1], "id")
        return next((document[name] for name in names if name in document), None)
