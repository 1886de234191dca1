"""Finding the kind, the item and the route that a request is about.

`KindRouter` matches the path, and `route_for` then picks a route that accounts for all of the
request's conditions. A condition is anything besides the fields that may change the meaning.

With the kind `configs` at `/configs/{id}`, `DELETE /configs/billing?force=true` is a `Call` with
the ids `("billing",)` and the condition `?force`. The plain route `DELETE item` does not take it,
since nothing shows what `force` does. Only a route that names `?force` will.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from replayeval.core import jsontext
from replayeval.core.diff import MISSING
from replayeval.core.http import FORM_TYPE, JSON_TYPE, READ_METHODS, Request, Response, media_type
from replayeval.core.jsontext import Json
from replayeval.service.fields import below, leaves, steps, text_of, value_at
from replayeval.service.kind import PARAMETER, Kind
from replayeval.service.route import ANY_VALUE, COLLECTION, ITEM, REVISION, RouteKey

_CONDITION_HEADERS = ("if-match", "if-none-match", "if-unmodified-since", "prefer", "range")


@dataclass(frozen=True, slots=True)
class Call:
    """A request, read as one about a kind."""

    request: Request
    name: str
    kind: Kind
    target: str
    ids: tuple[str, ...]
    """The kind's parameters that the path gives, outermost first."""
    scope: Mapping[str, str] = field(default_factory=dict)
    """The path's other parameters, each of which names a field."""
    prefix: str = ""
    """For a list of ids that hold slashes: how they start."""
    query: tuple[tuple[str, str], ...] = ()
    body: Json = MISSING

    @property
    def is_item(self) -> bool:
        return len(self.ids) == len(self.kind.parameters)

    @property
    def is_read(self) -> bool:
        return self.request.method in READ_METHODS or self.is_search

    @property
    def is_search(self) -> bool:
        """Whether this is a list that is asked for by POST. Its body is part of its `query`."""
        return self.kind.list_key == RouteKey(self.request.method, self.target)

    @property
    def sent(self) -> Json:
        """The body without its envelope."""
        envelope, sent = self.kind.body_envelope, self.body
        if envelope == "0":  # Where one item may come in an array, it may come bare too.
            sent = sent[0] if is_array_of_one(sent) else sent
        elif isinstance(sent, dict):
            sent = value_at(sent, envelope)
        return self.kind.as_held(sent) if self.kind.references and isinstance(sent, dict) else sent

    def conditions(self) -> dict[str, str]:
        """Return all that may change the request's meaning, apart from its fields."""
        taken = frozenset() if self.is_read else self.kind.query_inputs
        found = {f"?{name}": value for name, value in self.query if name not in taken}
        headers = self.request.headers
        found.update((name, headers[name]) for name in _CONDITION_HEADERS if name in headers)
        if self.is_read:
            found.pop("if-none-match", None)  # The mock checks this against its answer.
        elif self.request.body and not self.kind.takes_text:
            if (content_type := media_type(headers)) != JSON_TYPE:
                found["content-type"] = content_type
            found.update(self._outside_envelope())
        return found

    def _outside_envelope(self) -> Iterator[tuple[str, str]]:
        """Yield as conditions the keys of the body that lie beside its envelope."""
        value, path = self.body, "body"
        for step in steps(self.kind.body_envelope):
            if not isinstance(value, dict) or step == "0":
                return
            yield from ((below(path, name), ANY_VALUE) for name in value if name != step)
            value, path = value.get(step), below(path, step)

    def carried(self, place: str) -> str | None:
        """Return what stands at `?parameter`, a header or `body.field`."""
        if place.startswith("?"):
            return dict(self.query).get(place[1:])
        if not place.startswith("body."):
            return self.request.headers.get(place)
        value = value_at(self.body, place.removeprefix("body."))
        return None if value in (MISSING, None, "") else text_of(value)


def is_array_of_one(body: Json) -> bool:
    return isinstance(body, list) and len(body) == 1 and isinstance(body[0], dict)


def content(message: Request | Response) -> Json:
    """Return a body as JSON, as a form's fields, or else as text. MISSING if there is none."""
    if not message.body:
        return MISSING
    text, kind = message.body.decode("utf-8", "surrogateescape"), media_type(message.headers)
    may_be_mislabelled = kind in ("", FORM_TYPE) or isinstance(message, Response)
    if kind.endswith("json") or (may_be_mislabelled and text.lstrip()[:1] in ("{", "[")):
        try:
            return jsontext.loads(text)
        except ValueError:
            return text
    return dict(parse_qsl(text, keep_blank_values=True)) if kind == FORM_TYPE else text


@dataclass(frozen=True, slots=True)
class _Target:
    name: str
    kind: Kind
    label: str
    path: re.Pattern[str]
    query: tuple[tuple[str, re.Pattern[str]], ...]
    parameters: tuple[str, ...]


