"""Where clients send a revision back, and which field holds it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING
from replayeval.learning.hints import scalars, sounds_like_revision, sounds_renewed
from replayeval.learning.histories.timeline import Step
from replayeval.service.fields import text_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.writing import bare_token


def revision_of(kind: Kind, steps: Sequence[Step]) -> tuple[str | None, set[str]]:
    """Return the field that is the revision, if one is, and the places that carry it."""
    renewed = [field for field, rule in kind.generated.items() if rule.when != "create"]
    fields: Counter[str] = Counter()
    carriers = {"if-match"}
    # What a create can bring is the client's own, as an API's version is.
    own = {pair for step in steps if step.outcome == "created" for pair in _offered(step)}
    for step in steps:
        held: defaultdict[str, list[str]] = defaultdict(list)
        for field in renewed:
            if (value := value_at(step.old, field)) is not MISSING:
                held[bare_token(text_of(value))].append(field)
        if step.call.is_read:
            tag = bare_token(step.exchange.response.headers.get("etag", ""))
            fields.update(held.get(tag, ()))
        for place, token in _offered(step) if step.before and not step.call.is_read else ():
            is_current = token in held or (step.before and token in step.before.tokens)
            clues = [is_current, sounds_like_revision(place.removeprefix("?"))]
            # One clue will do for a parameter. A body holds too many other things.
            if (any(clues) if place[0] == "?" else all(clues)) and (place, token) not in own:
                carriers.add(place)
            if token in held and place in carriers:
                # A write that failed with a field's present value speaks against that field.
                fields.update(dict.fromkeys(held[token], 10 if step.wrote else -10 * step.is_write))
    if not fields and carriers != {"if-match"}:
        counts = [field for field in renewed if kind.generated[field].style == "sequence"]
        fields.update([field for field in renewed if sounds_like_revision(field)] or counts)
    best = max(fields, key=lambda field: (fields[field], sounds_renewed(field)), default=None)
    return best, carriers


def _offered(step: Step) -> Iterator[tuple[str, str]]:
    if tag := step.call.request.headers.get("if-match"):
        yield "if-match", bare_token(tag)
    yield from ((f"?{name}", bare_token(value)) for name, value in step.call.query if value)
    if isinstance(step.call.body, dict):
        yield from ((place, bare_token(text)) for place, text in scalars(step.call.body, "body"))
