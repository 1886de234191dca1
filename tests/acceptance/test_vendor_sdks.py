"""Agents on the SDKs of Google, Amazon and Ollama, against a scripted model on loopback."""

import json
import textwrap

import pytest

from replayeval.core.http import Request
from replayeval.core.http_format import request_data, response_data
from tests.support import vendor_model
from tests.support.function_server import serving
from tests.support.projects import CONFIGURE, rest_suite

HEAD = """
import json, os
from tools import configure, get

URL, STREAMS, SYSTEM = os.environ["MODEL_URL"], {streams}, "Manage configs."
TOOLS = {{"get": get, "configure": configure}}
"""
GOOGLE = """
    from google import genai

    client = genai.Client(vertexai=VERTEX, http_options={"base_url": URL})

    def run(messages):
        config = {"system_instruction": SYSTEM, "tools": [get, configure]}
        chat = client.chats.create(model="gemini-test", config=config)
        if not STREAMS:
            return chat.send_message(messages[-1]["content"]).text
        chunks = chat.send_message_stream(messages[-1]["content"])
        return "".join(part.text or "" for chunk in chunks for part in chunk.parts)
"""
BOTO3 = """
    import boto3

    client = boto3.Session().client("bedrock-runtime", "us-east-1", endpoint_url=URL)
    SPECS = [{"toolSpec": {"name": name, "inputSchema": {"json": {}}}} for name in TOOLS]

    def ask(**request):
        if not STREAMS:
            return client.converse(**request)["output"]["message"]["content"][0]
        use, text = None, ""
        for event in client.converse_stream(**request)["stream"]:
            use = use or event.get("contentBlockStart", {}).get("start", {}).get("toolUse")
            delta = event.get("contentBlockDelta", {}).get("delta", {})
            text += delta.get("text") or delta.get("toolUse", {}).get("input", "")
        return {"toolUse": use | {"input": json.loads(text)}} if use else {"text": text}

    def run(messages):
        history = [{"role": "user", "content": [{"text": messages[-1]["content"]}]}]
        setup = {"modelId": "nova-test:0", "system": [{"text": SYSTEM}]}
        while "text" not in (block := ask(**setup, messages=history, toolConfig={"tools": SPECS})):
            use = block["toolUse"]
            content = [{"json": TOOLS[use["name"]](**use["input"])}]
            result = {"toolResult": {"toolUseId": use["toolUseId"], "content": content}}
            history += [{"role": "assistant", "content": [block]}]
            history += [{"role": "user", "content": [result]}]
        return block["text"]
"""
CLAUDE_ON_BEDROCK = """
    import anthropic

    client = anthropic.AnthropicBedrock(aws_region="us-east-1", base_url=URL)
    SCHEMAS = [{"name": name, "input_schema": {"type": "object"}} for name in TOOLS]

    def ask(**request):
        if not STREAMS:
            return client.messages.create(**request).content[0]
        with client.messages.stream(**request) as stream:
            return stream.get_final_message().content[0]

    def run(messages):
        setup = {"model": "claude-test", "system": SYSTEM, "max_tokens": 99, "tools": SCHEMAS}
        while (block := ask(**setup, messages=messages)).type == "tool_use":
            content = json.dumps(TOOLS[block.name](**block.input))
            result = {"type": "tool_result", "tool_use_id": block.id, "content": content}
            messages += [{"role": "assistant", "content": [block]}]
            messages += [{"role": "user", "content": [result]}]
        return block.text
"""
OLLAMA = """
    import ollama

    client = ollama.Client(URL)

    def run(messages):
        messages = [{"role": "system", "content": SYSTEM}, *messages]
        while True:
            answer = client.chat("llama-test", messages, tools=[get, configure], stream=STREAMS)
            pieces = [each.message for each in (answer if STREAMS else [answer])]
            text = "".join(piece.content for piece in pieces)
            if not (calls := [call for piece in pieces for call in piece.tool_calls or ()]):
                return text
            messages.append({"role": "assistant", "content": text, "tool_calls": calls})
            for call in calls:
                name = call.function.name
                result = json.dumps(TOOLS[name](**call.function.arguments))
                messages.append({"role": "tool", "tool_name": name, "content": result})
"""
# Each agent's code, its model's label, and the field in which a changed prompt shows.
AGENTS = {
    "gemini": (GOOGLE.replace("VERTEX", "False"), "gemini:gemini-test", "systemInstruction"),
    "vertex": (GOOGLE.replace("VERTEX", "True"), "gemini:gemini-test", "systemInstruction"),
    "bedrock": (BOTO3, "bedrock:nova-test:0", "system"),
    "claude-on-bedrock": (CLAUDE_ON_BEDROCK, "anthropic:claude-test", "system"),
    "ollama": (OLLAMA, "ollama:llama-test", "messages[0].content"),
}
KEYS = {
    "GOOGLE_API_KEY": "planted-google-key-7f3a",
    "AWS_ACCESS_KEY_ID": "AKIAPLANTEDPLANTED00",
    "AWS_SECRET_ACCESS_KEY": "planted-aws-secret-91c2",
}
NO_METADATA = "AWS_EC2_METADATA_DISABLED=true"
CASSETTE = "cassettes/demo/configure.yaml"


