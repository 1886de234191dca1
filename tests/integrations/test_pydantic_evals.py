"""Real pydantic-evals datasets, recorded and replayed."""

import asyncio
import runpy
import sys
from dataclasses import dataclass

import anyio
import pytest
from pydantic_evals import Case, CaseLifecycle, Dataset
from pydantic_evals.evaluators import FunctionEvaluator, LLMJudge
from pydantic_evals.reporting import EvaluationReportAdapter

from example.scripted_model import Failure
from replayeval import ReplayEvalError
from replayeval.integrations.pydantic_evals import Replay

BILLING = {"configs/billing": {"timeout": 30}}


def setting(timeout, *evaluators):
    def was_set(ctx):
        before, after = (ctx.attributes[f"state_{when}"] for when in ("before", "after"))
        timeouts = [state["configs/billing"]["timeout"] for state in (before, after)]
        assert ctx.attributes["tool_calls"][0]["args"] == {"name": "billing", "timeout": timeout}
        return {"was_set": timeouts == [30, timeout], "quality": 1.0}

    return Case(
        name=f"set-{timeout}",
        inputs=f"Set billing's timeout to {timeout}",
        metadata={"given": BILLING},
        evaluators=[was_set, *evaluators],
    )


def dataset(*cases):
    return Dataset(name="configs", cases=cases)


@pytest.fixture
def evaluate(project):
    """Evaluates as a new process would. `around` may wrap the agent."""

    def evaluate(dataset, *, around=lambda answer: answer, options=(), **keywords):
        live = keywords.get("record") or keywords.get("force")
        with project.entered(project.live if live else None), Replay(**keywords) as replay:
            sys.path.insert(0, str(project.path))
            from agent import answer

            run = replay.evaluate(dataset, around(answer), progress=False, **dict(options))
            return asyncio.run(run)

    return evaluate


def verdicts(report):
    labels = {case.name: case.labels.get("replayeval") for case in report.cases}
    crashed = {failure.name: "crashed" for failure in report.failures}
    return {name: label.value if label else "pass" for name, label in labels.items()} | crashed


def cassettes(project):
    return sorted(path.stem for path in project.path.glob("cassettes/demo/_datasets/*/*.yaml"))


def swallowing(answer):
    def task(question):
        try:
            return answer(question)
        except BaseException:
            return "Sorry."

    return task


def test_the_page(project, write_examples, monkeypatch, capsys):
    write_examples("pydantic-evals.md")
    for env, argv in ((project.live, ["evals.py", "--record"]), (None, ["evals.py"])):
        monkeypatch.setattr("sys.argv", argv)
        with project.entered(env):
            sys.path.insert(0, str(project.path))
            report = runpy.run_path("evals.py")["report"]
        assert report.cases[0].assertions.keys() == {"timeout_is_60", "LLMJudge"}
    assert "cassettes/shop/_datasets/configs/configure.yaml" in project.files()


def test_cases_take_turns_live_and_replay_together(project, evaluate, rest, model_server):
    cases = dataset(*map(setting, range(1, 7)))
    evaluate(cases, record=True).assert_passed()
    methods = [write.split()[0] for write in rest.writes if "billing" in write]
    assert methods == ["PATCH", "DELETE"] * 6

    def meeting(answer):
        everyone = asyncio.Barrier(6)

        async def task(question):
            await asyncio.wait_for(everyone.wait(), 60)
            return await anyio.to_thread.run_sync(answer, question)

        return task

    traffic, files = (len(rest.requests), len(model_server.requests)), project.files()
    report = evaluate(cases, around=meeting)
    report.assert_passed()
    assert set(verdicts(report).values()) == {"pass"}
    assert b"state_after" in EvaluationReportAdapter.dump_json(report)
    evaluate(cases, record=True).assert_passed()
    assert ((len(rest.requests), len(model_server.requests)), project.files()) == (traffic, files)


@pytest.mark.parametrize("around", [swallowing, lambda answer: answer], ids=["caught", "raised"])
def test_a_stale_or_unknown_case_never_looks_like_a_pass(project, evaluate, around):
    evaluate(dataset(setting(1), setting(2), setting(3)), record=True)
    reworded, astray, unrecorded = setting(2), setting(3), setting(4)
    reworded.inputs += " please"
    astray.inputs = "astray"
    unrecorded.evaluators = [FunctionEvaluator(lambda ctx: True)]

    def straying(answer):
        from tools import api

        return around(lambda q: api.post("/x").raise_for_status() if q == "astray" else answer(q))

    report = evaluate(dataset(setting(1), reworded, astray, unrecorded), around=straying)
    assert verdicts(report) == {
        "set-1": "pass",
        "set-2": "stale",
        "set-3": "unknown",
        "set-4": "stale",
    }
    for case in report.cases[1:]:
        assert not any(assertion.value for assertion in case.assertions.values())
        assert not case.scores
    assert report.averages().assertions == 0.25
    with pytest.raises(AssertionError, match=r"record it: Replay\(record=True\)"):
        report.assert_passed(min_assertion_pass_rate=0)


