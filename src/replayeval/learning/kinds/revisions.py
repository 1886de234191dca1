"""Where clients send a revision back, and which field holds it.

If a read shows `"_rev": "1-a7"` and the next write succeeds with `?rev=1-a7`, then `?rev` carries a
revision, and `_rev` gets votes for being the field that holds it. Such a place in a request is
called a carrier: `if-match`, `?NAME` or `body.FIELD`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING
from replayeval.learning.hints import scalars, sounds_like_revision, sounds_renewed
from replayeval.learning.histories.timeline import Step
from replayeval.service.fields import text_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.writing import bare_token

_VOTES_OF_A_WRITE = 10
"""A write that quotes a field says far more than an ETag that happens to equal it."""


def revision_of(kind: Kind, steps: Sequence[Step]) -> tuple[str | None, set[str]]:
    """Return the field that is the revision, if one is, and the places that carry it."""
    renewed = [field for field, rule in kind.generated.items() if rule.when != "create"]
    votes: Counter[str] = Counter()
    carriers = {"if-match"}
    # What a create can bring is the client's own, as an API's version is.
    clients_own: set[tuple[str, str]] = set()
    for step in steps:
        if step.outcome == "created":
            clients_own.update(_offered(step))

    for step in steps:
        holders = _fields_by_token(step, renewed)
        if step.call.is_read:
            etag = bare_token(step.exchange.response.headers.get("etag", ""))
            votes.update(holders.get(etag, ()))
            continue
        if not step.before:
            continue
        for place, token in _offered(step):
            is_current = token in holders or token in step.before.tokens
            if _is_carrier(place, is_current) and (place, token) not in clients_own:
                carriers.add(place)
            if token in holders and place in carriers:
                votes.update(dict.fromkeys(holders[token], _votes_of(step)))

    if not votes and carriers != {"if-match"}:
        named = [field for field in renewed if sounds_like_revision(field)]
        counted = [field for field in renewed if kind.generated[field].style == "sequence"]
        votes.update(named or counted)
    best = max(votes, key=lambda field: (votes[field], sounds_renewed(field)), default=None)
    return best, carriers


def _fields_by_token(step: Step, fields: Sequence[str]) -> dict[str, list[str]]:
    """Return some fields by the value that the item had in them before a step."""
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for field in fields:
        value = value_at(step.old, field)
        if value is not MISSING:
            holders[bare_token(text_of(value))].append(field)
    return holders


def _is_carrier(place: str, holds_current_revision: bool) -> bool:
    is_named_so = sounds_like_revision(place.removeprefix("?"))
    # Either will do for a parameter. A body holds too many other things.
    if place.startswith("?"):
        return holds_current_revision or is_named_so
    return holds_current_revision and is_named_so


def _votes_of(step: Step) -> int:
    if step.wrote:
        return _VOTES_OF_A_WRITE
    # A write that failed with a field's present value speaks against that field.
    return -_VOTES_OF_A_WRITE if step.is_write else 0


def _offered(step: Step) -> Iterator[tuple[str, str]]:
    """Yield each place in a request that could carry a revision, with its value."""
    if tag := step.call.request.headers.get("if-match"):
        yield "if-match", bare_token(tag)
    yield from ((f"?{name}", bare_token(value)) for name, value in step.call.query if value)
    if isinstance(step.call.body, dict):
        yield from ((place, bare_token(text)) for place, text in scalars(step.call.body, "body"))
