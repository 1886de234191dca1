"""Why the mock believes each rule, for the comments in a service file.

    required: [owner]  # seen 2
    PATCH item: {write: merge, ok: ok, missing: missing}  # write seen 5, ok seen 5, missing guessed

A rule is declared by a person, seen in so many exchanges, or guessed, as from a kind that is like
this one. Those of an OpenAPI document stand apart, under `documented`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from replayeval.core.diff import MISSING, FieldPath
from replayeval.core.jsontext import JsonObject
from replayeval.core.yaml.reader import YamlFile
from replayeval.learning.answers.policies import family_of
from replayeval.learning.histories.timeline import Step
from replayeval.learning.knowledge import Knowledge
from replayeval.learning.testing.playback import Playback, PlaybackResult
from replayeval.service.fields import below, value_at
from replayeval.service.listing import uses_of
from replayeval.service.route import OUTCOMES, UNKNOWN, RouteKey

_ADDED_FIELDS = ("generated", "defaults", "derived", "computed", "stand_ins", "inputs")
_GIVEN_FIELDS = ("familiar", "references")
_CAUSES = {"required": "required", "unique": "not_unique", "rejects": "invalid"}


class Support(NamedTuple):
    source: Literal["declared", "seen", "guessed"]
    exchanges: int = 0

    def __str__(self) -> str:
        return f"seen {self.exchanges}" if self.source == "seen" else self.source


Supports: TypeAlias = dict[FieldPath, Support]
"""By a rule's place under `learned`, such as `("resources", "teams", "generated", "id")`."""

_Counts: TypeAlias = Iterator[tuple[tuple[str, ...], int]]
"""The place of each rule within its kind, with the number of exchanges that showed it."""


def supports_of(knowledge: Knowledge, settings: JsonObject, playback: Playback) -> Supports:
    """Return the support for each rule in some learned settings."""
    supports: Supports = {}
    for name, kind in settings["resources"].items():
        steps = knowledge.steps(name)
        counts = (
            *_field_counts(kind, steps),
            *_route_counts(kind, steps),
            *_rejection_counts(kind, playback.of_kind(name)),
            *_listing_counts(kind.get("listing", {}), steps),
        )
        for place, count in counts:
            support = Support("seen", count)
            if _is_declared(knowledge, name, place):
                support = Support("declared")
            elif not count or (name, *place) in knowledge.guessed:
                support = Support("guessed")
            supports["resources", name, *place] = support
    return supports


def _is_declared(knowledge: Knowledge, name: str, place: tuple[str, ...]) -> bool:
    path = ""
    for step in place:
        path = below(path, step)
    return value_at(knowledge.declared(name, place[0]), path) is not MISSING


def _field_counts(kind: JsonObject, steps: Sequence[Step]) -> _Counts:
    shown = [step.new for step in steps if step.new is not None]
    sent = [step.call.sent for step in steps if step.wrote]
    for setting in (*_ADDED_FIELDS, *_GIVEN_FIELDS):
        documents = shown if setting in _ADDED_FIELDS else [*sent, *shown]
        for field in kind.get(setting, {}):
            path = below("", field) if setting == "defaults" else field
            yield (setting, field), sum(value_at(each, path) is not MISSING for each in documents)
    if "defaults_within" in kind:
        yield ("defaults_within",), len(shown)
    causes = Counter(step.violation.cause for step in steps if step.violation)
    causes["invalid"] += causes["malformed"]
    for setting, cause in _CAUSES.items():
        if kind.get(setting):
            yield (setting,), causes[cause]


def _route_counts(kind: JsonObject, steps: Sequence[Step]) -> _Counts:
    uses = Counter((step.key, step.outcome) for step in steps)
    updates = Counter(family_of(step.key) for step in steps if step.wrote and step.old and step.new)
    for text, route in kind.get("routes", {}).items():
        key = RouteKey.parse(text)
        if "write" in route:
            yield ("routes", text, "write"), updates[family_of(key)]
        for outcome, reply in route.items():
            if outcome in OUTCOMES and reply != UNKNOWN:
                # Unless the service keeps tombstones, a deleted item is one more that is missing.
                as_gone = uses[key, "gone"] if outcome == "missing" and "gone" not in route else 0
                yield ("routes", text, outcome), uses[key, outcome] + as_gone


def _rejection_counts(kind: JsonObject, results: Sequence[PlaybackResult]) -> _Counts:
    """Count the replies to invalid writes, which are those that no route names."""
    rules = [result.rule for result in results if result.rule]
    uses = Counter(rule.outcome for rule in rules if rule.key is None)
    named: set[str] = set()
    for route in kind.get("routes", {}).values():
        named.update(map(str, route.values()))
    for name in kind.get("replies", {}).keys() - named:
        yield ("replies", name), uses[name]


def _listing_counts(listing: JsonObject, steps: Sequence[Step]) -> _Counts:
    lists = [step for step in steps if step.rows is not None]
    if "order" in listing:
        yield ("listing", "order"), sum(len(step.rows or ()) > 1 for step in lists)
    parameters = [f"{name}={value}" for step in lists for name, value in step.call.query]
    for pattern in listing.get("query", {}):
        count = sum(bool(uses_of(pattern, ["filter"], parameter)) for parameter in parameters)
        yield ("listing", "query", pattern), count


def with_comments(text: str, supports: Mapping[FieldPath, Support]) -> str:
    """Return the YAML of `learned` with each rule's support as a comment at the end of its line."""
    file, lines = YamlFile(Path(), text), text.split("\n")
    by_line: defaultdict[int, dict[str, Support]] = defaultdict(dict)
    for place, support in supports.items():
        by_line[file.line_of(("learned", *place))][str(place[-1])] = support
    for number, rules in by_line.items():
        if len(set(rules.values())) == 1:
            comment = str(next(iter(rules.values())))
        else:
            comment = ", ".join(f"{' '.join(name.split())} {each}" for name, each in rules.items())
        if comment.isprintable():
            lines[number - 1] += f"  # {comment}"
    commented = "\n".join(lines)
    # Text that goes on over several lines would take a comment for a part of itself.
    return commented if YamlFile(Path(), commented).data == file.data else text
