"""Two recordings of one case, compared and put into lines such as these:

system prompt: was "You manage the configuration service.", now "You run the ..."
call configure: timeout: was 60, now 6
state configs/billing: timeout: was 60, now 6
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import zip_longest

from replayeval.cassette.counterparts import Counterparts
from replayeval.cassette.recording import Cassette, Recording
from replayeval.core import jsontext
from replayeval.core.diff import MISSING, Difference, differences, format_path, show
from replayeval.core.jsontext import Json
from replayeval.diffing.behaviour import Action, Noise, RunBehaviour, StateEffect, behaviour_of
from replayeval.diffing.passages import changed_passages
from replayeval.report.usage import Usage
from replayeval.service.state import Address

_TIME_OR_UUID = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*|(?i:[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})"
)


@dataclass(slots=True)
class CaseDiff:
    """How a case's cassette differs from its earlier version."""

    name: str
    setup: list[str] = field(default_factory=list)
    """Differences in what the agent was given: prompt, tools, settings and start state."""
    actions: list[str] = field(default_factory=list)
    """Differences in calls and effects. These decide the exit code."""
    wording: list[str] = field(default_factory=list)
    """Differences in what the agent and the user said."""
    old_usage: Usage = field(default_factory=Usage)
    new_usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True, slots=True)
class _Run:
    cassette: Cassette
    """Holds this run alone."""
    behaviour: RunBehaviour


def case_diff(name: str, old: Cassette, new: Cassette, noise: Noise) -> CaseDiff:
    def read(cassette: Cassette, run: Recording) -> _Run:
        return _Run(replace(cassette, runs=[run]), behaviour_of(cassette, run, noise))

    old_runs = [read(old, run) for run in old.runs]
    new_runs = [read(new, run) for run in new.runs]
    diffs = _diffs_of_runs(old_runs, new_runs, noise)
    setup = list(dict.fromkeys(line for diff in diffs for line in diff.setup))
    if len(old_runs) != len(new_runs):
        setup.append(f"runs: was {len(old_runs)}, now {len(new_runs)}")
    for address in {**old.state, **new.state}:
        was, now = old.state.get(address, MISSING), new.state.get(address, MISSING)
        setup += _value_lines(f"the cassette's state {address}", was, now)
    return CaseDiff(
        name,
        setup,
        _with_frequency([diff.actions for diff in diffs]),
        _with_frequency([diff.wording for diff in diffs]),
        sum((run.behaviour.usage for run in old_runs), Usage()),
        sum((run.behaviour.usage for run in new_runs), Usage()),
    )


def _diffs_of_runs(old: list[_Run], new: list[_Run], noise: Noise) -> list[CaseDiff]:
    """Compare each new run with an old one. Repeats have no order, so those alike pair first."""
    diffs, free, unpaired = [], list(old), []
    for run in new:
        for index, partner in enumerate(free):
            diff = _Comparison(partner, run, noise).diff()
            if not diff.actions:
                diffs.append(diff)
                del free[index]
                break
        else:
            unpaired.append(run)
    if not old:
        return diffs
    for run in unpaired:
        # Where there are more runs than before, one is new only if no old run did the same.
        partners = [free.pop(0)] if free else old
        candidates = (_Comparison(partner, run, noise).diff() for partner in partners)
        diffs.append(min(candidates, key=lambda diff: len(diff.actions)))
    return diffs


def _with_frequency(lines_by_run: list[list[str]]) -> list[str]:
    """Return each line once and, if the case is repeated, with how many runs it is true of."""
    if len(lines_by_run) == 1:
        return lines_by_run[0]
    counts = Counter(line for lines in lines_by_run for line in dict.fromkeys(lines))
    return [f"{line} (in {count} of {len(lines_by_run)} runs)" for line, count in counts.items()]


