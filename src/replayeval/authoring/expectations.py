"""Describing what one run did, in the notation of `expect`.

The description must hold for the next good run too, so it leaves out what the service generates and
keeps only the fields that changed. If a run takes `configs/billing` from `{timeout: 30, owner: bo,
version: 1}` to `{timeout: 60, owner: bo, version: 2}`, and `version` is generated, the state to
expect is `{configs/billing: {timeout: 60}}`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from replayeval.authoring.generated import GeneratedValues, ValuePlace, named_values
from replayeval.core.diff import MISSING, FieldPath, format_path, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.loading.project import Job
from replayeval.scoring.globs import matches_any
from replayeval.scoring.matchers import is_matcher
from replayeval.scoring.outcome import ObservedCall
from replayeval.service.fields import text_of, type_of
from replayeval.service.state import ABSENT, EXISTS, Address, Document

# This matches a name, a code or a URL. Other text may be a sentence, whose wording varies by run.
_NAME = re.compile(r"([!-~]*[^\s.!?\x80-\U0010ffff])?")


class Expectations:
    """The expectations that describe a whole run, or one numbered turn of it."""

    def __init__(self, job: Job, attempt: Attempt, turn: int | None = None) -> None:
        planned, self._catalog = job.planned, job.project.catalog
        self._expect = planned.turns[turn - 1].expect if turn else planned.expect
        self._seen = attempt.observer.of_turn(turn) if turn else attempt.observer.whole
        requests = []
        for answer in attempt.result.turns:
            requests += answer.requests
        for call in attempt.result.tool_calls:
            requests += call.requests
        bodies = [request.sent for request in requests]
        self._sent_names = {name for name, _ in named_values(bodies)}
        answers = [request.reply for request in requests]
        self._values = GeneratedValues(self._seen, self._catalog, answers, job.project.volatile)

    def reply_as_script(self) -> str:
        """Return the reply for later cases' history, unless the case has one."""
        return self._seen.reply if self._expect.reply is None else ""

    def output(self) -> Json:
        """Return a pattern for the data that the agent returned, or None if it returned text."""
        if isinstance(self._seen.output, str | None):
            return None
        pattern = _Patterns(self._values, "", pins_prose=False).of(self._seen.output)
        return None if pattern is MISSING else pattern

    def calls(self, *, with_results: bool) -> list[JsonObject] | None:
        """Return the calls to list, or None if the case is better off without the key."""
        expect = self._expect
        made = [call for call in self._seen.calls if not call.carried_output]
        reads_are_free = expect.order != "strict" and expect.extra_calls != "none"
        listed = [call for call in made if not (call.only_read and reads_are_free)]
        if made and not listed:
            # `calls: []` would forbid these reads, and `state` alone passes an idle agent.
            if expect.calls is None and (is_matcher(expect.reply) or expect.checks):
                return None
            listed = list(made)
        return [self._call(call, with_results) for call in listed]

    def state(self) -> JsonObject | None:
        """Return what changed, or None if the suite has no resources that could."""
        if not self._catalog.generated_fields:
            return None
        return {
            str(address): change
            for address, change in self._changes()
            if not matches_any(str(address), self._expect.may_change)
        }

    def _call(self, call: ObservedCall, with_result: bool) -> JsonObject:
        patterns = _Patterns(self._values, call.name)
        listed: JsonObject = {"name": call.name}
        if (args := patterns.of(call.args)) not in ({}, MISSING):
            defaults = self._seen.tool_defaults.get(call.name, {})
            listed["args"] = {"$literal": defaults | call.args} if is_matcher(args) else args
        if with_result and (result := patterns.of(call.result)) is not MISSING:
            listed["result"] = result
        return listed

    def _changes(self) -> Iterator[tuple[Address, Json]]:
        before, after = self._seen.before, self._seen.after
        for address, new in after.items():
            if (old := before.get(address)) is None:
                yield address, self._fields(address, self._chosen(address, new), {}) or EXISTS
            elif fields := self._fields(address, new, old):
                yield address, fields
        gone = before.keys() - after.keys()
        for address in before:
            if address in gone and gone.isdisjoint(self._catalog.ancestors(address)):
                yield address, ABSENT

    def _fields(self, address: Address, new: Document, old: Document) -> Json:
        generated = self._catalog.generated_fields.get(address.kind, frozenset())

        def is_free(path: FieldPath) -> bool:
            dotted = ".".join(step for step in path if isinstance(step, str))
            may_change = matches_any(f"{address}.{format_path(path)}", self._expect.may_change)
            return may_change or dotted in generated

        return _Patterns(self._values, address.kind, is_free).changed(new, old, ())

    def _chosen(self, address: Address, document: Document) -> Document:
        """Return a new resource without what its address says or the service alone decides."""
        naming, rules = self._catalog.kind(address).naming_fields, self._catalog.rules(address)
        unasked: set[str] = set()
        if rules:
            # A default that clients can set stays: a broken tool might start to set it.
            unasked = {*rules.derived, *rules.defaults.keys() - rules.accepts.keys()}
            unasked -= self._sent_names
        chosen: Document = {}
        for name, value in document.items():
            is_in_address = name in naming and text_of(value) in address.keys
            if is_in_address or name.startswith("$"):
                continue
            if name in unasked and self._sent_names.isdisjoint(dict(named_values(value))):
                continue
            chosen[name] = value
        return chosen


