"""The two walks over a value: one remembers its secrets, and the other replaces them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace

from replayeval.core.http import Message, Request
from replayeval.core.json_editing import edit_text
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.secret_finding import (
    Finder,
    Found,
    basic_password,
    looks_generated,
)
from replayeval.core.secret_replacing import (
    Secrets,
)

_SMALLEST_SECRET_NUMBER = 100_000  # Below it, a number under such a name is a count or an id.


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


class Noticing(_Pass):
    def concerns(self, text: str) -> bool:
        return '"delta"' in text or self._finder.may_hold_secret(text)

    def _edit(self, text: str, named: list[Found]) -> str:
        for start, end, secret in named:
            self._secrets.add(secret, spelled=text[start:end])
            self._secrets.add(basic_password(secret))
        return text


class Replacing(_Pass):
    def concerns(self, text: str) -> bool:
        # Only parsing sees through JSON's escapes, and across the pieces of a stream.
        hidden = "\\" in text or '"delta"' in text
        return hidden or self._finder.may_hold_secret(text) or self._secrets.may_be_in(text)

    def _edit(self, text: str, named: list[Found]) -> str:
        return self._secrets.replace(text, named)

    def _key(self, key: str) -> str:
        # A password that happens to be a word must not rename a field.
        return self._secrets.replace(key, words=False) if isinstance(key, str) else key
