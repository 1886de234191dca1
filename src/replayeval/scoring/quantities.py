"""Numbers and date-times on one exact scale, so that 0.3 is within 0.1 of 0.2."""

from __future__ import annotations

import math
import re
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from replayeval.core.jsontext import Json

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def number(value: Json) -> Fraction | None:
    if isinstance(value, float):
        return Fraction(repr(float(value))) if math.isfinite(value) else None
    return Fraction(value) if isinstance(value, int) and not isinstance(value, bool) else None


def instant(value: Json) -> Fraction | None:
    """Return ISO 8601 text as seconds. A time with no zone is in UTC."""
    if not isinstance(value, str):
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    elapsed = moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH
    return Fraction(elapsed // timedelta(microseconds=1), 1_000_000)


def quantity(value: Json, like: Json) -> Fraction | None:
    """Return `value` on the scale of `like`, or None if it is not that sort of thing."""
    return instant(value) if isinstance(like, str) else number(value)


def tolerance(within: Json, target: Json) -> Fraction | None:
    """Return `5` or `10%` of a number, or `90s`, `5m`, `2h` or `1d` around a date-time."""
    if not isinstance(within, str):
        amount = number(within)
        return amount if amount is not None and amount >= 0 else None
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?) ?([smhd%])", within)
    if not match or (match[2] == "%") == isinstance(target, str):
        return None
    unit = abs(number(target) or Fraction()) / 100 if match[2] == "%" else _SECONDS[match[2]]
    return Fraction(match[1]) * unit