def test_only_what_is_stale_is_recorded_again(project, evaluate, rest, model_server):
    evaluate(dataset(setting(1), setting(2)), record=True)
    edited = setting(2)
    edited.metadata = {"given": {"configs/billing": {"timeout": 30, "owner": "ops"}}}
    cases = dataset(setting(1), edited)
    allowed = evaluate(cases, allow_stale=True)
    allowed.assert_passed()
    assert verdicts(allowed) == {"set-1": "pass", "set-2": "stale allowed"}

    asked, touched = len(model_server.requests), len(rest.requests)
    evaluate(cases, record=True, service="mock").assert_passed()
    assert (len(model_server.requests), len(rest.requests)) == (asked + 2, touched)
    assert verdicts(evaluate(cases)) == {"set-1": "pass", "set-2": "derived write"}
    evaluate(cases, force=True).assert_passed()
    assert len(model_server.requests) == asked + 6


def test_judges_are_recorded_with_their_case(project, evaluate, model_server):
    def judged(*rubrics):
        return dataset(setting(1, *(LLMJudge(rubric, "openai:gpt-test") for rubric in rubrics)))

    script = model_server.script
    model_server.script = lambda c: Failure(400, "down") if "<Rubric>" in c.user else script(c)
    assert verdicts(evaluate(judged("Polite."), record=True)) == {"set-1": "error"}
    assert cassettes(project) == []

    model_server.script = script
    evaluate(judged("Polite.", "Short."), record=True).assert_passed()
    replayed = evaluate(judged("Short.", "Polite."))
    replayed.assert_passed()
    assert replayed.cases[0].assertions.keys() == {"was_set", "LLMJudge", "LLMJudge_2"}
    for rubrics in (("Polite.", "Long."), ("Polite.", "Short.", "Kind.")):
        assert verdicts(evaluate(judged(*rubrics), allow_stale=True)) == {"set-1": "stale"}


def test_repeats_are_separate_recordings(project, evaluate, model_server):
    replies = iter("abc")
    model_server.script = lambda chat: next(replies)
    cases = dataset(Case(inputs="Hey"))
    evaluate(cases, record=True, options={"repeat": 3})
    report = evaluate(cases, options={"repeat": 4})
    assert [case.output for case in report.cases] == ["a", "b", "c", None]
    assert "holds 3 of the 4 runs" in report.cases[3].assertions["replayeval"].reason


def test_given_may_be_an_attribute_or_an_argument_and_a_lifecycle_acts_on_the_mock(
    project, evaluate
):
    @dataclass
    class Metadata:
        given: str

    class Lifecycle(CaseLifecycle):
        async def setup(self):
            from tools import create

            create("extra")

        async def prepare_context(self, ctx):
            ctx.metrics["configs"] = len(ctx.attributes["state_before"])
            return ctx

        async def teardown(self, result):
            from tools import get

            statuses.append(get("extra")["status"])

    statuses = []
    project.write("fixtures/billing.yaml", {"state": BILLING})
    cases = dataset(Case(name="a", inputs="", metadata=Metadata("billing")), Case(inputs=""))
    given = {"a": {"configs/search": "exists"}, "Case 2": ["billing"]}
    report = evaluate(cases, around=lambda _: str, options={"given": given, "lifecycle": Lifecycle})
    assert ([case.metrics["configs"] for case in report.cases], statuses) == ([3, 2], [200, 200])


def test_a_crash_is_a_failure_and_is_undone_but_not_recorded(project, evaluate, rest):
    report = evaluate(dataset(setting(1)), around=lambda a: lambda q: a(q)[99], record=True)
    assert "IndexError" in report.failures[0].error_message
    assert (cassettes(project), rest.snapshot()) == ([], {})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"given": {"set1": BILLING}}, 'closest: "set-1"'),
        ({"given": {"set-1": "nothing"}}, 'in "configs: set-1": unknown fixture'),
        ({"given": {"set-2": {"configs/theirs": "absent"}}}, "borrow"),
        ({"retry_task": {"reraise": True}}, "retry_task"),
    ],
)
def test_a_mistake_stops_everything_before_a_write(project, evaluate, rest, options, cause):
    rest.add("/configs", name="theirs")
    with pytest.raises(ReplayEvalError, match=cause):
        evaluate(dataset(setting(1), setting(2)), record=True, options=options)
    assert rest.writes == []


def test_an_incomplete_undo_stops_the_evaluation(project, evaluate, rest):
    rest.fail("DELETE /configs/billing", 403, times=99)
    with pytest.raises(ReplayEvalError, match=r"(?s)configs/billing.*replayeval restore"):
        evaluate(dataset(setting(1), setting(2)), record=True)
    assert rest.writes.count("PATCH /configs/billing") == 1


def test_a_signal_undoes_the_case_in_progress(project, processes, rest, stop_signal):
    project.write(
        "evals.py",
        """
        import asyncio
        from pydantic_evals import Case, Dataset
        from replayeval.integrations.pydantic_evals import Replay
        from tools import create

        async def task(name):
            create(name)
            await asyncio.sleep(200)

        dataset = Dataset(name="slow", cases=[Case(inputs="x"), Case(inputs="y")])
        Replay(record=True).evaluate_sync(dataset, task)
        """,
    )
    session = processes.interrupted(
        "evals.py", when=lambda: "/configs/x" in rest.snapshot(), by=stop_signal, env=project.live
    )
    assert "KeyboardInterrupt" in session.output
    assert rest.writes[-1] == "DELETE /configs/x"
    assert (rest.snapshot(), cassettes(project)) == ({}, [])
