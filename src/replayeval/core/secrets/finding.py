"""Telling a secret from ordinary data.

Three things can tell: the name that a value stands under (names.py), the value's own look
(values.py), and a known format (formats.py). syntax.py finds names and values in text. A miss leaks
a credential and a false alarm rewrites someone's data, so each rule has a test on both sides.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote_plus

from replayeval.core.secrets.formats import in_known_formats
from replayeval.core.secrets.names import NAME_HINTS, Odds, is_password_name, odds_of
from replayeval.core.secrets.syntax import SCHEME, Value, is_in_query, values_after
from replayeval.core.secrets.values import Found, is_not_a_value, is_secret

# These are hidden like credentials, though some only say whose account it is.
_IDENTITY_HEADER = re.compile(r"(?:organization|openai-project)(?:-id)?$|-key$|-auth$")
_IDENTITY_VARIABLE = re.compile(r"_ORG_ID$|^OPENAI_PROJECT_ID$")
# In a URL these are credentials as often as filters, so only the value's look can tell.
_POSSIBLE_IN_URL = re.compile(r"key|code|auth|sig|(?:.*-)?signature", re.IGNORECASE)
_SHORTEST_WITH_SECRET = 5  # As in `pw=ab`.
_SHORTEST_COOKIE = 8  # Shorter ones are settings, such as `lang=en-GB`.


def is_credential_name(name: str) -> bool:
    return odds_of(name) >= Odds.LIKELY


def credential_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that hold a credential, going by both name and value."""
    credentials = {}
    for name, value in sorted(environment.items()):
        if name in ("PWD", "OLDPWD"):
            continue  # They are the shell's working directory, and no password.
        if _IDENTITY_VARIABLE.search(name) or not _is_ordinary(name, value, odds_of(name)):
            credentials[name] = value
    return credentials


class Finder:
    """Finds the secrets in one piece of plain text. It remembers none of them."""

    def __init__(self, fields: Iterable[str] = ()) -> None:
        """`fields` are names that the user declared secret: whatever is under them is."""
        self._fields = frozenset(name.lower().rpartition(".")[2] for name in fields)
        hints = "|".join(map(re.escape, sorted(self._fields.union(NAME_HINTS))))
        # A whole name of up to 80 characters that holds a hint. Only those are worth weighing.
        self._name = re.compile(
            rf"(?<![\w.-])(?=[\w.-]{{0,80}}?(?i:{hints}))[\w.-]{{2,80}}+(?![\w.-])"
        )
        # Every request brings the same headers.
        self.in_header = lru_cache(maxsize=1024)(self._in_header)

    def is_declared(self, name: str) -> bool:
        return bool(self._fields) and name.lower().rpartition(".")[2] in self._fields

    def odds(self, name: str) -> Odds:
        return Odds.CERTAIN if self.is_declared(name) else odds_of(name)

    def under(self, name: str, value: str, odds: Odds, offset: int = 0) -> list[Found]:
        """Return the secret in a value that stands under a name with these odds.

        `offset` is where the value starts in its text. A scheme such as `Bearer` is no part of the
        secret.
        """
        if name.lower().endswith("cookie") and "=" in value.rstrip("="):
            return list(_cookies(name, value, offset))
        start = 0
        if odds >= Odds.LIKELY and (scheme := SCHEME.match(value)):
            start, odds = scheme.end(), Odds.CERTAIN
        secret = value[start:]
        is_masked = not secret.strip("*• ")
        if self.is_declared(name) and odds is Odds.CERTAIN and not is_masked:
            return [Found(offset + start, offset + len(value), secret)]
        if is_not_a_value(secret):
            return []
        doubtful = _is_ordinary(name, secret, odds)
        return [Found(offset + start, offset + len(value), secret, doubtful)]

    def _in_header(self, name: str, value: str) -> list[Found]:
        odds = self.odds(name)
        if odds >= Odds.LIKELY or (odds is not Odds.UNLIKELY and _IDENTITY_HEADER.search(name)):
            return self.under(name, value, Odds.CERTAIN)
        by_name = self.under(name, value, odds) if odds else []
        return by_name + self.in_text(value)

    def in_text(self, text: str) -> list[Found]:
        """Return the secrets in text that is not JSON: prose, URLs, forms, settings files."""
        if len(text) < _SHORTEST_WITH_SECRET:
            return []
        return [*in_known_formats(text), *self._named(text)]

    def _named(self, text: str) -> Iterator[Found]:
        """Yield the values that the text gives to telling names, as in `password=swordfish`."""
        position = 0
        while name := self._name.search(text, position):
            position = name.end()
            odds = self.odds(name[0])
            if odds < Odds.POSSIBLE and is_in_query(name) and _POSSIBLE_IN_URL.fullmatch(name[0]):
                odds = Odds.POSSIBLE
            if not odds:
                continue
            values = values_after(name)
            for value in values:
                found = self._in_value(name, value, min(odds, value.odds))
                yield from found
                # An ordinary value may hold further pairs, and so may the lines of a mapping.
                # The search therefore skips only a secret that is the name's one value.
                if len(values) == 1 and any(not each.doubtful for each in found):
                    position = value.end

    def _in_value(self, name: re.Match[str], value: Value, odds: Odds) -> list[Found]:
        spelled = name.string[value.start : value.end]
        if not value.is_url_encoded:
            return self.under(name[0], spelled, odds, value.start)
        # Positions in the decoded value mean nothing in the text, so all of it is replaced.
        decoded = self.under(name[0], unquote_plus(spelled), odds)
        return [each._replace(start=value.start, end=value.end) for each in decoded]


def _is_ordinary(name: str, value: str, odds: Odds) -> bool:
    """Return whether a value looks like a setting or a count, in spite of its name."""
    if value.isdigit():
        is_count_of_tokens = len(value) < 10 and "token" in name.lower()
        if is_count_of_tokens or (odds is Odds.LIKELY and not is_password_name(name)):
            return True
    return not is_secret(value, odds)


def _cookies(name: str, value: str, offset: int) -> Iterator[Found]:
    first_only = name.lower().startswith("set")  # The rest of a Set-Cookie is its attributes.
    separator = "[,\n]" if first_only else ";"
    pattern = rf'(?:^|{separator}) *[^=;,\s]++="?([^;,"\n]{{{_SHORTEST_COOKIE},}})'
    for match in re.finditer(pattern, value):
        yield Found(offset + match.start(1), offset + match.end(1), match[1])
