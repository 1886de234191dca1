import pickle
import sys

import pytest

from replayeval.core.errors import InvalidValue
from replayeval.core.validation import validate
from replayeval.scoring.expect import Expect, Rubric, bind_code
from replayeval.scoring.outcome import Observation, ObservedCall
from replayeval.scoring.score import run_checks, total
from replayeval.service.state import Address
from tests.support.scoring import call, complaints, scored


def boom(_):
    raise KeyError("gone")


def asserting(run):
    assert run.reply == "yes", "it did not agree"
    return True


async def never_awaited(_):
    return True


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ({"sate": {}}, 'unknown key "sate" (closest: "state")'),
        ({"calls": [{"name": "a", "arg": {}}]}, '(closest: "args")'),
        ({"calls": None}, "has no value"),
        ({"state": None}, "has no value"),
        ({"state": {"configs/a": None}}, "must be absent, exists or fields, not nothing"),
        ({"state": {"configs/a": "exist"}}, '(closest: "exists")'),
        ({"state": {"configs/a": "exists", "/configs/a": "absent"}}, "listed twice"),
        ({"reply": {"contains": "a"}}, '(closest: "$contains")'),
        ({"reply": 10}, "quote it"),
        ({"order": "strict"}, 'needs "calls"'),
        ({"calls": [], "extra_calls": "any"}, "checks nothing"),
        ({"checks": [{}]}, 'either "fn" or "judge"'),
        ({"checks": [{"judge": "ok", "weight": -1}]}, "weight"),
        ({"calls": [{"name": "a", "weight": 0}]}, "weight"),
        ({"max_calls": True}, "whole number"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_mistakes_are_load_errors(expect, message):
    with pytest.raises(InvalidValue) as refusal:
        validate(Expect, expect)
    assert message in refusal.value.cause


def test_what_counts_as_checking_something():
    idle = [{}, {"reply": "Hi"}, {"checks": []}, {"checks": [{"judge": "ok", "weight": 0}]}]
    busy = [{"calls": []}, {"state": {}}, {"reply": {"$contains": "Hi"}}, {"max_calls": 0}]
    assert not any(validate(Expect, expect).checks_anything for expect in idle)
    assert all(validate(Expect, expect).checks_anything for expect in busy)


def test_a_plain_reply_is_reported_and_never_decides():
    result = scored({"calls": [], "reply": "I created billing"}, reply="Nothing of the sort")
    assert (result.passed, result.score) == (True, 1)
    assert (result.checks[-1].weight, result.checks[-1].score) == (0, 0)


def test_expecting_10_in_a_reply_that_says_100():
    assert not scored({"reply": {"$contains": "10"}}, reply="It is 100").passed


def test_one_pass_and_three_crashed_checks_is_a_quarter_and_fails_under_any_rubric():
    expect = {"checks": [lambda _: True, boom, boom, boom]}
    result = scored(expect, rubric={"fail_threshold": 0.1})
    assert (result.passed, result.crashed, result.score) == (False, True, 0.25)
    assert "KeyError: 'gone' (test_score.py:" in complaints(result)


@pytest.mark.parametrize(
    "function",
    [
        lambda _: None,
        lambda _: "wrong",
        lambda _: 2,
        lambda _: float("nan"),
        never_awaited,
        sys.exit,
    ],
)
def test_an_answer_that_is_not_a_grade_is_a_crash(function):
    assert scored({"checks": [function]}).crashed


@pytest.mark.parametrize(
    "expect",
    [
        {"reply": {"$not": {"$fn": boom}}},
        {"calls": [{"name": "a", "args": {"x": boom}}]},
        {"state": {"a/b": {"x": boom}}},
    ],
)
def test_a_crash_inside_a_pattern_is_a_crash(expect):
    result = scored(expect, call("a", x=1), after={"a/b": {"x": 1}})
    assert (result.passed, result.crashed) == (False, True)


def test_python_checks_give_scores_and_reasons():
    result = scored({"checks": [asserting, lambda _: (0.5, "half right")]}, reply="no")
    assert (result.crashed, result.score) == (False, 0.25)
    assert "check: asserting: it did not agree" in complaints(result)
    assert "half right" in complaints(result)
    assert scored({"checks": [{"fn": lambda _: 0.5, "threshold": 0.5}]}).passed


def test_a_python_check_gets_its_own_copy_of_the_run():
    document = {"x": 1}

    def meddle(run):
        return run.after["a/b"].pop("x") == run.calls[0].args.pop("x") == run.context

    assert scored(
        {"checks": [meddle, meddle]}, call("a", x=1), after={"a/b": document}, context=1
    ).passed
    assert document == {"x": 1}


def test_bind_code_resolves_references_and_callables_everywhere():
    expect = validate(
        Expect,
        {
            "calls": [{"name": "a", "args": {"x": {"$fn": "f.py:x"}}}, {"name": "b"}],
            "state": {"a/b": {"x": {"$not": {"$not": boom}}}},
            "reply": {"$fn": "f.py:reply"},
            "checks": ["f.py:whole", boom],
        },
    )
    assert len(expect.resources) == 1
    asked = []
    bound = bind_code(
        pickle.loads(pickle.dumps(expect)), lambda f: asked.append(f) or (lambda _: 1)
    )
    result = scored(bound, call("a", x=1), call("b"), after={"a/b": {"x": 1}})
    assert result.passed
    assert asked == ["f.py:x", boom, "f.py:reply", "f.py:whole", boom]
    assert [check.name for check in result.checks[-2:]] == ["check: whole", "check: boom"]


@pytest.mark.parametrize(
    ("answer", "passed", "crashed"),
    [
        ('{"reason": "Fine.", "pass": true}', True, False),
        ('Here:\n```json\n{"reason": "says \\"pass\\": true", "pass": false}\n```', False, False),
        ("PASS", False, True),
        ("", False, True),
        ('{"pass": "true"}', False, True),
        ('{"pass": false, "pass": true}', False, True),
        ('{"pass": true} or rather {"pass": false}', False, True),
        ('{"reason": "cut off", "pass": true', False, True),
    ],
)
def test_a_judge_must_give_one_readable_verdict(answer, passed, crashed):
    for expect in ({"checks": [{"judge": "Is polite"}]}, {"reply": {"$judge": "Is polite"}}):
        result = scored(expect, judge=lambda prompt, model: answer)
        assert (result.passed, result.crashed) == (passed, crashed)


def test_a_judge_sees_the_run_and_its_failure_to_answer_is_a_crash():
    asked = []

    def unreachable(prompt, model):
        asked.extend([prompt, model])
        raise ConnectionError("no route")

    expect = {"checks": [{"judge": "Is polite", "model": "openai:big"}]}
    messages = [{"role": "user", "content": "Hey"}]
    result = scored(expect, call("wave"), reply="Yo", messages=messages, judge=unreachable)
    assert result.crashed
    assert all(part in asked[0] for part in ("Is polite", '"Hey"', '"wave"', '"Yo"'))
    assert asked[1] == "openai:big"


WEIGHTED = {
    "calls": [{"name": "set", "args": {"name": {"$equals": "a", "$weight": 8}, "note": "b"}}]
}


def test_partial_credit_is_opt_in():
    slip = call("set", name="a", note="wrong")
    assert (scored(WEIGHTED, slip).passed, scored(WEIGHTED, slip).score) == (False, 0.9)
    assert scored(WEIGHTED, slip, rubric={}).passed
    assert not scored(WEIGHTED, slip, rubric={}).warned
    assert scored(WEIGHTED, slip, rubric={"warn_threshold": 0.95}).warned
    assert not scored(WEIGHTED, call("set", name="wrong", note="b"), rubric={}).passed


def test_no_rubric_forgives_doing_too_much_and_doing_nothing_earns_nothing():
    lenient, right = {"fail_threshold": 0.1}, call("set", name="a", note="b")
    assert not scored(WEIGHTED, right, call("delete"), rubric=lenient).passed
    assert not scored(WEIGHTED | {"state": {}}, right, before={"a/b": {}}, rubric=lenient).passed
    assert scored(WEIGHTED | {"state": {}, "max_calls": 3, "forbidden": ["x"]}).score == 0


def test_a_missing_call_fails_unless_the_rubric_says_otherwise():
    expect = {"calls": [{"name": "a", "weight": 9}, "b"]}
    assert not scored(expect, call("a"), rubric={}).passed
    assert scored(expect, call("a"), rubric={"fail_on_missing_call": False}).passed


def test_a_rubric_cannot_warn_below_failing():
    with pytest.raises(InvalidValue, match="below fail_threshold"):
        validate(Rubric, {"fail_threshold": 0.8, "warn_threshold": 0.5})


@pytest.mark.parametrize(("sent", "held", "passed"), [(7, 8, True), (8, 8, True), (7, 7, False)])
def test_only_a_call_may_use_the_former_id_of_a_replaced_resource(sent, held, passed):
    route, config = Address.parse("routes/main"), Address.parse("configs/a")
    id = {"$id_of": "routes/main"}
    expect = Expect.model_validate(
        {
            "calls": [{"name": "renew", "args": {"id": id}}],
            "state": {"routes/main": "exists", "configs/a": {"route": id}},
        }
    )
    observation = Observation(
        calls=(ObservedCall("renew", {"id": sent}),),
        before={route: {"id": 7}, config: {"route": 7}},
        after={route: {"id": 8}, config: {"route": held}},
        replaced={route: 7},
        generated={"routes": frozenset({"id"})},
        ids={route: 8},
    )
    assert total(run_checks(expect, observation), None).passed is passed
