"""A conversation as lines of text, turn by turn.

    turn 1 (the first that went wrong)
      user: Delete billing
      call: delete_config({"name":"billing"})
      agent: Done.
      change: configs/billing was deleted
      failed: confirm

The lines hold users' and models' text as it is, so whoever prints them must make them printable.
"""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.core.diff import differences, show
from replayeval.providers.shapes import text_of
from replayeval.runner.result import CallResult, CaseResult, RunResult, StateChange, TurnResult

_BRIEF_WIDTH = 160
_BRIEF_TURNS = 12
_TURNS_BEFORE_THE_WRONG_ONE = 3
_MOST_FIELDS = 5
_SPEAKERS = {"script": "user", "simulator": "simulated user"}
_ENDINGS = {
    "done": "the simulated user left, and was done",
    "missing_facts": "the simulated user left, for want of a fact",
    "max_turns": "the simulated user was stopped at max_turns",
}


def conversation_lines(case: CaseResult, *, in_full: bool = False) -> list[str]:
    """Return one run's conversation: the first that did not pass, or else the first.

    Unless it is asked for `in_full`, long messages are cut, and so is a long conversation.
    """
    numbered = [(number, run) for number, run in enumerate(case.runs, 1) if run.conversation]
    if not numbered:
        return []
    number, run = next((pair for pair in numbered if pair[1].verdict != "pass"), numbered[0])
    heading = f"conversation of run {number}:" if len(case.runs) > 1 else "conversation:"
    return [heading, *(f"  {line}" for line in _run_lines(run, in_full))]


def _run_lines(run: RunResult, in_full: bool) -> Iterator[str]:
    turns = run.conversation
    wrong = next((turn.number for turn in turns if turn.went_wrong), None)
    drifted = next((answer.user_turn for answer in run.turns if answer.after_drift), None)
    first, last = 1, len(turns)
    if not in_full and len(turns) > _BRIEF_TURNS:
        # A long conversation is cut to a window that opens a little before the trouble.
        first = max(1, (wrong or drifted or last) - _TURNS_BEFORE_THE_WRONG_ONE)
        first = min(first, last - _BRIEF_TURNS + 1)
        last = first + _BRIEF_TURNS - 1
    for turn in turns[first - 1 : last]:
        remark = " (the first that went wrong)" if turn.number == wrong else ""
        remark += " (differs from the recording from here on)" if turn.number == drifted else ""
        yield f"turn {turn.number}{remark}"
        for label, text in _events(run, turn):
            yield f"  {label}: {_on_one_line(text, in_full)}"
    if last - first + 1 < len(turns):
        yield f"(turns {first} to {last} of {len(turns)}; --verbose and --html show all)"
    if run.ending:
        yield _ENDINGS[run.ending]


def _events(run: RunResult, turn: TurnResult) -> Iterator[tuple[str, str]]:
    yield _SPEAKERS[turn.speaker], text_of(turn.user)
    for answer in run.turns:
        if answer.user_turn == turn.number:
            yield from (("call", _written(call)) for call in answer.tool_calls)
    yield "agent", "(did not finish)" if turn.reply is None else turn.reply or "(no reply)"
    for address, change in turn.changes.items():
        yield "change", f"{address}{_described(change)}"
    checks = [check for check in run.checks if check.turn == turn.number]
    outcomes = {
        "passed": [check for check in checks if check.passed and check.weight],
        "failed": [check for check in checks if check.counts_against],
    }
    for outcome, which in outcomes.items():
        if names := [check.name.removeprefix(f"turn {turn.number}: ") for check in which]:
            yield outcome, "; ".join(names)


def _written(call: CallResult) -> str:
    return f"{call.name}({call.malformed or (show(call.args) if call.args else '')})"


def _described(change: StateChange) -> str:
    if change.before is None or change.after is None:
        return " was created" if change.before is None else " was deleted"
    fields = [found.describe("was", "now") for found in differences(change.before, change.after)]
    more = len(fields) - _MOST_FIELDS
    return f": {'; '.join(fields[:_MOST_FIELDS])}" + (f"; and {more} more" if more > 0 else "")


def _on_one_line(text: str, in_full: bool) -> str:
    text = " ".join(text.split())
    return text if in_full or len(text) <= _BRIEF_WIDTH else f"{text[: _BRIEF_WIDTH - 3]}..."
