import copy
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from replayeval.cassette.recording import HttpStep, ModelStep
from replayeval.cassette.replay import ModelReplay
from replayeval.cassette.steps import collapse_retries, scrubbed_call
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.secrets.redaction import Redactor
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, ModelCall
from replayeval.providers.events import Event
from replayeval.providers.replies import read_reply
from tests.cassette.recordings import stored
from tests.support import wire

every_api = pytest.mark.parametrize("api", wire.APIS)


def drift(steps, bodies, volatile=()):
    replay = ModelReplay(steps, Redactor(), [re.compile(pattern) for pattern in volatile])
    for body in bodies:
        assert replay.answer(steps[0].call.api, body)
    return [(d.turn, c.describe("recorded", "sent")) for d in replay.drift for c in d.differences]


def requests(steps, *swaps):
    text = json.dumps([step.call.request for step in steps])
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return json.loads(text)


def failed(step, response):
    return replace(step, call=replace(step.call, response=response))


@every_api
@pytest.mark.parametrize(
    ("old", "new", "turn", "ending"),
    [
        ("Be brief.", "Be kind.", 1, ': recorded "Be brief.", sent "Be kind."'),
        ('"model": "m"', '"model": "n"', 1, 'model: recorded "m", sent "n"'),
        ('"auto"', '"none"', 1, 'tool_choice: recorded "auto", sent "none"'),
        ('"default": 1', '"default": true', 1, "size.default: recorded 1, sent true"),
        (r"\"size\": 60", r"\"size\": \"60\"", 2, '.size: recorded 60, sent "60"'),
        (r"\"on\": true", r"\"on\": 1", 2, ".on: recorded true, sent 1"),
        (r"\"on\": true", r"\"on\": true, \"id\": null", 2, ".id: recorded nothing, sent null"),
        ("missing", "found", 2, ': recorded "missing", sent "found"'),
    ],
)
def test_a_difference_is_reported_once_with_both_values(tmp_path, api, old, new, turn, ending):
    steps = wire.conversation(api, tool_choice="auto")
    found = drift(stored(tmp_path, steps), requests(steps, (old, new)))
    assert [(number, line.endswith(ending)) for number, line in found] == [(turn, True)] * (
        2 if "default" in old else 1  # Both tools share that schema.
    )


@every_api
def test_spelling_and_transport_are_not_drift(tmp_path, api):
    steps = wire.conversation(api, user="someone")
    sent = requests(
        steps,
        (r"{\"on\": true, \"size\": 60}", r"{\"size\":60.0,\n\"on\":true}"),
        (
            '"Create billing"',
            '[{"type": "text", "text": "Create billing", "cache_control": {"a": 1}}]',
        ),
        ('"user": "someone"', '"metadata": {"trace": 1}, "temperature": null'),
    )
    assert drift(stored(tmp_path, steps), sent) == []


@pytest.mark.parametrize(
    ("tools", "start"),
    [
        (["read"], "tools[0]: recorded {"),
        (["new", "create", "read"], "tools[0]: recorded nothing"),
        (["create", "get"], 'tools[1].name: recorded "read", sent "get"'),
        (["read", "create"], 'tools: recorded ["create","read"], sent ["read","create"]'),
    ],
)
def test_one_changed_tool_is_one_difference(tools, start):
    steps = wire.conversation(ANTHROPIC)
    ((_, line),) = drift(steps, requests(wire.conversation(ANTHROPIC, tools=tools)))
    assert line.startswith(start)


def test_one_more_message_is_one_difference():
    steps = wire.conversation(CHAT)
    sent = requests(
        steps, ('{"role": "user"', '{"role": "user", "content": "Hi"}, {"role": "user"')
    )
    assert [line[:29] for _, line in drift(steps, sent)] == ["messages[1]: recorded nothing"]


