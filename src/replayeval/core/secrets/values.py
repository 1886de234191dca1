"""What a value's own look says about whether it is a secret.

The surer the name, the less the value must look like one:

    value            a secret under a name that is
    same-origin      CERTAIN
    hunter2          CERTAIN or LIKELY
    Zq7planted9X     CERTAIN, LIKELY or POSSIBLE
    true, 30s        never
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from replayeval.core.jsontext import Json
from replayeval.core.secrets.names import Odds

_NOT_A_VALUE = re.compile(
    r"(?i:true|false|yes|no|on|off|none|null|required|optional|enabled|disabled|auto|default"
    r"|bearer|basic|str|string|int)"
    r"|[*•xX. ]*|\$\{[^}]*\}?|\{\{.*|\{\w+\}|<[\w -]+>|\[[A-Z]+\]|\$[A-Z_]+"  # Masks and blanks.
    r"|[A-Z][a-z]* [\w ,'()-]+\."  # A validation message: "This field is required."
)
_SETTING = re.compile(
    r"\$\(\w+\)|%\(\w+\)s|%\w+%|arn:aws\S+|!\w+ \S+"  # It names where the secret is kept.
    r"|\d{1,4}(?:ms|[smhd])|\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?"  # A time.
    r"|[A-Z][a-z]* [\w ,'-]+\?"  # A question, such as the prompt for a password.
)
_LOCATION = re.compile(r"(?:[.~]{0,2}/|[A-Z]:\\|\w+://|(?:env|file|vault|ssm|secret|ref):)\S+")
_SEPARATORS = re.compile(r"[-_./:@ \\#,~]")
_WORD = r"[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*+|[A-Z]{1,9}"
# A value is judged by its pieces between separators. `hunter2` is readable, but it is not plain.
_READABLE_PIECE = re.compile(rf"(?:{_WORD})?\d{{0,4}}|k8s|i18n|v\d(?:alpha|beta)\d")
_PLAIN_PIECE = re.compile(
    rf"{_WORD}|v?\d{{0,4}}|(?i:o?auth|sha|md|argon|pbkdf|base|aes|[hrep]s|x|utf|s|ec)\d+|k8s"
)
_SMALLEST_PIN = 1000
_LONGEST_WORD = 20
_SHORTEST_GENERATED = 12


class Found(NamedTuple):
    """A secret, and the part of a text that spells it."""

    start: int
    end: int
    secret: str
    doubtful: bool = False
    """It looks like a setting, so it counts only where a cassette has it as a placeholder."""


def is_secret(value: str, odds: Odds) -> bool:
    """Return whether a value is a secret, given the odds of the name that it stands under."""
    if odds <= Odds.UNLIKELY or is_not_a_value(value) or _SETTING.fullmatch(value):
        return False
    if _LOCATION.fullmatch(value):
        return odds > Odds.POSSIBLE and looks_generated(value)
    if odds is Odds.POSSIBLE:
        return looks_generated(value) and " " not in value
    return odds is Odds.CERTAIN or not is_plain(value)


def is_not_a_value(text: str) -> bool:
    """Return whether text under a secret name is only a switch, a mask or a message."""
    return bool(_NOT_A_VALUE.fullmatch(text))


def is_plain(value: str) -> bool:
    """Return whether a value is words and small numbers, like `same-origin` but not `hunter2`."""
    return ":" not in value and _is_made_of(_PLAIN_PIECE, value)


def looks_generated(value: str) -> bool:
    """Return whether a value reads like a key, as opposed to a name such as `checkout-v2`."""
    return len(value) >= _SHORTEST_GENERATED and not _is_made_of(_READABLE_PIECE, value)


def values_in(stored: Json) -> Iterator[str]:
    """Yield what may be secret in data from a store of secrets: its texts and its long numbers.

    A placeholder is text, so hiding a small number such as a timeout would only break tools.
    """
    if isinstance(stored, dict | list):
        for item in stored.values() if isinstance(stored, dict) else stored:
            yield from values_in(item)
    elif isinstance(stored, str) or (type(stored) is int and abs(stored) >= _SMALLEST_PIN):
        yield str(stored)


def _is_made_of(piece: re.Pattern[str], value: str) -> bool:
    for part in _SEPARATORS.split(value):
        # A long run of letters in one case fits the pattern of a word, and is none.
        is_too_long = len(part) > _LONGEST_WORD and (part.islower() or part.isupper())
        if is_too_long or not piece.fullmatch(part):
            return False
    return True
