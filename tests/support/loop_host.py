"""The least that the built-in loop needs around it, for tests that do not run a whole case."""

import contextlib

from replayeval.runner.agents import loop_sdk
from replayeval.runner.agents.loop import Loop, LoopSettings
from replayeval.runner.agents.tools import load_tools
from replayeval.runner.case import workers

MODELS = ["openai:gpt-test", "openai-responses:gpt-test", "anthropic:claude-test"]


class Host:
    """Replays by asking the scripted server, unless it was given recorded `answers`."""

    wait = staticmethod(workers.wait)

    def __init__(self, directory=None, case_server=None, answers=None):
        self.directory, self._case_server, self._answers = directory, case_server, answers
        self.bodies, self.calls, self.closers = [], [], []

    def replay(self, api, body):
        self.bodies.append(body)
        return self._answers.pop(0) if self._answers else loop_sdk.send(api, body)

    def calling(self, call):
        self.calls.append(call)
        return contextlib.nullcontext()

    def at_close(self, callback):
        self.closers.append(callback)

    def subprocess_server(self):
        return self._case_server


def converse(tools, *, model=MODELS[0], messages=None, host=None, **settings):
    messages = messages or [{"role": "user", "content": "Go"}]
    loop = Loop(LoopSettings(model, **settings), load_tools(tools), host or Host())
    with contextlib.closing(loop):
        return loop.reply_to(messages)
