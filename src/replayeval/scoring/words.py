"""Comparing text by its words."""

from __future__ import annotations

import math
import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"\w+")


@lru_cache(maxsize=1024)
def _is_word_character(character: str) -> bool:
    if character.isalnum():
        return not _is_unspaced(character)
    return character == "_" or unicodedata.category(character).startswith("M")


def _is_unspaced(character: str) -> bool:
    """Thai, Lao, kana and Han are written without spaces, so a word may end anywhere."""
    code = ord(character)
    return 0x0E00 <= code <= 0x0EFF or 0x3040 <= code <= 0x30FF or 0x3400 <= code <= 0x9FFF


def normalised(text: str, ignore_case: bool = False) -> str:
    text = unicodedata.normalize("NFC", text)
    return text.casefold() if ignore_case else text


def has_phrase(text: str, phrase: str) -> bool:
    """Return whether `phrase` is in `text` as whole words: 10 is not in 100, 10.5 or -10."""
    start = text.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        before = text[max(start - 2, 0) : start][::-1]  # Reversed, so the nearest comes first.
        after = text[end : end + 2]
        negative = phrase[0].isdigit() and before[:1] in ("-", "\N{MINUS SIGN}")
        negative = negative and not before[1:].isalnum()
        if not (negative or _runs_on(phrase[0], before) or _runs_on(phrase[-1], after)):
            return True
        start = text.find(phrase, start + 1)
    return False


def _runs_on(edge: str, beyond: str) -> bool:
    """Return whether a word or a number continues past one end of a phrase.

    `edge` is the phrase's character at that end, and `beyond` holds the next two, going outward.
    """
    if not beyond or not _is_word_character(edge):
        return False
    in_number = edge.isdigit() and beyond[0] in ".," and beyond[1:].isdigit()
    return in_number or _is_word_character(beyond[0])


def similarity(left: str, right: str) -> float:
    """Return the cosine of two texts' sets of words, from 0 to 1."""
    if left == right:
        return 1.0
    ours, theirs = _words(left), _words(right)
    shared = len(ours & theirs)
    return shared / math.sqrt(len(ours) * len(theirs)) if shared else 0.0


def _words(text: str) -> set[str]:
    if text.isascii():
        return set(_WORD.findall(text.lower()))
    spaced = (f" {c} " if _is_unspaced(c) else c for c in normalised(text, ignore_case=True))
    return set(_WORD.findall("".join(spaced)))
