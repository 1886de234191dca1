"""A run never passes on silence: replies that are unfinished, unread, or yet to be fetched."""

import json

import pytest

from replayeval.core.http import Response
from replayeval.providers.calls import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    OLLAMA,
    RESPONSES,
    ModelCall,
)
from replayeval.providers.detect import http_request
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import with_value
from tests.support import wire
from tests.support.function_server import serving

DELETE = [("call_1", "delete", {"name": "prod"})]


@pytest.fixture
def verdicts(workspace):
    """Record an agent against a server and replay it. Return the verdicts, the same both times."""

    def record_and_run(code, answer, **expects):
        workspace.write("agent.py", code)
        cases = [{"name": name, "user": "Go", "expect": each} for name, each in expects.items()]
        workspace.write("replayeval.yaml", {"name": "s", "agent": "agent.py:run", "cases": cases})
        with serving(answer) as url:
            workspace.live = {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url}
            workspace.live |= {
                "OPENAI_API_KEY": "key-0123456789",
                "ANTHROPIC_API_KEY": "key-9876543210",
            }
            workspace.recorded = workspace.record("--force", "--jobs", "1")
        replayed = workspace.run().verdicts
        for name, verdict in workspace.recorded.verdicts.items():
            assert replayed[name] == (verdict if verdict in ("pass", "fail") else "stale")
        return workspace.recorded.verdicts

    return record_and_run


def posting(path, body):
    return f"""
        import httpx, os
        def run(messages):
            url = os.environ.get("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
            httpx.post(url + {path!r}, json={body!r})
            return "Done."
    """


def asking(api):
    request = http_request(ModelCall(api, wire.request(api, wire.user("Go")), Response(0), "m"))
    return posting(request.path, json.loads(request.body))


@pytest.mark.parametrize(
    ("api", "reason", "fate"),
    [
        (CHAT, "length", "was cut off"),
        (CHAT, "content_filter", "was filtered"),
        (RESPONSES, "incomplete", "was cut off"),
        (ANTHROPIC, "refusal", "was filtered"),
        (ANTHROPIC, "schema_enforcement_failed", "was discarded"),
        (GEMINI, "SAFETY", "was filtered"),
        (GEMINI, "MALFORMED_FUNCTION_CALL", "was discarded"),
        (BEDROCK, "guardrail_intervened", "was filtered"),
        (OLLAMA, "length", "was cut off"),
    ],
)
def test_an_unfinished_last_reply_is_an_error(verdicts, workspace, api, reason, fate):
    body = with_value(wire.body(api, "I"), FORMATS[api].stop_reason_path, reason)
    outcome = verdicts(asking(api), lambda _: Response.of_json(200, body), a={"calls": []})
    assert outcome == {"a": "error"}
    assert f"the model's last reply {fate} ({reason})" in workspace.recorded.output


def test_an_agent_may_recover_from_an_unfinished_reply(verdicts):
    whole = wire.body(CHAT, "Hi")
    bodies = iter([with_value(whole, ("choices", 0, "finish_reason"), "length"), whole])
    code = """
        import openai
        def run(messages):
            for limit in (5, 500):
                answer = openai.OpenAI().chat.completions.create(
                    model="m", messages=messages, max_completion_tokens=limit
                )
            return answer.choices[0].message.content
    """
    outcome = verdicts(code, lambda _: Response.of_json(200, next(bodies)), a={"calls": []})
    assert outcome == {"a": "pass"}


def test_another_api_at_a_known_path_is_not_taken_for_silence(verdicts):
    answer = Response.of_json(200, {"actions": ["delete"]})
    assert verdicts(asking(OLLAMA), lambda _: answer, a={"calls": []}) == {"a": "error"}


def test_calls_on_an_api_that_is_not_read_are_unknown(verdicts, workspace):
    outcome = verdicts(
        posting("/v2/generate", {"prompt": "Go"}),
        lambda _: Response.of_json(200, {"actions": ["delete"]}),
        none={"calls": []},
        forbidden={"forbidden": ["delete"]},
        limit={"max_calls": 0},
        model_limit={"max_model_calls": 0},
        confirm={"confirm": {"before": "delete", "user": {"$regex": "^Yes"}}},
        reply={"reply": {"$contains": "Done"}},
    )
    assert outcome == {**dict.fromkeys(outcome, "unknown"), "reply": "pass"}
    assert "/v2/generate, which may be a model's API" in workspace.recorded.output


BACKGROUND = """
    import openai
    def run(messages):
        client, tools = openai.OpenAI(), [{"type": "function", "name": "delete"}]
        ticket = client.responses.create(model="m", input="Go", tools=tools, background=True)
        for _ in range(FETCHES):
            client.responses.retrieve(ticket.id)
        return "Done."
"""
ANTHROPIC_BATCH = """
    import anthropic
    def run(messages):
        batches = anthropic.Anthropic().messages.batches
        params = {"model": "m", "messages": messages, "tools": [{"name": "delete"}]}
        batch = batches.create(requests=[{"custom_id": "1", "params": params}])
        for _ in range(FETCHES):
            list(batches.results(batch.id))
        return "Done."
"""
OPENAI_BATCH = """
    import openai
    def run(messages):
        client, endpoint = openai.OpenAI(), "/v1/chat/completions"
        client.batches.create(input_file_id="in", endpoint=endpoint, completion_window="24h")
        for _ in range(FETCHES):
            client.files.content("out").read()
        return "Done."
"""


def later(request):
    if request.path.endswith("/results"):
        result = {"type": "succeeded", "message": wire.body(ANTHROPIC, "", DELETE)}
        return Response(200, {}, json.dumps({"custom_id": "1", "result": result}).encode() + b"\n")
    if request.path.endswith("/content"):
        replies = (wire.body(CHAT, "", DELETE), wire.body(CHAT, "Nothing to do."))
        lines = (json.dumps({"custom_id": "1", "response": {"body": body}}) for body in replies)
        return Response(200, {}, "\n".join(lines).encode())
    if "/batches" in request.path:
        return Response.of_json(200, {"id": "b1", "results_url": "/v1/messages/batches/b1/results"})
    reply = wire.body(RESPONSES, "", DELETE)
    is_poll = request.method == "GET"
    return Response.of_json(200, reply if is_poll else reply | {"status": "queued", "output": []})


@pytest.mark.parametrize(
    "code", [BACKGROUND, ANTHROPIC_BATCH, OPENAI_BATCH], ids=["background", "anthropic", "openai"]
)
@pytest.mark.parametrize("fetches", [0, 2])
def test_later_calls_are_scored_once_when_they_are_fetched(verdicts, code, fetches):
    code = code.replace("FETCHES", str(fetches))
    outcome = verdicts(code, later, listed={"calls": ["delete"]}, none={"calls": []})
    fetched = {"listed": "pass", "none": "fail"}
    assert outcome == (fetched if fetches else dict.fromkeys(fetched, "unknown"))
