"""What a generated value looks like, and how to tell who made it.

Looks alone never make two values equal: the UUID of the wrong item looks like that of the right
one. They only say which values are worth tracing, and `core/pairing.py` keeps those that were.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import unquote

from replayeval.core.http import NoResponse, Request, Response

_UUID = (
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{12}[1467][0-9a-f]{3}[89ab][0-9a-f]{15}"
)
_DATE = r"\d{4}-\d\d-\d\d"
_ISO_TIME = (
    rf"{_DATE}(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
    r"|20\d\d[01]\d[0-3]\d(?:[T_-]?\d{6}Z?)?"
)
_HTTP_TIME = r"\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT"
_EPOCH = r"[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?"
_FURTHEST_EPOCH = 400 * 86_400  # Further from now, ten digits are more likely a size or a limit.

STAMP = re.compile(rf"(?<![^\W_])({_UUID}|{_ISO_TIME}|{_HTTP_TIME}|{_EPOCH})(?![^\W_])", re.I)
"""Finds the UUIDs and the times in a text."""


def is_distinctive(value: str) -> bool:
    """Return whether a value is too long to turn up by chance, wherever it is found.

    A shorter one, such as the id 3, counts only in a field whose name says that it is an id.
    """
    return len(value) >= 8


def is_distinctive_in_pair(value: str) -> bool:
    """Return whether a value is long enough when two recordings are compared.

    Less is needed there, since its partner must also stand at the same place in the other one.
    """
    return len(value) >= 5


def is_uuid(text: str) -> bool:
    return re.fullmatch(_UUID, text, re.I) is not None


def is_time(text: str) -> bool:
    """Return whether text starts with a date, or is a Unix time within about a year of now."""
    if re.fullmatch(_EPOCH, text):
        return not is_distant_epoch(text)
    return re.match(rf"{_DATE}|\d{{8}}T\d{{6}}", text) is not None


def is_distant_epoch(text: str) -> bool:
    """Return whether text has the form of a Unix time, but is too far from now to be one."""
    return bool(re.fullmatch(_EPOCH, text)) and abs(int(text[:10]) - time.time()) > _FURTHEST_EPOCH


def looks_generated(text: str) -> bool:
    """Return whether text is a date with a time, a number of ten digits or more, or long hex."""
    forms = rf"{_DATE}[T ]\d\d:.*|\d{{10,19}}(?:\.\d+)?|[0-9a-fA-F-]{{16,}}"
    return re.fullmatch(forms, text) is not None


def same_format(stamp: str, other: str) -> bool:
    """Return whether two matches of `STAMP` are written in the same way."""
    return _format_of(stamp) == _format_of(other)


def _format_of(stamp: str) -> str:
    # A fraction of a second loses its trailing zeros, and a zone differs between machines.
    bare = re.sub(r"\.\d+", "", stamp)
    if re.fullmatch(_HTTP_TIME, bare):
        return "http"
    return re.sub(r"[0-9a-fA-F]", "0", bare).replace("+", "-")


def seconds_of(stamp: str) -> float | None:
    """Return a match of `STAMP` as a Unix time, or None if it is no time."""
    try:
        if re.fullmatch(_EPOCH, stamp):
            return float(stamp[:10])
        if re.fullmatch(_HTTP_TIME, stamp):
            return parsedate_to_datetime(stamp).timestamp()
        moment = datetime.fromisoformat(re.sub(r"^(\d{8})(?=\d)", r"\1T", stamp))
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


class Origins(NamedTuple):
    """The values that a run made itself and those that it was given, in order of appearance."""

    made: list[str]
    given: list[str]


def origins(sightings: Iterable[tuple[Iterable[str], bool]]) -> Origins:
    """Sort values by where they were first seen.

    Each sighting is the values in one message, and whether the run was given that message. So a
    nonce stays the run's own when a service echoes it, and an id stays given when it is sent back.
    """
    was_given: dict[str, bool] = {}
    for values, is_given in sightings:
        for value in values:
            was_given.setdefault(value, is_given)
    return Origins(
        made=[value for value in was_given if not was_given[value]],
        given=[value for value in was_given if was_given[value]],
    )


def searchable_text(message: Request | Response | NoResponse) -> str:
    """Return each part of a message that a generated value may stand in."""
    if isinstance(message, NoResponse):
        return ""
    url = unquote(message.url) if isinstance(message, Request) else ""
    return "\n".join([url, *message.headers.values(), message.body.decode(errors="replace")])
