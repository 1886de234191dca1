"""Values that a client makes afresh on each run, such as a nonce, a timestamp or a new name.

The suite's `volatile` patterns say what they look like. Each is paired with the value that stood in
its place in the recording. Requests are then put into the recording's terms on their way in, and
answers into the client's terms on their way out. With the pattern `[0-9a-f]{32}`:

    the client sends     POST /configs {"name": "job-77aa…"}
    the mock gets        POST /configs {"name": "job-01bc…"}    as it was recorded
    the client is told   201 {"name": "job-77aa…"}

Looking like a pattern is not enough, or a tool that deletes the wrong UUID would be taken to delete
the right one. Neither value may have come from a service or the model. Times are exempt, since a
service's clock and a client's can give the same one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote, urlencode

from replayeval.cassette.recording import HttpStep, ServiceStep, Step
from replayeval.core import jsontext
from replayeval.core.generated import is_distinctive, is_time, searchable_text
from replayeval.core.http import Request, Response, media_type
from replayeval.core.http_format import parse_body, with_fixed_boundary
from replayeval.core.jsontext import Json
from replayeval.core.pairing import Pairing
from replayeval.core.secrets.replacing import HASHED_PLACEHOLDER
from replayeval.core.secrets.shapes import JWT_MARK

Field = tuple[str, str]
"""A part of a request: its name, and its value as text."""

_MASK = "\0"
# A JSON Web Token's placeholder is known by its signature, since a replay renews its claims.
_CLAIMS = re.compile(rf"eyJ[\w-]+\.eyJ[\w-]+\.(?={HASHED_PLACEHOLDER.pattern})")
_TOKEN = re.compile(rf"(?:{_CLAIMS.pattern})?{HASHED_PLACEHOLDER.pattern}(?:{JWT_MARK})?")
# A pattern may name the field, as in `nonce=\w+` or `"id": \d+`.
_WITH_NAME = ("{}={}", '"{}": {}', '"{}": "{}"', '"{}":{}', '"{}":"{}"')


@dataclass(frozen=True, slots=True)
class _Pair:
    made: str
    recorded: str
    field: str = ""
    """Set if a pattern names this field, and so is about no other."""


class FreshValues:
    """The pairs of one run. `seen` returns, as text, all that the client has been told so far."""

    def __init__(
        self, volatile: Sequence[re.Pattern[str]], steps: Iterable[Step], seen: Callable[[], str]
    ) -> None:
        self._volatile, self._seen = volatile, seen
        self._steps = [step for step in steps if isinstance(step, HttpStep | ServiceStep)]
        self._used: set[int] = set()
        self.pairing = Pairing(inside_words=True)
        """The recorded values are the old ones, and this run's fresh values the new."""
        self._renewals = Pairing(inside_words=True)

    def may_be_in(self, sent: Request) -> bool:
        if self._volatile or self.pairing or self._renewals:
            return True
        return HASHED_PLACEHOLDER.search(searchable_text(sent)) is not None

    def recorded_request(self, service: str, scrubbed: Request, sent: Request) -> Request | None:
        """Return the recorded request that this one repeats. `sent` is it, secrets and all."""
        places = [at for at, step in enumerate(self._steps) if _service_of(step) == service]
        unused = [at for at in places if at not in self._used]
        # A client may ask more often than it did, and then the last answer goes on being given.
        order = [*unused, *(at for at in reversed(places) if at in self._used)]
        found = self.first_alike(scrubbed, sent, [self._steps[at].request for at in order])
        if found is None:
            return None
        self._used.add(order[found])
        return self._steps[order[found]].request

    def first_alike(self, scrubbed: Request, sent: Request, recorded: list[Request]) -> int | None:
        """Return the index of the first request that differs from this only in fresh values."""
        fields, unscrubbed = _fields(scrubbed), _fields(sent)
        if len(unscrubbed) != len(fields):
            unscrubbed = fields
        for index, candidate in enumerate(recorded):
            if candidate.method != scrubbed.method:
                continue
            pairs = self._pairs(fields, unscrubbed, _fields(candidate))
            if pairs is not None and all(map(self._may_pair, pairs)):
                for pair in pairs:
                    self._keep(pair)
                return index
        return None

    def translated(self, service: str, request: Request) -> Request:
        """Return a request that was never recorded, with recorded values for its fresh ones."""
        request = self._renewals.to_old.http(self.pairing.to_old.http(request))
        # The mock knows a parameter such as a cache buster only with the values that it has seen.
        query = [(name, self._recorded_value(service, name, v)) for name, v in request.query]
        if query == request.query:
            return request
        return replace(request, url=f"{request.url.partition('?')[0]}?{urlencode(query)}")

    def _recorded_value(self, service: str, name: str, value: str) -> str:
        steps = (step for step in self._steps if _service_of(step) == service)
        recorded = [old for step in steps for key, old in step.request.query if key == name]
        for old in () if value in recorded else recorded:
            pairs = self._pairs_in_field(name, value, value, old)
            if pairs and all(map(self._may_pair, pairs)):
                return old
        return value

    def response(self, response: Response, sent: Request, recorded: Request) -> Response:
        """Return an answer in the terms of the client, which sent `sent` for `recorded`."""
        if not self._volatile and not self.pairing:
            return response
        response = self.pairing.to_new.http(response)
        # A short value, such as the id of a JSON-RPC call, is echoed only under its own name.
        body = response.body
        for (name, made), (_, old) in zip(_fields(sent), _fields(recorded), strict=False):
            if made != old and _is_counter(_Pair(made, old, name)):
                lead, value = re.escape(name).encode(), re.escape(old).encode()
                if echo := re.search(rb'"%b":\s*"?(%b)["\s,}]' % (lead, value), body):
                    body = body[: echo.start(1)] + made.encode() + body[echo.end(1) :]
        return replace(response, body=body)

    def note_renewal(self, recorded: str, renewed: str) -> None:
        """Remember that the client was given a later expiry in place of the recorded one."""
        if renewed != recorded:
            self._renewals.add(recorded, renewed)

    def without_renewals(self, value: Json) -> Json:
        """Return a model request as it would be had no expiry been moved."""
        return self._renewals.to_old.json(value)

    def advice(self, service: str, request: Request) -> Iterator[str]:
        """Yield a line if a recorded request differs from this one only in values of one shape."""
        fields = _fields(request)
        for step in self._steps:
            if _service_of(step) == service and step.request.method == request.method:
                others = _fields(step.request)
                if fields != others and _shapes(fields) == _shapes(others):
                    names = ", ".join(a[0] for a, b in zip(fields, others, strict=True) if a != b)
                    yield (
                        f"It differs from a recorded request only in: {names}. If your code makes "
                        "that afresh on each run, match it under `volatile`."
                    )
                    return

    def _pairs(
        self, fields: list[Field], unscrubbed: list[Field], recorded: list[Field]
    ) -> list[_Pair] | None:
        if [name for name, _ in fields] != [name for name, _ in recorded]:
            return None
        pairs: list[_Pair] = []
        for (name, made), (_, as_sent), (_, old) in zip(fields, unscrubbed, recorded, strict=True):
            if _CLAIMS.sub("", made) == _CLAIMS.sub("", old):
                continue
            if (found := self._pairs_in_field(name, made, as_sent, old)) is None:
                return None
            pairs += found
        return pairs

    def _pairs_in_field(self, name: str, made: str, as_sent: str, old: str) -> list[_Pair] | None:
        # A placeholder that the client itself sends is a token that another case fetched.
        patterns = [*self._volatile, *([_TOKEN] if made == as_sent else [])]
        (rest, values), (old_rest, old_values) = _split(made, patterns), _split(old, patterns)
        if rest == old_rest:
            return [_Pair(a, b) for a, b in zip(values, old_values, strict=True) if a != b]
        # Fresh text may be taken for a secret, and then the recording has only its placeholder.
        rest = _split(as_sent, self._volatile)[0]
        if made != as_sent and rest == _split(old, [*self._volatile, _TOKEN])[0]:
            return []
        for form in _WITH_NAME:
            rest = _split(form.format(name, as_sent), self._volatile)[0]
            is_whole_secret = made != as_sent and rest == _MASK
            if is_whole_secret or rest == _split(form.format(name, old), self._volatile)[0]:
                return [] if is_whole_secret else [_Pair(made, old, name)]
        return None

    def _may_pair(self, pair: _Pair) -> bool:
        partner = self.pairing.to_old.partner(pair.made) or self._renewals.to_old.partner(pair.made)
        if partner == pair.recorded or is_time(pair.made) or _is_counter(pair):
            return True
        seen = self._seen()
        is_new = partner is None and pair.made not in seen and pair.made not in self._recorded_text
        return is_new and pair.recorded not in seen

    def _keep(self, pair: _Pair) -> None:
        if _is_traceable(pair):
            self.pairing.add(pair.recorded, pair.made)

    @cached_property
    def _recorded_text(self) -> str:
        messages = (m for step in self._steps for m in (step.request, step.response))
        return "\n".join(map(searchable_text, messages))


