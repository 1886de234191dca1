"""Answers that hand out a token or a cookie, which a client may keep and look into.

A client that finds its token expired asks for another, which the recording does not hold. So on
replay each expiry moves forward by the age of the answer, which its Date header gives: a token
that had an hour to live when it was recorded has an hour to live now.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from email.utils import formatdate, parsedate_to_datetime
from functools import partial

from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import JsonObject
from replayeval.core.secrets.replacing import HASHED_PLACEHOLDER
from replayeval.core.secrets.shapes import with_claims
from replayeval.core.sign_ins import holds_token

_TIME_CLAIMS = ("exp", "iat", "nbf", "auth_time")
_TIME_NAME = r"(?i:\w*(?:expir|valid_?until|not_?after|not_?before|issued_?at)\w*|exp)"
_EPOCH = r"[12]\d{9}(?:\d{3})?"
_ISO_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d"
# A name and its time, as in `"expires_at": 1700000000`, `exp=…` or `<Expiration>…`.
_TIME_FIELD = re.compile(rf'\b({_TIME_NAME}(?:"\s*:\s*"?|[=>]))({_EPOCH}|{_ISO_TIME})(?!\d)')
_COOKIE_EXPIRY = re.compile(r"(?i)(;\s*expires=)(\w+, [\w -]+ \d\d:\d\d:\d\d GMT)")

OnMove = Callable[[str, str], None]


def holds_placeholder(response: Response | NoResponse) -> bool:
    """Return whether a stored answer gives a client a stand-in where it was given a secret."""
    if isinstance(response, NoResponse):
        return False
    texts = (response.body.decode("latin-1"), *response.headers.values())
    return any(map(HASHED_PLACEHOLDER.search, texts))


def dated(response: Response) -> Response:
    """Return a live answer with a Date header, if a replay will need one and it has none."""
    may_expire = _sets_cookie(response) or holds_token(response.body)
    if "date" in response.headers or not may_expire:
        return response
    return replace(response, headers={**response.headers, "date": formatdate(usegmt=True)})


def renewed(response: Response, *, is_sign_in: bool, on_move: OnMove) -> Response:
    """Return a stored answer as if it had been given just now.

    Only a sign-in's body changes, since the `expires_at` of a resource is its data. `on_move` gets
    each text in the body that was changed, and what it was changed to.
    """
    if not (is_sign_in or _sets_cookie(response)):
        return response
    age = _age(response)
    if age <= 0:
        return response

    later_claims = partial(_later_claims, age)
    headers = {name: with_claims(value, later_claims) for name, value in response.headers.items()}
    if cookies := headers.get("set-cookie"):
        headers["set-cookie"] = _COOKIE_EXPIRY.sub(partial(_later_cookie, age), cookies)
    if not is_sign_in:
        return replace(response, headers=headers)

    def later_field(match: re.Match[str]) -> str:
        name, recorded = match.groups()
        moved = _later_time(age, recorded)
        on_move(recorded, moved)
        return name + moved

    def later_token(match: re.Match[str]) -> str:
        moved = with_claims(match[0], later_claims)
        on_move(match[0], moved)
        return moved

    text = _TIME_FIELD.sub(later_field, response.body.decode("latin-1"))
    text = re.sub(r"eyJ[\w.-]+", later_token, text)
    return replace(response, headers=headers, body=text.encode("latin-1"))


def _sets_cookie(response: Response) -> bool:
    return "set-cookie" in response.headers


def _age(response: Response) -> int:
    try:
        return int(time.time() - parsedate_to_datetime(response.headers["date"]).timestamp())
    except (KeyError, ValueError):
        return 0


def _later_claims(age: int, claims: JsonObject) -> JsonObject:
    times = {name: claims[name] for name in _TIME_CLAIMS if type(claims.get(name)) in (int, float)}
    return claims | {name: moment + age for name, moment in times.items()}


def _later_time(age: int, text: str) -> str:
    """Move seconds or milliseconds since 1970, or an ISO time up to its seconds."""
    if text.isdecimal():
        units_per_second = 1000 if len(text) == 13 else 1
        return str(int(text) + age * units_per_second)
    try:
        return (datetime.fromisoformat(text) + timedelta(seconds=age)).isoformat(sep=text[10])
    except (ValueError, OverflowError):  # Some services say "never" with the year 0 or 9999.
        return text


def _later_cookie(age: int, match: re.Match[str]) -> str:
    try:
        moment = parsedate_to_datetime(match[2]).timestamp()
        return match[1] + formatdate(moment + age, usegmt=True)
    except (ValueError, OverflowError):
        return match[0]
