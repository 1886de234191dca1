"""What a list's query parameter may mean, judging by how it is spelled."""

from __future__ import annotations

import re
from collections.abc import Collection

from replayeval.learning.hints import last_name

_DOWN = r"(?i)(?<![a-z])desc|[=,]-|-1\b"
_LIMIT = r"(?i)limit|size|per_?page|max|count|top|take|rows|first"
_VALUE = r"[\w@-]+"


def guess(name: str, value: str, fields: Collection[str]) -> tuple[str, list[str]]:
    """Return a pattern for parameters like this one, and its likely roles, best first."""
    text = f"{name}={value}"
    if (
        re.search(r"(?i)sort|order", name)
        and name not in fields
        and (found := _field_in(name, fields))
    ):
        role = "sort_descending" if re.search(_DOWN, f"={value}") else "sort"
        return _swapped(text, found[1], "{field}"), [role]
    if re.fullmatch(r"(?i)asc(?:ending)?|desc(?:ending)?", value) or re.search(
        r"(?i)desc(ending)?$|reverse", name
    ):
        return text, ["ignore" if re.match(r"(?i)asc|false", value) else "descending"]
    if re.search(r"(?i)sort|order", name) and (found := _field_in(value, fields)):
        field, spelled = found
        role = "sort_descending" if re.search(_DOWN, text) else "sort"
        if field != spelled:
            return text, [f"{role} {field}"]
        return f"{name}={_swapped(value, spelled, '{field}')}", [role]
    if name not in fields and value.isdecimal() and (roles := _paging_roles(name)):
        return f"{name}={{value}}", roles
    return _filter(name, value, fields) or ("_={value}" if name == "_" else text, ["ignore"])


def _paging_roles(name: str) -> list[str]:
    if re.search(_LIMIT, name):
        return ["limit"]
    if re.search(r"(?i)offset|skip|start|from", name):
        return ["offset"]
    return ["page", "page_from_0"] if re.search(r"(?i)page|^p$", name) else []


def _filter(name: str, value: str, fields: Collection[str]) -> tuple[str, list[str]] | None:
    if found := _field_in(name, fields):
        operator = re.match(r"(?:eq|is)[.:]", value)
        pattern = f"{name}={operator[0] if operator else ''}{{value}}"
    elif found := _field_in(value, fields):
        start = value.index(found[1]) + len(found[1])
        words = list(re.finditer(_VALUE, value[start:]))
        if not words:
            return None
        left, right = (start + index for index in words[-1].span())
        pattern = f"{name}={value[:left]}{{value}}{value[right:]}"
    else:
        return None
    rest = re.sub(r"\{value\}", "", pattern).replace(found[1], "", 1)
    if re.search(r"(?i)like|contains|~", rest):
        return pattern, [f"contains {found[0]}"]
    if re.search(
        r"(?i)[<>!]|(?<![a-z])(?:[gl]te?|neq?|not|min|max|in|since|before|has)(?![a-z])", rest
    ):
        return None
    return pattern, [f"filter {found[0]}", f"filter_if_held {found[0]}"]


def _field_in(text: str, fields: Collection[str]) -> tuple[str, str] | None:
    """Return the field that a text names, and how it spells it."""
    spellings = [(field, field) for field in fields] + [(f, last_name(f)) for f in fields]
    found = [pair for pair in spellings if pair[1] and _word(pair[1]).search(text)]
    return max(found, key=lambda pair: (len(pair[1]), -len(pair[0])), default=None)


def _word(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])")


def _swapped(text: str, word: str, slot: str) -> str:
    return _word(word).sub(slot, text, count=1)


def for_any_field(pattern: str, field: str) -> str | None:
    """Return a filter's pattern with a slot where it names its field."""
    general = _swapped(pattern.replace("{value}", "\0"), field, "{field}").replace("\0", "{value}")
    return general if general != pattern else None


def twins(pattern: str, role: str) -> dict[str, list[str]]:
    """Return the opposite direction, which a way to sort gives away."""
    if role == "sort_descending":
        upward = re.sub("desc", "asc", re.sub("DESC", "ASC", pattern)).replace("=-{", "={")
        return {upward: ["sort"]} if upward != pattern else {}
    if role == "sort" and re.search(r"(?i)\Wasc", pattern):
        return {pattern.replace("asc", "desc").replace("ASC", "DESC"): ["sort_descending"]}
    swaps = {"=asc": ("=desc", "descending"), "=desc": ("=asc", "ignore")}
    for ending, (other, other_role) in swaps.items():
        if pattern.endswith(ending):
            return {pattern.removesuffix(ending) + other: [other_role]}
    return {}
