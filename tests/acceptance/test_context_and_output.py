"""What an agent is handed (`inputs`, `deps`, `--model`), and the data that it hands back."""

import sys

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn, told


@pytest.fixture
def project(workspace, model_server):
    workspace.live = model_server.env
    return workspace


def suite(expect, case=None, **keys):
    cases = [{"name": "c", "user": "Go", "expect": expect, **(case or {})}]
    return {"name": "demo", **keys, "cases": cases}


@pytest.mark.parametrize(
    "signature",
    [
        "messages, context: replayeval.Context",
        "context: replayeval.HookContext, messages",
        "messages, /, *, context: 'replayeval.Context | None' = None",
        "messages, limit=3, context: 'Context' = None",
    ],
)
def test_an_own_function_gets_inputs_and_the_model(project, signature):
    code = f"""
        import replayeval

        async def run({signature}):
            context.inputs["seen"].append(messages[0]["content"])
            return {{**context.inputs, "model": context.model}}
    """
    project.write("agent.py", code)
    output = {"$equals": {"tenant": "acme", "region": "eu", "seen": ["Go"], "model": "fast"}}
    inputs = {"tenant": "nobody", "region": "eu", "seen": []}
    case = {"inputs": {"tenant": "acme"}, "repeat": 2}
    project.write(
        "replayeval.yaml", suite({"output": output}, case, agent="agent.py:run", inputs=inputs)
    )
    assert project.record("--model", "fast").code == project.run("--model", "fast").code == 0
    assert "cassettes/demo/c@fast.yaml" in project.files()
    assert project.record().verdicts == {"c": "fail"}


def test_a_model_that_could_not_reach_the_agent_is_refused(project):
    project.write("agent.py", "def run(messages): return 'Hi'")
    project.write("replayeval.yaml", suite({"calls": []}, agent="agent.py:run"))
    outcome = project.record("--model", "openai:a")
    assert (outcome.code, "context.model" in outcome.output) == (2, True)


def test_a_process_gets_them_as_variables(project):
    script = "import os; print('[%(REPLAYEVAL_INPUTS)s, \"%(REPLAYEVAL_MODEL)s\"]' % os.environ)"
    keys = {"command": [sys.executable, "-c", script], "inputs": {"tenant": 7}}
    project.write("replayeval.yaml", suite({"output": [{"tenant": 7}, "fast"]}, **keys))
    assert project.record("--model", "fast").code == 0


def test_the_model_neither_sees_nor_sets_a_tools_context(project, model_server):
    code = """
        from __future__ import annotations
        from replayeval import Context

        def whoami(context: Context, loud: bool = False, **more):
            return context.inputs["tenant"]
    """
    project.write("tools.py", code)
    model_server.script = in_turn(Call("whoami", {"context": "mine"}), told)
    keys = {"model": "openai:m", "tools": "tools.py:whoami", "inputs": {"tenant": "acme"}}
    project.write("replayeval.yaml", suite({"output": ["acme"]}, **keys))
    assert project.record().code == project.run().code == 0
    schema = model_server.requests[0]["tools"][0]["function"]["parameters"]
    assert list(schema["properties"]) == ["loud"]


TYPED_AGENT = """
    from pydantic import BaseModel
    from pydantic_ai import Agent, RunContext

    class Report(BaseModel):
        tenant: str
        visits: int
        summary: str = "Nothing to say."

    agent = Agent("openai-chat:own", deps_type=dict, output_type=Report)

    @agent.system_prompt
    def prompt(run: RunContext[dict]):
        return f"You serve {run.deps['tenant']}."

    @agent.tool
    def visit(run: RunContext[dict]):
        run.deps["visits"] += 1
        return run.deps

    async def deps(context):
        return {"tenant": context.inputs["tenant"], "visits": 0}
"""
TYPED = {"agent": "agent.py:agent", "deps": "agent.py:deps", "inputs": {"tenant": "acme"}}