@pytest.fixture
def project(rest_project):
    expect = {**CONFIGURE["expect"], "reply": {"$contains": vendor_model.REPLY}}
    expect["calls"] = [{"name": "get", "returns": {"status": 200}}, *expect["calls"]]
    case = {**CONFIGURE, "expect": expect}
    suite = rest_suite(case, agent="agent.py:run", env=["MODEL_URL", NO_METADATA])
    rest_project.write("replayeval.yaml", suite)
    with serving(vendor_model.answer) as url:
        rest_project.live |= {"MODEL_URL": url, **KEYS}
        yield rest_project


def write_agent(project, name, streams):
    project.write("agent.py", HEAD.format(streams=streams) + textwrap.dedent(AGENTS[name][0]))


@pytest.mark.parametrize("streams", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_records_replays_and_drifts_by_field(project, name, streams):
    _, label, prompt_field = AGENTS[name]
    write_agent(project, name, streams)
    recorded = project.record()
    assert recorded.verdicts == {"configure": "pass"}, recorded
    text = project.read(CASSETTE)
    assert "events:" not in text and "base64" not in text
    assert not any(key in text for key in KEYS.values())

    replayed = project.run()
    assert replayed.verdicts == {"configure": "pass"}, replayed
    (run,) = replayed.cases["configure"]["runs"]
    assert (run["model"], run["system"], run["input_tokens"]) == (label, "Manage configs.", 60)
    assert project.record("--force").cases["configure"]["recording"] == "unchanged"

    project.edit("agent.py", "Manage configs.", "Mind configs.")
    drifted = project.run()
    assert drifted.verdicts == {"configure": "stale"}
    assert f'{prompt_field}: recorded "Manage configs.", sent "Mind configs."' in drifted.output


@pytest.mark.parametrize("name", ["gemini", "bedrock", "ollama"])
def test_a_call_fails_calls_none_and_a_changed_result_is_stale(project, name):
    write_agent(project, name, streams=False)
    assert project.record().code == 0
    project.edit("tools.py", '"status": response.status_code', '"status": 200, "cached": False')
    assert "cached: recorded nothing, sent false" in project.run().output
    suite = project.load("replayeval.yaml")
    suite["cases"][0]["expect"] = {"calls": []}
    project.write("replayeval.yaml", suite)
    assert project.run().verdicts == {"configure": "fail"}


def test_model_calls_that_were_stored_as_plain_http_still_replay(workspace):
    request = Request.of_json(
        "POST", "http://model.invalid/api/chat", {"model": "m", "messages": []}
    )
    step = request_data(request) | response_data(vendor_model.answer(request))
    workspace.write("cassettes/old/a.yaml", {"format": 1, "runs": [{"steps": [{"http": step}]}]})
    post = f"httpx.post({request.url!r}, json={json.loads(request.body)})"
    workspace.write("agent.py", f"import httpx\ndef run(_): return {post}.text")
    case = {"name": "a", "user": "Hi", "expect": {"calls": ["get"]}}
    workspace.write("replayeval.yaml", {"name": "old", "agent": "agent.py:run", "cases": [case]})
    assert workspace.run().verdicts == {"a": "pass"}
