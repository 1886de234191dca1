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
    if expect.checks_state:
        for address, fields in observation.stand_ins.items():
            for field in sorted(fields):
                if _state_reads(expect, observation, address, field):
                    yield f"`state` reads {field} of {address}"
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
    """Return whether the result of the `state` checks depends on this field."""
    generated = observation.generated.get(address.kind, frozenset())
    is_generated = any(is_within(field, name) for name in generated)
    declared = expect.resources.get(address, EXISTS)
    if is_matcher(declared) and is_generated and isinstance(declared.get("$equals"), dict):
        declared = declared["$equals"]  # It need not list what the service makes up.
    if declared not in (ABSENT, EXISTS, {}) and _reaches(declared, steps(field)):
        return True
    # The check that nothing else changed reads the field too, if an update made it a stand-in.
    before, after = observation.before.get(address, MISSING), observation.after.get(address)
    is_updated = before not in (MISSING, after)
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
    """Yield the name of each stand-in that a `returns` pattern reads.

    A tool may reshape what it got, so a stand-in is looked for by its name in a mapping or a
    list, and by its value in any other result.
    """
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
        for part in value.values():
            yield from _keys_in(part)
    elif type(value) is list:
        for part in value:
            yield from _keys_in(part)


def _function_reads(expect: Expect, observation: Observation, context: object) -> Iterator[str]:
    """Yield, in words, each Python check that reads a stand-in.

    Each is run twice, with the stand-ins and without. If the results differ, it reads one.
    """
    without = replace(
        observation,
        before=_state_without(observation.before, observation.stand_ins_before),
        after=_state_without(observation.after, observation.stand_ins),
        calls=tuple(replace(c, result=_without_keys(c.result, c)) for c in observation.calls),
    )
    for check in expect.checks:
        if check.judge is not None:
            continue
        first = function_check(check, observation, context)
        second = function_check(check, without, context)
        with_stand_ins = (first.passed, first.score, first.crashed)
        without_stand_ins = (second.passed, second.score, second.crashed)
        if with_stand_ins != without_stand_ins:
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
