"""Secrets found by name, then replaced by value wherever they appear.

A variable's placeholder is its name, so it doubles as the variable's offline stand-in. Any other
secret's placeholder is a short, slow hash of it: both sides of a comparison arrive at the same
one without sharing anything, and a wrong password never compares equal to the right one.
"""

from __future__ import annotations

import base64
import contextlib
import hashlib
import json
import re
import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from replayeval.core import jsontext
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json

Message = TypeVar("Message", Request, Response)

PLACEHOLDER = re.compile(r"redacted-(?:[0-9a-f]{8}|var-\w+)")
_HASHED = re.compile(r"redacted-[0-9a-f]{8}")
_SHORTEST_IN_TEXT = 6  # Shorter secrets are replaced only under their own name.

_CREDENTIAL_NAME = re.compile(
    r"(?:^|_)(?:pass(?:word|wd|phrase)|pwd|secrets?|credentials?|authorization|cookie|jwt|bearer"
    r"|(?:api|access|auth|private|secret|signing|encryption|subscription|license|master)_?keys?"
    r"|(?:access|auth|api|refresh|session|csrf)?token|session_?id)(?:_value|_hash)?$"
)
_PAGING_NAME = re.compile(r"(?:page|next|prev|previous|continuation|sync|stop|eos|bos)_?token$")
_CREDENTIAL_IN_URL = frozenset({"sig", "signature", "auth"})
_IDENTITY_HEADER = re.compile(r"(?:organization|openai-project)(?:-id)?$|-key$|-auth$")
_CREDENTIAL_VARIABLE = re.compile(r"_(?:KEY|PASS|AUTH|PAT|ORG_ID)$|^OPENAI_PROJECT_ID$")
# Every name above holds one of these, so text without them needs no closer look.
_HINTS = ("pass", "pwd", "secret", "credential", "auth", "cookie", "jwt", "bearer", "key", "token")
_MORE_HINTS = ("session", "://", "sig", "sk-")

_QUOTED_PAIR = re.compile(r"""(["'])([\w.-]{3,64})\1\s*[:=]\s*(["'])((?:\\.|(?!\3)[^\\\n])+)\3""")
_URL_PAIR = re.compile(r"(?<![\w.-])([\w.-]{3,64})=([^&\s\"'\\;,<>()]+)")
_USER_INFO = re.compile(r"://([^/\s:@\"']*)(?::([^/\s@\"']+))?@")
_WELL_KNOWN = re.compile(r"\bsk-[\w-]{20,}|(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{16,}=*")


@lru_cache(maxsize=4096)
def is_credential_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[-. ]", "_", name).lower()
    return bool(_CREDENTIAL_NAME.search(words)) and not _PAGING_NAME.search(words)


def is_credential_variable(name: str) -> bool:
    return name != "PWD" and (is_credential_name(name) or bool(_CREDENTIAL_VARIABLE.search(name)))


def variable_placeholder(name: str) -> str:
    return f"redacted-var-{name}"


@lru_cache(maxsize=4096)
def _hashed_placeholder(secret: str) -> str:
    # Stored in files: never change the recipe.
    data = secret.encode("utf-8", "surrogatepass")
    return "redacted-" + hashlib.pbkdf2_hmac("sha256", data, b"replayeval", 20_000, 4).hex()


