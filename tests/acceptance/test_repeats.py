"""How the runs of a repeated case become its one verdict."""

import json

AGENT = """
    import collections, json

    played = collections.Counter()

    def run(messages):
        script = messages[-1]["content"]
        reply = json.loads(script)[1:][played[script] % 3]
        played[script] += 1
        assert reply != "crash"
        return reply
"""
GOOD = {"reply": {"$contains": "good"}}


def verdicts(workspace, *cases, **suite):
    """Each case is the replies of its three runs, and its own keys."""
    listed = [
        {"name": f"c{number}", "user": json.dumps([number, *replies.split()]), "expect": GOOD}
        | keys
        for number, (replies, keys) in enumerate(cases)
    ]
    workspace.write("agent.py", AGENT)
    workspace.write(
        "replayeval.yaml", {"name": "s", "agent": "agent.py:run", **suite, "cases": listed}
    )
    return list(workspace.record("--repeat", "3", "--jobs", "1").verdicts.values())


def test_every_run_must_pass_by_default(workspace):
    assert verdicts(workspace, ("good good bad", {}), ("good good good", {})) == ["fail", "pass"]


def test_the_cases_rule_goes_before_the_suites_and_none_outvotes_an_error(workspace):
    table = [
        ("good bad good", {}, "pass"),
        ("bad good bad", {}, "fail"),
        ("good good crash", {}, "error"),
        ("good bad good", {"pass_rule": "all"}, "fail"),
        ("bad bad good", {"pass_rule": "last"}, "pass"),
        ("good good bad", {"pass_rule": "last"}, "fail"),
    ]
    found = verdicts(workspace, *(row[:2] for row in table), pass_rule="majority")
    assert found == [verdict for *_, verdict in table]


def test_the_mean_is_of_partial_scores_and_is_held_to_the_cases_rubric(workspace):
    workspace.write("checks.py", "def polite(run):\n    return 'please' in run.reply\n")
    halves = {"expect": GOOD | {"checks": ["checks.py:polite"]}}
    strict = halves | {"rubric": {"fail_threshold": 0.9}}
    replies = "good-please good-please good"
    suite = {"pass_rule": "mean", "rubric": {"fail_threshold": 0.8}}
    assert verdicts(workspace, (replies, halves), (replies, strict), **suite) == ["pass", "fail"]


def test_each_run_is_held_to_the_cases_rubric_before_the_suites(workspace):
    workspace.write("checks.py", "def polite(run):\n    return 'please' in run.reply\n")
    halves = {"expect": GOOD | {"checks": ["checks.py:polite"]}}
    lenient = halves | {"rubric": {"fail_threshold": 0.5}}
    cases = [("good good good", halves), ("good good good", lenient)]
    assert verdicts(workspace, *cases, rubric={"fail_threshold": 0.9}) == ["fail", "pass"]
