"""Known secrets, replaced by their placeholders in whatever spelling they appear.

A variable's placeholder is its name, so it doubles as the variable's offline stand-in. Any other
secret's placeholder is a short, slow hash of it: both sides of a comparison arrive at the same
one without sharing anything, and a wrong password never compares equal to the right one.
"""

from __future__ import annotations

import base64
import hashlib
import html
import json
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import quote, quote_plus

from replayeval.core.secret_finding import Found

HASHED_PLACEHOLDER = re.compile(r"redacted-[0-9a-f]{8}")
PLACEHOLDER = re.compile(rf"{HASHED_PLACEHOLDER.pattern}|redacted-var-\w+")

_SHORTEST = 6  # A shorter secret would match by chance, so it goes only under its own name.
_SHORTEST_IN_BASE64 = 8
_FEW_PREFIXES = 100  # Up to here, searching for each is faster than looking up every position.
# What people type for a local server. Replacing these everywhere would only rewrite prompts.
_DUMMIES = frozenset({"secret", "password", "changeme", "example", "testing", "placeholder"})
_BASE64_RUN = re.compile(r"[A-Za-z0-9+/]{10,}={0,2}")


def variable_placeholder(name: str) -> str:
    return f"redacted-var-{name}"


@lru_cache(maxsize=16384)
def hashed_placeholder(secret: str) -> str:
    # Stored in files: never change the recipe.
    data = secret.encode("utf-8", "surrogatepass")
    return "redacted-" + hashlib.pbkdf2_hmac("sha256", data, b"replayeval", 20_000, 4).hex()


class Secrets:
    """A set that only grows. Safe to share between threads."""

    def __init__(self) -> None:
        self._names: dict[str, str | None] = {}  # Each secret, with its variable if it has one.
        self._variables: list[str] = []
        self._spellings = _Needles()
        self._in_base64 = _Needles()
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._names)

    def __contains__(self, secret: str) -> bool:
        return secret in self._names

    def holds_any(self, texts: Iterable[str]) -> bool:
        return not self._names.keys().isdisjoint(texts)

    def copy(self) -> Secrets:
        twin = Secrets()
        with self._lock:
            twin._names, twin._variables = dict(self._names), list(self._variables)
            twin._spellings, twin._in_base64 = self._spellings.copy(), self._in_base64.copy()
        return twin

    def add(self, secret: str, *, variable: str | None = None, spelled: str = "") -> None:
        if not secret or secret in self._names or PLACEHOLDER.search(secret):
            return
        # Offline a variable is its stand-in, so what is built from one has to keep it visible.
        if not variable and any(
            part in text for part in self._variables for text in (secret, spelled)
        ):
            return
        # No provider issues a word as a key.
        is_dummy = secret.lower() in _DUMMIES or (_is_word(secret) and "_KEY" in (variable or ""))
        with self._lock:
            if len(secret) >= _SHORTEST and not is_dummy:
                self._spellings.add({*_spellings(secret), spelled or secret}, secret)
                if len(secret) >= _SHORTEST_IN_BASE64:
                    self._in_base64.add(_base64_cores(secret), secret)
                if variable and not _is_word(secret):
                    self._variables.append(secret)
            self._names[secret] = variable

    def placeholder(self, secret: str) -> str:
        variable = self._names.get(secret)
        return variable_placeholder(variable) if variable else hashed_placeholder(secret)

    def may_be_in(self, text: str) -> bool:
        return self._spellings.may_be_in(text) or self._in_base64.may_be_in(text)

    def replace(self, text: str, named: Sequence[Found] = (), *, words: bool = True) -> str:
        """Replace the secrets that were found by name, and every other mention of any secret."""
        if not named and not self.may_be_in(text):
            return text
        mentions = [
            found
            for found in self._spellings.find(text)
            if not _is_word(found.secret) or (words and _stands_alone(text, found))
        ]
        mentions += [found for found in named if found.secret in self._names]
        if mentions:
            text = self._spliced(text, mentions)
        if self._in_base64.may_be_in(text):
            text = _BASE64_RUN.sub(self._replaced_in_base64, text)
        return text

    def _spliced(self, text: str, mentions: list[Found]) -> str:
        kept = [(*match.span(), match[0]) for match in PLACEHOLDER.finditer(text)]
        edits = [*kept, *((start, end, self.placeholder(s)) for start, end, s in mentions)]
        pieces, position = [], 0
        # Longest first, so that a secret which contains another goes whole.
        for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if end > position:
                pieces += [text[position:start], replacement]
                position = end
        return "".join(pieces) + text[position:]

    def _replaced_in_base64(self, run: re.Match[str]) -> str:
        """Keep it base64, so that a client which decodes it gets the placeholder."""
        if not (cores := list(self._in_base64.find(run[0]))):
            return run[0]
        try:
            plain = base64.b64decode(run[0] + "==").decode("utf-8", "surrogateescape")
        except ValueError:
            plain = ""
        if mentions := list(self._spellings.find(plain)):
            replaced = self._spliced(plain, mentions).encode("utf-8", "surrogateescape")
            return base64.b64encode(replaced).decode()
        return self._spliced(run[0], cores)


class _Needles:
    """Texts to search for all at once, in time that does not grow with their number."""

    def __init__(self) -> None:
        self._secrets: dict[str, str] = {}
        self._lengths: dict[str, frozenset[int]] = {}  # Of the needles with each prefix.

    def copy(self) -> _Needles:
        twin = _Needles()
        twin._secrets, twin._lengths = dict(self._secrets), dict(self._lengths)
        return twin

    def add(self, needles: Iterable[str], secret: str) -> None:
        for needle in needles:
            self._secrets.setdefault(needle, secret)
            prefix = needle[:_SHORTEST]
            self._lengths[prefix] = self._lengths.get(prefix, frozenset()) | {len(needle)}

    def may_be_in(self, text: str) -> bool:
        if not self._lengths:
            return False
        if len(self._lengths) > _FEW_PREFIXES:
            return any(self.find(text))
        return any(map(text.__contains__, tuple(self._lengths)))

    def find(self, text: str) -> Iterator[Found]:
        for start in self._starts(text):
            for length in self._lengths[text[start : start + _SHORTEST]]:
                needle = text[start : start + length]
                if secret := self._secrets.get(needle):
                    yield Found(start, start + len(needle), secret)

    def _starts(self, text: str) -> Iterator[int]:
        if len(self._lengths) > _FEW_PREFIXES:
            yield from (i for i in range(len(text)) if text[i : i + _SHORTEST] in self._lengths)
            return
        for prefix in tuple(self._lengths):
            start = -1
            while (start := text.find(prefix, start + 1)) >= 0:
                yield start


def _is_word(secret: str) -> bool:
    return len(secret) < 16 and (secret.isalpha() or secret.isdigit())


def _stands_alone(text: str, found: Found) -> bool:
    before, after = text[found.start - 1 : found.start], text[found.end : found.end + 1]
    return not (before.isalnum() or after.isalnum() or before in (".", "_") or after == "_")


def _spellings(secret: str) -> set[str]:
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


def _base64_cores(secret: str) -> Iterator[str]:
    """Yield the characters that the secret alone decides, for each of its three alignments."""
    raw = secret.encode("utf-8", "replace")
    for shift, skipped in enumerate((0, 2, 3)):
        yield base64.b64encode(bytes(shift) + raw).decode()[skipped : (shift + len(raw)) * 4 // 3]
