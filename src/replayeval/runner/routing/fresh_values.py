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
from replayeval.runner.routing.side_traffic import service_of

Field = tuple[str, str]
"""A part of a request: its name, and its value as text."""

_MASK = "\0"
# A JSON Web Token's placeholder is known by its signature, since a replay renews its claims.
_CLAIMS = re.compile(rf"eyJ[\w-]+\.eyJ[\w-]+\.(?={HASHED_PLACEHOLDER.pattern})")
_TOKEN = re.compile(rf"(?:{_CLAIMS.pattern})?{HASHED_PLACEHOLDER.pattern}(?:{JWT_MARK})?")
# A pattern may name the field, as in `nonce=\w+` or `"id": \d+`, so each of these is tried.
_WITH_NAME = ("{}={}", '"{}": {}', '"{}": "{}"', '"{}":{}', '"{}":"{}"')


@dataclass(frozen=True, slots=True)
class _Pair:
    """A value that the client made on this run, and the one in its place in the recording."""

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
        """The indexes of the steps that a request has been matched to."""
        self.pairing = Pairing(inside_words=True)
        """The recorded values are the old ones, and this run's fresh values the new."""
        self._renewals = Pairing(inside_words=True)
        """Each recorded expiry, with the later one that the client was given."""

    def may_be_in(self, sent: Request) -> bool:
        """Return whether a request can hold a fresh value. Most suites never need the search."""
        if self._volatile or self.pairing or self._renewals:
            return True
        return HASHED_PLACEHOLDER.search(searchable_text(sent)) is not None

    def recorded_request(self, service: str, scrubbed: Request, sent: Request) -> Request | None:
        """Return the recorded request that this one repeats. `sent` is it, secrets and all."""
        indexes = [index for index, step in enumerate(self._steps) if service_of(step) == service]
        unused = [index for index in indexes if index not in self._used]
        used = [index for index in indexes if index in self._used]
        # A client may ask more often than it did, and then the last answer goes on being given.
        order = [*unused, *reversed(used)]
        candidates = [self._steps[index].request for index in order]
        found = self.first_alike(scrubbed, sent, candidates)
        if found is None:
            return None
        self._used.add(order[found])
        return candidates[found]

    def first_alike(self, scrubbed: Request, sent: Request, recorded: list[Request]) -> int | None:
        """Return the index of the first request that differs from this only in fresh values.

        Those values stay paired for the rest of the run.
        """
        fields, unscrubbed = _fields(scrubbed), _fields(sent)
        if len(unscrubbed) != len(fields):
            unscrubbed = fields  # Scrubbing changed its shape, so the fields no longer line up.
        for index, candidate in enumerate(recorded):
            if candidate.method != scrubbed.method:
                continue
            pairs = self._pairs(fields, unscrubbed, _fields(candidate))
            if pairs is not None and all(map(self._may_pair, pairs)):
                for pair in filter(_is_traceable, pairs):
                    self.pairing.add(pair.recorded, pair.made)
                return index
        return None

    def translated(self, service: str, request: Request) -> Request:
        """Return a request that was never recorded, with recorded values for its fresh ones."""
        request = self._renewals.to_old.http(self.pairing.to_old.http(request))
        # The mock knows a parameter such as a cache buster only with the values that it has seen.
        query = [
            (name, self._recorded_value(service, name, value)) for name, value in request.query
        ]
        if query == request.query:
            return request
        return replace(request, url=f"{request.url.partition('?')[0]}?{urlencode(query)}")

    def _recorded_value(self, service: str, name: str, value: str) -> str:
        """Return a recorded value of a query parameter in place of a fresh one, or else `value`."""
        recorded: list[str] = []
        for step in self._steps:
            if service_of(step) == service:
                recorded += [old for key, old in step.request.query if key == name]
        if value in recorded:
            return value
        for old in recorded:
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
            pair = _Pair(made, old, name)
            if made != old and _is_counter(pair):
                body = _with_echo(body, pair)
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
            if service_of(step) != service or step.request.method != request.method:
                continue
            recorded = _fields(step.request)
            if fields != recorded and _shapes(fields) == _shapes(recorded):
                both = zip(fields, recorded, strict=True)
                names = ", ".join(name for (name, made), (_, old) in both if made != old)
                yield (
                    f"It differs from a recorded request only in: {names}. If your code makes "
                    "that afresh on each run, match it under `volatile`."
                )
                return

    def _pairs(
        self, fields: list[Field], unscrubbed: list[Field], recorded: list[Field]
    ) -> list[_Pair] | None:
        """Return the fresh values that make two requests equal, or None if more differs."""
        if [name for name, _ in fields] != [name for name, _ in recorded]:
            return None
        pairs: list[_Pair] = []
        for (name, made), (_, as_sent), (_, old) in zip(fields, unscrubbed, recorded, strict=True):
            if _CLAIMS.sub("", made) == _CLAIMS.sub("", old):
                continue
            found = self._pairs_in_field(name, made, as_sent, old)
            if found is None:
                return None
            pairs += found
        return pairs

    def _pairs_in_field(self, name: str, made: str, as_sent: str, old: str) -> list[_Pair] | None:
        """Return the fresh values that make one field equal to `old`, or None if more differs.

        `as_sent` is the client's value, and `made` is that after scrubbing. Whatever the patterns
        match is masked on both sides, and the rest must be equal.
        """
        was_scrubbed = made != as_sent
        # A placeholder that the client itself sends is a token that another case fetched.
        patterns = self._volatile if was_scrubbed else [*self._volatile, _TOKEN]
        rest, values = _split(made, patterns)
        old_rest, old_values = _split(old, patterns)
        if rest == old_rest:
            both = zip(values, old_values, strict=True)
            return [_Pair(value, old_value) for value, old_value in both if value != old_value]

        # Fresh text may be taken for a secret, and then the recording has only its placeholder.
        if was_scrubbed and self._masked(as_sent) == self._masked(old, _TOKEN):
            return []

        for form in _WITH_NAME:
            rest = self._masked(form.format(name, as_sent))
            if was_scrubbed and rest == _MASK:
                return []  # The whole field is fresh, and was taken for a secret.
            if rest == self._masked(form.format(name, old)):
                return [_Pair(made, old, name)]
        return None

    def _masked(self, text: str, *further_patterns: re.Pattern[str]) -> str:
        rest, _ = _split(text, [*self._volatile, *further_patterns])
        return rest

    def _may_pair(self, pair: _Pair) -> bool:
        """Return whether both values were made by their clients, and not given to them."""
        partner = self.pairing.to_old.partner(pair.made) or self._renewals.to_old.partner(pair.made)
        if partner == pair.recorded or is_time(pair.made) or _is_counter(pair):
            return True
        seen = self._seen()
        is_new = partner is None and pair.made not in seen and pair.made not in self._recorded_text
        return is_new and pair.recorded not in seen

    @cached_property
    def _recorded_text(self) -> str:
        texts = []
        for step in self._steps:
            texts += [searchable_text(step.request), searchable_text(step.response)]
        return "\n".join(texts)


