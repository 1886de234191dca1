"""Known secrets, replaced by their placeholders in whatever spelling they appear.

A variable's placeholder is its name, so it doubles as the variable's offline stand-in. Any other
secret's placeholder is a short, slow hash of it: both sides of a comparison arrive at the same
one without sharing anything, and a wrong password never compares equal to the right one.

How far a secret is replaced depends on how likely it is to match by chance:

    Zq7planted9X    anywhere, also inside other text and inside base64
    swordfish       where it stands alone
    abc, changeme   only under its own name
"""

from __future__ import annotations

import base64
import copy
import hashlib
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

from replayeval.core.secrets.names import word_set
from replayeval.core.secrets.shapes import (
    JWT_MARK,
    basic_password,
    from_base64,
    to_base64,
    unsigned_jwt,
)
from replayeval.core.secrets.spellings import Needles, base64_cores, spellings
from replayeval.core.secrets.values import Found, is_plain

HASHED_PLACEHOLDER = re.compile(r"redacted-[0-9a-f]{8}")
_VARIABLE_PLACEHOLDER = re.compile(r"redacted-var-\w+")
PLACEHOLDER = re.compile(f"{HASHED_PLACEHOLDER.pattern}|{_VARIABLE_PLACEHOLDER.pattern}")

_SHORTEST = 6  # A shorter secret would match by chance.
_SHORTEST_STORED = 3  # Where the service says that it is a secret, more chance is accepted.
_SHORTEST_STORED_NUMBER = 4
_SHORTEST_IN_BASE64 = 8
_LONGEST_WORD = 15
_COMMON_WORDS = word_set(
    # What people type for a local server, and the words of the protocols themselves.
    "secret password changeme example testing placeholder postgres mysql redis rabbitmq mongodb"
    " elastic minioadmin admin root guest test user assistant system tool function string object"
    " text message stop content name value data type json http https localhost"
)
_BASE64_RUN = re.compile(r"[A-Za-z0-9+/]{10,}={0,2}")


def variable_placeholder(name: str) -> str:
    return f"redacted-var-{name}"


@lru_cache(maxsize=16384)
def hashed_placeholder(secret: str) -> str:
    # Stored in files: never change the recipe.
    data = secret.encode("utf-8", "surrogatepass")
    return "redacted-" + hashlib.pbkdf2_hmac("sha256", data, b"replayeval", 20_000, 4).hex()


def is_common_word(text: str) -> bool:
    return text.lower() in _COMMON_WORDS


class Precedent:
    """What a cassette treated as a secret.

    A replay must scrub as its recording did, though the rules and the environment may have changed
    since. What the cassette shows in the clear is no longer worth hiding.
    """

    def __init__(self, read: Callable[[], str]) -> None:
        self._read = read

    @cached_property
    def _text(self) -> str:
        return self._read()

    def holds(self, text: str) -> bool:
        """Return whether the cassette has a text in any spelling, or inside base64."""
        forms = list(spellings(text))
        if len(text) >= _SHORTEST:
            forms += base64_cores(text)
        return any(form in self._text for form in forms)

    def hid(self, secret: str) -> bool:
        # The first test spares most cassettes the slow hash.
        return self.holds("redacted-") and self.holds(hashed_placeholder(secret))

    def has_bare_placeholder(self, secret: str) -> bool:
        """Return whether the placeholder stands there without the secret's shape."""
        return self.hid(secret) and not self.holds(hashed_placeholder(secret) + JWT_MARK)


