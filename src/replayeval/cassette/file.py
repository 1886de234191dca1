"""Loading and saving cassettes."""

from __future__ import annotations

import contextlib
import re
from functools import lru_cache
from pathlib import Path

from replayeval.cassette.layout import FORMAT, cassette_data, read_cassette
from replayeval.cassette.recording import Cassette
from replayeval.cassette.state_format import read_given
from replayeval.core.diff import same
from replayeval.core.errors import InvalidFile, InvalidValue
from replayeval.core.files import read_text, write_text
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.writer import dump_yaml

_STATE_HINT = "# Yours to edit: goes on top of the case's `given`, and survives re-recording."
_TOOLS_HEADING = "\ntools:\n"
_HEADING_COMMENTS = re.compile(r"(?:#.*\n|[ \t]*\n)*")
_STATE_SECTION = re.compile(r"^(?:#.*\n)*state:.*\n(?:(?:[ \t#}].*)?\n)*", re.MULTILINE)


def load_cassette(path: Path) -> Cassette:
    """Read a cassette without changing its file. Raises `InvalidFile`, with line and cause."""
    return parse_cassette(path, read_text(path))


def parse_cassette(path: Path, text: str) -> Cassette:
    """Return the cassette in a text. `path` names it in an error."""
    with contextlib.suppress(InvalidFile, InvalidValue):
        if data := _parse_sharing_tools(path, text):
            return read_cassette(data)
    file = YamlFile(path, text)
    file.check_format(FORMAT)
    if isinstance(file.data, dict) and not file.data.keys().isdisjoint(("interactions", "log")):
        hint = "Convert it with: replayeval import FILE -o CASSETTE"
        raise InvalidFile(path, "a vcrpy cassette or a HAR file", hint=hint)
    try:
        return read_cassette(file.data)
    except InvalidValue as error:
        raise file.error(
            error.where, error.cause, "Correct it, or delete the file and record the case again."
        ) from None


def _parse_sharing_tools(path: Path, text: str) -> JsonObject | None:
    """Parse a file as it is usually laid out, or return None.

    Tool schemas are most of a cassette and are the same all through a suite, so they are parsed
    once. Files with mistakes are parsed again whole, for true line numbers.
    """
    start = text.rfind(_TOOLS_HEADING) + 1
    if not start:
        return None
    head, tail = YamlFile(path, text[:start]).data, _parse_tools(text[start:])
    if not isinstance(head, dict) or "tools" in head or list(tail) != ["tools"]:
        return None
    return {**head, **tail} if same(head.get("format"), FORMAT) else None


@lru_cache(maxsize=32)
def _parse_tools(text: str) -> Json:
    return YamlFile(Path(), text).data


def cassette_text(cassette: Cassette) -> str:
    return dump_yaml(cassette_data(cassette)).replace("\nstate:", f"\n{_STATE_HINT}\nstate:", 1)


def save_cassette(path: Path, cassette: Cassette) -> None:
    """Write a cassette. The file's opening comments stay, as does an unchanged `state`'s text."""
    text = cassette_text(cassette)
    if path.is_file():
        with contextlib.suppress(InvalidFile, InvalidValue):
            text = _with_users_text(path, text, read_text(path) + "\n", cassette)
    try:
        read_cassette(YamlFile(path, text).data)
    except (InvalidFile, InvalidValue) as error:
        raise InvalidFile(path, f"not written, since it would not load: {error.cause}") from None
    write_text(path, text)


def _with_users_text(path: Path, new: str, old: str, cassette: Cassette) -> str:
    """Return the new text with the old opening comments and, if unchanged, the old `state`."""
    opening = _HEADING_COMMENTS.match(old)
    comments = opening[0] if opening and opening[0].strip() else ""
    if section := _STATE_SECTION.search(old, len(comments)):
        data = YamlFile(path, section[0]).data["state"]
        if isinstance(data, dict | None) and same(read_given(data), cassette.state):
            new = _STATE_SECTION.sub(lambda _: section[0].rstrip("\n") + "\n", new, count=1)
    return comments + new


def step_line(path: Path, run: int, step: int) -> int:
    """Return the line of `cassette.runs[run].steps[step]`. Slow: meant for messages."""
    return YamlFile(path).line_of(("runs", run, "steps", step))
