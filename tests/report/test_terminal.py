import io
import os
import re
import subprocess
import sys

import pytest

from replayeval.report.files import write_reports
from replayeval.report.terminal import TerminalReport
from replayeval.report.text import failure_text
from replayeval.runner.result import Problem
from replayeval.scoring.outcome import CheckResult
from tests.support.results import (
    case_of,
    hostile_result,
    mixed_result,
    repeated_case,
    result_of,
    run_of,
)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def printed(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")

    def draw(result, stream=io.StringIO, **options):
        monkeypatch.setattr(sys, "stdout", output := stream())
        with TerminalReport(len(result.cases), **options) as report:
            for case in result.cases:
                report.started(case.name)
                report.finished(case)
            report.summary(result)
        return output.getvalue()

    return draw


def test_a_failure_shows_checks_then_drift_and_ends_in_the_next_step():
    drift = Problem("stale", "model call 2 differs", ['result: recorded "a", sent "b"'])
    assert failure_text(case_of("configure", "fail", runs=[run_of("fail", problems=[drift])])) == (
        "FAIL configure [openai:small] (1/2 checks passed, score 0.50)\n"
        "  state: configs/billing: wrong values\n"
        "    timeout: expected 60, got 30\n"
        "  model call 2 differs\n"
        '    result: recorded "a", sent "b"\n'
        "  to rerun: replayeval run --case configure"
    )


def test_crashed_checks_show_in_the_denominator():
    crashed = CheckResult.crash("check: f", KeyError("x"), 1.0)
    checks = [CheckResult("check: g", True, score=1.0), crashed, crashed, crashed]
    case = case_of("c", "error", runs=[run_of("error", checks=checks, score=0.25)])
    assert "(1/4 checks passed, 3 crashed, score 0.25)" in failure_text(case)


def test_a_finding_that_runs_share_is_shown_once():
    text = failure_text(repeated_case("c", ["fail", "pass", "fail"]))
    assert "(1/3 runs passed)" in text
    assert "runs 1, 3 of 3: state" in text
    assert text.count("expected 60") == 1


def test_models_repeats_and_baseline_appear_side_by_side(printed):
    text = printed(mixed_result())
    rows = [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]
    assert ["configure", "fail 0.50", "pass (stale allowed)"] in rows
    assert ["openai:small", "2/5", "12%-77%", "0.88", "9,600", "240", "6.00 s", "$0.0096"] in rows
    assert ["delete [openai:small]", "3/4", "30%-95%", "0.88", "0.25", "1.00", "0.50"] in rows
    assert ["regression", "configure [openai:small]", "pass", "fail"] in rows
    assert ["fix", "greet [anthropic:large]", "fail", "pass"] in rows
    assert text.endswith(
        "4 of 9 cases passed (1 stale, allowed), 2 fail, 1 error, 1 stale, 1 unknown\n"
    )


def test_what_was_not_undone_comes_last(printed):
    text = printed(
        result_of(case_of("a"), not_undone=["configs/x is still there"], interrupted=True)
    )
    assert "Interrupted" in text
    assert text.splitlines()[-3:] == [
        "!!! NOT UNDONE: the live service still holds these changes !!!",
        "  configs/x is still there",
        "  to finish the undo: replayeval restore",
    ]


def test_a_large_run_says_what_it_leaves_out_and_keeps_failures(printed):
    stale = [case_of(f"old-{n}", "stale") for n in range(60)]
    result = result_of(case_of("quiet"), *stale, case_of("broken", "fail"))
    text = printed(result)
    assert "quiet" not in text
    assert "expected 60" in text
    assert "... and 11 more cases" in text
    assert "quiet" in printed(result, verbose=True)


def test_colour_is_for_terminals_that_want_it(printed, monkeypatch):
    colour = re.compile(r"\x1b\[[\d;]*3\dm")
    assert "\x1b" not in printed(mixed_result())
    assert colour.search(printed(mixed_result(), Terminal))
    monkeypatch.setenv("NO_COLOR", "1")
    assert not colour.search(printed(mixed_result(), Terminal))


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_users_text_stays_text(printed, stream):
    text = printed(hostile_result(), stream, verbose=True)
    assert r"[bold]x[/bold] [a](b) | ``` $title \x1b[31m\x1b]0;t\x07 \x00\x9b\u202e" in text
    assert not re.search("\x1b]|[\x00\x07\x9b\u202e\ud800]", text)


def test_piped_output_does_not_import_rich_and_survives_a_closed_pipe(tmp_path):
    write_reports(mixed_result(), json=tmp_path / "r.json")
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "replayeval",
        "report",
        tmp_path / "r.json",
    ]
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, timeout=120)
    os.close(writer)
    assert done.returncode == 1
    assert "replayeval.report.terminal" in done.stderr
    assert not re.search(r"\| +rich\b|Error", done.stderr)


def test_a_run_that_was_never_scored_is_not_called_a_pass(printed):
    text = printed(result_of(case_of("a", runs=[run_of(score=None, checks=[])])))
    assert text.startswith("CAPTURED a")
    assert text.endswith("1 of 1 case captured\n")


def test_no_line_is_lost_under_the_progress_bar(printed):
    text = printed(result_of(*(case_of(f"case-{n}.") for n in range(40))), Terminal)
    assert len(re.findall(r"PASS +\S* case-\d+\.", text)) == 40


def test_an_empty_shard_says_so(capsys):
    TerminalReport(0).summary(result_of(shard=(4, 4)))
    assert "no case ran: shard 4/4 is empty" in capsys.readouterr().out
