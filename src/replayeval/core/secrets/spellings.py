"""The ways in which a known secret may be spelled, and a search for all of them at once."""

from __future__ import annotations

import base64
import html
import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, quote_plus

from replayeval.core.secrets.values import Found

_PREFIX = 6
_FEW_PREFIXES = 300  # Up to here, searching for each is faster than looking up every position.


def spellings(secret: str) -> set[str]:
    """Return a secret as it would stand in text, JSON, JSON in JSON, Python, HTML and URLs."""
    if secret.isascii() and secret.replace("-", "").replace("_", "").isalnum():
        return {secret}
    escaped = json.dumps(secret)[1:-1]
    raw = secret.encode("utf-8", "replace")
    encoded = {quote_plus(raw), *(quote(raw, safe=safe) for safe in ("", "/", "!*'()"))}
    return {
        secret,
        escaped,
        escaped.replace("/", "\\/"),
        json.dumps(escaped)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        repr(secret)[1:-1],
        html.escape(secret),
        *encoded,
        *(re.sub("%..", lambda match: match[0].lower(), text) for text in encoded),
    }


def base64_cores(secret: str) -> Iterator[str]:
    """Yield the characters that the secret alone decides, for each of its three alignments.

    Base64 turns each three bytes into four characters, so a secret inside longer text has one of
    three encodings. The characters at its edges also depend on its neighbours, and are left out:

        swordfish      c3dvcmRmaXNo        the core is all of it
        ?swordfish     P3N3b3JkZmlzaA==    the core is N3b3JkZmlza
        ??swordfish    Pz9zd29yZGZpc2g=    the core is zd29yZGZpc2
    """
    raw = secret.encode("utf-8", "replace")
    for bytes_before, start in enumerate((0, 2, 3)):
        encoded = base64.b64encode(bytes(bytes_before) + raw).decode()
        end = (bytes_before + len(raw)) * 4 // 3
        yield encoded[start:end]


class Needles:
    """Texts to search for all at once, in time that does not grow with their number.

    Needles are filed by their first six characters. Where one of those prefixes stands in a text, a
    slice of each length that is filed under it is looked up.
    """

    def __init__(self) -> None:
        self._secrets: dict[str, str] = {}
        self._lengths: dict[str, frozenset[int]] = {}  # Of the needles with each prefix.
        self._prefix_sizes: frozenset[int] = frozenset()

    def copy(self) -> Needles:
        twin = Needles()
        twin._secrets, twin._lengths = dict(self._secrets), dict(self._lengths)
        twin._prefix_sizes = self._prefix_sizes
        return twin

    def add(self, needles: Iterable[str], secret: str) -> None:
        for needle in needles:
            self._secrets.setdefault(needle, secret)
            prefix = needle[:_PREFIX]
            self._lengths[prefix] = self._lengths.get(prefix, frozenset()) | {len(needle)}
            self._prefix_sizes |= {len(prefix)}

    def are_in(self, text: str) -> bool:
        return bool(self._lengths) and any(self.find(text))

    def find(self, text: str) -> Iterator[Found]:
        for start, prefix in self._starts(text):
            for length in self._lengths[prefix]:
                needle = text[start : start + length]
                if secret := self._secrets.get(needle):
                    yield Found(start, start + len(needle), secret)

    def _starts(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each position at which a needle's prefix stands, with that prefix."""
        if len(self._lengths) > min(_FEW_PREFIXES, 4 * len(text)):
            for size in self._prefix_sizes:
                for start in range(len(text)):
                    prefix = text[start : start + size]
                    if prefix in self._lengths:
                        yield start, prefix
            return
        for prefix in tuple(self._lengths):  # It is a copy, as another thread may add a needle.
            start = text.find(prefix)
            while start >= 0:
                yield start, prefix
                start = text.find(prefix, start + 1)