def reporting(conversation):
    if not conversation.results:
        return Call("visit", {})
    return Call("final_result", {**conversation.results[0], "summary": "All is well."})


@pytest.mark.parametrize("last_calls", [["visit"], ["visit", "final_result"]])
def test_a_pydantic_ai_agent_gets_deps_and_returns_data(project, model_server, last_calls):
    model_server.script = reporting
    project.write("agent.py", TYPED_AGENT)
    turns = [{"user": "A", "expect": {"output": {"visits": 1}, "calls": ["visit"]}}]
    turns += [{"user": "B", "expect": {"calls": last_calls, "order": "strict"}}]
    expect, case = {"output": {"tenant": "acme", "visits": 2}}, {"user": None, "turns": turns}
    project.write("replayeval.yaml", suite(expect, case, **TYPED))
    for command in (project.record, project.run):
        outcome = command("--model", "anthropic:other")
        assert outcome.code == 0, outcome
    assert {body["model"] for body in model_server.requests} == {"other"}
    assert all("You serve acme" in str(body["system"]) for body in model_server.requests)


def test_accept_writes_the_output_and_no_sentence(project, model_server):
    model_server.script = reporting
    project.write("agent.py", TYPED_AGENT)
    project.write("replayeval.yaml", suite({}, **TYPED))
    project.record()
    assert project.cli("accept").code == 0
    assert project.load("replayeval.yaml")["cases"][0]["expect"] == {
        "calls": [{"name": "visit"}],
        "output": {"tenant": "acme", "visits": 1, "summary": {"$type": "string"}},
    }
    project.edit("replayeval.yaml", "visits: 1", "visits: 5")
    assert "visits: expected 5, got 1" in project.run().output
    assert project.cli("accept", "--replace").code == project.run().code == 0


@pytest.mark.parametrize(
    ("returned", "verdict"), [("arguments", "pass"), ("{**arguments, 'deleted': True}", "fail")]
)
def test_only_a_call_that_carried_the_output_is_free(project, model_server, returned, verdict):
    code = f"""
        import json, openai

        def run(messages):
            answer = openai.OpenAI().chat.completions.create(model="m", messages=messages)
            arguments = json.loads(answer.choices[0].message.tool_calls[0].function.arguments)
            return {returned}
    """
    project.write("agent.py", code)
    model_server.script = in_turn(Call("finish", {"name": "billing"}))
    project.write("replayeval.yaml", suite({"calls": []}, agent="agent.py:run"))
    assert project.record().verdicts == {"c": verdict}


def test_an_output_tool_may_carry_plain_text(project, model_server):
    code = """
        from typing import Literal
        from pydantic_ai import Agent

        agent = Agent("openai-chat:own", output_type=Literal["safe", "risky"])
    """
    project.write("agent.py", code)
    model_server.script = in_turn(Call("final_result", {"response": "safe"}))
    project.write("replayeval.yaml", suite({"calls": [], "output": "safe"}, agent="agent.py:agent"))
    assert project.record().verdicts == {"c": "pass"}


def test_an_agent_that_ignores_the_chosen_model_gets_a_note(project):
    code = """
        import openai, replayeval

        def run(messages, context: replayeval.Context):
            openai.OpenAI().chat.completions.create(model="small", messages=messages)
    """
    project.write("agent.py", code)
    project.write("replayeval.yaml", suite({"calls": []}, agent="agent.py:run"))
    assert "not the chosen large" in project.record("--model", "large").output
    assert "not the chosen" not in project.record("--model", "openai:small").output


def test_deps_are_refused_for_a_plain_function(project):
    project.write("agent.py", "def run(messages): ...")
    keys = {"agent": "agent.py:run", "deps": "agent.py:run"}
    project.write("replayeval.yaml", suite({"calls": []}, **keys))
    assert "replayeval.yaml:3: `deps` is for a framework's agent" in project.run().output
