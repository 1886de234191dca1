"""A conversation in the terminal, Markdown and JUnit reports."""

from xml.etree import ElementTree

from replayeval.report.junit import junit_text
from replayeval.report.markdown import markdown_text
from replayeval.report.text import failure_text
from replayeval.runner.result import (
    CallResult,
    CaseResult,
    Result,
    RunResult,
    StateChange,
    Turn,
    TurnResult,
)
from replayeval.scoring.outcome import CheckResult


def case_of(count, wrong=None, message="Go on"):
    turns = [TurnResult(n, "script", f"{message} {n}", "Fine.") for n in range(1, count + 1)]
    run = RunResult("fail" if wrong else "pass", 1.0, conversation=turns)
    if wrong:
        turns[wrong - 1].went_wrong = True
        turns[wrong - 1].changes = {"configs/a": StateChange({"timeout": 1}, {"timeout": 2})}
        run.turns = [Turn(tool_calls=[CallResult("configure", {"timeout": 2})], user_turn=wrong)]
        run.checks = [CheckResult(f"turn {wrong}: reply", False, turn=wrong)]
    return CaseResult("demo", "c", None, run.verdict, "c.yaml", [run])


def test_a_failure_shows_who_spoke_and_the_first_turn_that_went_wrong():
    assert failure_text(case_of(2, wrong=2)).splitlines()[1:] == [
        "  turn 2: reply: failed",
        "  conversation:",
        "    turn 1",
        "      user: Go on 1",
        "      agent: Fine.",
        "    turn 2 (the first that went wrong)",
        "      user: Go on 2",
        '      call: configure({"timeout":2})',
        "      agent: Fine.",
        "      change: configs/a: timeout: was 1, now 2",
        "      failed: reply",
    ]


def test_a_long_conversation_is_cut_around_that_turn():
    text = failure_text(case_of(40, wrong=20))
    assert "turn 20 (the first that went wrong)" in text
    assert "(turns 17 to 28 of 40;" in text
    assert "Go on 16" not in text


def test_a_passing_conversation_is_in_the_files_and_its_text_stays_text():
    result = Result([case_of(1, message="```\n</details><b>\x1b[31m\x00")])
    markdown = markdown_text(result)
    assert "````text\nc\nconversation:\n  turn 1\n    user: ``` </details><b>" in markdown
    shown = ElementTree.fromstring(junit_text(result)).find(".//system-out").text
    assert "user: ``` </details><b>" in shown
    assert "\x1b" not in markdown + shown
