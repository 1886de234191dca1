"""Secrets found by name or shape, then replaced by value wherever they appear.

Scrubbing changes nothing but the secrets, and scrubbing again changes nothing at all.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from replayeval.core.http import Message, Request, Response
from replayeval.core.jsontext import Json
from replayeval.core.secrets.finding import Finder, is_credential_name
from replayeval.core.secrets.passes import Replacing, Surveyor
from replayeval.core.secrets.replacing import (
    HASHED_PLACEHOLDER,
    PLACEHOLDER,
    Precedent,
    Secrets,
    hashed_placeholder,
)
from replayeval.core.secrets.values import Found, is_not_a_value

HIDDEN = "..."

_SCHEME_OR_USER = re.compile(r"(?:(?:Bearer|Basic|Token) |[\w.@-]+:(?!/))?(\S+)")
_SCHEME = re.compile(r"(?i:bearer|basic|token|apikey|digest|negotiate|ntlm|hmac|aws4[\w-]*) ")
_PER_REQUEST = re.compile(r"signature|nonce|hmac|digest|checksum")
_CONTEXT = 20  # Characters on each side of a placeholder that locate it in other text.
_GUESSES = 5  # Each costs a slow hash.


class Redactor:
    """The secrets seen so far. Safe to share between threads.

    A secret can appear in free text before it appears under a telling name, so `notice`
    everything that will be written before scrubbing any of it.
    """

    def __init__(self, variables: Mapping[str, str] | None = None, fields: Iterable[str] = ()):
        """`variables` are credentials by variable name; `fields` are further secret names."""
        self._surveyor = Surveyor(Finder(fields))
        self._use(Secrets())
        known = {
            name: value for name, value in (variables or {}).items() if not is_not_a_value(value)
        }
        for name, value in known.items():
            self._secrets.add(value, variable=name)
        for value in known.values():
            # One such as "Bearer TOKEN" or "user:password" travels in parts too.
            if parts := _SCHEME_OR_USER.fullmatch(value.strip()):
                self._secrets.add(parts[1])

    def copy(self) -> Redactor:
        """Return a redactor that starts with these secrets and keeps later ones to itself."""
        twin = copy.copy(self)
        twin._use(self._secrets.copy())
        return twin

    def follow(self, read_cassette: Callable[[], str]) -> None:
        """Hide what a cassette hid, in the same way, and leave what it shows. Call this first."""
        self._secrets.precedent = Precedent(read_cassette)

    def spare(self, item_names: Iterable[str]) -> None:
        """Keep the names of items from being replaced because a password is the same word."""
        self._secrets.spare(item_names)

    def notice(self, value: Json) -> None:
        """Remember the secrets in a JSON value or text."""
        for found, spelled in self._surveyor.of(value).found:
            self._remember(found, spelled)

    def notice_http(self, message: Request | Response) -> None:
        """Remember the secrets in a message's headers, URL and body."""
        for name, value in message.headers.items():
            for found in self._surveyor.finder.in_header(name, value):
                self._remember(found, value[found.start : found.end])
        if isinstance(message, Request):
            self.notice(message.url)
        self.notice(message.body.decode("utf-8", "surrogateescape"))

    def notice_stored(self, secret: str, fields: Iterable[str] = ()) -> None:
        """Remember a value from a store of secrets, and the names that it stood under there."""
        self._secrets.add_stored(secret, fields)

    def scrub(self, value: Json) -> Json:
        """Return a JSON value or text with every secret replaced."""
        self.notice(value)
        return self._replacing.value(value) if self._replacing.concerns(value) else value

    def scrub_text(self, text: str) -> str:
        scrubbed: str = self.scrub(text)
        return scrubbed

    def scrub_http(self, message: Message) -> Message:
        """Return a message with every secret replaced. Dropping headers is the caller's job."""
        self.notice_http(message)
        return self._replacing.message(message) if self._secrets else message

    def outline_of_header(self, name: str, value: str) -> str:
        """Return a header's value, or of a credential only its scheme and which variable it is.

        Tokens and signatures differ on every run, so their placeholders could not be compared.
        """
        found = self._surveyor.finder.in_header(name, value)
        is_named = is_credential_name(name) or _PER_REQUEST.search(name)
        if not is_named and all(each.doubtful for each in found):
            return self.scrub_text(value)
        if whole := self._secrets.as_variable(value):
            return whole
        match = _SCHEME.match(value)
        scheme = match[0] if match else ""
        return scheme + (self._secrets.as_variable(value.removeprefix(scheme)) or HIDDEN)

    def recognise(self, recorded: str, sent: str) -> bool:
        """Learn secrets that `sent` spells out where `recorded` has their placeholders.

        A replay may meet a secret without the request that gave it away live. If the recording
        has `use redacted-HASH to log in` and `use hunter22 to log in` is sent, the words around the
        placeholder suggest `hunter22`, and its hash settles it.

        Returns whether any was new, in which case `sent` now scrubs differently.
        """
        around = HASHED_PLACEHOLDER.split(recorded)
        has_learned = False
        for index, placeholder in enumerate(HASHED_PLACEHOLDER.findall(recorded)):
            lead, tail = around[index][-_CONTEXT:], around[index + 1][:_CONTEXT]
            for guess in islice(_between(sent, lead, tail), _GUESSES):
                is_new = guess not in self._secrets and not PLACEHOLDER.search(guess)
                if is_new and hashed_placeholder(guess) == placeholder:
                    self._secrets.add_stored(guess)
                    has_learned |= guess in self._secrets
                    break
        return has_learned

    def _remember(self, found: Found, spelled: str) -> None:
        if not found.doubtful or self._secrets.counts(found):
            self._secrets.add(found.secret, spelled=spelled)

    def _use(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._replacing = Replacing(self._surveyor, secrets)


def _between(text: str, lead: str, tail: str) -> Iterator[str]:
    """Yield what stands between `lead` and `tail`. An empty one means that end of the text."""
    position = 0
    while (start := text.find(lead, position)) >= 0:
        position = start + len(lead)
        end = text.find(tail, position + 1) if tail else len(text)
        if end < 0:
            return
        yield text[position:end]
        if not lead:
            return
