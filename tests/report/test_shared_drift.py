from replayeval.report.markdown import markdown_text
from replayeval.report.shared_drift import failure_blocks
from replayeval.runner.result import Problem
from tests.support.results import case_of, result_of, run_of

PROMPT = 'system: recorded "Be brief.", sent "Be kind."'


def drifted(name, *lines, verdict="stale"):
    problem = Problem("stale", f"model call 1 differs from {name}.yaml:9", list(lines))
    step = f"ask again: replayeval record --case '{name}' --service mock"
    return case_of(name, verdict, runs=[run_of(verdict, problems=[problem])], next_step=step)


def texts(cases, **options):
    return [[line.text for line in block.lines] for block in failure_blocks(cases, **options)]


def test_drift_that_many_cases_share_is_said_once_with_one_command():
    cases = [drifted(f"case {n}", PROMPT) for n in range(20)]
    assert texts(cases) == [
        [
            "STALE 20 cases drift in the same way: case 0, case 1, case 2, case 3 and 16 more",
            f"  {PROMPT}",
            "  ask again: replayeval record --service mock",
        ]
    ]
    assert markdown_text(result_of(*cases)).count(PROMPT) == 1
    assert len(texts(cases, each_in_full=True)) == 20


def test_what_is_a_cases_own_stays_with_it():
    own = "messages[3].content.timeout: recorded 30, sent 45"
    cases = [drifted("a a", PROMPT), drifted("b b", PROMPT, own)]
    cases.append(drifted("c c", PROMPT, verdict="fail"))
    shared, failed, stale = map("\n".join, texts(cases))
    assert PROMPT in shared and PROMPT not in failed + stale
    assert "expected 60, got 30" in failed and "also has the drift" in failed
    assert own in stale and "b b.yaml:9" in stale
    assert len(cases[2].runs[0].problems) == 1


def test_two_cases_are_not_many():
    assert len(texts([drifted("a a", PROMPT), drifted("b b", PROMPT)])) == 2
