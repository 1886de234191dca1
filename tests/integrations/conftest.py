"""A user's project with a small agent, and pytest run in it."""

import contextlib
import io
import os
import re
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ET
from dataclasses import dataclass

import pytest

from example.scripted_model import Call
from tests.support.projects import rest_suite
from tests.support.shared import ROOT
from tests.support.workspace import BASICS

# No SDK, so that a new process starts quickly.
AGENT = """
    import json
    import os

    import httpx
    from tools import configure, create

    model = httpx.Client(base_url=os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1"))
    TOOLS = {"configure": configure, "create": create}


    def answer(question):
        messages = [
            {"role": "system", "content": "Manage configs."},
            {"role": "user", "content": question},
        ]
        while True:
            response = model.post("chat/completions", json={"model": "m", "messages": messages})
            messages.append(said := response.raise_for_status().json()["choices"][0]["message"])
            if not said.get("tool_calls"):
                return said["content"]
            for call in said["tool_calls"]:
                tool, arguments = call["function"]["name"], call["function"]["arguments"]
                result = json.dumps(TOOLS[tool](**json.loads(arguments)))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})


    def reply(messages):
        return answer(messages[-1]["content"])
"""


def script(chat):
    if "<Rubric>" in chat.user:
        return Call(chat.tools[0], {"reason": "It does.", "pass": True, "score": 1.0})
    if asked := re.fullmatch(r"Set (\w+)'s timeout to (\d+)", chat.user):
        call = Call("configure", {"name": asked[1], "timeout": int(asked[2])})
        return f"It is {asked[2]} now." if chat.results else call
    return "Hello!"


@dataclass
class Session:
    code: int
    output: str
    outcomes: dict
    """passed, failure, error or skipped, by test name."""


class Processes:
    """Runs Python in a workspace, with no variables but those given."""

    def __init__(self, workspace):
        self._workspace, self._path = workspace, workspace.path
        self._junit = workspace.path.with_name("junit.xml")

    def start(self, *arguments, env=None):
        return subprocess.Popen(
            [sys.executable, "-B", *arguments],
            cwd=self._path,
            env={**BASICS, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def python(self, *arguments, env=None):
        return self.finish(self.start(*arguments, env=env))

    def pytest(self, *arguments, env=None):
        """Run pytest in this process, which takes a tenth of the time."""
        # One takes over the process's files, and the other collects all our garbage five times.
        nested = ("-p", "no:faulthandler", "-p", "no:unraisableexception", "--capture=sys")
        with self._workspace.entered(env), contextlib.redirect_stdout(io.StringIO()) as output:
            code = pytest.main([*nested, *self._options(*arguments)])
        return self._session(code, output.getvalue())

    def pytest_process(self, *arguments, env=None):
        return self.python(*self.pytest_arguments(*arguments), env=env)

    def pytest_arguments(self, *arguments):
        return ["-m", "pytest", *self._options(*arguments)]

    def _options(self, *arguments):
        """Plugins are named, which spares loading all that happen to be installed."""
        self._junit.unlink(missing_ok=True)
        plugins = ["--disable-plugin-autoload", "-p", "replayeval", "-p", "no:cacheprovider"]
        plugins += ["-p", "xdist"] * ("-n" in arguments)
        files = [f"--junitxml={self._junit}", f"--basetemp={self._junit.with_name('temp')}"]
        return [*plugins, *files, "--assert=plain", "--strict-markers", *arguments]

    def interrupted(self, *arguments, when, by, env):
        """Signal the process and its workers, as a terminal does, once `when()` holds."""
        # A child inherits an ignored SIGINT, which is what a background job has.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        process = self.start(*arguments, env=env)
        signal.signal(signal.SIGINT, before)
        while process.poll() is None and not when():
            time.sleep(0.02)
        if process.poll() is None:
            os.killpg(process.pid, by)
        return self.finish(process)

    def finish(self, process):
        with process:
            try:
                output = process.communicate(timeout=240)[0]
            finally:
                process.kill()
        return self._session(process.returncode, output)

    def _session(self, code, output):
        print(output)  # Shown if the test fails.
        tests = ET.parse(self._junit).iter("testcase") if self._junit.exists() else ()
        return Session(code, output, {t.get("name"): _outcome(t) for t in tests})


def _outcome(test):
    return next((e.tag for e in test if e.tag in ("failure", "error", "skipped")), "passed")


@pytest.fixture
def processes(workspace):
    return Processes(workspace)


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def stop_signal(request):
    if not hasattr(os, "killpg"):
        pytest.skip("needs process groups")
    return request.param


@pytest.fixture
def project(rest_project, model_server):
    """Has agent.py, and a suite that only declares the service."""
    model_server.script = script
    rest_project.write("agent.py", AGENT)
    services = rest_suite()["services"]
    rest_project.write("replayeval.yaml", {"name": "demo", "services": services})
    return rest_project


@pytest.fixture
def write_examples(project):
    """Writes the files that a page of the docs shows."""

    def write(page):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        for name, content in re.findall(r"(?s)```(?:yaml|python)\n# (\S+)\n(.*?)```", text):
            project.write(name, content)

    return write
