"""The built-in loop sends only what the providers accept."""

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, ModelCall
from tests.support import wire
from tests.support.loop_host import MODELS, Host, converse
from tests.support.model import in_turn

PDF = "data:application/pdf;base64,JVBERg=="


def move(to: tuple[float, float]):
    return "moved"


def answering(api, *bodies):
    return Host(answers=[ModelCall(api, {}, Response.of_json(200, body)) for body in bodies])


@pytest.mark.parametrize(
    ("tools", "settings", "key"),
    [
        ([move], {}, "input"),
        ([], {}, "messages"),
        ([move], {"params": {"reasoning_effort": "none"}}, "messages"),
        ([move], {"recorded_api": CHAT}, "messages"),
    ],
)
def test_a_model_that_takes_tools_only_on_responses_is_asked_there(model, tools, settings, key):
    converse(tools, model="openai:gpt-6.1-terra", **settings)
    assert key in model.requests[0]


def test_a_tuple_has_items_for_openai(model):
    converse(move, model=MODELS[1])
    schema = model.requests[0]["tools"][0]["parameters"]["properties"]["to"]
    assert (schema["items"], len(schema["prefixItems"])) == ({}, 2)


def test_blank_text_does_not_go_back_to_anthropic(model):
    model.script = in_turn(["\n\n", Call("move", {"to": [1, 2]})], "Done.")
    converse(move, model=MODELS[2])
    assert [block["type"] for block in model.requests[1]["messages"][1]["content"]] == ["tool_use"]


def test_a_file_is_converted(model):
    part = {"type": "file", "file": {"filename": "a.pdf", "file_data": PDF}}
    for name in MODELS[1:]:
        converse([], model=name, messages=[{"role": "user", "content": [part]}])
    responses, anthropic = model.requests
    assert responses["input"][0]["content"] == [{"type": "input_file", **part["file"]}]
    source = {"type": "base64", "media_type": "application/pdf", "data": "JVBERg=="}
    document = {"type": "document", "source": source, "title": "a.pdf"}
    assert anthropic["messages"][0]["content"] == [document]


def test_a_paused_turn_goes_on_in_its_container():
    paused = wire.body(ANTHROPIC, "Running.") | {"stop_reason": "pause_turn"}
    host = answering(ANTHROPIC, paused | {"container": {"id": "c1"}}, wire.body(ANTHROPIC, "Done."))
    assert converse([], model=MODELS[2], host=host) == "Done."
    assert [body.get("container") for body in host.bodies] == [None, "c1"]


def test_a_refusal_in_words_is_the_reply():
    chat, responses = wire.body(CHAT), wire.body(RESPONSES, "x")
    chat["choices"][0]["message"]["refusal"] = "No."
    responses["output"][0]["content"] = [{"type": "refusal", "refusal": "No."}]
    assert converse([], model=MODELS[0], host=answering(CHAT, chat)) == "No."
    assert converse([], model=MODELS[1], host=answering(RESPONSES, responses)) == "No."
