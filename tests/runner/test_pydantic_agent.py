import json

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.capabilities import ProcessEventStream

from example.scripted_model import Call, Thinking
from replayeval.runner.agents.frameworks import framework_of
from replayeval.runner.case import workers
from tests.support.model import in_turn, told

each_api = pytest.mark.parametrize(
    "name", ["openai-chat:gpt-test", "openai-responses:gpt-test", "anthropic:claude-test"]
)
GO = [{"role": "user", "content": "Go"}]


def add(a: int, b: int):
    return a + b


def reply_of(agent, messages):
    return workers.wait(framework_of(agent)(agent).reply_to(messages)).output


async def listen(context, events):
    async for _ in events:
        pass


@each_api
@pytest.mark.parametrize("streamed", [False, True])
def test_an_agent_runs_its_tools_and_replies(model, name, streamed):
    calls = [Call("add", {"a": 1, "b": 2}), Call("add", {"a": 100, "b": 200})]
    model.script = in_turn([Thinking("Two sums, then."), *calls], told)
    agent = Agent(name, tools=[add], capabilities=[ProcessEventStream(listen)] * streamed)
    assert reply_of(agent, GO) == "[3, 300]"
    assert [bool(body.get("stream")) for body in model.requests] == [streamed] * 2


@each_api
def test_history_is_converted_and_the_agents_system_prompt_is_kept(model, name):
    call = {"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"a":1}'}}
    history = [
        {"role": "user", "content": "Add"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "1"},
        {"role": "assistant", "content": "It is 1."},
    ]
    model.script = lambda c: json.dumps([c.system, [f"{m.role} {m.text}" for m in c.messages]])
    reply = reply_of(Agent(name, system_prompt="Be brief.", tools=[add]), [*history, *GO])
    seen = ["user Add", "call add", "tool 1", "assistant It is 1.", "user Go"]
    assert json.loads(reply) == ["Be brief.", seen]


def test_structured_output_is_returned_as_it_is(model):
    class Sum(BaseModel):
        total: int

    model.script = lambda conversation: Call("final_result", {"total": 3})
    agent = Agent("openai-chat:gpt-test", output_type=Sum)
    assert reply_of(agent, GO) == Sum(total=3)


def test_anything_else_is_not_adapted():
    assert framework_of(add) is None
