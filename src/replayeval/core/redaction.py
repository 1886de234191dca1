"""Secrets found by name or shape, then replaced by value wherever they appear.

Scrubbing changes nothing but the secrets, and scrubbing again changes nothing at all.
"""

from __future__ import annotations

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from replayeval.core.http import Message, Request, Response
from replayeval.core.json_editing import edit_text
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.secret_finding import (
    Finder,
    Found,
    basic_password,
    is_not_a_value,
    looks_generated,
)
from replayeval.core.secret_replacing import (
    HASHED_PLACEHOLDER,
    PLACEHOLDER,
    Secrets,
    hashed_placeholder,
)

_SMALLEST_SECRET_NUMBER = 100_000  # Below it, a number under such a name is a count or an id.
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
        self._noticing = _Noticing(self._finder, secrets)
        self._replacing = _Replacing(self._finder, secrets)


class _Pass(ABC):
    """A walk that brings each piece of plain text to `_edit`, with the secrets named in it."""

    def __init__(self, finder: Finder, secrets: Secrets) -> None:
        self._finder, self._secrets = finder, secrets

    @abstractmethod
    def concerns(self, text: str) -> bool: ...

    @abstractmethod
    def _edit(self, text: str, named: list[Found]) -> str: ...

    def _key(self, key: str) -> str:
        return key

    def message(self, message: Message) -> Message:
        headers = {
            name: self._edit(value, self._finder.in_header(name, value))
            for name, value in message.headers.items()
        }
        body = self.text(message.body.decode("utf-8", "surrogateescape"))
        message = replace(message, headers=headers, body=body.encode("utf-8", "surrogateescape"))
        if isinstance(message, Request):
            return replace(message, url=self.text(message.url))
        return message

    def text(self, text: str) -> str:
        if text in self._secrets and text.lstrip().startswith("{"):
            return self._edit(text, [])  # A key file goes whole.
        return edit_text(text, self.value, self._plain) if self.concerns(text) else text

    def value(self, value: Json, name: str = "") -> Json:
        """`name` is the secret name that the value stands under, if it does."""
        if isinstance(value, dict):
            return {
                self._key(key): self.value(item, self._name_for(str(key), item, value, name))
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self.value(item, name) for item in value]
        if name and self._can_be_secret(name, value):
            text = str(value)
            if (edited := self._edit(text, self._finder.under(name, text))) != text:
                return edited
        return self.text(value) if isinstance(value, str) else value

    def _plain(self, text: str) -> str:
        return self._edit(text, self._finder.in_text(text))

    def _name_for(self, key: str, item: Json, mapping: JsonObject, outer: str) -> str:
        if key == "token" and "logprob" in mapping and not self._finder.is_declared(outer):
            return ""  # A piece of a model's text.
        name = self._finder.name_of_value(mapping) if key == "value" else key
        if outer and self._finder.is_declared(outer):
            return outer
        if self._finder.is_secret_name(name):
            return name
        # A mapping under such a name may be a schema, or settings, with a secret among them.
        if outer and (key == "value" or (isinstance(item, str) and looks_generated(item))):
            return "" if key in ("description", "pattern", "$ref") else outer
        return ""

    def _can_be_secret(self, name: str, value: Json) -> bool:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return isinstance(value, str)
        return self._finder.is_declared(name) or value >= _SMALLEST_SECRET_NUMBER


class _Noticing(_Pass):
    def concerns(self, text: str) -> bool:
        return '"delta"' in text or self._finder.may_hold_secret(text)

    def _edit(self, text: str, named: list[Found]) -> str:
        for start, end, secret in named:
            self._secrets.add(secret, spelled=text[start:end])
            self._secrets.add(basic_password(secret))
        return text


class _Replacing(_Pass):
    def concerns(self, text: str) -> bool:
        # Only parsing sees through JSON's escapes, and across the pieces of a stream.
        hidden = "\\" in text or '"delta"' in text
        return hidden or self._finder.may_hold_secret(text) or self._secrets.may_be_in(text)

    def _edit(self, text: str, named: list[Found]) -> str:
        return self._secrets.replace(text, named)

    def _key(self, key: str) -> str:
        # A password that happens to be a word must not rename a field.
        return self._secrets.replace(key, words=False) if isinstance(key, str) else key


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
