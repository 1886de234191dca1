"""A scripted server in place of the model providers."""

import pytest

from example.scripted_model import Call, ScriptedModel


@pytest.fixture
def model_server():
    """Set `.script` to choose the replies; `.env` points the SDKs here; `.requests` has bodies."""
    with ScriptedModel(lambda conversation: "Hello!") as server:
        yield server


def in_turn(*replies):
    """Return a script that gives these replies in order, starting over at each user message."""

    def script(conversation):
        answered = len(conversation.results)
        for reply in replies:
            parts = reply if isinstance(reply, list) else [reply]
            answered -= sum(isinstance(part, Call) for part in parts)
            if answered < 0:
                return reply
        return replies[-1]

    return script
