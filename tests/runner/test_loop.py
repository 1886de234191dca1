import json
import socket
import subprocess
import sys

import pytest

from example.scripted_model import Call, Failure, Thinking
from replayeval.core.errors import InvalidValue, UsageError
from replayeval.core.http import Response
from replayeval.providers.calls import ModelCall
from replayeval.runner.agents import loop_sdk
from replayeval.runner.agents.loop import LoopSettings, StepLimit, ask, check_credentials
from replayeval.runner.agents.loop_sdk import ModelError
from tests.support.loop_host import MODELS, Host, converse
from tests.support.model import in_turn, told

each_api = pytest.mark.parametrize("name", MODELS)

HISTORY = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Add twice"},
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [
            {"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"a":1}'}},
            {"id": "c2", "function": {"name": "add", "arguments": {"a": 2}}},
        ],
    },
    {"role": "tool", "tool_call_id": "c1", "content": "2"},
    {"role": "tool", "tool_call_id": "c2", "content": {"sum": 3}},
    {"role": "assistant", "content": "2 and 3"},
    {"role": "user", "content": "Again"},
]


def add(a: int, b: int = 1):
    """Add two numbers."""
    return a + b


@pytest.fixture
def answers(monkeypatch):
    """Every live call, as a recording would keep it."""
    kept, send = [], loop_sdk.send
    monkeypatch.setattr(loop_sdk, "send", lambda *args: kept.append(send(*args)) or kept[-1])
    return kept


@each_api
def test_the_bodies_on_the_wire_are_the_ones_that_replay_compares(model, answers, name):
    model.script = in_turn([Thinking("hm"), "On it é", Call("add", '{"a": 1.0}')], told)
    settings = {"model": name, "messages": HISTORY, "system": "S", "seed": 7}
    settings["params"] = {"temperature": 0.5, "newer_than_the_sdk": True}
    live = converse(add, live=True, **settings)
    offline = Host(answers=list(answers))
    assert converse(add, host=offline, **settings) == live == "[2]"
    assert json.dumps(offline.bodies) == json.dumps(model.requests)
    assert [body.get("seed") for body in model.requests] == [7 if name == MODELS[0] else None] * 2


@each_api
def test_history_means_the_same_in_each_api(model, name):
    model.script = lambda c: json.dumps([c.system, [(m.role, m.text) for m in c.messages], c.tools])
    system, messages, tools = json.loads(converse(add, model=name, messages=HISTORY, system="S"))
    assert (system.split(), tools) == (["S", "Be", "brief."], ["add"])
    assert messages == [
        ["user", "Add twice"],
        ["call", "add"],
        ["call", "add"],
        ["tool", "2"],
        ["tool", '{"sum":3}'],
        ["assistant", "2 and 3"],
        ["user", "Again"],
    ]


def test_anthropic_gets_alternating_roles_and_parallel_results_together(model):
    converse(add, model=MODELS[2], messages=HISTORY)
    messages = model.requests[0]["messages"]
    assert [m["role"] for m in messages] == ["user", "assistant", "user", "assistant", "user"]
    assert [block["input"] for block in messages[1]["content"]] == [{"a": 1}, {"a": 2}]
    assert [block["tool_use_id"] for block in messages[2]["content"]] == ["c1", "c2"]


def test_images_are_converted(model):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    for name in MODELS:
        converse([], model=name, messages=[{"role": "user", "content": [image]}])
    chat, responses, anthropic = model.requests
    assert chat["messages"][0]["content"] == [image]
    assert responses["input"][0]["content"][0]["image_url"] == image["image_url"]["url"]
    source = {"type": "base64", "media_type": "image/png", "data": "AAAA"}
    assert anthropic["messages"][0]["content"] == [{"type": "image", "source": source}]


def test_signed_and_encrypted_reasoning_goes_back_intact(model, answers):
    model.script = in_turn([Thinking("hm"), Call("add", {"a": 1})], "Done")
    converse(add, model=MODELS[1], live=True, params={"store": False})
    converse(add, model=MODELS[2], live=True)
    reasoned, _, thought, _ = (json.loads(answer.response.body) for answer in answers)
    assert model.requests[0]["include"] == ["reasoning.encrypted_content"]
    assert model.requests[1]["input"][1:3] == reasoned["output"]
    assert model.requests[3]["messages"][1]["content"] == thought["content"]


@each_api
def test_bad_calls_are_told_to_the_model_and_never_run(model, name):
    def ping():
        return "pong"

    bad = [
        Call("add", '{"a": '),
        Call("add", "[1]"),
        Call("ad", {}),
        Call("add", {"a": "x", "c": 1}),
    ]
    model.script = in_turn([*bad, Call("ping", "null")], told)
    not_json, not_object, unknown, invalid, null = json.loads(converse([add, ping], model=name))
    assert not_json == not_object == "Error: the arguments must be a JSON object"
    assert unknown == 'Error: there is no tool "ad" (closest: "add")'
    assert "a: Input should be a valid integer" in invalid
    assert "c: Extra inputs are not permitted" in invalid
    assert null == "pong"


