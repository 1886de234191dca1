"""The built-in loop against a plain MCP server that redirects, pages and sends images."""

import json

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from tests.support.function_server import serving

IMAGE = "QUJD" * 20
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "plain", "version": "1"},
    },
    "tools/call": {
        "content": [
            {"type": "text", "text": "A chart."},
            {"type": "image", "mimeType": "image/png", "data": IMAGE},
            {"type": "audio", "mimeType": "audio/wav", "data": "UklGRg=="},
        ]
    },
}


def answer(request):
    if request.path == "/mcp":
        return Response(307, {"location": "/mounted/mcp/"})
    message = json.loads(request.body or "{}")
    if "id" not in message:
        return Response(202)
    reply = {"error": {"code": -32601, "message": "Method not found"}}
    if message["method"] == "tools/list":
        name = "show" if "cursor" in (message.get("params") or {}) else "other"
        tool = {"name": name, "inputSchema": {"type": "object"}}
        reply = {"result": {"tools": [tool], "nextCursor": ""}}
    elif message["method"] in RESULTS:
        reply = {"result": RESULTS[message["method"]]}
    return Response.of_json(200, {"jsonrpc": "2.0", "id": message["id"], **reply})


@pytest.mark.parametrize(
    ("provider", "image_part"),
    [("openai", "image_url"), ("openai-responses", "input_image"), ("anthropic", "image")],
)
def test_it_records_and_replays_with_no_variable_set(workspace, model_server, provider, image_part):
    model_server.script = lambda chat: "Done." if len(chat.messages) > 1 else Call("show", {})
    suite = {"name": "s", "model": f"{provider}:m", "tools": [{"mcp": {"url": "${MCP_URL}"}}]}
    case = {"name": "a", "user": "Show", "expect": {"calls": ["show"]}}
    workspace.write("replayeval.yaml", {**suite, "cases": [case]})
    with serving(answer) as url:
        workspace.live = {**model_server.env, "MCP_URL": f"{url}/mcp"}
        assert (recorded := workspace.record()).code == 0, recorded
    assert (replayed := workspace.run()).code == 0, replayed

    told = json.dumps(model_server.requests[-1])
    assert f'"type": "{image_part}"' in told and told.count(IMAGE) == 1
    assert "A chart.\\n[audio/wav content, which cannot be shown]" in told