class KindRouter:
    """Finds the kinds that a request may be about, the most specific path first."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        found = []
        for name, kind in kinds.items():
            templates = {ITEM: kind.path, COLLECTION: kind.collection_template}
            others = (key.target for key in (*kind.route_keys, kind.list_key) if key)
            templates.update((path, path) for path in others if path not in templates)
            found += [(template, name, kind, label) for label, template in templates.items()]
        found.sort(key=lambda target: _specificity(target[0]))
        self._targets = [
            _Target(name, kind, label, *_compiled(template, label != ITEM))
            for template, name, kind, label in found
        ]

    def calls(self, request: Request) -> Iterator[Call]:
        path = request.path
        for target in self._targets:
            if (match := target.path.fullmatch(path)) and (call := _call(target, match, request)):
                yield call


def _specificity(template: str) -> tuple[bool, list[int]]:
    """Return a sort key that puts templates with a query first, then literal segments."""
    segments = template.partition("?")[0].split("/")
    return "?" not in template, [("{" in part) + ("+}" in part) for part in segments]


@lru_cache(maxsize=1024)
def _compiled(
    template: str, may_be_empty: bool
) -> tuple[re.Pattern[str], tuple[tuple[str, re.Pattern[str]], ...], tuple[str, ...]]:
    """Return a template's path pattern, its query patterns, and its parameters' names."""

    def pattern(text: str, one: str) -> re.Pattern[str]:
        parts = PARAMETER.split(text)
        many = "(.*)" if may_be_empty else "(.*[^/])"
        # The parts come in threes: literal text, a parameter's name, and its `+` if it has one.
        expression = re.escape(parts[0])
        for plus, literal in zip(parts[2::3], parts[3::3], strict=True):
            expression += (many if plus else one) + re.escape(literal)
        return re.compile(expression)

    path, _, query = template.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    queries = tuple((name, pattern(value, "(.+)")) for name, _, value in pairs)
    return pattern(path, "([^/]+)"), queries, tuple(n for n, _ in PARAMETER.findall(template))


def _call(target: _Target, match: re.Match[str], request: Request) -> Call | None:
    values, query = [unquote(text) for text in match.groups()], request.query
    for name, pattern in target.query:
        pair = next((pair for pair in query if pair[0] == name), None)
        if pair is None or not (found := pattern.fullmatch(pair[1])):
            return None
        query.remove(pair)
        values += found.groups()
    given = dict(zip(target.parameters, values, strict=True))
    ids = tuple(given.pop(name) for name in target.kind.parameters if name in given)
    prefix = given.pop("prefix", "")
    body = content(request)
    if target.kind.list_key == RouteKey(request.method, target.label):
        query += _as_parameters(body)
    return Call(
        request, target.name, target.kind, target.label, ids, given, prefix, (*query,), body
    )


def _as_parameters(body: Json) -> Iterator[tuple[str, str]]:
    """Yield a search's body as a query would spell it: `filter.name=billing`, `limit=5`."""
    for name, value in leaves(body) if body is not MISSING else ():
        if isinstance(value, list) and len(value) == 1:
            yield name, text_of(value[0])
        elif value not in ({}, None):
            yield name, text_of(value)


def route_for(call: Call) -> RouteKey | None:
    """Return the kind's route that accounts for everything in a request.

    A list's other parameters are left to the listing.
    """
    keys = [key for key in call.kind.route_keys if key.target == call.target]
    method = "GET" if call.request.method == "HEAD" else call.request.method
    sent = with_carried(call, [place for key in keys for place, _ in key.conditions])
    fitting = [key for key in keys if key.method == method and _accounts_for(call, key, sent)]
    return max(fitting, key=_literals, default=None)


def with_carried(call: Call, places: Iterable[str]) -> dict[str, str]:
    """Return a call's conditions, plus the body fields that `places` name as conditions."""
    sent = call.conditions()
    for place in places:
        if place.startswith("body.") and (value := call.carried(place)) is not None:
            sent = {name: held for name, held in sent.items() if not place.startswith(name + ".")}
            sent[place] = value
    return sent


def _literals(key: RouteKey) -> tuple[int, int]:
    """Rank a route by its number of conditions, and then by how many have a fixed value."""
    return len(key.conditions), sum(value[:1] != "{" for _, value in key.conditions)


def _accounts_for(call: Call, key: RouteKey, sent: Mapping[str, str]) -> bool:
    """Return whether a request meets all of a route's conditions, and has no others."""
    markers = call.kind.revision_markers
    lists = call.is_read and not call.is_item and not call.kind.routes[str(key)].exact
    for name, wanted in key.conditions:
        value = sent.get(name)
        is_revision = wanted == REVISION and value not in markers
        if value is None or not (wanted in (value, ANY_VALUE) or is_revision):
            return False
    named = dict(key.conditions)
    return all(name in named or (lists and name[0] == "?") for name in sent)
