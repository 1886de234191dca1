"""Making new values that look like the ones that a service generates.

A time or a number is turned into an integer, its position, so that it can be compared and raised.
`at_position` then writes a position in the format of an example: the one after `"007"` is `"008"`.
Tokens come from hashing a seed, so the same seed always gives the same token.
"""

from __future__ import annotations

import contextlib
import hashlib
import re
import string
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from replayeval.core.jsontext import Json

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_ISO_TIME = re.compile(
    r"(\d{4}-\d\d-\d\d)([T ])(\d\d:\d\d:\d\d)(\.\d+)?( ?(?:Z|UTC|[+-][\d:]+).*)?"
)
NOISE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d|[A-Z]*[a-z]+[A-Z])[A-Za-z0-9]{10,}")
"""Finds a run of ten or more letters and digits that looks random, unlike a word."""
_ZONED = re.compile(r"(.{8,30}?)((?:[.,]\d+)? ?(?:Z|[A-Z]{3,4}|[+-]\d\d:?\d\d)?)")
_HAS_YEAR = re.compile(r"\d{4}[-/ ]|[/. ]\d{4}|\d{8}T")
_TIME_FORMATS = (
    *("%Y-%m-%d", "%a, %d %b %Y %H:%M:%S", "%Y/%m/%d %H:%M:%S", "%Y%m%dT%H%M%S"),
    *("%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%d %b %Y %H:%M:%S", "%a %b %d %H:%M:%S %Y"),
    *("%m/%d/%Y %H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%b %d, %Y, %I:%M:%S %p"),
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TOKEN_TAIL = re.compile(r"(.*?)([A-Za-z0-9]{4,})(\W*)", re.S)


def seconds_in(value: Json) -> int | None:
    """Return the whole seconds since 1970 in a written time, ignoring its zone."""
    if not isinstance(value, str):
        return None
    try:
        if iso := _ISO_TIME.fullmatch(value):
            moment = datetime.fromisoformat(f"{iso[1]}T{iso[3]}")
        elif spelled := _spelling(value):
            moment = spelled[0]
        else:
            return None
    except ValueError:
        return None
    return int(moment.replace(tzinfo=UTC).timestamp())


@lru_cache(maxsize=4096)
def _spelling(text: str) -> tuple[datetime, str] | None:
    """Return the time in a text that is not ISO 8601 in full, and its format."""
    if parts := _HAS_YEAR.search(text) and _ZONED.fullmatch(text):
        for pattern in _TIME_FORMATS:
            with contextlib.suppress(ValueError):
                return datetime.strptime(parts[1], pattern), pattern + parts[2]
    return None


def position_of(value: Json) -> int | None:
    """Return where a time or a number stands, in the unit that `at_position` takes."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return int(value) if abs(value) < 1e30 else None
    if isinstance(value, str) and value.isascii() and value.isdecimal() and len(value) < 30:
        return int(value)
    return seconds_in(value)


def at_position(like: Json, position: int) -> Json:
    """Return a time or a number in the format of another."""
    if isinstance(like, float):
        return position + 0.5
    if not isinstance(like, str):
        return position
    if like.isdecimal():
        return str(position).zfill(len(like) if like[0] == "0" else 0)
    moment = _EPOCH + timedelta(seconds=min(position, 250_000_000_000))
    if iso := _ISO_TIME.fullmatch(like):
        fraction = "." + "1".rjust(len(iso[4]) - 1, "0") if iso[4] else ""
        separator, zone = iso[2], iso[5] or ""
        return f"{moment:%Y-%m-%d}{separator}{moment:%H:%M:%S}{fraction}{zone}"
    spelled = _spelling(like)
    return moment.strftime(spelled[1] if spelled else "%Y-%m-%d")


def _noise(seed: str, length: int) -> bytes:
    return hashlib.shake_128(seed.encode("utf-8", "backslashreplace")).digest(length)


def new_uuid(seed: str) -> str:
    digits = _noise(seed, 16).hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-a{digits[17:20]}-{digits[20:]}"


def new_number(seed: str) -> int:
    return 100_000 + int.from_bytes(_noise(seed, 8)) % 900_000_000


def new_token(like: str, seed: str, version: int) -> str:
    """Return text of the same length and alphabet. A leading `3-` counts an item's writes."""
    if counted := re.fullmatch(r"\d{1,4}-([0-9a-f]{8,})", like):
        return f"{version}-{new_token(counted[1], seed, version)}"
    if UUID.search(like):
        return UUID.sub(new_uuid(seed), like)
    if not _TOKEN_TAIL.fullmatch(like) and (digits := re.match(r"\d+", like)):
        return str(new_number(seed)) + like[digits.end() :]
    if (run := NOISE.search(like)) and re.search(r"\w", like[run.end() :]) and "/" in like:
        return like.replace(run[0], new_token(run[0], seed, version))
    parts = _TOKEN_TAIL.fullmatch(like)
    head, tail, end = parts.groups() if parts else ("", like or "0" * 16, "")
    alphabet = _alphabet(tail)
    return head + "".join(alphabet[byte % len(alphabet)] for byte in _noise(seed, len(tail))) + end


def token_after(token: str) -> str:
    """Return the next text of the same length and alphabet in sorted order: `0f` gives `10`."""
    alphabet = sorted(_alphabet(re.sub(r"[\W_]", "", token)))
    characters = list(token)
    for place in reversed(range(len(token))):
        if token[place] in alphabet[:-1]:
            characters[place] = alphabet[alphabet.index(token[place]) + 1]
            break
        if token[place] in alphabet:
            characters[place] = alphabet[0]
    return "".join(characters)


def _alphabet(text: str) -> str:
    if re.fullmatch(r"[0-9a-f]+", text):
        return string.digits if text.isdecimal() else "0123456789abcdef"
    cases = (string.ascii_lowercase, string.ascii_uppercase)
    return string.digits + "".join(case for case in cases if set(case) & set(text))
