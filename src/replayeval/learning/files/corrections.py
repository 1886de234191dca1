"""What a person changed in the learned part of a service file, found by a checksum per setting.

Learning writes that part anew, so a correction has to move up into the declarations first. The
file's `checksums` has one word for each setting as it was written: five characters for its place,
and five for its value. A setting whose word is not there was changed or added by hand. A place that
is there and has no setting any more was deleted by hand.
"""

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
"""The length of each half of a setting's checksum."""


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
    """Split a setting as deeply as declarations merge, so that a correction pins no more."""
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
    """Return the settings that are not as they were written. `written` is their `checksums`."""
    known = set(written.split())
    if not known:
        return {}
    found = {}
    for place, where, value in _entries(edited):
        if where + digest(value)[:_HALF] not in known:
            found[place] = value
    return found


def removed(edited: JsonObject, written: str, relearned: JsonObject) -> dict[Place, Json]:
    """Return declarations that take back what a person deleted, where learning would restore it."""
    still_there = {where for _, where, _ in _entries(edited)}
    gone = {checksum[:_HALF] for checksum in written.split()} - still_there
    found: dict[Place, Json] = {}
    for place, where, _ in _entries(relearned):
        if where not in gone or place[0] == "fixed":
            continue
        _, name, setting, *inner = place
        if name not in edited.get("resources", {}):
            continue
        if not inner and setting != "path" and setting not in MERGE_DEPTH:
            found[place] = Kind.model_fields[setting].get_default()
        elif setting == "routes" and place[-1] in OUTCOMES:
            found[place] = UNKNOWN
    return found


def with_declarations(text: str, corrections: dict[Place, Json]) -> str:
    """Return a person's YAML with further settings. Comments and layout stay."""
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
