"""Text for people to read, or to paste into a shell."""

from __future__ import annotations

import math
import os
import re
import shlex
from collections.abc import Sequence

# Terminal escapes, line and direction overrides, and what XML or UTF-8 cannot hold.
_UNSAFE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Return text as one line in which control characters are spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("x") else "s")


def shell_line(words: list[str], program: str = "replayeval") -> str:
    if os.name == "nt":
        from subprocess import list2cmdline

        return list2cmdline([program, *words])
    return shlex.join([program, *words])


def dollars(amount: float) -> str:
    """Return an amount in cents or, for a small one, to three significant digits: `$0.000452`."""
    places = max(2, 2 - math.floor(math.log10(amount))) if amount > 0 else 2
    whole, _, fraction = f"{amount:,.{places}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0').ljust(2, '0')}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """Return the first few names, and how many more there are: `a, b, c, d and 16 more`."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
