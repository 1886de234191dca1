"""Telling a secret from ordinary data, by the name it goes under or by its shape.

A miss leaks a credential and a false alarm rewrites someone's data, so each rule has a test on
both sides. Every pattern takes time in proportion to the text.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from replayeval.core.jsontext import JsonObject

_CREDENTIAL_NAME = re.compile(
    r"(?:pass_?(?:word|wd|phrase|code)|secret|token|^pass|(?:^|_)(?:pwd|secrets|credentials?"
    r"|authorization|cookie|jwt|bearer|session_?id|(?:api|access|auth|private|secret|signing"
    r"|encryption|subscription|license|master|account|client|consumer|app)_?keys?))"
    r"(?:_value|_hash)?$"
)
_HARMLESS_NAME = re.compile(
    r"(?:page|next|prev|previous|continuation|sync|stop|eos|bos|pad|per)_?token$"
    r"|(?:idempotency|cache|surrogate|partition|routing|sort)[-_]key$"
    r"|redacted_var_"  # A placeholder, which ends in its variable's name.
)
_IDENTITY_HEADER = re.compile(r"(?:organization|openai-project)(?:-id)?$|-key$|-auth$")
_CREDENTIAL_VARIABLE = re.compile(r"_(?:KEY|PASS|AUTH|PAT|ORG_ID)$|^OPENAI_PROJECT_ID$")
# In a URL these are credentials as often as filters; only the value's look tells.
_DOUBTFUL_IN_URL = re.compile(r"key|code|auth|sig|(?:.*-)?signature", re.IGNORECASE)
# Every name and shape here holds one of these, so text without them needs no closer look.
_HINTS = (
    *("pass", "pwd", "secret", "credential", "auth", "cookie", "jwt", "bearer", "key", "token"),
    *("session", "://", "sig", "code=", "sk-", "ghp_", "_pat_", "xox", "akia", "aiza", "eyj"),
)

_LONGEST_REMEMBERED = 20_000
_NOT_A_VALUE = re.compile(
    r"(?i:true|false|yes|no|on|off|none|null|required|optional|enabled|disabled|auto|default"
    r"|bearer|basic|str|string|int)"
    r"|[*•xX. ]*|\$\{[^}]*\}?|\{\{.*|\{\w+\}|<[\w -]+>|\[[A-Z]+\]|\$[A-Z_]+"  # Masks and blanks.
    r"|[A-Z][a-z]* [\w ,'()-]+\."  # A validation message: "This field is required."
)
_READABLE_PIECE = re.compile(r"(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*+|[A-Z]{1,9})?\d{0,4}")
_SCHEME = re.compile(r"(?i:bearer|basic|token|apikey) +")

_NAME_AND_SIGN = re.compile(
    r"(?<![\w.-])(?P<name>[\w.-]{2,64}+)"
    r"""(?P<sign>\\{0,3}["']?\]?[ \t]{0,40}[:=][ \t]{0,40}|>|"\r\n\r\n)"""
)
_QUOTED_VALUE = re.compile(r"""(\\{0,3}["'])(?P<value>(?:(?!\1)(?:\\.|[^\\\n]))++)""")
_URL_VALUE = re.compile(r"""(?:\.*+[^&\s"'\\;,<>().])++""")
_BARE_VALUE = re.compile(
    rf"""(?:{_SCHEME.pattern})?(?![\[{{])(?P<value>(?:\.*+[^\s"'\\,;.])++)(?P<last> *+\r?$)?""",
    re.MULTILINE,
)
_ELEMENT_VALUE = re.compile(r"(?P<value>[^<>\s]++)</")
_LINE_VALUE = re.compile(r"(?P<value>[^\r\n]+)")  # A part of a multipart form.
_USER_INFO = re.compile(r"://(?P<user>[^/\s:@\"'?#]*+)(?::(?P<password>[^/\s\"'?#]+))?@")
_WELL_KNOWN = re.compile(
    r"(?<![\w-])(?:sk-(?=[\w-]{0,200}\d)[\w-]{20,}|(?:ghp|github_pat)_\w{30,}"
    r"|xox[abpr]-[\w-]{20,}|AKIA[A-Z0-9]{16}\b|AIza[\w-]{35}|eyJ[\w-]{8,}+\.eyJ[\w-]++\.[\w-]+)"
    r"|(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{15,}[\w~+/-]=*"
    r"|(?<=PRIVATE KEY-----\n)[\w+/=\s]{16,}(?=\n-----END)"
)


class Found(NamedTuple):
    """A secret, and the part of a text that spells it."""

    start: int
    end: int
    secret: str


@lru_cache(maxsize=4096)
def is_credential_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[-. /]", "_", name[-80:]).lower()
    return bool(_CREDENTIAL_NAME.search(words)) and not _HARMLESS_NAME.search(words)


def is_credential_variable(name: str) -> bool:
    return name != "PWD" and (is_credential_name(name) or bool(_CREDENTIAL_VARIABLE.search(name)))


def credential_variables(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: environment[name] for name in sorted(environment) if is_credential_variable(name)}


def is_not_a_value(text: str) -> bool:
    """Return whether text under a secret name is only a setting, a mask or a message."""
    return bool(_NOT_A_VALUE.fullmatch(text))


def looks_generated(value: str) -> bool:
    """Return whether a value reads like a key, as opposed to a name such as `checkout-v2`."""
    pieces = re.split(r"[-_./:@ ]", value)
    return len(value) >= 12 and not all(map(_READABLE_PIECE.fullmatch, pieces))


def basic_password(credential: str) -> str:
    """Return the password if this is the base64 of `user:password`, and else nothing."""
    try:
        pair = base64.b64decode(credential, validate=True).decode()
    except ValueError:
        return ""
    user, colon, password = pair.partition(":")
    return (password or user) if colon and pair.isprintable() else ""


def _holds_any(text: str, hints: frozenset[str]) -> bool:
    return any(map(text.lower().__contains__, hints))


# Every case brings the same system prompt, paths and field names.
_remembered_holds_any = lru_cache(maxsize=1024)(_holds_any)


class Finder:
    def __init__(self, fields: Iterable[str] = ()) -> None:
        """`fields` are names that the user declared secret: whatever is under them is."""
        self._fields = frozenset(name.lower().rpartition(".")[2] for name in fields)
        self._hints = self._fields.union(_HINTS)

    def is_declared(self, name: str) -> bool:
        return name.lower() in self._fields

    def is_secret_name(self, name: str) -> bool:
        return is_credential_name(name) or self.is_declared(name.rpartition(".")[2])

    def may_hold_secret(self, text: str) -> bool:
        search = _holds_any if len(text) > _LONGEST_REMEMBERED else _remembered_holds_any
        return search(text, self._hints)

    def name_of_value(self, mapping: JsonObject) -> str:
        """Return the name that `value` really goes under, as in `{name: DB_PASSWORD, value: x}`."""
        names = (mapping.get(key) for key in ("name", "key"))
        return next((n for n in names if isinstance(n, str) and self.is_secret_name(n)), "value")

    def under(self, name: str, value: str, offset: int = 0) -> list[Found]:
        """Return the secret in a value that has a secret name."""
        if name.lower().endswith("cookie") and "=" in value.rstrip("="):
            return list(_cookies(name, value, offset))
        start = scheme.end() if (scheme := _SCHEME.match(value)) else 0
        secret = value[start:]
        if is_not_a_value(secret) and not (self.is_declared(name) and secret.strip("*• ")):
            return []
        return [Found(offset + start, offset + len(value), secret)]

    def in_header(self, name: str, value: str) -> list[Found]:
        identifies = _IDENTITY_HEADER.search(name) and not _HARMLESS_NAME.search(name)
        if identifies or self.is_secret_name(name):
            return self.under(name, value)
        return self.in_text(value)

    def in_text(self, text: str) -> list[Found]:
        """Return the secrets in text that is not JSON: prose, URLs, forms, settings files."""
        if not self.may_hold_secret(text):
            return []
        found = [Found(*match.span(), match[0]) for match in _WELL_KNOWN.finditer(text)]
        if ":" in text or "=" in text or ">" in text:
            found += [*self._named(text), *_in_user_info(text)]
        return found

    def _named(self, text: str) -> Iterator[Found]:
        """Look at a value only once its name has proved secret, so one pair hides no other."""
        position = 0
        while pair := _NAME_AND_SIGN.search(text, position):
            name, position = pair["name"], pair.end()
            doubtful = text[pair.start() - 1] in "?&" and _DOUBTFUL_IN_URL.fullmatch(name)
            if not (doubtful or self.is_secret_name(name)):
                continue
            if not (value := _value_after(pair["sign"], text, position)):
                continue
            position = value.end()
            if value.re is not _URL_VALUE:
                yield from self.under(name, value["value"], value.start("value"))
            elif not doubtful or looks_generated(value[0]) or self.is_declared(name):
                secrets = self.under(name, unquote_plus(value[0]))
                yield from (Found(*value.span(), found.secret) for found in secrets)


def _value_after(sign: str, text: str, position: int) -> re.Match[str] | None:
    if sign == ">":
        return _ELEMENT_VALUE.match(text, position)
    if sign.endswith("\n"):
        return _LINE_VALUE.match(text, position)
    if quoted := _QUOTED_VALUE.match(text, position):
        return quoted
    if sign == "=":
        return _URL_VALUE.match(text, position)
    if not (bare := _BARE_VALUE.match(text, position)) or not sign.endswith((" ", "\t")):
        return None
    # In prose any word may follow the colon: "token: the one to use".
    word = bare["value"]
    return bare if bare["last"] is not None or (len(word) >= 6 and not word.isalpha()) else None


def _cookies(name: str, value: str, offset: int) -> Iterator[Found]:
    first_only = name.lower().startswith("set")  # The rest of a Set-Cookie is its attributes.
    pattern = rf'(?:^|{"," if first_only else ";"}) *[^=;,\s]++="?([^;,"]{{8,}})'
    # Shorter ones are settings such as lang=en-GB.
    for match in re.finditer(pattern, value):
        yield Found(offset + match.start(1), offset + match.end(1), match[1])


def _in_user_info(text: str) -> Iterator[Found]:
    for match in _USER_INFO.finditer(text):
        part = "password" if match["password"] else "user"
        if not is_not_a_value(match[part]) and (part == "password" or len(match[part]) > 15):
            yield Found(*match.span(part), unquote(match[part]))