def _service_of(step: HttpStep | ServiceStep) -> str:
    return step.service if isinstance(step, ServiceStep) else ""


def _fields(request: Request) -> list[Field]:
    """Return a request's parts, in an order that does not depend on the client."""
    request = with_fixed_boundary(request)
    headers = {**request.headers, "content-type": media_type(request.headers)}
    form, body = parse_body(request.body, request.headers)
    if form == "base64":
        body = request.body.decode("latin-1")
    return [
        ("the path", unquote(request.url.partition("?")[0]).rstrip("/")),
        *sorted(request.query, key=lambda field: field[0]),
        *sorted(headers.items()),
        *_fields_of_value("the body", body),
    ]


def _fields_of_value(name: str, value: Json) -> Iterator[Field]:
    if isinstance(value, dict):
        yield f"{name} {{{len(value)}}}", ""
        for key in sorted(value):
            yield from _fields_of_value(key, value[key])
    elif isinstance(value, list):
        yield f"{name} [{len(value)}]", ""
        for item in value:
            yield from _fields_of_value(name, item)
    elif isinstance(value, str):
        yield name, value
    else:
        # The extra field keeps the number 1 apart from the text "1".
        yield f"{name} (no text)", ""
        yield name, jsontext.dumps(value)


def _split(text: str, patterns: Sequence[re.Pattern[str]]) -> tuple[str, list[str]]:
    """Return text with a mask for each match of the patterns, and those matches in their order."""
    matches = (match for pattern in patterns for match in pattern.finditer(text) if match[0])
    pieces, values, position = [], [], 0
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if match.start() >= position:
            pieces.append(text[position : match.start()].replace(_MASK, "\\0"))
            values.append(match[0])
            position = match.end()
    return _MASK.join([*pieces, text[position:].replace(_MASK, "\\0")]), values


def _shapes(fields: list[Field]) -> list[Field]:
    """Leave out each long run of characters that has a digit in it."""
    return [(name, re.sub(r"(?=[\w.:-]*\d)[\w.:-]{8,}", "", text)) for name, text in fields]


def _is_traceable(pair: _Pair) -> bool:
    return is_distinctive(pair.made) and is_distinctive(pair.recorded)


def _is_counter(pair: _Pair) -> bool:
    """Return whether it is too short to trace, but in a field that the suite declares volatile."""
    return bool(pair.field) and not _is_traceable(pair)
