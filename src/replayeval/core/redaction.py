"""Secrets found by name or shape, then replaced by value wherever they appear.

Scrubbing changes nothing but the secrets, and scrubbing again changes nothing at all.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from replayeval.core.http import Message, Request, Response
from replayeval.core.jsontext import Json
from replayeval.core.secret_finding import (
    Finder,
    is_not_a_value,
)
from replayeval.core.secret_passes import Noticing, Replacing
from replayeval.core.secret_replacing import (
    HASHED_PLACEHOLDER,
    PLACEHOLDER,
    Secrets,
    hashed_placeholder,
)

_SCHEME_OR_USER = re.compile(r"(?:(?:Bearer|Basic|Token) |[\w.@-]+:(?!/))?(\S+)")
_SEQUENCES = (list, tuple)
_CONTEXT = 20  # Characters on each side of a placeholder that locate it in other text.
_GUESSES = 5  # Each costs a slow hash.


class Redactor:
    """The secrets seen so far. Safe to share between threads.

    A secret can appear in free text before it appears under a telling name, so `notice`
    everything that will be written before scrubbing any of it.
    """

    def __init__(self, variables: Mapping[str, str] | None = None, fields: Iterable[str] = ()):
        """`variables` are credentials by variable name; `fields` are further secret names."""
        self._finder = Finder(fields)
        self._use(Secrets())
        known = {name: v for name, v in (variables or {}).items() if not is_not_a_value(v)}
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

    def notice(self, value: Json) -> None:
        """Remember the secrets in a JSON value or text."""
        if not self.is_plainly_clean(value):
            self._noticing.value(value)

    def notice_http(self, message: Request | Response) -> None:
        """Remember the secrets in a message's headers, URL and body."""
        self._noticing.message(message)  # type: ignore[type-var]

    def scrub(self, value: Json) -> Json:
        """Return a JSON value or text with every secret replaced."""
        if self.is_plainly_clean(value):
            return value
        self._noticing.value(value)
        return self._replacing.value(value) if self._secrets else value

    def scrub_text(self, text: str) -> str:
        scrubbed: str = self.scrub(text)
        return scrubbed

    def scrub_http(self, message: Message) -> Message:
        """Return a message with every secret replaced. Dropping headers is the caller's job."""
        # Any other header may be secret by its name alone.
        if message.headers.keys() <= {"content-type"} and self.is_plainly_clean(_parts(message)):
            return message
        self.notice_http(message)
        return self._replacing.message(message) if self._secrets else message

    def recognise(self, recorded: str, sent: str) -> bool:
        """Learn secrets that `sent` spells out where `recorded` has their placeholders.

        Returns whether any was new, in which case `sent` now scrubs differently.
        """
        between = HASHED_PLACEHOLDER.split(recorded)
        found = False
        for index, placeholder in enumerate(HASHED_PLACEHOLDER.findall(recorded)):
            guesses = _between(sent, between[index][-_CONTEXT:], between[index + 1][:_CONTEXT])
            for guess in islice(guesses, _GUESSES):
                is_new = guess not in self._secrets and not PLACEHOLDER.search(guess)
                if is_new and hashed_placeholder(guess) == placeholder:
                    self._secrets.add(guess)
                    found = found or guess in self._secrets
                    break
        return found

    def is_plainly_clean(self, value: Json) -> bool:
        """Whether one look at all of a value's text finds nothing that either pass would act on."""
        if type(value) is str:
            return value not in self._secrets and not self._replacing.concerns(value)
        texts: list[str] = []
        _gather_texts([value], texts)
        if self._secrets.holds_any(texts):
            return False
        return not self._replacing.concerns("\n".join(texts))

    def _use(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._noticing = Noticing(self._finder, secrets)
        self._replacing = Replacing(self._finder, secrets)


def _gather_texts(items: Iterable[Json], texts: list[str]) -> None:
    for item in items:
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, dict):
            texts += map(str, item)
            _gather_texts(item.values(), texts)
        elif isinstance(item, _SEQUENCES):
            _gather_texts(item, texts)


def _parts(message: Request | Response) -> list[str]:
    url = message.url if isinstance(message, Request) else ""
    return [url, *message.headers.values(), message.body.decode("utf-8", "surrogateescape")]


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
