"""What may be made up in the answer to a request that failed.

Its words are all that an error tells, and a model acts on them. So the words of one situation never
stand in for those of another, and an id that no slot explains is not passed off as real:

    "name is {{value}}, project id 88b800c7d60d"   a stand-in, since the id differs every time
    "' ' is not allowed" or "'!' is not allowed"   no reply, so the mock refuses
"""

from __future__ import annotations

import re

from replayeval.core.jsontext import Json
from replayeval.learning.answers.induction import Unexplained
from replayeval.learning.hints import scalars, style_of
from replayeval.service.templates import SLOT, STAND_IN, VARIES

_SCRATCH_NAME = re.compile(r"(?i)replayeval[-_]?[0-9a-p]{8}")


def vetted(template: Json, *, seen_once: bool) -> Json:
    """Return an error's template with its unexplained ids labelled, or raise `Unexplained`.

    Text that was `seen_once` has had no chance to show which of its words vary.
    """
    if isinstance(template, list):
        return [vetted(part, seen_once=seen_once) for part in template]
    if isinstance(template, str):
        if _SCRATCH_NAME.search(template):
            raise Unexplained(template)  # It quotes an item that only the evidence had.
        _require_no_list_of_ids(template)
        return {STAND_IN: template} if seen_once and _quotes_an_id(template) else template
    if not isinstance(template, dict):
        return template
    if STAND_IN in template:
        if any(" " in text for _, text in scalars(template)):
            raise Unexplained(STAND_IN)
        return template
    if VARIES in template:
        example = template[VARIES]
        _require_no_list_of_ids(example)
        return {STAND_IN: example} if _quotes_an_id(example) else template
    return {name: vetted(part, seen_once=seen_once) for name, part in template.items()}


def _require_no_list_of_ids(text: Json) -> None:
    """A sentence that lists other items says how many there are, which no stand-in can."""
    for first, second in re.findall(r"([\w-]{8,}), ?([\w-]{8,})", str(text)):
        if style_of(first) == style_of(second) == "uuid":
            raise Unexplained(text)


def _quotes_an_id(text: Json) -> bool:
    """Return whether a sentence has a random id in it, outside its slots."""
    if not isinstance(text, str) or " " not in text:
        return False
    words = re.findall(r"[\w-]{8,}", SLOT.sub("", text))
    # A name in camel case looks much like a token, but has no digits.
    return any(style_of(word) in ("uuid", "token") for word in words if re.search(r"\d", word))
