"""A quick reader for YAML that has one entry to a line, as cassettes and most suites do.

It declines whatever it is not sure of, every mistake included, and the full parser then decides.
So it may only ever be extended with forms that both read alike, which a property test checks.
The compiled readers are as quick, but respell numbers, and most take a duplicate key.
"""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import NamedTuple

from replayeval.core import jsontext, limits
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.yaml_scalars import plain_scalar

# A line, and if it ends in `|` or `|-`, the block of text under it.
_ENTRY = re.compile(r"(.++(?:(?:(?<= \|)|(?<= \|-))\n( ++).++(?:\n\2.*+|\n *+(?=\n))*+)?)")
_QUOTED = r"""'(?:[^']++|'')*+'|"(?:[^"\\]++|\\["\\nt])*+\""""
_START = r"(?:[\w$/]|-(?=\w))"
_PLAIN = rf"{_START}(?:[^ :]++|:(?=[^ ])| ++(?=[^#:]))*+"
_LINE = re.compile(
    rf"( *+)(- )?+(?:({_PLAIN}|{_QUOTED}):(?= |$))?+ *+"
    rf"(?:({_PLAIN}|{_QUOTED})|([\[{{].*[\]}}])|(\|-?$))? *+((?<![^ ])#.*)?"
)
# Within brackets: a scalar, or else any character that JSON does not share.
_IN_BRACKETS = re.compile(
    rf"({_START}(?:[^ :?,\[\]{{}}]++|:(?=\w)| ++(?=[^#:?,\[\]{{}}]))*+|{_QUOTED}"
    r"|[^ :,\[\]{}]|:(?! ))"
)
_LONGEST_KEY = 1000  # YAML looks no further for the colon.
_DEEPEST = limits.NESTING // 2  # For indentation, and again for brackets.


class _Declined(Exception):
    pass


class _Entry(NamedTuple):
    column: int
    is_item: bool
    key: str | None
    value: Json
    bracketed: str = ""
    """In place of `value`: JSON text, since each reader must get a collection of its own."""
    is_blank: bool = False


def read_lines(text: str) -> JsonObject | None:
    """Return the mapping that a text spells, or None if that takes the full parser."""
    if not text.endswith("\n"):
        return None  # A block's last line break would be missing.
    try:
        return _nested([entry for line, _ in _ENTRY.findall(text) if (entry := _entry(line))])
    except (_Declined, ValueError):
        return None


def _nested(entries: list[_Entry]) -> JsonObject | None:
    root: JsonObject = {}
    holder: Json = root
    indent, in_list, open_key = 0, False, None
    outer: list[tuple[Json, int, bool]] = []
    for column, is_item, key, value, bracketed, is_blank in entries:
        if open_key is not None and (column > indent or (column == indent and is_item)):
            outer.append((holder, indent, in_list))
            holder[open_key] = holder = [] if is_item else {}
            indent, in_list = column, is_item
        while column < indent or (in_list and not is_item and column == indent):
            holder, indent, in_list = outer.pop()
        if column != indent or is_item != in_list or len(outer) >= _DEEPEST:
            raise _Declined
        if bracketed:
            value = _decoded(bracketed)
        if key is None:
            holder.append(value)
        elif is_item:
            outer.append((holder, indent, in_list))
            holder.append(holder := {key: value})
            indent, in_list = column + 2, False
        elif key in holder:
            raise _Declined
        else:
            holder[key] = value
        open_key = key if is_blank else None
    return root or None


@lru_cache(maxsize=2048)  # The files of one suite have most of their lines in common.
def _entry(text: str) -> _Entry | None:
    """Return None for a comment or a blank line."""
    line, _, block = text.partition("\n")
    if not (line.isprintable() and (parts := _LINE.fullmatch(line))):
        raise _Declined
    indent, dash, key, scalar, brackets, bar, _ = parts.groups("")
    if bool(block) != bool(bar) or len(key) > _LONGEST_KEY:
        raise _Declined
    if not key and bool(dash) != bool(scalar or brackets):
        raise _Declined
    place = len(indent), bool(dash), _unquoted(key) if key else None
    if scalar:
        return _Entry(*place, _scalar(scalar))
    if brackets:
        return _Entry(*place, None, _as_json(brackets))
    if bar and key:
        return _Entry(*place, _block(block, len(indent + dash)) + "\n" * (bar == "|"))
    if bar:
        raise _Declined
    return _Entry(*place, None, is_blank=True) if key else None


def _block(text: str, key_column: int) -> str:
    indent = len(text) - len(text.lstrip(" "))
    lines = [line[indent:] for line in text.split("\n")]
    if indent <= key_column or not lines[0] or not "".join(lines).isprintable():
        raise _Declined
    return "\n".join(lines).rstrip("\n")


def _unquoted(text: str) -> str:
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    return str(_decoded(text)) if text[0] == '"' else text


def _scalar(text: str) -> Json:
    if text[0] in "'\"":
        return _unquoted(text)
    value = plain_scalar(text)
    if type(value) is int and str(value) != text:
        raise _Declined  # The full parser keeps such a spelling.
    return value


def _as_json(brackets: str) -> str:
    if brackets.count("{") + brackets.count("[") >= _DEEPEST:
        raise _Declined
    parts = _IN_BRACKETS.split(brackets)
    parts[1::2] = map(_scalar_as_json, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=2048)
def _scalar_as_json(text: str) -> str:
    if (len(text) == 1 and not text.isalnum()) or len(text) > _LONGEST_KEY:
        raise _Declined
    return jsontext.dumps(_scalar(text))


def _without_duplicates(pairs: list[tuple[str, Json]]) -> JsonObject:
    if len(mapping := dict(pairs)) < len(pairs):
        raise _Declined
    return mapping


_decoder = json.JSONDecoder(parse_float=jsontext.parse_float, object_pairs_hook=_without_duplicates)


def _decoded(text: str) -> Json:
    value, end = _decoder.raw_decode(text)
    if end < len(text):
        raise _Declined
    return value