class Secrets:
    """A set that only grows. Safe to share between threads."""

    def __init__(self) -> None:
        self.precedent: Precedent | None = None
        self.version = 0
        """It changes whenever the same text might be scrubbed differently."""
        self._variable_of: dict[str, str | None] = {}
        """Each secret, with the name of its variable if it has one."""
        self._variable_values: frozenset[str] = frozenset()
        """The variables' values that are distinctive enough to be known inside other text."""
        self._fields: set[tuple[str, str]] = set()
        """Each name that a stored secret stood under, with that secret."""
        self._item_names: set[str] = set()
        self._placeholders: dict[str, str] = {}
        self._spellings, self._in_base64 = Needles(), Needles()
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._variable_of)

    def __contains__(self, secret: str) -> bool:
        return secret in self._variable_of

    def copy(self) -> Secrets:
        with self._lock:
            twin = copy.copy(self)
            twin._variable_of, twin._fields = dict(self._variable_of), set(self._fields)
            twin._item_names, twin._placeholders = set(self._item_names), {}
            twin._spellings, twin._in_base64 = self._spellings.copy(), self._in_base64.copy()
        twin._lock = threading.Lock()
        return twin

    def add(self, secret: str, *, variable: str | None = None, spelled: str = "") -> None:
        """Add a secret. `spelled` is how it was written where it was found, if that differs."""
        if secret in self._variable_of or not self._needs_own_placeholder(
            secret, variable, spelled
        ):
            return
        # No provider issues a word as a key.
        is_dummy = is_common_word(secret) or (_is_word(secret) and "_KEY" in (variable or ""))
        is_distinctive = len(secret) >= _SHORTEST and not is_dummy
        with self._lock:
            self._variable_of[secret] = variable
            if is_distinctive:
                self._search_for(secret, spelled)
            if is_distinctive and variable and not _is_word(secret):
                self._variable_values |= {secret}
            self.version += 1
        # If it is base64, then what it encodes may turn up in the clear.
        if not variable and len(secret) >= _SHORTEST_IN_BASE64:
            self.add(basic_password(secret) or from_base64(secret))

    def add_stored(self, secret: str, fields: Iterable[str] = ()) -> None:
        """Add a certain secret, however short. `fields` are the names that it stood under."""
        if not self._needs_own_placeholder(secret, None, ""):
            return
        self.add(secret)
        shortest = _SHORTEST_STORED_NUMBER if secret.isdigit() else _SHORTEST_STORED
        is_distinctive = len(secret) >= shortest and not is_common_word(secret)
        # A long secret is found inside any base64. A short one is found where it is encoded alone.
        forms = [secret, to_base64(secret)] if len(secret) < _SHORTEST_IN_BASE64 else [secret]
        with self._lock:
            for form in forms:
                self._variable_of.setdefault(form, None)
                self._fields.update((name.lower(), form) for name in fields)
                if is_distinctive:
                    self._search_for(form)
            self.version += 1

    def spare(self, item_names: Iterable[str]) -> None:
        """Keep the names of items from being replaced because a password is the same word."""
        if new := set(item_names) - self._item_names:
            with self._lock:
                self._item_names |= new
                self.version += 1

    def as_variable(self, text: str) -> str:
        """Return the placeholder of the variable that this is the value or the stand-in of."""
        if variable := self._variable_of.get(text):
            return variable_placeholder(variable)
        return text if _VARIABLE_PLACEHOLDER.fullmatch(text) else ""

    def is_field(self, name: str, text: str) -> bool:
        """Return whether a stored secret stood under this name."""
        return bool(self._fields) and (name.lower(), text) in self._fields

    def may_be_in(self, text: str) -> bool:
        """Return False if a text surely holds no known secret, which saves walking it."""
        return bool(self._fields) or self._spellings.are_in(text) or self._in_base64.are_in(text)

    def counts(self, found: Found) -> bool:
        """Return whether what was found by name or format is to be replaced."""
        if found.doubtful:
            return self.precedent is not None and self.precedent.hid(found.secret)
        return found.secret in self._variable_of and self._is_hidden(found.secret, named=True)

    def replace(self, text: str, named: Sequence[Found] = (), *, words: bool = True) -> str:
        """Replace the secrets that were found by name, and every other mention of any secret.

        With `words` false, a secret that is only a word is left alone where it was not named.
        """
        mentions = [
            found for found in self._spellings.find(text) if self._is_mention(text, found, words)
        ]
        mentions += [found for found in named if found.secret in self and self.counts(found)]
        if mentions:
            text = self._spliced(text, mentions)
        if self._in_base64.are_in(text):
            text = _BASE64_RUN.sub(self._replaced_in_base64, text)
        return text

    def _needs_own_placeholder(self, secret: str, variable: str | None, spelled: str) -> bool:
        if not secret or PLACEHOLDER.search(secret) or PLACEHOLDER.search(from_base64(secret)):
            return False
        # Offline a variable is its stand-in, so what is built from one has to keep it visible.
        is_built_from_variable = any(
            value in secret or value in spelled for value in self._variable_values
        )
        return bool(variable) or not is_built_from_variable

    def _search_for(self, secret: str, spelled: str = "") -> None:
        self._spellings.add({*spellings(secret), spelled or secret}, secret)
        if len(secret) >= _SHORTEST_IN_BASE64:
            self._in_base64.add(base64_cores(secret), secret)

    def _is_mention(self, text: str, found: Found, words: bool) -> bool:
        """Return whether a match of a secret's spelling is the secret, and not there by chance."""
        secret = found.secret
        if secret in self._item_names and not self._variable_of[secret] and is_plain(secret):
            return False
        if _is_word(secret) and not (words and _stands_alone(text, found)):
            return False
        return self._is_hidden(secret, named=False)

    def _is_hidden(self, secret: str, *, named: bool) -> bool:
        """Return whether to replace a secret. One that the cassette shows in the clear stays so."""
        precedent = self.precedent
        if precedent is None or not precedent.holds(secret) or precedent.hid(secret):
            return True
        variable = self._variable_of[secret]
        return bool(named and variable and precedent.holds(variable_placeholder(variable)))

    def _placeholder(self, secret: str) -> str:
        if secret not in self._placeholders:
            self._placeholders[secret] = self._shaped_placeholder(secret)
        return self._placeholders[secret]

    def _shaped_placeholder(self, secret: str) -> str:
        """Return a placeholder that a client can take apart as it would the secret."""
        if self.precedent and self.precedent.has_bare_placeholder(secret):
            return hashed_placeholder(secret)
        if variable := self._variable_of.get(secret):
            return variable_placeholder(variable)
        decoded = from_base64(secret)
        if decoded and decoded in self and not basic_password(secret):
            return to_base64(self._placeholder(decoded))
        return unsigned_jwt(secret, hashed_placeholder(secret)) or hashed_placeholder(secret)

    def _spliced(self, text: str, mentions: list[Found]) -> str:
        """Return text with a placeholder for each mention. They may overlap."""
        # A placeholder that is there already takes part, so that nothing inside it is replaced.
        kept = [Found(*match.span(), "") for match in PLACEHOLDER.finditer(text)]
        # Longest first, so that a secret which contains another goes whole.
        in_order = sorted([*kept, *mentions], key=lambda found: (found.start, -found.end))
        pieces, position = [], 0
        for start, end, secret, _ in in_order:
            if end > position:
                replacement = self._placeholder(secret) if secret else text[start:end]
                pieces += [text[position:start], replacement]
                position = end
        return "".join(pieces) + text[position:]

    def _replaced_in_base64(self, run: re.Match[str]) -> str:
        """Replace the secrets in a run of base64, so that decoding it gives their placeholders."""
        cores = self._hidden_among(self._in_base64.find(run[0]))
        if not cores:
            return run[0]
        try:
            plain = base64.b64decode(run[0] + "==").decode("utf-8", "surrogateescape")
        except ValueError:
            plain = ""
        mentions = self._hidden_among(self._spellings.find(plain))
        if mentions:
            return to_base64(self._spliced(plain, mentions))
        # The run does not decode from its start. Breaking it is better than a leak.
        return self._spliced(run[0], cores)

    def _hidden_among(self, matches: Iterable[Found]) -> list[Found]:
        """Return the matches to replace in base64, where the text around a word does not count."""
        return [found for found in matches if self._is_mention("", found, words=True)]


def _is_word(secret: str) -> bool:
    """Return whether a secret is short or simple enough to be part of other text by chance."""
    is_one_sort = secret.isalpha() or secret.isdigit()
    return len(secret) < _SHORTEST or (is_one_sort and len(secret) <= _LONGEST_WORD)


def _stands_alone(text: str, found: Found) -> bool:
    before, after = text[found.start - 1 : found.start], text[found.end : found.end + 1]
    return not (before.isalnum() or after.isalnum() or before in (".", "_") or after == "_")