@every_api
def test_made_up_ids_map_one_to_one_and_results_may_come_in_any_order(api):
    def asked(first, second, *results):
        calls = [(first, "read", {"name": "x"}), (second, "read", {"name": "y"})]
        return wire.request(api, wire.said(api, "", calls) + wire.results(api, *results))

    steps = [wire.step(api, asked("p", "q", ("p", "X"), ("q", "Y")), "Done")]
    assert drift(steps, [asked("r", "s", ("s", "Y"), ("r", "X"))]) == []
    assert drift(steps, [asked("q", "p", ("q", "X"), ("p", "Y"))]) == []
    assert drift(steps, [asked("r", "s", ("s", "X"), ("r", "Y"))])
    assert drift(steps, [asked("r", "r", ("r", "X"), ("r", "Y"))])
    assert drift(steps, [asked("r", "s", ("r", "X"), ("t", "Y"))])


def test_ids_inside_results_and_ids_from_the_provider_are_not_mapped():
    steps = wire.conversation(CHAT, result=[{"id": "one"}])
    assert drift(steps, requests(steps, ("one", "two")))

    def results(*pairs):
        return wire.request(RESPONSES, wire.results(RESPONSES, *pairs), previous_response_id="r")

    steps = [
        wire.conversation(RESPONSES)[0],
        wire.step(RESPONSES, results(("a1", "X"), ("b1", "Y"))),
    ]
    first = steps[0].call.request
    assert drift(steps, [first, results(("b1", "Y"), ("a1", "X"))]) == []
    assert drift(steps, [first, results(("b1", "X"), ("a1", "Y"))])


@pytest.mark.parametrize("pattern", [r'"took": \d+', r'"took":\d+', r"\b\d{3}\b"])
def test_volatile_text_is_masked_and_nothing_else_is(tmp_path, pattern):
    def steps(day, took, size=60):
        return wire.conversation(CHAT, system=f"It is {day}.", result={"took": took, "size": size})

    recorded, volatile = stored(tmp_path, steps("2026-01-01", 123)), [r"\d{4}-\d\d-\d\d", pattern]
    assert drift(recorded, requests(steps("2027-02-03", 456)), volatile) == []
    assert len(drift(recorded, requests(steps("2027-02-03", 456, 61)), volatile)) == 1
    assert len(drift(recorded, requests(steps("2027-02-03", 456)))) == 2


def test_secrets_are_compared_by_placeholder_and_never_shown():
    def steps(password):
        return wire.conversation(
            CHAT, system=f"Use {password} to log in.", result={"password": password}
        )

    redactor = Redactor()
    redactor.notice({"password": "hunter2hunter2"})
    recorded = [
        replace(s, call=scrubbed_call(s.call, redactor.scrub)) for s in steps("hunter2hunter2")
    ]
    assert drift(recorded, requests(steps("hunter2hunter2"))) == []
    found = drift(recorded, requests(steps("swordfish1234")))
    line = next(line for _, line in found if "password" in line)
    assert "swordfish" not in str(found)
    assert re.search(r'password: recorded "redacted-\w+", sent "redacted-\w+"', line)


@pytest.mark.parametrize("system", ["Be brief.", "Changed."])
def test_concurrent_requests_match_by_content(system):
    steps = [wire.step(CHAT, wire.request(CHAT, wire.user(f"Q{n}")), f"A{n}") for n in range(40)]
    replay = ModelReplay(steps, Redactor())

    def ask(number):
        step = replay.answer(CHAT, wire.request(CHAT, wire.user(f"Q{number}"), system))
        return read_reply(step.call).text

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(39, -1, -1))) == [f"A{n}" for n in range(39, -1, -1)]
    assert (len(replay.drift), replay.unused) == (system == "Changed.", 0)


def test_each_step_answers_once():
    asked = wire.request(CHAT, wire.user("Roll"))
    replay = ModelReplay([wire.step(CHAT, asked, text) for text in "12"], Redactor())
    assert (read_reply(replay.answer(CHAT, asked).call).text, replay.unused) == ("1", 1)
    assert read_reply(replay.answer(CHAT, asked).call).text == "2"
    assert replay.answer(CHAT, asked) is None