def test_a_call_cut_off_by_the_token_limit_is_not_run(model):
    use = {"type": "tool_use", "id": "t", "name": "add", "input": {"a": 1}}
    cut = Response.of_json(200, {"content": [use], "stop_reason": "max_tokens"})
    host = Host(answers=[ModelCall("anthropic-messages", {}, cut)])
    model.script = told
    with pytest.raises(ModelError, match=r"was cut off \(max_tokens\)"):
        converse(add, model=MODELS[2], host=host)
    assert host.calls == []


@each_api
def test_parallel_calls_run_in_order_and_an_exception_is_a_result(model, name):
    ran = []

    async def slow(n: int):
        ran.append(n)
        return {"n": n}

    def broken():
        ran.append("broken")
        raise KeyError("timeout")

    model.script = in_turn(
        [Call("slow", {"n": 1}), Call("broken", {}), Call("slow", {"n": 2})], told
    )
    results = json.loads(converse([slow, broken], model=name))
    assert ran == [1, "broken", 2]
    assert results == [{"n": 1}, "Error: KeyError: 'timeout'", {"n": 2}]
    assert ('"is_error": true' in json.dumps(model.requests)) == name.startswith("anthropic")


def test_a_paused_turn_of_the_providers_own_tools_goes_on(model):
    search = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}
    paused = {"content": [{"type": "text", "text": ""}, search], "stop_reason": "pause_turn"}
    host = Host(answers=[ModelCall("anthropic-messages", {}, Response.of_json(200, paused))])
    params = {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}
    assert converse(add, model=MODELS[2], host=host, params=params) == "Hello!"
    (resumed,) = model.requests
    assert resumed["messages"][-1] == {"role": "assistant", "content": [search]}
    assert [tool["name"] for tool in resumed["tools"]] == ["add", "web_search"]


def test_a_halt_inside_a_tool_is_not_told_to_the_model(model):
    class Halt(BaseException):
        pass

    def halting():
        raise Halt

    model.script = in_turn(Call("halting", {}), "Done")
    with pytest.raises(Halt):
        converse(halting)


@each_api
def test_a_tool_with_only_a_schema_ends_the_run(model, name):
    model.script = in_turn(["Booking.", Call("book", {}), Call("add", {"a": 1})], "Never asked")
    host = Host()
    assert converse([{"name": "book"}, add], model=name, host=host, max_steps=1) == "Booking."
    assert [call.name for call in host.calls] == ["add"]


def test_the_step_limit_counts_model_turns(model):
    model.script = lambda conversation: Call("add", {"a": 1})
    with pytest.raises(StepLimit, match="after 3 turns"):
        converse(add, max_steps=3)
    assert len(model.requests) == 3


@each_api
def test_a_providers_error_carries_its_message(model, name):
    model.script = lambda conversation: Failure(400, "no such model")
    with pytest.raises(ModelError, match=rf"{name} failed \(400\): .*no such model"):
        converse(add, model=name, live=True)


def test_the_sdk_retries_a_rate_limit(model):
    model.script = lambda c: Failure(429, "slow down") if len(model.requests) == 1 else "Hi"
    assert converse([], live=True) == "Hi"


def test_an_unreachable_provider_is_named(model, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{unlistening.getsockname()[1]}"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://{where}/v1")
        with pytest.raises(ModelError, match=f"no answer from {where}"):
            converse([], live=True)


def test_one_client_serves_every_call(model):
    before = loop_sdk._build.cache_info().misses
    for name in MODELS * 2:
        converse([], model=name, live=True)
    assert loop_sdk._build.cache_info().misses - before == 2


def test_a_null_param_leaves_a_field_out_and_ask_offers_no_tools(model):
    settings = LoopSettings(MODELS[0], seed=42, params={"seed": None})
    assert ask(settings, [{"role": "user", "content": "Hey"}], Host()) == "Hello!"
    assert list(model.requests[0]) == ["model", "messages"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "gpt-5"}, "needs a provider"),
        ({"model": "antropic:x"}, 'closest: "anthropic"'),
        ({"model": MODELS[0], "params": {"stream": True}}, 'params cannot set "stream"'),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InvalidValue, match=message):
        LoopSettings(**settings)


@pytest.mark.parametrize("key", ["", "redacted-var-OPENAI_API_KEY"])
def test_a_missing_key_or_its_stand_in_is_refused(model, monkeypatch, key):
    check_credentials(MODELS[0])
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(UsageError, match="Set OPENAI_API_KEY"):
        check_credentials(MODELS[0])


def test_replay_imports_no_sdk():
    code = """if True:
        import sys, types
        from replayeval.core.http import Response
        from replayeval.providers.calls import ModelCall
        from replayeval.runner.agents import loop
        from replayeval.runner.agents import frameworks
        from replayeval.runner.agents import tools

        reply = Response.of_json(200, {"choices": [{"message": {"content": "Hi"}}]})
        host = types.SimpleNamespace(replay=lambda api, body: ModelCall(api, body, reply))
        def ping(): ...
        print(loop.Loop(loop.LoopSettings("openai:x"), tools.load_tools(ping), host).reply_to([]))
        print(frameworks.framework_of(ping))
        print({"openai", "anthropic", "httpx2", "mcp", "pydantic_ai"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [
        b"Hi",
        b"None",
        b"set()",
    ]
