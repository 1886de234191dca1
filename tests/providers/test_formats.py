"""What is particular to Gemini, Bedrock and Ollama. What all formats share is tested for all."""

import json

import pytest

from replayeval.cassette.layout import cassette_data, read_cassette
from replayeval.cassette.recording import Cassette, ModelStep, Recording
from replayeval.cassette.replay import ModelReplay
from replayeval.cassette.steps import scrubbed_call
from replayeval.core.aliases import Aliases
from replayeval.core.http import Request, Response
from replayeval.core.secrets.redaction import Redactor
from replayeval.providers.aws_framing import AWS_EVENTS
from replayeval.providers.calls import BEDROCK, GEMINI, OLLAMA, ModelCall, ToolCall
from replayeval.providers.detect import model_request
from replayeval.providers.events import Event
from replayeval.providers.framing import JSON_ARRAY
from replayeval.providers.replies import read_reply
from replayeval.providers.requests import tool_results
from replayeval.providers.streams import stream_of, whole_body, with_aliases
from tests.support import wire

CALLS = [("a", "read", {"name": "x"}), ("b", "create", {"name": "billing"})]


def read(api, events, cut=False):
    return read_reply(ModelCall(api, {}, wire.streamed(events, cut, api)))


def gemini_chunk(*parts, **ending):
    return Event("", {"candidates": [{"content": {"role": "model", "parts": [*parts]}, **ending}]})


def ollama_line(done=False, **message):
    return Event("", {"message": {"role": "assistant", "content": "", **message}, "done": done})


def bedrock_text(text):
    return Event("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": text}})


def gemini_request(body, ending="generateContent"):
    return model_request(Request.of_json("POST", f"/v1beta/models/m:{ending}", body))


@pytest.mark.parametrize("api", [GEMINI, BEDROCK, OLLAMA])
def test_a_stream_cut_at_any_byte_is_never_taken_for_a_whole_reply(api):
    whole = wire.streamed(stream_of(api, wire.body(api, "Héllo", CALLS)), api=api)
    for size in range(len(whole.body)):
        reply = read_reply(
            ModelCall(api, {}, Response(200, whole.headers, whole.body[:size], True))
        )
        assert reply.unfinished or reply.tool_calls == tuple(ToolCall(*call) for call in CALLS)


@pytest.mark.parametrize(
    ("api", "event"),
    [
        (GEMINI, Event("", {"error": {"code": 503, "message": "Overloaded"}})),
        (BEDROCK, Event("throttlingException", {"message": "Overloaded"})),
        (OLLAMA, Event("", {"error": "Overloaded"})),
    ],
)
def test_an_error_inside_a_stream_is_kept(api, event):
    events = [stream_of(api, wire.body(api, "Hi", CALLS))[0], event]
    asked = wire.request(api, [], stream=True)
    step = ModelStep(ModelCall(api, asked, wire.streamed(events, api=api)))
    (run,) = read_cassette(cassette_data(Cassette([Recording([step])]))).runs
    assert read_reply(run.steps[0].call).error == "Overloaded"


@pytest.mark.parametrize(
    ("api", "piece"),
    [
        (GEMINI, lambda text: gemini_chunk({"text": text})),
        (BEDROCK, bedrock_text),
        (OLLAMA, lambda text: ollama_line(content=text)),
    ],
)
def test_a_secret_in_two_pieces_of_a_broken_stream_is_scrubbed(api, piece):
    def scrub(value):
        return json.loads(json.dumps(value).replace("hunter2", "***"))

    first, second = piece("It is hun"), piece("ter2.")
    second.data["counter"] = 2  # So that the two events are not simply merged.
    call = ModelCall(api, {}, wire.streamed([first, second], cut=True, api=api))
    assert read_reply(scrubbed_call(call, scrub)).text == "It is ***."


def test_botocore_reads_the_frames_and_their_errors():
    eventstream = pytest.importorskip("botocore.eventstream")
    events = [bedrock_text("Hé"), Event("validationException", {"message": "No"})]
    buffer = eventstream.EventStreamBuffer()
    buffer.add_data(AWS_EVENTS.encode(events))
    text, failure = buffer
    assert (text.headers[":event-type"], json.loads(text.payload)) == events[0]
    assert failure.headers[":message-type"] == "exception"
    assert (failure.headers[":exception-type"], json.loads(failure.payload)) == events[1]


def test_a_url_is_replaced_inside_frames_without_breaking_them():
    stored = AWS_EVENTS.response([bedrock_text("See http://config.invalid/a")])
    aliases = Aliases({"http://config.invalid": "https://config.example.com/v1"})
    replayed = with_aliases(BEDROCK, stored, aliases)
    assert AWS_EVENTS.parse(replayed.body) == [bedrock_text("See https://config.example.com/v1/a")]


def test_a_damaged_frame_ends_the_stream():
    frames = bytearray(AWS_EVENTS.encode([bedrock_text("a"), bedrock_text("b")]))
    frames[-8] ^= 1
    assert AWS_EVENTS.parse(bytes(frames)) == [bedrock_text("a")]


