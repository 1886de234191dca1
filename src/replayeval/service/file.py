"""A service file: a person's declarations, then what was learned, then the evidence for it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from replayeval.core.errors import InvalidValue
from replayeval.core.files import read_text
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.validation import validate, without_own_keys
from replayeval.core.yaml.reader import YamlFile
from replayeval.service.description import ServiceDescription, combined_settings, written
from replayeval.service.kind import Kind
from replayeval.service.prior import with_prior

FORMAT = 1
TOOL_KEYS = ("format", "learned", "checksums", "documented", "evidence")


class ServiceFile(ServiceDescription):
    """The whole file, for its JSON Schema. The settings at the top level are declarations."""

    format: int = Field(FORMAT, description="The version of this file's format.")
    learned: ServiceDescription | None = Field(
        None, description="Rewritten when the mock learns. Corrections move up as declarations."
    )
    checksums: str = Field("", description="Tell corrections from what was learned.")
    documented: ServiceDescription | None = Field(
        None, description="What an OpenAPI document says. It fills the gaps in what was learned."
    )
    evidence: dict[str, Any] = Field({}, description="Live exchanges, by where they come from.")


def service_file_schema() -> JsonObject:
    """Return the JSON Schema of a service file, with the short forms that its settings allow."""
    schema = ServiceFile.model_json_schema()
    short = {"Kind": "string", "Generated": "string", "Reference": "string", "Reply": "integer"}
    definitions = schema["$defs"]
    definitions["Kind"].pop("required")  # A learned kind is named without repeating its path.
    for name, json_type in {**short, "Range": ["string", "array"]}.items():
        definitions[name] = {"anyOf": [{"type": json_type}, definitions[name]]}
    return schema


def block(key: str) -> re.Pattern[str]:
    """Return a pattern for a top-level key with all that is indented under it."""
    return re.compile(rf"^{key}:.*\n?(?:[ \t].*\n?|\n(?=\n*[ \t]))*", re.MULTILINE)


def load_service_file(path: Path) -> ServiceDescription:
    """Return a file's declarations on top of what it has learned. Raises InvalidFile."""
    return described(open_service_file(path))


def open_service_file(path: Path) -> YamlFile:
    """Parse a service file without its evidence, which is most of it."""
    text = block("evidence").sub(lambda match: "\n" * match[0].count("\n"), read_text(path))
    file = YamlFile(path, text)
    if not isinstance(file.data, dict):
        hint = "A service file starts like `resources: {configs: '/configs/{name}'}`."
        raise file.error((), "not a service file", hint)
    file.check_format(FORMAT)
    return file


def described(file: YamlFile, *, with_learned: bool = True) -> ServiceDescription:
    """Return what a file describes, or only what its author declared."""
    try:
        learned = validate(ServiceDescription, file.data.get("learned") or {}, ("learned",))
        documented = validate(
            ServiceDescription, file.data.get("documented") or {}, ("documented",)
        )
        kinds = {**documented.resources, **learned.resources}
        declared = validate(ServiceDescription, _declarations(file.data, kinds))
        if not with_learned:
            return declared
        known = declared
        if learned.model_fields_set:
            settings = combined_settings(written(declared), written(learned))
            known = validate(ServiceDescription, settings)
        return with_prior(known, written(documented))
    except InvalidValue as error:
        raise file.error(error.where, error.cause) from None


def _declarations(data: JsonObject, learned: Mapping[str, Kind]) -> JsonObject:
    declared = {key: value for key, value in without_own_keys(data).items() if key not in TOOL_KEYS}
    if isinstance(kinds := declared.get("resources"), dict):
        placed = {name: _placed(kind, learned.get(name)) for name, kind in kinds.items()}
        declared["resources"] = placed
    return declared


def _placed(declared: Json, learned: Kind | None) -> Json:
    """Return a declaration that merely names a learned kind, with where that kind lives."""
    if learned is None or not isinstance(declared, dict) or "path" in declared:
        return declared
    return {
        **learned.model_dump(include={"path", "collection", "key"}, exclude_none=True),
        **declared,
    }
