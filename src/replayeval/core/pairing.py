"""Generated values of one run, paired with the values that stand in their places in another.

Ids, timestamps and nonces differ on every run, although the runs did the same. Whoever compares
two runs decides which values belong together, and adds them to a `Pairing`. It then puts text,
JSON and HTTP messages into the terms of either run:

    pairing = Pairing()
    pairing.add("1700000042", "1855000007")
    pairing.to_new.text("changed at 1700000042")    # "changed at 1855000007"
    pairing.to_old.json({"since": 1855000007})      # {"since": 1700000042}

What may be paired is the hard part, and depends on what is known of the two runs:

    cassette/counterparts.py          two recordings, for `record` and `diff`
    runner/routing/fresh_values.py    a recording and the client that is replayed against it
    live/audit/translation.py         a recording or the mock, and the live service, for `verify`

`core/generated.py` says what such values look like.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from replayeval.core import jsontext
from replayeval.core.http import Message, Request
from replayeval.core.jsontext import Json

Key = TypeVar("Key")

WORD = re.compile(r"[^\W_]+")
"""A run of letters and digits. An underscore ends it, so `job_17` holds the word `17`."""


class Pairing:
    """Pairs of an old and a new value, each as text.

    A value usually has one partner. It can have several, as when two resources were both at
    revision 1 and no longer are. Text is then rewritten with the partner that was added last.
    """

    def __init__(self, *, inside_words: bool = False) -> None:
        """With `inside_words`, a value is also found as part of a word, as in `job77aa01bc`."""
        self.to_new, self.to_old = Rewriter(inside_words), Rewriter(inside_words)
        self._pairs: list[tuple[str, str]] = []

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._pairs)

    def add(self, old: str, new: str) -> None:
        if self.to_new.partner(old) == new and self.to_old.partner(new) == old:
            return
        self._pairs.append((old, new))
        self.to_new._push(old, new)
        self.to_old._push(new, old)

    def roll_back(self, length: int) -> None:
        """Forget what was added since the pairing had this length."""
        while len(self._pairs) > length:
            old, new = self._pairs.pop()
            self.to_new._pop(old)
            self.to_old._pop(new)


class Rewriter:
    """One direction of a pairing, which replaces the values of one run by their partners."""

    def __init__(self, inside_words: bool) -> None:
        self._inside_words = inside_words
        self._partners: dict[str, list[str]] = {}
        # A long recording has thousands of values, too many to search each text for them all.
        self._by_first_word: dict[str, set[str]] = {}

    def partner(self, value: str) -> str | None:
        partners = self._partners.get(value)
        return partners[-1] if partners else None

    def partners(self, value: str) -> set[str]:
        return set(self._partners.get(value, ()))

    def split(self, text: str) -> list[str]:
        """Cut text into pieces, of which the second, the fourth and so on are paired values."""
        if self._inside_words:
            candidates: Collection[str] = self._partners
            edge = r"\d"  # Even so, a number is not found inside a longer one.
        else:
            words = set(WORD.findall(text))
            candidates = {value for word in words for value in self._by_first_word.get(word, ())}
            edge = r"[^\W_]"
        present = [value for value in candidates if value in self._partners and value in text]
        if not present:
            return [text]
        longest_first = sorted(present, key=len, reverse=True)
        return re.split(rf"(?<!{edge})({_any_of(longest_first)})(?!{edge})", text)

    def text(self, text: str) -> str:
        pieces = self.split(text)
        pieces[1::2] = [self._partners[value][-1] for value in pieces[1::2]]
        return "".join(pieces)

    def json(self, value: Json) -> Json:
        """Rewrite the keys, texts and numbers of a value. A number's partner must be a number."""
        if not self._partners:
            return value
        return jsontext.loads(self.text(jsontext.dumps(value)))

    def http(self, message: Message) -> Message:
        """Rewrite the headers and the body of a message, and the URL of a request."""
        if not self._partners:
            return message
        headers = {name: self.text(value) for name, value in message.headers.items()}
        body = self.text(message.body.decode(errors="surrogateescape"))
        message = replace(message, headers=headers, body=body.encode(errors="surrogateescape"))
        if isinstance(message, Request):
            return replace(message, url=self.text(message.url))
        return message

    def could_give(self, text: str, other: str) -> bool:
        """Return whether `other` is `text` with some values replaced, each by any partner."""
        pieces = self.split(text)
        if len(pieces) == 1:
            return text == other
        pattern = [re.escape(piece) for piece in pieces]
        pattern[1::2] = [_any_of({value, *self._partners[value]}) for value in pieces[1::2]]
        return re.fullmatch("".join(pattern), other) is not None

    def _push(self, value: str, partner: str) -> None:
        self._partners.setdefault(value, []).append(partner)
        if word := WORD.search(value):
            self._by_first_word.setdefault(word[0], set()).add(value)

    def _pop(self, value: str) -> None:
        self._partners[value].pop()
        if not self._partners[value]:
            del self._partners[value]


def pair_keys(
    old: Collection[Key], new: Collection[Key], may_pair: Callable[[Key, Key], bool]
) -> dict[Key, Key]:
    """Pair the keys of two mappings one to one, where a key may hold a generated value.

    A key that both have is paired with itself. Any other takes the first key that only `new` has,
    that is still free and that `may_pair` accepts. If there is none, it is left out.
    """
    free = [key for key in new if key not in old]
    pairs = {}
    for key in old:
        if key in new:
            pairs[key] = key
            continue
        for other in free:
            if may_pair(key, other):
                pairs[key] = other
                free.remove(other)
                break
    return pairs


def _any_of(texts: Collection[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, texts))})"