def test_vertex_may_stream_a_calls_arguments():
    def piece(path, **value):
        arguments = [{"jsonPath": path, **value}]
        return gemini_chunk({"functionCall": {"partialArgs": arguments, "willContinue": True}})

    events = [
        gemini_chunk({"functionCall": {"name": "create", "willContinue": True}}),
        piece("$.name", stringValue="bil", willContinue=True),
        piece("$.name", stringValue="ling"),
        piece("$.limits[0].size", numberValue=60),
        piece("$['a.b']", nullValue=None),
        gemini_chunk({"functionCall": {}}, finishReason="STOP"),
    ]
    args = {"name": "billing", "limits": [{"size": 60}], "a.b": None}
    assert read(GEMINI, events).tool_calls == (ToolCall("", "create", args),)
    assert read(GEMINI, events[:2], cut=True).tool_calls[0].incomplete
    assert whole_body(GEMINI, events) is None


def test_gemini_calls_are_replayed_in_the_chunks_in_which_they_came():
    a, b = ({"functionCall": {"name": name, "args": {}}} for name in "ab")
    together = [gemini_chunk(a, b, finishReason="STOP")]
    apart = [gemini_chunk(a), gemini_chunk(b), gemini_chunk({"text": ""}, finishReason="STOP")]
    for events in (together, apart):
        assert stream_of(GEMINI, whole_body(GEMINI, events)) == events
    assert whole_body(GEMINI, [gemini_chunk(a), gemini_chunk(b, finishReason="STOP")]) is None


@pytest.mark.parametrize(
    ("body", "unfinished"),
    [
        ({"promptFeedback": {"blockReason": "OTHER"}}, "was filtered (OTHER)"),
        ({"candidates": [{"finishReason": 2}]}, "was cut off (MAX_TOKENS)"),
        ({"candidates": [{"finishReason": "NEW_REASON"}]}, "was discarded (NEW_REASON)"),
        ({"candidates": [{"finishReason": 1}]}, ""),
    ],
)
def test_gemini_endings(body, unfinished):
    assert read_reply(ModelCall(GEMINI, {}, Response.of_json(200, body))).unfinished == unfinished


def test_gemini_spellings_are_one_request_but_a_tools_own_keys_are_not():
    def call(key, args):
        return {"role": "model", "parts": [{key: {"name": "f", "args": args}}]}

    camel = {
        "systemInstruction": {"role": "user", "parts": [{"text": "Be brief."}]},
        "contents": [{"role": "user", "parts": [{"text": "Hi"}]}, call("functionCall", {"a_b": 1})],
        "tools": [{"functionDeclarations": [{"name": "f"}, {"name": "g"}]}],
    }
    snake = {
        "system_instruction": {"parts": {"text": "Be brief."}},
        "contents": [{"parts": {"text": "Hi"}}, call("function_call", {"a_b": 1})],
        "tools": [{"function_declarations": [{"name": name}]} for name in "fg"],
    }
    assert gemini_request(camel) == gemini_request(snake)
    snake["contents"][1] = call("function_call", {"aB": 1})
    assert gemini_request(camel) != gemini_request(snake)


def test_a_gemini_reply_is_replayed_in_the_framing_that_is_asked_for():
    body = {"contents": [{"parts": [{"text": "Hi"}]}]}
    api, asked, model = gemini_request(body, "streamGenerateContent?alt=sse")
    recorded = wire.streamed(stream_of(GEMINI, wire.body(GEMINI, "Hello")))
    replay = ModelReplay([ModelStep(ModelCall(api, asked, recorded, model))], Redactor())
    step = replay.answer(*gemini_request(body, "streamGenerateContent"))
    assert JSON_ARRAY.carries(step.call.response)
    assert (read_reply(step.call).text, replay.drift) == ("Hello", [])


@pytest.mark.parametrize("key", ["output", "result", "return_value"])
def test_geminis_wrapper_is_not_part_of_a_result(key):
    parts = [{"functionResponse": {"name": "f", "response": {key: "ok"}}}]
    assert tool_results(GEMINI, {"contents": [{"parts": parts}]})[0].content == "ok"


def test_the_same_call_twice_in_a_broken_stream_is_kept_twice():
    line = ollama_line(content="a", tool_calls=[{"function": {"name": "f", "arguments": {}}}])
    call = ModelCall(OLLAMA, {}, wire.streamed([line, line], api=OLLAMA))
    assert len(read_reply(scrubbed_call(call, Redactor().scrub)).tool_calls) == 2


def test_ollama_streams_unless_told_otherwise():
    def streams(**fields):
        body = {"model": "m", "messages": [], **fields}
        return model_request(Request.of_json("POST", "/api/chat", body))[1]["stream"]

    assert (streams(), streams(stream=False)) == (True, False)


def test_ollama_calls_may_come_on_several_lines():
    calls = [{"function": {"name": name, "arguments": args}} for _, name, args in CALLS]
    events = [*(ollama_line(tool_calls=[call]) for call in calls), ollama_line(done=True)]
    assert read(OLLAMA, events).tool_calls == tuple(ToolCall("", *call[1:]) for call in CALLS)
