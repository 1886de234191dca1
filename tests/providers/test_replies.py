import pytest

from replayeval.core.http import NoResponse, Response
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, ModelCall, ToolCall
from replayeval.providers.events import DONE, Event
from replayeval.providers.framing import SERVER_SENT_EVENTS
from replayeval.providers.replies import read_reply
from replayeval.providers.streams import stream_of, whole_body
from tests.support import wire

CALLS = [("a", "read", {"name": "x"}), ("b", "create", {"name": "billing", "size": 60})]


def read(api, response):
    return read_reply(ModelCall(api, {}, response))


def chunk(**delta):
    return Event("", {"choices": [{"index": 0, "delta": delta}]})


def call_chunk(arguments, name=None, **fields):
    return chunk(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


@pytest.mark.parametrize("api", wire.ALL_APIS)
def test_streamed_and_whole_replies_read_the_same(api):
    body = wire.body(api, "Héllo", CALLS)
    reply = read(api, Response.of_json(200, body))
    assert (reply.text, reply.error, reply.input_tokens, reply.output_tokens) == (
        "Héllo",
        "",
        11,
        2,
    )
    assert reply.tool_calls == tuple(ToolCall(*call) for call in CALLS)
    assert read(api, wire.streamed(stream_of(api, body), api=api)) == reply


@pytest.mark.parametrize("api", wire.APIS)
def test_a_stream_cut_inside_arguments_gives_an_incomplete_call(api):
    whole = wire.streamed(stream_of(api, wire.body(api, "", CALLS))).body
    tail = whole.index(b"billing")
    ending = whole.index(b'60}"', tail) + 3
    cut = whole[: tail + 4] + whole[ending : whole.index(b"\n\n", ending) + 2] + b'data: {"ty'
    reply = read(api, Response(200, {}, cut, cut=True))
    assert reply.tool_calls[0] == ToolCall(*CALLS[0])
    last = reply.tool_calls[1]
    assert (last.incomplete, last.args, last.malformed[-5:]) == (True, {}, '"bill')
    assert reply.error


@pytest.mark.parametrize(
    ("api", "event"),
    [
        (CHAT, Event("", {"error": {"message": "Overloaded"}})),
        (RESPONSES, Event("error", {"type": "error", "message": "Overloaded"})),
        (
            RESPONSES,
            Event(
                "", {"type": "response.failed", "response": {"error": {"message": "Overloaded"}}}
            ),
        ),
        (ANTHROPIC, Event("error", {"type": "error", "error": {"message": "Overloaded"}})),
    ],
)
def test_an_error_event_inside_a_200(api, event):
    events = [*stream_of(api, wire.body(api, "Hi"))[:2], event]
    assert read(api, wire.streamed(events)).error == "Overloaded"
    assert whole_body(api, events) is None


@pytest.mark.parametrize(
    ("arguments", "malformed"),
    [("null", None), ("", None), (None, None), ("[1]", "[1]"), ('{"a": ', '{"a": '), ("7", "7")],
)
def test_arguments_that_are_not_an_object(arguments, malformed):
    body = wire.body(CHAT, "", CALLS[:1])
    body["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] = arguments
    assert read(CHAT, Response.of_json(200, body)).tool_calls == (
        ToolCall("a", "read", {}, malformed),
    )


def test_arguments_cut_off_by_the_token_limit_are_incomplete():
    end = Event("", {"choices": [{"index": 0, "delta": {}, "finish_reason": "length"}]})
    events = [call_chunk('{"a": 1', "read", index=0, id="a"), end, Event("", DONE)]
    assert read(CHAT, wire.streamed(events)).tool_calls[0].incomplete


@pytest.mark.parametrize(
    "events",
    [
        [
            call_chunk('{"n"', "f", index=0, id="a"),
            call_chunk(":1}", "f", index=0, id="a"),
            call_chunk('{"n":2}', "f", index=1, id="b"),
        ],
        [call_chunk('{"n":1}', "f", index=0, id="a"), call_chunk('{"n":2}', "f", index=0, id="b")],
        [call_chunk('{"n":1}', "f", id=""), call_chunk('{"n":2}', "f", id="")],
        [
            call_chunk('{"n"', "f", index=0, id="a"),
            call_chunk('{"n":2}', "f", index=1, id="b"),
            call_chunk(":1}", index=0),
        ],
    ],
    ids=["name sent twice", "one index for all", "no index or id", "interleaved"],
)
def test_vendors_ways_of_streaming_two_calls(events):
    calls = read(CHAT, wire.streamed([*events, Event("", DONE)])).tool_calls
    assert [(call.name, call.args) for call in calls] == [("f", {"n": 1}), ("f", {"n": 2})]


def test_server_side_tools_are_not_calls():
    block = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}
    assert read(ANTHROPIC, Response.of_json(200, {"content": [block]})).tool_calls == ()


def test_failures_have_a_message():
    assert (
        read(CHAT, Response.of_json(429, [{"error": {"message": "Slow down"}}])).error
        == "Slow down"
    )
    assert read(CHAT, Response(502)).error == "HTTP 502"
    assert read(CHAT, Response(200, {}, b"<html>")).error == "the reply is not a JSON object"
    assert read(CHAT, NoResponse("timeout")).error == "the request timed out"


def test_event_framing():
    body = '\ufeff: hello\r\nevent: a\r\ndata:{"x":\r\ndata: "\u2028"}\r\n\r\nid: 1\rdata: [DONE]'
    assert SERVER_SENT_EVENTS.parse(body.encode()) == [Event("a", {"x": "\u2028"}), Event("", DONE)]


def test_text_that_is_streamed_as_parts():
    thought = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]
    pieces = ["a", thought, [{"type": "text", "text": "b"}], "c"]
    events = [*(chunk(content=piece) for piece in pieces), Event("", DONE)]
    assert read(CHAT, wire.streamed(events)).text == "abc"
    assert whole_body(CHAT, events) is None