def test_another_api_or_deployment_is_drift():
    steps = wire.conversation(CHAT)
    replay = ModelReplay(steps, Redactor())
    assert replay.answer(ANTHROPIC, wire.request(ANTHROPIC, [])) is None
    assert replay.answer(CHAT, steps[0].call.request, "eu")
    assert [d.differences[0].path for d in replay.drift] == [("api",), ("deployment",)]


@every_api
@pytest.mark.parametrize("stream", [False, True])
def test_an_agent_may_start_or_stop_streaming(api, stream):
    (step, *_) = wire.conversation(api, stream=not stream)
    replay = ModelReplay([step], Redactor())
    call = replay.answer(api, {**step.call.request, "stream": stream}).call
    assert (wire.is_stream(call.response), replay.drift) == (stream, [])
    assert read_reply(call).tool_calls == read_reply(step.call).tool_calls


def test_retries_collapse_into_the_last_try():
    first, second, _ = wire.conversation(CHAT)
    other = HttpStep(Request("GET", "http://x.test/"), Response(500))
    refused, down = failed(first, Response(400)), failed(second, Response(503))
    tries = [failed(first, Response(429)), failed(first, NoResponse("timeout"))]
    assert collapse_retries([refused, *tries, other, first, down, down]) == [
        refused,
        other,
        first,
        down,
    ]


def test_a_last_failure_answers_the_clients_retries_without_a_wait():
    first, second, _ = wire.conversation(CHAT)
    replay = ModelReplay(
        [failed(first, NoResponse("timeout")), failed(second, Response(500))], Redactor()
    )
    answers = [replay.answer(CHAT, copy.deepcopy(first.call.request)) for _ in range(3)]
    assert [step.call.response for step in answers] == [NoResponse("timeout")] * 3
    assert replay.answer(CHAT, second.call.request).call.response.headers == {
        "x-should-retry": "false"
    }
    assert replay.drift == []
    assert not all(replay.answer(CHAT, first.call.request) for _ in range(100))


def test_a_failure_that_an_import_kept_lets_the_client_try_again():
    first = wire.conversation(CHAT)[0]
    replay = ModelReplay([failed(first, Response(429, {"retry-after": "9"})), first], Redactor())
    assert replay.answer(CHAT, first.call.request).call.response.headers["retry-after-ms"] == "1"
    assert replay.answer(CHAT, first.call.request) == first


@pytest.mark.parametrize("ending", ["[DONE]", {"error": {"message": "Busy"}}])
def test_a_secret_split_between_interleaved_deltas_is_scrubbed(tmp_path, ending):
    def piece(index, text, **more):
        call = {"index": index, "function": {"arguments": text, **more}}
        return Event("", {"choices": [{"index": 0, "delta": {"tool_calls": [call]}}]})

    events = [piece(0, '{"a":"tok-qqq', name="f"), piece(1, "{}", name="g"), piece(0, 'zzz123"}')]
    response = replace(wire.streamed([*events, Event("", ending)]), headers={"set-cookie": "a=qqq"})
    call = scrubbed_call(
        ModelCall(CHAT, {"messages": []}, response), Redactor({"KEY": "tok-qqqzzz123"}).scrub
    )
    (step,) = stored(tmp_path, [ModelStep(call)])
    assert read_reply(step.call).tool_calls[0].args == {"a": "redacted-var-KEY"}
    assert not re.search("qqq|zzz", (tmp_path / "case.yaml").read_text())


def test_json_in_any_text_compares_by_structure():
    def asked(text):
        return wire.request(CHAT, wire.user(text))

    steps = [wire.step(CHAT, asked('{"a": 1, "b": "[2]"}'))]
    assert drift(steps, [asked('{"b":"[ 2 ]","a":1}')]) == []
    assert drift(steps, [asked('{"a": 1, "b": [2]}')]) == [
        (1, 'messages[1].content.b: recorded "[2]", sent [2]')
    ]
