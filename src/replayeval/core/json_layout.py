"""How a service spaces its JSON, so that a body stored as a value comes back byte for byte.

A layout is a few words, such as `indent=2 newline`. The empty layout is compact UTF-8.

    spaced      a space follows each comma and colon
    indent=N    each item has a line, indented by N spaces a level; `indent=tab` uses tabs
    ascii       other characters are escaped
    html        <, > and & are escaped, as Go does
    slashes     / is escaped, as PHP does
    newline     a line break ends the body
"""

from __future__ import annotations

import json
import re

from replayeval.core import jsontext
from replayeval.core.jsontext import Json

_ESCAPES = {
    "html": {"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"},
    "slashes": {"/": "\\/"},
}
_WORD = re.compile(r"spaced|indent=(?:[1-8]|tab)|ascii|html|slashes|newline")
_FIRST_INDENT = re.compile(rb"[\[{]\n(\t| {1,8})\S")


def laid_out(value: Json, layout: str) -> bytes:
    """Return a value's JSON in a layout. Raises `ValueError` for a word that is not known."""
    words = layout.split()
    if unknown := [word for word in words if not _WORD.fullmatch(word)]:
        raise ValueError(f'"{unknown[0]}" is not a layout')
    indent = next((word.partition("=")[2] for word in words if "=" in word), "")
    if indent or "spaced" in words or "ascii" in words:
        text = json.dumps(
            value,
            ensure_ascii="ascii" in words,
            indent=("\t" if indent == "tab" else int(indent)) if indent else None,
            separators=None if indent or "spaced" in words else (",", ":"),
        )
    else:
        text = jsontext.dumps(value)
    for word in words:
        for character, escape in _ESCAPES.get(word, {}).items():
            text = text.replace(character, escape)
    if "newline" in words:
        text += "\n"
    return text.encode("utf-8", "backslashreplace")


def layout_of(body: bytes, value: Json) -> str | None:
    """Return the layout in which a value reads as this body, or None if there is none."""
    words = []
    if body.isascii() and not jsontext.dumps(value).isascii():
        words.append("ascii")
    for word, escapes in _ESCAPES.items():
        if any(escape.encode() in body for escape in escapes.values()):
            words.append(word)
    if body.endswith(b"\n"):
        words.append("newline")
    spacings = ["", "spaced"]
    if indent := _FIRST_INDENT.match(body):
        spacings = ["indent=tab" if indent[1] == b"\t" else f"indent={len(indent[1])}"]
    layouts = (" ".join([spacing, *words]).strip() for spacing in spacings)
    return next((layout for layout in layouts if laid_out(value, layout) == body), None)
