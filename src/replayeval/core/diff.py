"""Typed comparison of JSON values: `true` is not `1`, `60` is not `"60"`, `60` is `60.0`."""

from __future__ import annotations

import enum
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, TypeAlias

from replayeval.core.jsontext import Json, dumps

FieldPath: TypeAlias = tuple[str | int, ...]


class Missing(enum.Enum):
    """The side of a difference that has no value at all, as opposed to null."""

    MISSING = "missing"


MISSING: Final = Missing.MISSING


@dataclass(frozen=True, slots=True)
class Difference:
    path: FieldPath
    old: Json
    new: Json

    def describe(self, old_label: str, new_label: str) -> str:
        """Return a line such as `tools[1].name: recorded "a", sent "b"`."""
        old, new = _around_first_change(self.old, self.new)
        sides = f"{old_label} {old}, {new_label} {new}"
        return f"{format_path(self.path)}: {sides}" if self.path else sides


def same(left: Json, right: Json) -> bool:
    return bool(left == right) and _same_types(left, right)


def _same_types(left: Json, right: Json) -> bool:
    # Every replayed request passes through here, hence the plain loops that skip text.
    if left is right:
        return True
    if isinstance(left, dict):
        for key, item in left.items():
            if type(item) is not str and not _same_types(item, right[key]):
                return False
        return True
    if isinstance(left, list):
        for item, other in zip(left, right, strict=True):
            if type(item) is not str and not _same_types(item, other):
                return False
        return True
    return isinstance(left, bool) == isinstance(right, bool)


def differences(old: Json, new: Json, path: FieldPath = ()) -> Iterator[Difference]:
    """Yield the innermost places where two values differ. Lists compare by position."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differences(old.get(key, MISSING), new.get(key, MISSING), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        for index in range(max(len(old), len(new))):
            yield from differences(_at(old, index), _at(new, index), (*path, index))
    elif not same(old, new):
        yield Difference(path, old, new)


def _at(items: list[Json], index: int) -> Json:
    return items[index] if index < len(items) else MISSING


def format_path(path: FieldPath) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    return "".join(parts).removeprefix(".")


def show(value: Json, width: int = 120) -> str:
    """Return a value as one short line for a message."""
    text = "nothing" if value is MISSING else dumps(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def as_found(value: object) -> str:
    """Return a value from a file in short form, to end a message such as `must be text, not 5`."""
    try:
        return "empty" if value is None else show(value, 60)
    except (TypeError, ValueError):
        return f"a {type(value).__name__}"


def _around_first_change(old: Json, new: Json) -> tuple[str, str]:
    """Show two values, cutting a long shared start so that their difference is in view."""
    if isinstance(old, str) and isinstance(new, str):
        shared = len(os.path.commonprefix([old, new]))  # noqa: RUF071 - text, not paths
        if shared > 60:
            old, new = "..." + old[shared - 30 :], "..." + new[shared - 30 :]
    return show(old), show(new)