class Redactor:
    """The secrets seen so far. Safe to share between threads.

    A secret can appear in free text before it appears under a telling name, so `notice`
    everything that will be written before scrubbing any of it.
    """

    def __init__(self, variables: Mapping[str, str] | None = None, fields: Iterable[str] = ()):
        """`variables` are credentials by variable name; `fields` are further secret names."""
        self._fields = frozenset(name.lower() for name in fields)
        self._hints = (*_HINTS, *_MORE_HINTS, *self._fields)
        self._placeholders: dict[str, str | None] = {}  # None: hashed when first needed.
        self._spellings: dict[str, str] = {}
        self._lock = threading.Lock()
        for name, value in (variables or {}).items():
            if value and not PLACEHOLDER.search(value) and value not in self._placeholders:
                # A dummy key such as "scripted" would rewrite prompts that merely use the word.
                is_word = value.isalpha() and len(value) < 16
                self._add(value, variable_placeholder(name), in_text=not is_word)

    def copy(self) -> Redactor:
        """Return a redactor that starts with these secrets and keeps later ones to itself."""
        twin = Redactor(fields=self._fields)
        twin._placeholders, twin._spellings = dict(self._placeholders), self._spellings
        return twin

    def notice(self, value: Json) -> None:
        """Remember the secrets in a JSON value or text."""
        if isinstance(value, str):
            self._notice_text(value)
        elif isinstance(value, list | tuple):
            for item in value:
                self.notice(item)
        elif isinstance(value, dict):
            for name, item in value.items():
                for secret in self._secrets_under(str(name), item):
                    self._add(secret)
                self.notice(item)

    def notice_http(self, message: Request | Response) -> None:
        """Remember the secrets in a message's headers, URL and body."""
        for name, value in message.headers.items():
            if self._is_secret_name(name) or _IDENTITY_HEADER.search(name):
                self._notice_header(name, value)
            elif "=" in value or "@" in value:
                self._notice_text(value)
        if isinstance(message, Request):
            self._notice_text(message.url)
            for name, value in message.query:
                # `?key=` is as often a filter as an API key; only its look tells them apart.
                if name == "key" and len(value) >= 20 and re.search(r"\d", value):
                    self._add(value)
        self._notice_text(message.body.decode("utf-8", "replace"))

    def scrub(self, value: Json) -> Json:
        """Return a JSON value or text with every secret replaced."""
        self.notice(value)
        return self._replaced(value) if self._placeholders else value

    def scrub_text(self, text: str) -> str:
        self._notice_text(text)
        return self._replaced_text(text)

    def scrub_http(self, message: Message) -> Message:
        """Return a message with every secret replaced. Dropping headers is the caller's job."""
        self.notice_http(message)
        if not self._placeholders:
            return message
        headers = self._replaced(dict(message.headers))
        body = self._replaced_text(message.body.decode("utf-8", "surrogateescape"))
        message = replace(message, headers=headers, body=body.encode("utf-8", "surrogateescape"))
        if isinstance(message, Request):
            return replace(message, url=self._replaced_text(message.url))
        return message

    def recognise(self, recorded: str, sent: str) -> bool:
        """Learn secrets that `sent` spells out where `recorded` has their placeholders.

        Returns whether any was new, in which case `sent` now scrubs differently.
        """
        found = False
        for match in _HASHED.finditer(recorded):
            lead = re.escape(_HASHED.split(recorded[: match.start()])[-1][-20:])
            tail = re.escape(_HASHED.split(recorded[match.end() :])[0][:20]) or r"\Z"
            for guess in re.findall(rf"(?s){lead}(.{{1,4096}}?)(?={tail})", sent)[:5]:
                if guess not in self._placeholders and _hashed_placeholder(guess) == match[0]:
                    self._add(guess)
                    found = True
        return found

    def _is_secret_name(self, name: str) -> bool:
        return is_credential_name(name) or name.lower() in self._fields

    def _secrets_under(self, name: str, value: Json) -> list[str]:
        if name.lower() in self._fields:
            return _leaves(value)
        if is_credential_name(name):
            items = value if isinstance(value, list) else [value]
            return [item for item in items if isinstance(item, str)]
        return []

    def _notice_header(self, name: str, value: str) -> None:
        if name.endswith("cookie"):
            pattern = r"(?:^|,)\s*[^=;,\s]+=([^;,]+)" if name == "set-cookie" else r"=([^;]+)"
            for cookie in re.findall(pattern, value):
                if len(cookie) >= 8:  # Shorter ones are settings such as lang=en-GB.
                    self._add(cookie.strip('"'))
            return
        scheme, _, credential = value.partition(" ")
        self._add(credential or value)
        if scheme.lower() == "basic":
            with contextlib.suppress(ValueError):
                self._add(base64.b64decode(credential).decode().partition(":")[2])

    def _notice_text(self, text: str) -> None:
        lowered = text.lower()
        if not any(hint in lowered for hint in self._hints):
            return
        if not isinstance(parsed := jsontext.loads_container(text), str):
            self.notice(parsed)
            return
        for event in re.findall(r"(?m)^(?:data: ?)?([{\[].*)", text) if "\n" in text else ():
            self._notice_text(event)
        for _, name, _, value in _QUOTED_PAIR.findall(text):
            if self._is_secret_name(name):
                self._add(value)
        for name, value in _URL_PAIR.findall(text) if "=" in text else ():
            if self._is_secret_name(name) or name in _CREDENTIAL_IN_URL:
                self._add(unquote_plus(value), spelled=value)
        for user, password in _USER_INFO.findall(text):
            if password or len(user) >= 16:
                self._add(unquote(password or user), spelled=password or user)
        for key in _WELL_KNOWN.findall(text):
            self._add(key)

    def _add(
        self,
        secret: str,
        placeholder: str | None = None,
        *,
        in_text: bool = True,
        spelled: str = "",
    ) -> None:
        if not secret.strip("*• ") or secret in self._placeholders or PLACEHOLDER.search(secret):
            return
        with self._lock:
            self._placeholders[secret] = placeholder
            if in_text and len(secret) >= _SHORTEST_IN_TEXT:
                spellings = {
                    **self._spellings,
                    **dict.fromkeys(_spellings(secret, spelled), secret),
                }
                # Longest first, so that a secret which contains another goes whole.
                self._spellings = dict(sorted(spellings.items(), key=lambda pair: -len(pair[0])))

    def _placeholder(self, secret: str) -> str:
        return self._placeholders[secret] or _hashed_placeholder(secret)

    def _replaced(self, value: Json, secrets: Iterable[str] = ()) -> Json:
        if isinstance(value, dict):
            return {
                self._replaced_spellings(str(name)): self._replaced(
                    item, [*secrets, *self._secrets_under(str(name), item)]
                )
                for name, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self._replaced(item, secrets) for item in value]
        if secrets and (text := str(value)) in secrets and text in self._placeholders:
            return self._placeholder(text)
        return self._replaced_text(value) if isinstance(value, str) else value

    def _replaced_text(self, text: str) -> str:
        if any(secret in text for secret in self._left_in_text()):
            text = self._replaced_by_name(text)
        return self._replaced_spellings(text)

    def _left_in_text(self) -> list[str]:
        """The secrets that replacing by value does not deal with."""
        return [s for s in list(self._placeholders) if s not in self._spellings or s.isdigit()]

    def _replaced_by_name(self, text: str) -> str:
        if not isinstance(parsed := jsontext.loads_container(text), str):
            replaced = self._replaced(parsed)
            return text if replaced == parsed else jsontext.dumps(replaced)

        def swap(match: re.Match[str], name: int, value: int) -> str:
            secret = match[value] or ""
            if secret not in self._placeholders or (name and not self._is_secret_name(match[name])):
                return match[0]
            start, end = (index - match.start() for index in match.span(value))
            return match[0][:start] + self._placeholder(secret) + match[0][end:]

        text = _QUOTED_PAIR.sub(lambda match: swap(match, 2, 4), text)
        text = _URL_PAIR.sub(lambda match: swap(match, 1, 2), text)
        return _USER_INFO.sub(lambda match: swap(match, 0, 2), text)

    def _replaced_spellings(self, text: str) -> str:
        for spelling, secret in self._spellings.items():
            if spelling in text:
                text = _replace_outside_placeholders(text, spelling, self._placeholder(secret))
        return text


def _replace_outside_placeholders(text: str, spelling: str, placeholder: str) -> str:
    # A secret that is a plain word or number counts only where it stands alone.
    literal = re.escape(spelling)
    if spelling.isdigit() or (spelling.isalpha() and len(spelling) < 16):
        literal = rf"(?<![\w.]){literal}(?!\w)"
    pattern = f"({PLACEHOLDER.pattern})|{literal}"
    return re.sub(pattern, lambda match: match[1] or placeholder, text)


def _spellings(secret: str, spelled: str) -> set[str]:
    escaped = json.dumps(secret)[1:-1]
    raw = secret.encode("utf-8", "replace")
    return {
        secret,
        spelled or secret,
        escaped,
        escaped.replace("/", "\\/"),
        json.dumps(escaped)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        quote(raw, safe=""),
        quote_plus(raw),
    }


def _leaves(value: Json) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [leaf for item in value for leaf in _leaves(item)]
    return [] if value is None or isinstance(value, bool) else [str(value)]
