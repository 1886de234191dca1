"""The two walks over a value: one surveys it for secrets, and the other replaces them.

Both go through JSON, JSON inside text, event streams and base64, down to pieces of plain text. They
share `_Pass`, so that the second replaces a secret in every place where the first can find one.

On the way down, the walk keeps the name that each value really stands under. That is not always its
key:

    {"db_password": X}                       db_password
    {"name": "DB_PASSWORD", "value": X}      DB_PASSWORD
    {"credentials": {"github": X}}           credentials.github
    [["X-Api-Key", X]]                       X-Api-Key
    ["psql", "--password", X]                --password

A survey depends on the text alone, so each text is surveyed once, however often it is scrubbed.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from replayeval.core.http import Message, Request
from replayeval.core.json_editing import edit_text
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.secrets.finding import Finder
from replayeval.core.secrets.names import Odds, last_word
from replayeval.core.secrets.replacing import Secrets
from replayeval.core.secrets.shapes import from_base64, to_base64
from replayeval.core.secrets.values import Found

_SMALLEST_SECRET_NUMBER = 100_000  # Below it, a number under such a name is a count or an id.
_MOST_REMEMBERED = 64_000_000  # Characters.
_COST_OF_AN_ENTRY = 200
_BASE64 = re.compile(r"(?<![\w+/])(?:[A-Za-z0-9+/]{60,76}\r?\n)*[A-Za-z0-9+/]{16,}+={0,2}")
_VALUE_WORDS = ("value", "values", "val")
_LABEL_WORDS = ("name", "key", "path", "header", "variable", "field", "property", "setting", "id")
_SECRET_SWITCH = re.compile(r"(?:is_?)?(?:secret|sensitive|masked|secured?)", re.IGNORECASE)
_SECRET_TYPES = ("secret", "password", "sensitive", "secret_text")
_SCHEMA_WORDS = ("description", "pattern", "$ref", "title", "format")
_PRIVATE_PARTS = ("d", "p", "q", "dp", "dq", "qi", "k")  # Of a JSON Web Key.


class Name(NamedTuple):
    """The name that a value really stands under, and the odds that it makes the value a secret."""

    text: str = ""
    odds: Odds = Odds.NONE


_UNNAMED = Name()


class _Pass(ABC):
    """A walk that brings each piece of plain text to `_edit`, with the secrets named in it."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder

    @abstractmethod
    def text(self, text: str) -> str:
        """Walk a text, which may itself hold JSON or a stream."""

    @abstractmethod
    def _edit(self, text: str, named: Sequence[Found]) -> str:
        """Return what becomes of a piece of plain text."""

    @abstractmethod
    def _key(self, key: str) -> str:
        """Return what becomes of a mapping's key."""

    def value(self, value: Json, name: Name = _UNNAMED) -> Json:
        if isinstance(value, dict):
            return {
                self._key(key): self._field(str(key), item, value, name)
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return self._items(value, name)
        if name.odds and self._can_be_secret(name.text, value):
            text = str(value)
            edited = self._edit(text, self._finder.under(name.text, text, name.odds))
            if edited != text:  # Otherwise a number stays a number.
                return self.text(edited)
        return self.text(value) if isinstance(value, str) else value

    def _field(self, key: str, item: Json, mapping: JsonObject, outer: Name) -> Json:
        return self.value(item, self._name_for(key, mapping, outer))

    def _items(self, items: Sequence[Json], name: Name) -> list[Json]:
        """Walk a list, which may be a command line, or pairs such as `["X-Api-Key", ...]`."""
        if _are_texts(items) and any(item.startswith("-") for item in items):
            items = self._arguments(items)
        return [self._item(item, name) for item in items]

    def _item(self, item: Json, name: Name) -> Json:
        is_pair = isinstance(item, list | tuple) and len(item) == 2 and _are_texts(item)
        if is_pair and not name.odds and (odds := self._finder.odds(item[0])):
            label = Name(item[0], min(odds, Odds.LIKELY))
            return [self.value(item[0]), self.value(item[1], label)]
        return self.value(item, name)

    def _arguments(self, items: Sequence[str]) -> list[str]:
        """Read a command's arguments as its command line, where a flag names what follows."""
        line = " ".join(items)
        by_end = {found.end: found for found in self._finder.in_text(line)}
        edited = []
        start = 0  # Of the argument, in the line.
        for item in items:
            # A secret counts if it is an argument's end, as in `--password X` or `--password=X`.
            found = by_end.get(start + len(item))
            if found and found.start >= start:
                inside = found._replace(start=found.start - start, end=len(item))
                edited.append(self._edit(item, [inside]))
            else:
                edited.append(item)
            start += len(item) + 1
        return edited

    def _parsed(self, text: str) -> str:
        return edit_text(text, self.value, self._plain)

    def _plain(self, text: str) -> str:
        edited = self._edit(text, self._finder.in_text(text))
        return _BASE64.sub(self._inside_base64, edited)

    def _inside_base64(self, run: re.Match[str]) -> str:
        """Walk the text that a run of base64 holds, and encode it again if it has changed."""
        encoded = "".join(run[0].split())
        missing_padding = "=" * (-len(encoded) % 4)
        decoded = from_base64(encoded + missing_padding)
        if not decoded:
            return run[0]
        edited = self.text(decoded)
        if edited == decoded:
            return run[0]
        return to_base64(edited).rstrip("=") if missing_padding else to_base64(edited)

    def _name_for(self, key: str, mapping: JsonObject, outer: Name) -> Name:
        """Return the most telling name for a field of a mapping, which stands under `outer`."""
        finder = self._finder
        if outer.odds and finder.is_declared(outer.text):
            return outer  # Everything under a name that the user declared is secret.
        if key == "token" and "logprob" in mapping:
            return _UNNAMED  # It is a piece of a model's text.
        if key in _PRIVATE_PARTS and "kty" in mapping:
            return Name(key, Odds.CERTAIN)
        name = Name(key, finder.odds(key))
        if last_word(key) in _VALUE_WORDS:
            if _calls_itself_secret(mapping):
                return Name(key, Odds.CERTAIN)
            name = max([name, *self._labels(mapping)], key=_odds)
        if outer.odds >= Odds.LIKELY and key not in _SCHEMA_WORDS:
            # A mapping under such a name may be a schema, or settings, with a secret among them.
            joined = f"{outer.text}.{key}"
            odds = max(min(finder.odds(joined), outer.odds), Odds.POSSIBLE)
            name = max(name, Name(joined, odds), key=_odds)
        return name

    def _labels(self, mapping: JsonObject) -> list[Name]:
        """Return the names that `value` may go under, as in `{name: DB_PASSWORD, value: x}`."""
        names = []
        for key, item in mapping.items():
            if isinstance(item, str) and last_word(str(key)) in _LABEL_WORDS:
                label = from_base64(item) or item  # Some stores send their keys in base64.
                last_segment = label.rpartition("/")[2]
                names.append(Name(label, self._finder.odds(last_segment)))
        return names

    def _can_be_secret(self, name: str, value: Json) -> bool:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return isinstance(value, str)
        return self._finder.is_declared(name) or value >= _SMALLEST_SECRET_NUMBER


def _calls_itself_secret(mapping: JsonObject) -> bool:
    """Return whether a setting is marked, as by `sensitive: true` or `type: password`."""
    for key, mark in mapping.items():
        if mark is True and _SECRET_SWITCH.fullmatch(str(key)):
            return True
        if (
            isinstance(mark, str)
            and mark.lower() in _SECRET_TYPES
            and last_word(str(key)) == "type"
        ):
            return True
    return False


def _are_texts(items: Sequence[Json]) -> bool:
    return all(isinstance(item, str) for item in items)


def _odds(name: Name) -> Odds:
    return name.odds


class Survey(NamedTuple):
    found: tuple[tuple[Found, str], ...]
    """Each secret that has a telling name or format, with its spelling."""
    text: str
    """Every piece of plain text, decoded, in which to search for the secrets that are known."""


class Surveyor:
    """Surveys values, and remembers the results. Safe to share between threads."""

    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self._surveys: dict[str | tuple[str], Survey] = {}
        self._size = 0

    def of(self, value: Json) -> Survey:
        # The tuple keeps a value apart from text that spells it.
        key = value if isinstance(value, str) else (repr(value),)
        survey = self._surveys.get(key)
        if survey is None:
            survey = _Surveying(self).of(value)
            if self._size > _MOST_REMEMBERED:
                self._surveys, self._size = {}, 0
            self._surveys[key] = survey
            self._size += 2 * len(survey.text) + _COST_OF_AN_ENTRY
        return survey


class _Surveying(_Pass):
    """The first walk. It collects what it meets, and changes nothing."""

    def __init__(self, surveyor: Surveyor) -> None:
        super().__init__(surveyor.finder)
        self._surveyor = surveyor
        self._found: list[tuple[Found, str]] = []
        self._texts: list[str] = []

    def of(self, value: Json) -> Survey:
        if isinstance(value, str):
            self._texts.append(value)  # A whole key file may be a secret.
            self._parsed(value)
        else:
            self.value(value)
        return Survey(tuple(dict.fromkeys(self._found)), "\n".join(dict.fromkeys(self._texts)))

    def text(self, text: str) -> str:
        survey = self._surveyor.of(text)
        self._found += survey.found
        self._texts.append(survey.text)
        return text

    def _edit(self, text: str, named: Sequence[Found]) -> str:
        self._found += [(found, text[found.start : found.end]) for found in named]
        self._texts.append(text)
        return text

    def _key(self, key: str) -> str:
        self._texts.append(str(key))
        return key


class Replacing(_Pass):
    """The second walk. It puts a placeholder wherever it meets one of the known secrets."""

    def __init__(self, surveyor: Surveyor, secrets: Secrets) -> None:
        super().__init__(surveyor.finder)
        self._surveyor, self._secrets = surveyor, secrets
        self._done: dict[str, tuple[int, str]] = {}
        """What each text became, after the version of the secrets for which that holds."""

    def concerns(self, value: Json) -> bool:
        """Return whether a value, whose secrets have been noticed, may hold one."""
        if not self._secrets:
            return False
        survey = self._surveyor.of(value)
        is_named = any(self._secrets.counts(found) for found, _ in survey.found)
        return is_named or self._secrets.may_be_in(survey.text)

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
        version = self._secrets.version
        done_for, replaced = self._done.get(text, (None, text))
        if done_for != version:
            replaced = self._replaced(text)
            self._done[text] = (version, replaced)
        return replaced

    def _replaced(self, text: str) -> str:
        if text in self._secrets and text.lstrip().startswith("{"):
            return self._edit(text, [])  # A key file goes whole.
        return self._parsed(text) if self.concerns(text) else text

    def _field(self, key: str, item: Json, mapping: JsonObject, outer: Name) -> Json:
        # A stored secret that is too short to search for is still replaced under its own name.
        if type(item) in (str, int, float) and self._secrets.is_field(key, str(item)):
            text = str(item)
            edited = self._edit(text, [Found(0, len(text), text)])
            return item if edited == text else edited
        return super()._field(key, item, mapping, outer)

    def _edit(self, text: str, named: Sequence[Found]) -> str:
        return self._secrets.replace(text, named)

    def _key(self, key: str) -> str:
        # A password that happens to be a word must not rename a field.
        return self._secrets.replace(key, words=False) if isinstance(key, str) else key
