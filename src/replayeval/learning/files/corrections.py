"""What a person changed in the learned part of a service file, found by a checksum per setting."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from replayeval.core.jsontext import Json, JsonObject, digest
from replayeval.core.yaml.editing import edited_text
from replayeval.core.yaml.reader import YamlFile
from replayeval.service.description import MERGE_DEPTH
from replayeval.service.kind import Kind, path_shape
from replayeval.service.route import OUTCOMES, UNKNOWN

Place: TypeAlias = tuple[str, ...]
_HALF = 5


def _entries(learned: JsonObject) -> Iterator[tuple[Place, str, Json]]:
    """Yield each setting's place, a checksum of that place, and its value."""
    for request, reply in learned.get("fixed", {}).items():
        yield ("fixed", request), digest(request)[:_HALF], reply
    for name, kind in learned.get("resources", {}).items():
        kind = {"path": kind} if isinstance(kind, str) else kind
        for setting, value in kind.items():
            for place, part in _parts((setting,), value, MERGE_DEPTH.get(setting, 0)):
                # By path, so that to rename a kind corrects nothing but its name.
                where = [path_shape(kind["path"]), *place, name if setting == "path" else ""]
                yield ("resources", name, *place), digest(where)[:_HALF], part


def _parts(place: Place, value: Json, depth: int) -> Iterator[tuple[Place, Json]]:
    if depth and isinstance(value, dict) and value and place[0] != "references":
        for key, part in value.items():
            yield from _parts((*place, key), part, depth - 1)
    else:
        yield place, value


def settings_in(declarations: JsonObject) -> dict[Place, Json]:
    """Return declarations one setting at a time, so that they can join others."""
    found: dict[Place, Json] = {}
    for key, value in declarations.items():
        if key != "resources" or not isinstance(value, dict):
            found[key,] = value
            continue
        for name, kind in value.items():
            settings = kind if isinstance(kind, dict) else {"path": kind}
            found.update({(key, name, setting): part for setting, part in settings.items()})
    return found


def checksums(learned: JsonObject) -> str:
    return " ".join(where + digest(value)[:_HALF] for _, where, value in _entries(learned))


def changed(edited: JsonObject, written: str) -> dict[Place, Json]:
    """Return the settings that are not as they were written."""
    known = set(written.split())
    entries = _entries(edited) if known else ()
    return {p: value for p, where, value in entries if where + digest(value)[:_HALF] not in known}


def removed(edited: JsonObject, written: str, relearned: JsonObject) -> dict[Place, Json]:
    """Return declarations that take back what a person deleted, where learning would restore it."""
    gone = {each[:_HALF] for each in written.split()} - {w for _, w, _ in _entries(edited)}
    found: dict[Place, Json] = {}
    for place, where, _ in _entries(relearned):
        if where not in gone or place[0] == "fixed" or place[1] not in edited.get("resources", {}):
            continue
        if len(place) == 3 and place[2] != "path" and place[2] not in MERGE_DEPTH:
            found[place] = Kind.model_fields[place[2]].get_default()
        elif place[2] == "routes" and place[-1] in OUTCOMES:
            found[place] = UNKNOWN
    return found


def with_declarations(text: str, corrections: dict[Place, Json]) -> str:
    """Return a person's YAML with further settings. Comments and layout stay."""
    if not corrections:
        return text
    for place, value in corrections.items():
        file = YamlFile(Path(), text)
        text = edited_text(file, dict([_settable(file.data, place, value)]))
    return text


def _settable(data: JsonObject, place: Place, value: Json) -> tuple[Place, Json]:
    """Return the same change at the innermost place that is reached through mappings alone."""
    node = data
    for depth, step in enumerate(place[:-1]):
        if not isinstance(node.get(step), dict):
            for inner in reversed(place[depth + 1 :]):
                value = {inner: value}
            is_path = depth == 1 and isinstance(node.get(step), str)  # A kind's short form.
            return place[: depth + 1], {"path": node[step], **value} if is_path else value
        node = node[step]
    return place, value
