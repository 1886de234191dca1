"""Each sort of agent and tool records through the command, then replays with nothing to reach."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

from example.live import prepare_bucket
from example.script import script
from example.scripted_model import Call, ScriptedModel, Thinking
from tests.support.kinto import PASSWORD
from tests.support.model import in_turn
from tests.support.shared import ROOT


def record(workspace, replies, variables=()):
    """Record with a model server that is gone afterwards, and return its requests."""
    with ScriptedModel(replies) as model:
        workspace.live = {**model.env, **dict(variables)}
        assert (outcome := workspace.record()).code == 0, outcome.output
    return model.requests


def assert_replays(workspace, *options):
    assert (outcome := workspace.run(*options)).code == 0, outcome.output


def written(workspace):
    files = workspace.files()
    return b"".join(files[name] for name in files if name.startswith("cassettes/")).decode()


def copy_example(name, workspace, *, skip="cassettes"):
    skipped = shutil.ignore_patterns(skip, ".replayeval")
    shutil.copytree(ROOT / "example" / name, workspace.path, ignore=skipped, dirs_exist_ok=True)


@pytest.fixture
def kinto_env(kinto):
    return prepare_bucket(kinto.bucket_url, kinto.headers["Authorization"])


@pytest.mark.slow
def test_a_stdio_mcp_server_works_on_the_live_service_and_then_on_the_mock(
    workspace, kinto, kinto_env
):
    copy_example("mcp", workspace)
    before = kinto.snapshot()
    record(workspace, script, kinto_env)
    assert kinto.snapshot() == before
    assert "127.0.0.1" not in written(workspace)
    assert_replays(workspace)

    workspace.edit("server.py", '{"timeout": timeout}', '{"timeuot": timeout}')
    outcome = workspace.run("--case", "configure")
    assert "timeuot" in outcome.output
    assert outcome.verdicts == {"configure": "fail"}


# A server from before the stateless protocol: it has sessions, and answers in event streams.
SESSIONS_ONLY = """
import sys, uvicorn
from server import server

app = server.streamable_http_app()

async def without_discovery(scope, receive, send):
    if (b"mcp-method", b"server/discover") not in scope.get("headers", []):
        return await app(scope, receive, send)
    await send({"type": "http.response.start", "status": 400})
    await send({"type": "http.response.body"})

uvicorn.run(without_discovery, port=int(sys.argv[1]), log_level="error")
"""
OVER_HTTP = """
name: over-http
model: anthropic:claude-test
tools:
  - mcp: {url: "${MCP_URL}", headers: {Authorization: "Bearer ${MCP_TOKEN}"}}
cases:
  - name: create
    user: Create billing
    expect:
      calls: [{name: create_config, args: {name: billing}, returns: {id: billing}}]
"""


@contextlib.contextmanager
def serving(program, env):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, program, str(port)], env={**os.environ, **env}
    ) as process:
        try:
            for _ in range(1200):
                with socket.socket() as probe:
                    if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("program", "handshake"), [("server.py", "server/discover"), ("old.py", "initialize")]
)
def test_an_http_mcp_server_is_replayed_once_it_is_gone(workspace, kinto_env, program, handshake):
    copy_example("mcp", workspace)
    workspace.write("old.py", SESSIONS_ONLY)
    workspace.write("replayeval.yaml", OVER_HTTP)
    with serving(workspace.path / program, kinto_env) as url:
        record(workspace, script, {"MCP_URL": url, "MCP_TOKEN": "planted-mcp-7Hq2"})
    assert f"method: {handshake}" in written(workspace)
    assert "planted" not in written(workspace)
    assert_replays(workspace)


SCHEMAS_ONLY = """
name: schemas
model: openai-responses:gpt-test
tools:
  - name: book
    parameters:
      type: object
      properties: {city: {type: string}, nights: {type: integer, default: 1}}
cases:
  - name: book
    user: A room in Oslo
    expect:
      calls: [{name: book, args: {city: Oslo, nights: 1}}]
"""


def test_tools_with_only_a_schema_judge_the_choice_of_call(workspace):
    workspace.write("replayeval.yaml", SCHEMAS_ONLY)
    assert len(record(workspace, in_turn(Call("book", {"city": "Oslo"})))) == 1
    assert_replays(workspace)
    workspace.edit("replayeval.yaml", "city: Oslo", "city: Bergen")
    assert workspace.run().verdicts == {"book": "fail"}


TRACKS = """
tracks:
  responses: {agent: "variants.py:responses"}
  responses-streamed: {agent: "variants.py:responses_streamed"}
  chat: {agent: "variants.py:chat"}
  chat-streamed: {agent: "variants.py:chat_streamed"}
  anthropic: {agent: "variants.py:anthropic"}
  anthropic-streamed: {agent: "variants.py:anthropic_streamed"}
"""
VARIANTS = """
from agent import configure, create_config, get_config
from pydantic_ai import Agent
from pydantic_ai.capabilities import ProcessEventStream

async def listen(context, events):
    async for _ in events:
        pass

def both(model):
    # With its default limit on tokens, pydantic-ai always streams from Anthropic.
    same = {"tools": [get_config, create_config, configure], "model_settings": {"max_tokens": 999}}
    streaming = [ProcessEventStream(listen)]
    return Agent(model, **same), Agent(model, **same, capabilities=streaming)

responses, responses_streamed = both("openai-responses:gpt-6.1-terra")
chat, chat_streamed = both("openai-chat:gpt-test")
anthropic, anthropic_streamed = both("anthropic:claude-sonnet-4-6")
"""


def test_pydantic_ai_agents_replay_on_each_api_streamed_and_not(workspace, kinto, kinto_env):
    copy_example("pydantic_ai", workspace)
    workspace.write("variants.py", VARIANTS)
    workspace.edit("replayeval.yaml", "\nservices:", TRACKS + "services:")
    before = kinto.snapshot()
    requests = record(workspace, lambda c: [Thinking("Let me see."), script(c)], kinto_env)
    assert sum(bool(body.get("stream")) for body in requests) == len(requests) / 2 == 15
    assert kinto.snapshot() == before
    assert PASSWORD not in written(workspace)
    assert_replays(workspace)


@pytest.mark.parametrize("name", ["mcp", "pydantic_ai"])
def test_the_shipped_cassettes_pass(workspace, name):
    copy_example(name, workspace, skip="__pycache__")
    # A newer release of either library may word its requests differently.
    assert_replays(workspace, "--allow-stale")
