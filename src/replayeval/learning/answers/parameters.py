"""What a list's query parameter may mean, judging by how it is spelled.

These are only candidates, which lists.py tests against the rows. For items with a field `owner`:

    ordering=-owner   ordering=-{field}   sort_descending
    per_page=20       per_page={value}    limit
    page=2            page={value}        page, or page_from_0
    owner=eq.ann      owner=eq.{value}    filter owner, or filter_if_held owner
    owner_gt=ann      owner_gt=ann        ignore
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from replayeval.learning.hints import last_name

_DOWN = r"(?i)(?<![a-z])desc|[=,]-|-1\b"
_LIMIT = r"(?i)limit|size|per_?page|max|count|top|take|rows|first"
_COMPARISON = r"(?i)[<>!]|(?<![a-z])(?:[gl]te?|neq?|not|min|max|in|since|before|has)(?![a-z])"
_VALUE = r"[\w@-]+"

Guess: TypeAlias = tuple[str, list[str]]
"""A pattern for some parameters, and its likely roles, best first."""


class _Mention(NamedTuple):
    field: str
    spelling: str
    """How a parameter names the field: `owner` may stand for `meta.owner`."""


def guess(name: str, value: str, fields: Collection[str]) -> Guess:
    """Return a pattern for parameters like this one, and its likely roles, best first."""
    if sorting := _sorting(name, value, fields):
        return sorting
    if name not in fields and value.isdecimal() and (roles := _paging_roles(name)):
        return f"{name}={{value}}", roles
    if filtering := _filter(name, value, fields):
        return filtering
    if name == "_":  # Clients send a new value in it each time, to get past caches.
        return "_={value}", ["ignore"]
    return f"{name}={value}", ["ignore"]


def _sorting(name: str, value: str, fields: Collection[str]) -> Guess | None:
    text = f"{name}={value}"
    is_about_order = re.search(r"(?i)sort|order", name)
    # As in `order[owner]=desc`.
    if is_about_order and name not in fields and (found := _field_in(name, fields)):
        role = "sort_descending" if re.search(_DOWN, f"={value}") else "sort"
        return _swapped(text, found.spelling, "{field}"), [role]
    # As in `direction=desc` or `reverse=true`.
    is_direction = re.fullmatch(r"(?i)asc(?:ending)?|desc(?:ending)?", value)
    if is_direction or re.search(r"(?i)desc(ending)?$|reverse", name):
        return text, ["ignore" if re.match(r"(?i)asc|false", value) else "descending"]
    # As in `sort=-owner`.
    if is_about_order and (found := _field_in(value, fields)):
        role = "sort_descending" if re.search(_DOWN, text) else "sort"
        if found.field != found.spelling:
            return text, [f"{role} {found.field}"]
        return f"{name}={_swapped(value, found.spelling, '{field}')}", [role]
    return None


def _paging_roles(name: str) -> list[str]:
    if re.search(_LIMIT, name):
        return ["limit"]
    if re.search(r"(?i)offset|skip|start|from", name):
        return ["offset"]
    return ["page", "page_from_0"] if re.search(r"(?i)page|^p$", name) else []


def _filter(name: str, value: str, fields: Collection[str]) -> Guess | None:
    if found := _field_in(name, fields):
        operator = re.match(r"(?:eq|is)[.:]", value)
        pattern = f"{name}={operator[0] if operator else ''}{{value}}"
    elif found := _field_in(value, fields):
        # As in `filter=owner eq 'ann'`, where the last word after the field is the value.
        start = value.index(found.spelling) + len(found.spelling)
        words = list(re.finditer(_VALUE, value[start:]))
        if not words:
            return None
        left, right = start + words[-1].start(), start + words[-1].end()
        pattern = f"{name}={value[:left]}{{value}}{value[right:]}"
    else:
        return None
    rest = pattern.replace("{value}", "").replace(found.spelling, "", 1)
    if re.search(r"(?i)like|contains|~", rest):
        return pattern, [f"contains {found.field}"]
    if re.search(_COMPARISON, rest):
        return None
    return pattern, [f"filter {found.field}", f"filter_if_held {found.field}"]


def _field_in(text: str, fields: Collection[str]) -> _Mention | None:
    """Return the field that a text names. The longest spelling wins, then the shortest path."""
    mentions = [_Mention(field, field) for field in fields]
    mentions += [_Mention(field, last_name(field)) for field in fields]
    found = [each for each in mentions if each.spelling and _word(each.spelling).search(text)]
    return max(found, key=lambda each: (len(each.spelling), -len(each.field)), default=None)


def _word(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])")


def _swapped(text: str, word: str, slot: str) -> str:
    return _word(word).sub(slot, text, count=1)


def for_any_field(pattern: str, field: str) -> str | None:
    """Return a filter's pattern with a slot where it names its field."""
    # The slot `{value}` is hidden meanwhile, since the field may be called `value` too.
    general = _swapped(pattern.replace("{value}", "\0"), field, "{field}").replace("\0", "{value}")
    return general if general != pattern else None


def twins(pattern: str, role: str) -> dict[str, list[str]]:
    """Return the parameter for the opposite direction: `sort=-{field}` implies `sort={field}`."""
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
