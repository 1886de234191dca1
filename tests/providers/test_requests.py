import pytest

from replayeval.core.http import Request
from replayeval.core.jsontext import parsed_if_text
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES
from replayeval.providers.detect import model_request
from replayeval.providers.requests import tool_defaults, tool_results
from tests.support import wire

CHATTING = {"model": "m", "messages": []}


@pytest.mark.parametrize(
    ("url", "body", "api", "deployment"),
    [
        ("http://localhost:11434/v1/chat/completions", CHATTING, CHAT, ""),
        (
            "https://x.test/openai/deployments/my%20gpt/chat/completions?v=1",
            {"messages": []},
            CHAT,
            "my gpt",
        ),
        ("https://x.test/v1/responses/", {"model": "m", "input": "hi"}, RESPONSES, ""),
        ("https://x.test/v1/responses", {"prompt": {"id": "p"}}, RESPONSES, ""),
        ("https://x.test/v1/messages?beta=true", CHATTING, ANTHROPIC, ""),
        (
            "https://x.test/v1/models/c:rawPredict",
            {"anthropic_version": "v", "messages": []},
            ANTHROPIC,
            "c",
        ),
    ],
)
def test_a_model_call_is_known_by_path_and_shape(url, body, api, deployment):
    assert model_request(Request.of_json("POST", url, body)) == (api, body, deployment)


@pytest.mark.parametrize(
    "request_",
    [
        Request.of_json("POST", "https://chat.test/rooms/1/messages", {"messages": ["hi"]}),
        Request.of_json("POST", "https://forms.test/responses", {"input": "yes"}),
        Request.of_json("POST", "https://x.test/v1/messages/count_tokens", CHATTING),
        Request.of_json("PUT", "https://x.test/v1/chat/completions", CHATTING),
        Request.of_json("POST", "https://x.test/v1/chat/completions", [CHATTING]),
        Request("POST", "https://x.test/v1/chat/completions", {}, b"\xff"),
    ],
)
def test_other_traffic_is_not_a_model_call(request_):
    assert model_request(request_) is None


@pytest.mark.parametrize("api", wire.ALL_APIS)
def test_results_and_defaults(api):
    body = wire.conversation(api)[2].call.request
    assert [(id, parsed_if_text(text)) for id, text, *_ in tool_results(api, body)] == [
        ("a1", {"on": True, "size": 60}),
        ("b1", "missing"),
        ("c1", {"created": "billing"}),
    ]
    assert tool_defaults(api, body) == {"create": {"size": 1}, "read": {"size": 1}}
