"""Where two texts differ, with a few words on either side."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from functools import lru_cache

_WORD_WITH_ITS_SPACE = re.compile(r"\S+\s*|\s+")
_CONTEXT_WORDS = 3
_SHORT_TEXT = 60


@lru_cache(maxsize=64)  # Every case of a suite brings the same two prompts.
def changed_passages(old: str, new: str) -> tuple[tuple[str, str], ...]:
    """Return each changed passage as it was and as it is. Short texts come back whole.

    One edit in a long prompt gives "...manage the old service..." and the same with "new".
    """
    if max(len(old), len(new)) <= _SHORT_TEXT:
        return ((old, new),)
    old_words, new_words = _WORD_WITH_ITS_SPACE.findall(old), _WORD_WITH_ITS_SPACE.findall(new)
    passages = []
    for edits in SequenceMatcher(None, old_words, new_words).get_grouped_opcodes(_CONTEXT_WORDS):
        _, old_start, _, new_start, _ = edits[0]
        _, _, old_end, _, new_end = edits[-1]
        was, now = _excerpt(old_words, old_start, old_end), _excerpt(new_words, new_start, new_end)
        passages.append((was, now))
    return tuple(passages)


def _excerpt(words: list[str], start: int, end: int) -> str:
    text = "".join(words[start:end])
    if start > 0:
        text = "..." + text
    return text.rstrip().removesuffix(".") + "..." if end < len(words) else text
