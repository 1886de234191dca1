"""Holding a request's body to the JSON Schema that an OpenAPI document gives it."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json
from replayeval.service.fields import below, steps
from replayeval.service.kind import Kind
from replayeval.service.refusal import Refusal


class SchemaFault(NamedTuple):
    field: str
    """Without the envelope. For a fault inside a list, the field that holds the list."""
    keyword: str
    """Such as `maximum`, `pattern` or `required`."""
    value: Json

    @property
    def name(self) -> str:
        """What `overruled` calls it."""
        return f"{self.field} {self.keyword}".strip()


def schema_faults(kind: Kind, method: str, body: Json) -> list[SchemaFault]:
    """Return what a body breaks, less the limits that the service was seen not to hold."""
    if method not in kind.schemas or not isinstance(body, dict):
        return []
    faults = _faults(kind, method, body)
    by_name = {fault.name: fault for fault in faults}
    return [fault for name, fault in by_name.items() if name not in kind.overruled]


def _faults(kind: Kind, method: str, body: Json) -> Iterator[SchemaFault]:
    # Imported here, since a replay that stays on its recording validates nothing.
    from jsonschema import Draft202012Validator as Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    schema = {"allOf": [kind.schemas[method]], "$defs": kind.schemas.get("$defs", {})}
    # An empty registry keeps the validator from fetching what a `$ref` names.
    validator = Validator(schema, registry=Registry(), format_checker=Validator.FORMAT_CHECKER)
    try:
        errors = [best_match([error]) for error in validator.iter_errors(body)]
    except Exception as cause:  # The schema is a stranger's, and may be wrong in any way.
        raise Refusal(f"the schema for {method} cannot be applied ({cause!r:.80})") from None
    for error in errors:
        path = list(error.absolute_path)[len(steps(kind.body_envelope)) :]
        names = list(itertools.takewhile(lambda step: isinstance(step, str), path))
        field, keyword = functools.reduce(below, names, ""), str(error.validator)
        if len(names) < len(path):
            yield SchemaFault(field, f"rows {keyword}", error.instance)
        elif keyword == "required":
            lacking = (name for name in error.validator_value if name not in error.instance)
            yield from (SchemaFault(below(field, name), keyword, MISSING) for name in lacking)
        elif keyword == "additionalProperties":
            for name in error.instance.keys() - error.schema.get("properties", {}).keys():
                yield SchemaFault(below(field, name), keyword, error.instance[name])
        else:
            yield SchemaFault(field, keyword, error.instance)
