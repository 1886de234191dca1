"""The savings in other libraries change no result."""

import asyncio
import datetime
from typing import Annotated

import httpx
import pytest
from openai._types import omit
from openai._utils import PropertyInfo, _transform
from openai.types.chat import ChatCompletionMessage
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Chat
from typing_extensions import TypedDict

from replayeval.traffic.interception import intercept


class Card(TypedDict, total=False):
    card_id: Annotated[str, PropertyInfo(alias="cardID")]


class Wallet(TypedDict):
    cards: list[Card | str]


class Diary(TypedDict):
    days: list[Annotated[datetime.date, PropertyInfo(format="iso8601")]]


USER = {"role": "user", "content": [{"type": "text", "text": "Hi"}]}
TOOL = {"type": "function", "function": {"name": "f", "parameters": {"type": "object"}}}
ANSWER = ChatCompletionMessage(role="assistant", content="Hello")


@pytest.mark.parametrize(
    ("data", "declared"),
    [
        ({"messages": [USER], "model": "m", "seed": omit, "tools": [TOOL], "n": None}, Chat),
        ({"tools": [TOOL], "messages": [USER, ANSWER]}, Chat),
        ({"messages": [{**USER, "name": omit}], "tools": (TOOL,)}, Chat),
        ({"cards": [{"card_id": "7"}]}, Wallet),
        ({"days": [datetime.date(2030, 1, 2), "today"]}, Diary),
    ],
)
def test_the_openai_sdk_builds_the_same_request(data, declared):
    with intercept(offline=True):
        expected = _transform.transform.__wrapped__(data, declared)
        plain = _transform.maybe_transform(data, declared)
        awaited = asyncio.run(_transform.async_maybe_transform(data, declared))
    assert repr(plain) == repr(awaited) == repr(expected)


def test_httpx_still_keeps_cookies_and_refuses_bad_urls():
    transport = httpx.MockTransport(lambda _: httpx.Response(200, headers={"SET-Cookie": "a=b"}))
    with intercept(offline=True), httpx.Client(transport=transport) as client:
        client.get("http://service.invalid/")
        assert client.cookies["a"] == "b"
        for _ in range(2):
            with pytest.raises(httpx.InvalidURL):
                client.get("http://service.invalid:port/")
