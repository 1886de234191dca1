"""The providers' own SDKs, against a scripted server."""

import anthropic
import openai
import pytest

from example.scripted_model import ScriptedModel
from replayeval.core.http import NoResponse
from replayeval.traffic.interception import intercept
from replayeval.traffic.outcomes import Halt
from replayeval.traffic.scope import Scope
from tests.traffic.parts import Case

ASK = {"model": "scripted", "messages": [{"role": "user", "content": "Hey"}]}


def chat(url, _wait):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="k", max_retries=0) as sdk:
        return sdk.chat.completions.create(**ASK).choices[0].message.content


def chat_stream(url, wait):
    async def ask():
        async with openai.AsyncOpenAI(base_url=f"{url}/v1", api_key="k", max_retries=0) as sdk:
            events = await sdk.chat.completions.create(**ASK, stream=True)
            return "".join([c.delta.content or "" async for e in events for c in e.choices])

    return wait(ask())


def messages_stream(url, _wait):
    with (
        anthropic.Anthropic(base_url=url, api_key="k", max_retries=0) as sdk,
        sdk.messages.stream(**ASK, max_tokens=9) as stream,
    ):
        return stream.get_final_text()


def messages(url, wait):
    async def ask():
        async with anthropic.AsyncAnthropic(base_url=url, api_key="k", max_retries=0) as sdk:
            return (await sdk.messages.create(**ASK, max_tokens=9)).content[0].text

    return wait(ask())


@pytest.fixture(params=[chat, chat_stream, messages_stream, messages])
def ask(request, wait):
    return lambda url="https://model.invalid": request.param(url, wait)


def test_record_then_replay(ask):
    with ScriptedModel(lambda _: "Hello there") as model, Case(fenced=False) as live:
        assert ask(model.env["ANTHROPIC_BASE_URL"]) == "Hello there"
    assert [response.cut for response in live.recorded] == [False]
    with intercept(offline=True), Case(*live.recorded) as offline:
        assert ask() == "Hello there"
    assert offline.requests[0].body == live.requests[0].body
    assert offline.escapes == []


def test_a_timeout_is_the_sdks_own(ask):
    timeouts = (openai.APITimeoutError, anthropic.APITimeoutError)
    with intercept(offline=True), Case(NoResponse("timeout")), pytest.raises(timeouts):
        ask()


def test_halt_is_not_turned_into_a_connection_error(ask):
    def handler(_):
        raise Halt

    with intercept(offline=True), Scope(handler, pytest.fail, fenced=True), pytest.raises(Halt):
        ask()
