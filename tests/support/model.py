"""A scripted server in place of the model providers."""

import json

import pytest

from example.scripted_model import Call, ScriptedModel


@pytest.fixture
def model_server():
    """Set `.script` to choose the replies; `.env` points the SDKs here; `.requests` has bodies."""
    with ScriptedModel(lambda conversation: "Hello!") as server:
        yield server


@pytest.fixture
def model(model_server, monkeypatch):
    """The same server, with this process's SDKs pointed at it."""
    for name, value in model_server.env.items():
        monkeypatch.setenv(name, value)
    return model_server


def told(conversation):
    """A reply that repeats the tool results, so that a test sees what the model saw."""
    return json.dumps(conversation.results)


def in_turn(*replies):
    """Return a script that gives these replies in order, starting over at each user message.

    A reply may itself be a script.
    """

    def script(conversation):
        answered = len(conversation.results)
        for reply in replies:
            parts = reply if isinstance(reply, list) else [reply]
            answered -= sum(isinstance(part, Call) for part in parts)
            if answered < 0:
                break
        return reply(conversation) if callable(reply) else reply

    return script