class _Comparison:
    """An old run beside a new one."""

    def __init__(self, old: _Run, new: _Run, noise: Noise) -> None:
        self._old, self._new = old.behaviour, new.behaviour
        self._generated = Counterparts(old.cassette, new.cassette, noise.generated)
        self._has_turns = max(len(self._old.asked), len(self._new.asked)) > 1

    def diff(self) -> CaseDiff:
        old, new = self._old, self._new
        effects = [
            *self._effect_lines(old.effects, new.effects),
            *self._effect_lines(old.effects_before_teardown, new.effects_before_teardown),
        ]
        actions = [
            *self._action_lines("call", old.calls, new.calls, self._alike),
            *dict.fromkeys(effects),
            *self._action_lines("write", old.other_writes, new.other_writes, self._alike_written),
        ]
        return CaseDiff("", list(self._setup_lines()), actions, list(self._wording_lines()))

    def _setup_lines(self) -> Iterator[str]:
        old, new = self._old.setup, self._new.setup
        for label in {**old, **new}:
            was, now = old.get(label, MISSING), new.get(label, MISSING)
            if label.startswith("tool ") and MISSING in (was, now):
                yield f"{label}: {'added' if was is MISSING else 'removed'}"
            elif not self._alike(was, now):
                yield from _value_lines(label, was, now)

    def _wording_lines(self) -> Iterator[str]:
        old, new = self._old, self._new
        asked = zip_longest(old.asked, new.asked, fillvalue=MISSING)
        for turn, user in enumerate(asked, 1):
            reply = old.replies.get(turn, MISSING), new.replies.get(turn, MISSING)
            for label, (was, now) in (("user", user), ("reply", reply)):
                if not self._alike(was, now):
                    yield from _value_lines(self._in_turn(turn, label), was, now)

    def _action_lines(
        self, noun: str, old: list[Action], new: list[Action], alike: Callable[..., bool]
    ) -> Iterator[str]:
        # An action that differs only in generated values takes the old one's place.
        new = [_counterpart(now, old, alike) for now in new]
        gone, added = _unmatched(old, new)
        # Each old action that is left pairs with the nearest new one of its name, as a change.
        for was in gone:
            label = self._in_turn(was.turn, f"{noun} {was.name}")
            namesakes = [now for now in added if now.name == was.name]
            if not namesakes:
                yield f"{label} is no longer made: {show(was.args)}"
                continue
            now = min(namesakes, key=lambda now: _distance(was, now))
            added.remove(now)
            if now.turn != was.turn:
                yield f"{label} is now made in turn {now.turn}"
            elif now == was:
                yield f"{label} is now made in another order"
            for change in differences(was.args, now.args):
                if not alike(change.old, change.new, _field_name(change)):
                    yield f"{label}: {change.describe('was', 'now')}"
        for now in added:
            yield self._in_turn(now.turn, f"{noun} {now.name} is new: {show(now.args)}")

    def _effect_lines(
        self, old: dict[Address, StateEffect], new: dict[Address, StateEffect]
    ) -> Iterator[str]:
        unpaired = {address: effect for address, effect in new.items() if address not in old}
        for address, was in old.items():
            # An address that holds a generated id is another one in each recording.
            renamed = (other for other in unpaired if self._alike(str(address), str(other)))
            twin = address if address in new else next(renamed, None)
            now = None if twin is None else unpaired.pop(twin, new[twin])
            if now is None or now.fate != was.fate:
                yield f"state {address}: was {_described(was)}, now {_described(now)}"
            else:
                yield from (f"state {address}: {line}" for line in self._field_lines(was, now))
        for address, now in unpaired.items():
            yield f"state {address}: was {_described(None)}, now {_described(now)}"

    def _field_lines(self, old: StateEffect, new: StateEffect) -> Iterator[str]:
        for path in {**old.fields, **new.fields}:
            if path in old.fields and path in new.fields:
                change = Difference(path, old.fields[path], new.fields[path])
                if not self._alike_written(change.old, change.new, _field_name(change)):
                    yield change.describe("was", "now")
            else:
                was, now = (
                    show(effect.fields[path]) if path in effect.fields else "left alone"
                    for effect in (old, new)
                )
                yield f"{format_path(path)}: was {was}, now {now}"

    def _alike(self, old: Json, new: Json, key: str = "") -> bool:
        """Return whether two values differ at most in what the service generated."""
        return self._generated.alike(old, new, key)

    def _alike_written(self, old: Json, new: Json, key: str = "") -> bool:
        """As `_alike`, for what a tool wrote, which may stamp it with the time or a fresh UUID."""
        if self._alike(old, new, key):
            return True
        if MISSING in (old, new):
            return False
        return len({_TIME_OR_UUID.sub("*", jsontext.canonical(side)) for side in (old, new)}) == 1

    def _in_turn(self, turn: int, text: str) -> str:
        return f"turn {turn}: {text}" if self._has_turns else text


def _counterpart(action: Action, old: list[Action], alike: Callable[..., bool]) -> Action:
    for was in old:
        if was.turn == action.turn and alike([was.name, was.args], [action.name, action.args]):
            return was
    return action


def _unmatched(old: list[Action], new: list[Action]) -> tuple[list[Action], list[Action]]:
    """Return what is left of two sequences without the actions that they share, in order."""
    old_keys, new_keys = (list(map(jsontext.canonical, actions)) for actions in (old, new))
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    gone, added = [], []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation != "equal":
            gone += old[old_start:old_end]
            added += new[new_start:new_end]
    return gone, added


def _distance(old: Action, new: Action) -> int:
    return sum(1 for _ in differences(old.args, new.args)) + (old.turn != new.turn)


def _field_name(change: Difference) -> str:
    return next((part for part in reversed(change.path) if isinstance(part, str)), "")


def _described(effect: StateEffect | None) -> str:
    if effect is None:
        return "left alone"
    fields = ", ".join(f"{format_path(path)}: {show(v, 40)}" for path, v in effect.fields.items())
    return f"{effect.fate} ({fields})" if fields else effect.fate


def _value_lines(label: str, old: Json, new: Json) -> Iterator[str]:
    """Yield a line for each field that differs, and for each changed passage of a long text."""
    for change in differences(old, new):
        is_text = isinstance(change.old, str) and isinstance(change.new, str)
        sides = changed_passages(change.old, change.new) if is_text else [(change.old, change.new)]
        for was, now in sides:
            yield f"{label}: {Difference(change.path, was, now).describe('was', 'now')}"
