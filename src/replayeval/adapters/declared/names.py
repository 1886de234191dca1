"""Names for scratch items, in the form that a kind needs.

A form is a name with slots: `%x` is eight hex digits, `%w` eight letters, `%l` one letter and `%d`
one digit. A capital slot gives capitals. For a service with names like `APP_TIMEOUT`, the forms
include `REPLAYEVAL_%X`, then `APP_REPLAYEVAL%W`, and last `%L%L%L_%L%L%L%L%L%L%L`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from random import Random, SystemRandom

from replayeval.adapters.scratch import scratch_part

USUAL_FORM = "replayeval-%x"
_PLAIN_FORMS = (USUAL_FORM, "replayeval_%x", "REPLAYEVAL_%X", "replayeval%w", "REPLAYEVAL%W")
_SLOTS = {
    "x": ("0123456789abcdef", 8),
    "w": ("abcdefghijklmnop", 8),
    "l": ("abcdefghijklmnopqrstuvwxyz", 1),
    "d": ("123456789", 1),
}
_WORD = re.compile(r"[A-Za-z0-9]+")


def name_in(form: str, random: Random | None = None) -> str:
    """Return a new random name of a form."""
    choice = (random or SystemRandom()).choice

    def filled(slot: re.Match[str]) -> str:
        alphabet, length = _SLOTS[slot[1].lower()]
        text = "".join(choice(alphabet) for _ in range(length))
        return text.upper() if slot[1].isupper() else text

    return re.sub(r"%([xwldXWL])", filled, form or USUAL_FORM)


def forms(names: Sequence[str], pattern: str | None) -> list[str]:
    """Return the forms to try, given names that the service takes and the declared pattern."""
    candidates = list(_PLAIN_FORMS)
    if names and names[0].isupper():
        candidates.sort(key=lambda form: not form.isupper())
    for name in names[:2]:
        words = list(_WORD.finditer(name))
        for word in (*words[-1:], *words[:1], *words[1:-1]):
            ours = "REPLAYEVAL%W" if word[0].isupper() else "replayeval%w"
            candidates.append(name[: word.start()] + ours + name[word.end() :])
        if words:
            last = words[-1]
            candidates.append(name[: last.start()] + _like(last[0]) + name[last.end() :])
            candidates.append(_WORD.sub(lambda word: _like(word[0]), name))
    distinct = list(dict.fromkeys(candidates))
    fitting = [form for form in distinct if not pattern or re.fullmatch(pattern, name_in(form))]
    return fitting or distinct


def with_odd_part(name: str, part: str) -> str:
    """Return a scratch name with one oddity in it, and with the ending that its form needs."""
    end = name.index(own) + len(own) if (own := scratch_part(name)) else len(name)
    # A letter right after the random part would keep the name from being known as a scratch name.
    joint = "-" if part[0].isalnum() else ""
    return name[:end] + joint + part + name[end:]


def _like(word: str) -> str:
    return "".join("%d" if char.isdigit() else "%L" if char.isupper() else "%l" for char in word)


def folded(name: str) -> str:
    """Services that make slugs take `Billing EU` and `billing-eu` for the same name."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFKC", name).casefold().strip())
