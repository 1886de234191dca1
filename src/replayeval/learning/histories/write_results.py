"""What an answer says of a write, beyond its status."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING, same
from replayeval.learning.hints import scalars, sounds_like_revision, style_of
from replayeval.learning.histories.timeline import Step, Version
from replayeval.learning.kinds.paths import says_something
from replayeval.service.fields import text_of, value_at
from replayeval.service.writing import bare_token


def took_effect(step: Step) -> bool:
    """Return whether the service applied a write or a delete.

    The status is not enough. Some services answer a failed compare-and-set with `200 false`, and
    others with `200 {"ok": false}`, so a small body that says no overrules it.
    """
    verdict = step.reply
    if isinstance(verdict, dict) and len(verdict) <= 4 and not echoes(step):
        verdict = next((verdict[key] for key in ("ok", "success") if key in verdict), None)
    return says_something(step.exchange) and verdict is not False


def echoes(step: Step) -> bool:
    """Return whether the answer to a write shows any of the fields that were sent."""
    echo, sent = step.call.kind.unwrap(step.reply), step.call.sent
    return bool(echo and isinstance(sent, dict) and sent.keys() & echo.keys())


def echoes_the_old_item(step: Step) -> bool:
    """Whether a create was answered with the item that was there already, untouched."""
    if step.call.is_item or step.before is None:
        return False
    echo = step.call.kind.unwrap(step.reply)
    earlier = [step.call.kind.unwrap(body) for _, body in step.before.shown]
    return echo is not None and any(same(echo, old) for old in (step.before.document, *earlier))


def creates_without_effect(steps: Sequence[Step]) -> Iterator[Step]:
    """Yield the writes to a missing item that were said to succeed, after which it was not there.

    An update that matches no row may well be answered with 204.
    """
    untested: dict[object, Step] = {}
    missed: dict[object, Step] = {}
    for step in steps:
        place = (step.call.name, step.ids)
        if not step.call.is_read:
            untested.pop(place, None)
            if place in missed:
                yield missed.pop(place)
            if step.outcome == "created" and step.call.is_item and step.status != 201:
                untested[place] = step
        elif step.status == 404 and place in untested:
            missed[place] = untested.pop(place)
        elif step.exchange.response.ok:
            untested.pop(place, None)
            missed.pop(place, None)  # The first read only lagged behind.
    yield from missed.values()


def revision_tokens(step: Step) -> Iterator[str]:
    """Yield whatever in an answer a client may send back as the item's revision."""
    if "etag" in step.exchange.response.headers:
        yield bare_token(step.exchange.response.headers["etag"])
    field = step.call.kind.revision
    held = value_at(step.call.kind.unwrap(step.reply), field) if field else MISSING
    if held is not MISSING:
        yield bare_token(text_of(held))  # The answer may show an earlier revision too.
        return
    for path, text in scalars(step.reply):
        if (field and path.endswith(field)) or sounds_like_revision(path) or style_of(text):
            yield bare_token(text)


def is_stale(step: Step, current: Version) -> bool:
    """Return whether a request carried a revision that is not the item's present one."""
    if not step.revision_places:
        return False
    sent = step.call.carried(step.revision_places[0]) or ""
    return bare_token(sent) not in current.tokens
