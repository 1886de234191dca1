"""Finding the interactions in a vcrpy cassette, whichever serializer wrote it.

vcrpy's own safe loader reads its YAML, so a value means here what it would mean in a replay. Our
reader sees the text first, because it holds a file to the limits and knows each value's line.
"""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml
from vcr.serializers import yamlserializer

from replayeval.cassette.vcr_entries import read_interaction
from replayeval.core import jsontext
from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile, InvalidValue, location
from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json
from replayeval.core.yaml.builder import Tagged
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.scalars import plain_scalar
from replayeval.providers.shapes import mapping

_STANDARD_TAG = "tag:yaml.org,2002:"


def _inert(loader: yaml.SafeLoader, node: yaml.Node) -> Tagged:
    """Keep what stands under an unknown tag as data, so that only its own entry is left out."""
    value: Json
    if isinstance(node, yaml.MappingNode):
        value = loader.construct_mapping(node, deep=True)
    elif isinstance(node, yaml.SequenceNode):
        value = loader.construct_sequence(node, deep=True)
    else:
        value = node.value
    return Tagged(node.tag.removeprefix(_STANDARD_TAG), value)


def _as_text(_: yaml.SafeLoader, node: yaml.ScalarNode) -> str:
    return str(node.value)


def _as_spelled(_: yaml.SafeLoader, node: yaml.ScalarNode) -> Json:
    return plain_scalar(node.value)


# Some projects store a JSON body parsed, and JSON has no dates and keeps a number's spelling.
_SERIALIZER = yamlserializer.with_custom_tags(
    {None: _inert, f"{_STANDARD_TAG}timestamp": _as_text, f"{_STANDARD_TAG}float": _as_spelled}
)


def read_vcr(path: Path, text: str, on_skip: Callable[[str], None]) -> list[Exchange]:
    """Return a cassette's exchanges. `on_skip` is told of each interaction that cannot be read."""
    exchanges = []
    file = None if path.suffix == ".toml" else YamlFile(path, text, foreign=True)
    data = _toml(path, text) if file is None else _loaded(file)
    for number, (where, entry) in enumerate(_interactions(path, data), 1):
        try:
            exchanges.append(read_interaction(entry))
        except InvalidValue as error:
            line = file.line_of((*where, *error.where)) if file else None
            on_skip(f"{location(path, line)}: interaction {number} is left out: {error.cause}")
    return exchanges


def _loaded(file: YamlFile) -> Json:
    if not isinstance(jsontext.loads_container(file.text), str) or _is_cassetters(file):
        return file.data  # Both are YAML 1.2, in which `no` is text and `1e5` is a number.
    try:
        return _SERIALIZER.deserialize(file.text)
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError):
        # vcrpy gives up on a whole file for one odd value, such as half of an emoji.
        return file.data


def _is_cassetters(file: YamlFile) -> bool:
    _, first = next(_interactions(file.path, file.data), ((), None))
    body = mapping(mapping(mapping(first).get("response")).get("body"))
    return "type" in body and body.keys() <= {"type", "content"}


def _toml(path: Path, text: str) -> Json:
    try:
        return tomllib.loads(text, parse_float=jsontext.parse_float)
    except (ValueError, RecursionError) as error:
        raise InvalidFile(path, f"not valid TOML: {error}") from None


def _interactions(path: Path, data: Json) -> Iterator[tuple[FieldPath, Json]]:
    top = mapping(data)
    key = next((key for key in ("interactions", "http_interactions") if key in top), None)
    requests, responses = top.get("requests"), top.get("responses")
    if isinstance(data, list):  # Before vcrpy 1.0.
        yield from (((index,), entry) for index, entry in enumerate(data))
    elif key and isinstance(top[key], list):
        yield from (((key, index), entry) for index, entry in enumerate(top[key]))
    elif isinstance(requests, list) and isinstance(responses, list):  # A custom persister's.
        for index, request in enumerate(requests):
            response = responses[index] if index < len(responses) else None
            yield ("requests", index), {"request": request, "response": response}
    elif "runs" in top:
        raise InvalidFile(
            path, "already a replayeval cassette", hint="Read it with: replayeval show"
        )
    else:
        cause = "neither a vcrpy cassette (no list of interactions) nor a HAR file (no log)"
        raise InvalidFile(path, cause)
