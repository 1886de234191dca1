"""Finding the interactions in a vcrpy cassette, whichever serializer wrote it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml

from replayeval.cassette.vcr_entries import read_interaction
from replayeval.core import jsontext
from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile, InvalidValue, location
from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json
from replayeval.core.yaml_parsers import FastParser
from replayeval.core.yaml_reader import YamlFile
from replayeval.providers.shapes import mapping

# PyYAML writes these without quotes because YAML 1.1 takes them for text: 08901, 12e45, 0o17.
_TEXT_IN_OLD_YAML = r"[-+]?0\d*[89]\d*|[-+]?\d+[eE]\d+|[-+]?\d*\.\d*[eE]\d+|0o[0-7]+"
_MAY_HOLD_SUCH_TEXT = re.compile(rf"[ \[](?:{_TEXT_IN_OLD_YAML})(?:$|[,\]}}])", re.MULTILINE)


def read_vcr(path: Path, text: str, on_skip: Callable[[str], None]) -> list[Exchange]:
    """Return a cassette's exchanges. `on_skip` is told of each interaction that cannot be read."""
    exchanges = []
    file = None if path.suffix == ".toml" else _yaml(path, text)
    data = _toml(path, text) if file is None else file.data
    for number, (where, entry) in enumerate(_interactions(path, data), 1):
        try:
            exchanges.append(read_interaction(entry))
        except InvalidValue as error:
            line = file.line_of((*where, *error.where)) if file else None
            on_skip(f"{location(path, line)}: interaction {number} is left out: {error.cause}")
    return exchanges


def _yaml(path: Path, text: str) -> YamlFile:
    file = YamlFile(path, text, foreign=True)
    if not _MAY_HOLD_SUCH_TEXT.search(text) or not isinstance(jsontext.loads_container(text), str):
        return file
    pieces, done = [], 0
    for token in yaml.scan(text, FastParser):
        value = token.value if isinstance(token, yaml.ScalarToken) and token.plain else ""
        if re.fullmatch(_TEXT_IN_OLD_YAML, value):
            pieces += [text[done : token.start_mark.index], f"'{value}'"]
            done = token.end_mark.index
    return YamlFile(path, "".join((*pieces, text[done:])), foreign=True)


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
