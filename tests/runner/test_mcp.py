import json
import os
import textwrap
import threading

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from replayeval.runner.agents.case_server import CaseServer
from replayeval.runner.agents.mcp_client import McpFailure
from replayeval.runner.case import workers
from tests.support.loop_host import Host, converse
from tests.support.model import in_turn, told

SERVICE = "http://config.invalid/v1"
SERVER = """
    import os, sys, time, urllib.request
    from mcp.server.mcpserver import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError

    server = MCPServer("test", log_level="ERROR")

    @server.tool(name="config.fetch")
    def fetch(link: str) -> str:
        urls = [link, sys.argv[1], os.environ["COPIED"], os.environ["CONFIG_URL"]]
        return " ".join(urllib.request.urlopen(url).url for url in urls)

    @server.tool()
    def refuse() -> str:
        raise ToolError("not today")

    @server.tool()
    def pid() -> int:
        return os.getpid()

    @server.tool()
    def hang() -> str:
        urllib.request.urlopen(f"{sys.argv[1]}/{os.getpid()}")
        time.sleep(60)

    @server.tool()
    def die() -> str:
        print("out of memory", file=sys.stderr, flush=True)
        os._exit(1)

    server.run()
"""
TOOLS = {"mcp": {"command": f"python server.py {SERVICE}", "env": {"COPIED": "${CONFIG_URL}"}}}


@pytest.fixture
def host(tmp_path):
    (tmp_path / "server.py").write_text(textwrap.dedent(SERVER))
    seen, reached = [], threading.Event()

    def handler(request):
        seen.append(request.url)
        reached.set()
        return Response.of_json(200, {})

    with CaseServer(handler, {"config": SERVICE}, {"CONFIG_URL": SERVICE}) as case_server:
        host = Host(tmp_path, case_server)
        host.seen, host.reached = seen, reached
        yield host


def assert_ended(pid):
    if os.name == "posix":  # Elsewhere, signal 0 is not a mere question.
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_stdio_server_reaches_only_the_case_and_ends_with_it(model, host):
    calls = [Call("config_fetch", {"link": SERVICE}), Call("refuse", {}), Call("pid", {})]
    model.script = in_turn(calls, told)
    fetched, refused, pid = json.loads(converse(TOOLS, host=host))
    assert fetched.split() == host.seen == [SERVICE] * 4
    assert "not today" in refused
    assert_ended(pid)


def test_a_server_that_hangs_ends_when_the_run_is_given_up(model, host):
    model.script = in_turn(Call("hang", {}), "Done")
    with pytest.raises(workers.Cancelled):
        workers.call(lambda: converse(TOOLS, host=host), timeout=120, cancelled=host.reached)
    for close in host.closers:
        close()
    assert_ended(int(host.seen[0].rpartition("/")[2]))


def test_a_server_that_dies_is_an_error_with_its_last_words(model, host):
    model.script = in_turn(Call("die", {}), "Done")
    with pytest.raises(McpFailure, match=r"(?s)python server\.py .* failed: .*out of memory"):
        converse(TOOLS, host=host)


@pytest.mark.parametrize(
    ("command", "message"),
    [("no-such-program", "no-such-program"), ("python missing.py", "can't open file")],
)
def test_a_server_that_does_not_start_is_an_error(model, host, command, message):
    with pytest.raises(McpFailure, match=message):
        converse({"mcp": {"command": command}}, host=host)
    assert model.requests == []
