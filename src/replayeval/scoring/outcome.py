"""What scoring is given, and what it returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.state import Address, State


@dataclass(frozen=True, slots=True)
class ObservedCall:
    name: str
    args: JsonObject
    result: Json = MISSING
    """What the tool returned, parsed if it is JSON; MISSING if that was never seen."""
    only_read: bool = False
    """It made at least one request, and all that it did was read a service."""
    malformed: str | None = None
    incomplete: bool = False
    turn: int = 0
    """Calls that the model made together share a turn."""
    user_turn: int = 1
    """The turn of the conversation in which it was made, from 1."""
    made_requests: bool = False
    carried_output: bool = False
    """It only handed over the data that the agent returned."""
    only_steered: bool = False
    """It made no request, and was a handoff to another agent or the framework's final answer."""
    stand_ins: Mapping[str, Json] = field(default_factory=dict)
    """By name, the fields that the mock invented in its answers to this call's requests."""


@dataclass(frozen=True, slots=True)
class ObservedTurn:
    """One turn of the conversation, as far as `confirm` needs it."""

    message: str
    """What the user said."""
    writes: Sequence[str] = ()
    """Each write that the agent tried, in words."""


@dataclass(frozen=True, slots=True)
class Observation:
    """What an agent did in one run, or in one turn of it."""

    reply: str = ""
    calls: tuple[ObservedCall, ...] = ()
    before: State = field(default_factory=dict)
    after: State = field(default_factory=dict)
    replaced: Mapping[Address, Json] = field(default_factory=dict)
    """The former id of each resource that was deleted and created again."""
    generated: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By kind, the fields that the service makes up. Nested ones are dotted."""
    followers: Mapping[Address, frozenset[str]] = field(default_factory=dict)
    """By changed resource, the fields that the service worked out from its other fields."""
    ids: Mapping[Address, Json] = field(default_factory=dict)
    """For `$id_of`: the id of each resource that existed before or after."""
    tool_defaults: Mapping[str, JsonObject] = field(default_factory=dict)
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    parent_kinds: Mapping[str, str] = field(default_factory=dict)
    """For each nested kind, the kind that it is nested under."""
    messages: Sequence[JsonObject] = ()
    """The conversation that the agent was given, as Chat Completions messages."""
    cost: float | None = None
    """In US dollars. None if a price is unknown."""
    model_seconds: float = 0.0
    output: Json = None
    """The data that the agent returned, or else its reply."""
    user_turns: Mapping[int, ObservedTurn] = field(default_factory=dict)
    """By number."""
    changed_in: Mapping[Address, int] = field(default_factory=dict)
    """For each resource that changed, the last turn that changed it."""
    stand_ins: Mapping[Address, frozenset[str]] = field(default_factory=dict)
    """The fields in `after` that the mock invented. Nested ones are dotted."""
    stand_ins_before: Mapping[Address, frozenset[str]] = field(default_factory=dict)


@dataclass(slots=True)
class CheckResult:
    name: str
    """Such as `calls: create`, `state: configs/billing` or `reply`."""
    passed: bool
    message: str = ""
    details: list[str] = field(default_factory=list)
    score: float = 0.0
    weight: float = 1.0
    """Zero for a check that is reported but never decides."""
    crashed: bool = False
    required: bool = False
    """Failing it fails the run whatever the score, and passing it earns no credit."""
    turn: int | None = None
    """The turn whose `expect` has it, or else the one in which it went wrong, if that is known."""

    @property
    def is_of_a_turn(self) -> bool:
        return self.name.startswith(f"turn {self.turn}: ")

    @property
    def counts_against(self) -> bool:
        return self.crashed or (not self.passed and self.weight > 0)

    @classmethod
    def requirement(
        cls, name: str, fault: str = "", details: Sequence[str] = (), turn: int | None = None
    ) -> CheckResult:
        """Return the result of a rule against doing too much, which passes if it has no fault."""
        return cls(
            name, not fault, fault, list(details), float(not fault), required=True, turn=turn
        )

    @classmethod
    def crash(cls, name: str, cause: Exception, weight: float) -> CheckResult:
        return cls(name, False, "the check crashed", [str(cause)], weight=weight, crashed=True)


@dataclass(frozen=True, slots=True)
class Scored:
    passed: bool
    score: float
    checks: list[CheckResult]
    crashed: bool = False
    warned: bool = False
    """It passed with a score under the rubric's `warn_threshold`."""


@dataclass(slots=True)
class Statistics:
    """Over a case's runs. Every run counts in the denominator, however it ended."""

    runs: int
    passes: int
    mean: float
    deviation: float
    interval: tuple[float, float]
    """The 95% Wilson interval on the pass rate."""
    pass_at_k: list[float]
    """For k from 1: the chance that at least one of k runs passes."""
    pass_all_k: list[float]
    """For k from 1: the chance that all of k runs pass (pass^k)."""