class _Patterns:
    """Turns one tool's or kind's values into patterns, or MISSING where none can be expected."""

    def __init__(
        self,
        values: GeneratedValues,
        owner: str,
        is_free: Callable[[FieldPath], bool] = lambda _: False,
        *,
        pins_prose: bool = True,
    ) -> None:
        self._pins_prose = pins_prose
        self._values, self._owner, self._is_free = values, owner, is_free

    def of(self, value: Json, old: Json = MISSING, path: FieldPath = ()) -> Json:
        """Return a pattern for all of a value, and for the fields of `old` that it lost."""
        if value is MISSING or (path and self._is_free(path)):
            return MISSING
        if isinstance(value, str) and not self._pins_prose and not _NAME.fullmatch(value):
            return {"$type": "string"}
        if _has_dollar_keys(value):
            return {"$literal": value}
        if isinstance(value, dict):
            fields = self._mapping(value, old, path, only_changes=False)
            return fields if fields or not value else MISSING
        if isinstance(value, list):
            olds = dict(enumerate(old if isinstance(old, list) else ()))
            patterns = []
            for index, item in enumerate(value):
                pattern = self.of(item, olds.get(index, MISSING), (*path, index))
                if pattern is MISSING:  # Leaving the item out would shift those after it.
                    pattern = {"$type": type_of(item), "$example": item}
                patterns.append(pattern)
            return patterns
        name = next((step for step in reversed(path) if isinstance(step, str)), "")
        return self._values.expected(value, ValuePlace(name, self._owner))

    def changed(self, new: JsonObject, old: JsonObject, path: FieldPath) -> JsonObject:
        return self._mapping(new, old, path, only_changes=True)

    def _mapping(
        self, new: JsonObject, old: Json, path: FieldPath, *, only_changes: bool
    ) -> JsonObject:
        old = old if isinstance(old, dict) else {}
        fields: JsonObject = {}
        pattern: Json
        for name in new | old:
            now, was, at = new.get(name, MISSING), old.get(name, MISSING), (*path, name)
            if (only_changes and same(now, was)) or self._is_free(at) or name.startswith("$"):
                continue
            if now is MISSING:
                pattern = {"$absent": True}
            elif only_changes and all(map(_has_plain_fields, (now, was))):
                pattern = self.changed(now, was, at) or MISSING
            else:
                pattern = self.of(now, was, at)
                if pattern is MISSING and only_changes and old:
                    # Left out, the change would count as one that nobody expected.
                    pattern = {"$type": type_of(now), "$example": now}
            if pattern is not MISSING:
                fields[name] = pattern
        return fields


def _has_dollar_keys(value: Json) -> bool:
    return isinstance(value, dict) and any(name.startswith("$") for name in value)


def _has_plain_fields(value: Json) -> bool:
    return isinstance(value, dict) and bool(value) and not _has_dollar_keys(value)
