"""The one notation for state, used by `given`, fixtures, cassettes and `expect.state`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final, Literal, NamedTuple, TypeAlias
from urllib.parse import unquote

from replayeval.core.errors import InvalidValue
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject

ABSENT: Final = "absent"
EXISTS: Final = "exists"
ID_OF: Final = "$id_of"


class Address(NamedTuple):
    """A resource's kind and keys, outermost first: `flags/shop/dark-mode`.

    Where the server chooses ids, a key is the value of the kind's `key` field. Further resources
    that share that value are `name#2`, `name#3` and so on.
    """

    kind: str
    keys: tuple[str, ...]

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(text: str) -> Address:
        kind, *keys = text.strip().strip("/").split("/")
        if not kind or not all(keys):
            raise InvalidValue(f'"{text}" is not an address such as configs/billing')
        return Address(kind, tuple(unquote(key) if "%" in key else key for key in keys))

    @staticmethod
    def of_path(kind: str, path: str) -> Address:
        """Return the address of a name with slashes: `configs/billing` gives two keys.

        A slash at either end, or beside another, stays in its key, so that `path` gives it back.
        """
        return Address(kind, tuple(re.split(r"(?<=[^/])/(?=[^/])", path)))

    @property
    def path(self) -> str:
        """The keys, joined by slashes."""
        return "/".join(self.keys)

    def __str__(self) -> str:
        return "/".join((self.kind, *map(_escape, self.keys)))


def _escape(key: str) -> str:
    if "%" in key:
        key = re.sub(r"%(?=[0-9A-Fa-f]{2})", "%25", key)
    return key.replace("/", "%2F")


Document: TypeAlias = JsonObject
"""A resource's fields as the service shows them, without an envelope. Never changed in place."""

State: TypeAlias = dict[Address, Document]
"""The resources that exist, oldest first."""

Changes: TypeAlias = dict[Address, Document | None]
"""What some resources hold now; None for those that are gone."""

Declared: TypeAlias = Literal["absent", "exists"] | JsonObject
Given: TypeAlias = dict[Address, Declared]

Source: TypeAlias = Literal["live", "recorded", "derived", "unknown", "refused", "fault"]
"""Where an answer came from. `refused` is the live write guard; `fault` was declared on a case."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What a service, live or mock, made of one request."""

    response: Response | NoResponse
    source: Source
    changes: Changes = field(default_factory=dict)
    reason: str = ""
    """For `unknown` and `refused`: what is missing, and how to supply it."""


def layered(*layers: Mapping[Address, Declared]) -> Given:
    """Merge declarations, later ones winning field by field. `exists` keeps earlier fields."""
    merged: Given = {}
    for layer in layers:
        for address, declared in layer.items():
            earlier = merged.get(address)
            if isinstance(earlier, dict) and isinstance(declared, dict):
                merged[address] = merged_fields(earlier, declared)
            elif not (isinstance(earlier, dict) and declared == EXISTS):
                merged[address] = declared
    return merged


def merged_fields(earlier: JsonObject, later: JsonObject) -> JsonObject:
    merged = dict(earlier)
    for name, value in later.items():
        nested = _is_plain_mapping(value) and value and _is_plain_mapping(merged.get(name))
        merged[name] = merged_fields(merged[name], value) if nested else value
    return merged


def _is_plain_mapping(value: Json) -> bool:
    return isinstance(value, dict) and ID_OF not in value


def references(value: Json) -> Iterator[Address]:
    """Yield the address of every `$id_of` in a value."""
    if isinstance(value, dict):
        if ID_OF in value:
            yield Address.parse(str(value[ID_OF]))
        else:
            yield from references(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from references(item)


def with_ids(value: Json, id_of: Callable[[Address], Json]) -> Json:
    """Return a value with every `$id_of` replaced by that resource's id."""
    if isinstance(value, dict):
        if ID_OF in value:
            return id_of(Address.parse(str(value[ID_OF])))
        return {name: with_ids(item, id_of) for name, item in value.items()}
    if isinstance(value, list):
        return [with_ids(item, id_of) for item in value]
    return value


def resolved_example(example: Document, id_of: Callable[[Address], Json]) -> Document:
    """Return a kind's example with its ids, less the fields that refer to what is not there."""
    resolved = {}
    for name, value in example.items():
        with contextlib.suppress(KeyError):  # A case may give the field itself.
            resolved[name] = with_ids(value, id_of)
    return resolved


def stem_of(kind: str) -> str:
    """Return what a kind's name shares with a field that refers to it: `polic` for policies."""
    return re.sub(r"(?:ies|es|s)$", "", kind.rpartition(".")[2].lower())


def as_id(value: Json) -> str | None:
    """Return a value as it would stand in a path, if it can."""
    return str(value) if type(value) in (str, int) and value != "" else None
