"""What a command found. Every report is drawn from this alone, and all of it is scrubbed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from replayeval.scoring.outcome import CheckResult, Statistics

RESULT_FORMAT = 1

Verdict: TypeAlias = Literal["pass", "fail", "error", "stale", "unknown", "recorded"]
"""`recorded` is what `record` says of a case that ran to its end and checks nothing."""
Ending: TypeAlias = Literal["done", "missing_facts", "max_turns"]


@dataclass(slots=True)
class Problem:
    """One reason, other than a failed check, why a run did not pass."""

    verdict: Literal["error", "stale", "unknown"]
    message: str
    details: list[str] = field(default_factory=list)


@dataclass(slots=True)
class RequestResult:
    """One request to a service, or to anywhere else but a model (`service` is then empty)."""

    service: str
    request: str
    status: int | str
    source: str
    sent: Any = None
    reply: Any = None
    applied: bool = False
    """A fault gave the answer, and yet the service carried the request out."""


@dataclass(slots=True)
class CallResult:
    """One tool call, with the requests that it caused."""

    name: str
    args: dict[str, Any]
    id: str = ""
    result: Any = None
    malformed: str | None = None
    incomplete: bool = False
    requests: list[RequestResult] = field(default_factory=list)


@dataclass(slots=True)
class Turn:
    """One answer of the model. `requests` followed it, and belong to no one tool call."""

    text: str = ""
    tool_calls: list[CallResult] = field(default_factory=list)
    requests: list[RequestResult] = field(default_factory=list)
    error: str = ""
    after_drift: bool = False
    """It was replayed after a request had changed, so a live model might have said otherwise."""
    user_turn: int = 1
    """The turn of the conversation that it belongs to."""


@dataclass(slots=True)
class StateChange:
    """A resource at the start and at the end of a turn. None means that it was absent."""

    before: dict[str, Any] | None
    after: dict[str, Any] | None


@dataclass(slots=True)
class TurnResult:
    """One turn of a conversation: the user's message, and what the agent made of it.

    Its model answers are the run's `turns` with this `user_turn`, and its checks have this `turn`.
    """

    number: int
    speaker: Literal["script", "simulator"]
    """Who wrote the user's message."""
    user: str | list[dict[str, Any]]
    reply: str | None
    """None if the agent did not finish the turn."""
    changes: dict[str, StateChange] = field(default_factory=dict)
    """By address."""
    went_wrong: bool = False
    """The agent did not finish it, or failed a check that is about it."""


@dataclass(slots=True)
class RunResult:
    verdict: Verdict
    score: float | None = None
    """From 0 to 1; None when nothing was scored."""
    reply: str | None = None
    checks: list[CheckResult] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Caveats that do not change the verdict, such as a pass that rests on a derived write."""
    model: str = ""
    """As the agent's first request named it, such as `openai:gpt-5.4-mini`."""
    system: str = ""
    messages: list[dict[str, Any]] = field(default_factory=list)
    """The conversation that the agent was first given, as Chat Completions messages."""
    turns: list[Turn] = field(default_factory=list)
    before: dict[str, Any] = field(default_factory=dict)
    after: dict[str, Any] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    model_seconds: float = 0.0
    """The live model's latency, as recorded."""
    cost: float | None = None
    """What the agent's model calls cost in US dollars, as recorded. None if that is unknown."""
    output: Any = None
    """What the agent returned in the last turn, if that was data and not text."""
    conversation: list[TurnResult] = field(default_factory=list)
    """Only for a case with `turns` or `simulate`."""
    ending: Ending | None = None
    """Why the simulated user stopped."""

    @property
    def tool_calls(self) -> list[CallResult]:
        return [call for turn in self.turns for call in turn.tool_calls]


@dataclass(slots=True)
class CaseResult:
    suite: str
    name: str
    model: str | None
    verdict: Verdict
    cassette: str
    runs: list[RunResult] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Those of the case as a whole, such as a missing cassette."""
    track: str | None = None
    position: int = 0
    """The case's place in a whole run, which puts merged shards back in order."""
    description: str = ""
    tags: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    statistics: Statistics | None = None
    """Only for a case with several runs."""
    stale_allowed: bool = False
    """The recording was stale, and `--allow-stale` let the checks alone decide."""
    recording: Literal["new", "changed", "unchanged"] | None = None
    """What `record` did to the cassette, if it recorded this case."""
    next_step: str = ""
    """For a case that did not pass: a short lead-in and the command to run."""
    baseline: Verdict | None = None
    """The verdict in the result given to `--baseline`, if it has this case."""

    @property
    def went_wrong(self) -> bool:
        return self.verdict not in ("pass", "recorded")


CENSUS = "census: "
"""How a line of `not_undone` starts if the census found it, so that no journal holds it."""


def undo_advice(not_undone: Sequence[str]) -> str:
    """Return what to do about changes that a live service still holds."""
    if not all(line.startswith(CENSUS) for line in not_undone):
        return "to finish the undo: replayeval restore"
    return (
        "no request named these, so nothing was saved: put them back by hand. If they are other "
        "people's work, add `others_write: true` to the service."
    )


@dataclass(slots=True)
class Result:
    cases: list[CaseResult] = field(default_factory=list)
    not_undone: list[str] = field(default_factory=list)
    """What a live command changed and could not put back, and what its census found to differ."""
    interrupted: bool = False
    compared: bool = False
    """A baseline was given, so a case without one is new."""
    shard: tuple[int, int] | None = None
    notes: list[str] = field(default_factory=list)
    """What the census of a live command found, where that is no fault."""

    @property
    def exit_code(self) -> int:
        verdicts = {case.verdict for case in self.cases}
        if self.not_undone:
            return 4
        if self.interrupted:
            return 130
        if verdicts & {"fail", "error"}:
            return 1
        return 3 if verdicts & {"stale", "unknown"} else 0
