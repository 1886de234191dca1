"""Checks whose result cannot be trusted, whether they passed or failed.

The mock fills a field that no rule gives with a stand-in, so a check that reads one would test the
mock and not the agent. And where a service takes two items with one key, the address is ambiguous.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json
from replayeval.scoring.expect import Expect
from replayeval.scoring.matchers import is_matcher
from replayeval.scoring.outcome import Observation, ObservedCall
from replayeval.scoring.score import function_check
from replayeval.service.fields import is_within, steps, text_of, with_value
from replayeval.service.state import ABSENT, EXISTS, Address, Document, State


def reads_of_stand_ins(expect: Expect, observation: Observation, context: object) -> Iterator[str]:
    """Yield, in words, each place where a check reads a stand-in."""
    for address, fields in observation.stand_ins.items() if expect.checks_state else ():
        yield from (
            f"`state` reads {field} of {address}"
            for field in sorted(fields)
            if _state_reads(expect, observation, address, field)
        )
    for expected in expect.calls or ():
        for call in observation.calls:
            if expected.checks_returns and call.name == expected.name:
                names = _returns_reads(expected.returns, call)
                yield from (f"`returns` of {call.name} reads {name}" for name in names)
    if observation.stand_ins or any(call.stand_ins for call in observation.calls):
        yield from _function_reads(expect, observation, context)


def ambiguous_addresses(expect: Expect, observation: Observation) -> Iterator[Address]:
    """Yield each checked address whose key a second item has too, unless that one is listed."""
    for address, declared in expect.resources.items():
        twin = Address(address.kind, (*address.keys[:-1], f"{address.keys[-1]}#2"))
        is_decided = declared == ABSENT and address in observation.after
        if twin in observation.after and twin not in expect.resources and not is_decided:
            yield address


def _state_reads(expect: Expect, observation: Observation, address: Address, field: str) -> bool:
    generated = observation.generated.get(address.kind, frozenset())
    is_generated = any(is_within(field, name) for name in generated)
    declared = expect.resources.get(address, EXISTS)
    if is_matcher(declared) and is_generated and isinstance(declared.get("$equals"), dict):
        declared = declared["$equals"]  # It need not list what the service makes up.
    if declared not in (ABSENT, EXISTS, {}) and _reaches(declared, steps(field)):
        return True
    # That nothing else changed cannot be told of a field which an update left in doubt.
    is_updated = observation.before.get(address, MISSING) not in (
        MISSING,
        observation.after.get(address),
    )
    return (
        is_updated
        and not is_generated
        and field not in observation.stand_ins_before.get(address, ())
    )


def _reaches(pattern: Json, path: tuple[str, ...]) -> bool:
    """Return whether a pattern says anything about a place. A matcher may read all of its value."""
    if not path or is_matcher(pattern) or not isinstance(pattern, dict) or not pattern:
        return True
    return path[0] in pattern and _reaches(pattern[path[0]], path[1:])


def _returns_reads(pattern: Json, call: ObservedCall) -> Iterator[str]:
    """A tool may reshape what it got, so a stand-in is known by its name or by its value."""
    for name, value in call.stand_ins.items():
        if isinstance(call.result, dict | list):
            is_whole = is_matcher(pattern) and name in set(_keys_in(call.result))
            is_read = is_whole or name in set(_keys_in(pattern))
        else:
            is_read = call.result is not MISSING and text_of(value) in text_of(call.result)
        if is_read:
            yield name


def _keys_in(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    for part in value.values() if isinstance(value, dict) else value if type(value) is list else ():
        yield from _keys_in(part)


def _function_reads(expect: Expect, observation: Observation, context: object) -> Iterator[str]:
    """A function reads a stand-in if it gives another result when they are all taken away."""
    without = replace(
        observation,
        before=_state_without(observation.before, observation.stand_ins_before),
        after=_state_without(observation.after, observation.stand_ins),
        calls=tuple(replace(c, result=_without_keys(c.result, c)) for c in observation.calls),
    )
    for check in (check for check in expect.checks if check.judge is None):
        first, second = (function_check(check, each, context) for each in (observation, without))
        if (first.passed, first.score, first.crashed) != (
            second.passed,
            second.score,
            second.crashed,
        ):
            yield f"`{first.name}` reads a field"


def _state_without(state: State, stand_ins: Mapping[Address, frozenset[str]]) -> State:
    def without(address: Address, document: Document) -> Document:
        for field in stand_ins.get(address, ()):
            document = with_value(document, field, MISSING)
        return document

    return {address: without(address, document) for address, document in state.items()}


def _without_keys(value: Json, call: ObservedCall) -> Json:
    if isinstance(value, dict):
        return {k: _without_keys(v, call) for k, v in value.items() if k not in call.stand_ins}
    return [_without_keys(row, call) for row in value] if isinstance(value, list) else value