def _with_echo(body: bytes, pair: _Pair) -> bytes:
    """Return JSON in which the first `"field": recorded` has the client's value instead."""
    name, recorded = re.escape(pair.field).encode(), re.escape(pair.recorded).encode()
    echo = re.search(rb'"%b":\s*"?(%b)["\s,}]' % (name, recorded), body)
    if echo is None:
        return body
    return body[: echo.start(1)] + pair.made.encode() + body[echo.end(1) :]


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
    """Yield the scalars in a value. A container adds a field for its size, so shapes must agree."""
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
    matches: list[re.Match[str]] = []
    for pattern in patterns:
        matches += [match for match in pattern.finditer(text) if match[0]]
    between, values, position = [], [], 0
    # Of matches that overlap, the earliest wins, and then the longest.
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if match.start() >= position:
            between.append(text[position : match.start()])
            values.append(match[0])
            position = match.end()
    between.append(text[position:])
    # A NUL in the text itself must not pass for a mask.
    return _MASK.join(piece.replace(_MASK, "\\0") for piece in between), values


def _shapes(fields: list[Field]) -> list[Field]:
    """Leave out each long run of characters that has a digit in it."""
    return [(name, re.sub(r"(?=[\w.:-]*\d)[\w.:-]{8,}", "", text)) for name, text in fields]


def _is_traceable(pair: _Pair) -> bool:
    """Return whether both values are long enough to be replaced wherever they turn up."""
    return is_distinctive(pair.made) and is_distinctive(pair.recorded)


def _is_counter(pair: _Pair) -> bool:
    """Return whether it is too short to trace, but in a field that the suite declares volatile."""
    return bool(pair.field) and not _is_traceable(pair)
