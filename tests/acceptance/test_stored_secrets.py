"""Values in a store of secrets reach no file, and the case still replays.

Each preset's own mock, on loopback, stands in for the live service. Every value is made up.
"""

import base64
import json

import pytest

from example.scripted_model import Call
from replayeval.adapters import Address
from replayeval.core.http import Response
from replayeval.presets.aws_ssm import AwsSsm
from replayeval.presets.kubernetes import Kubernetes
from replayeval.presets.vault_kv2 import VaultKv2
from replayeval.traffic.loopback import LoopbackServer
from tests.presets.simulated import Simulated
from tests.support.model import in_turn, told

THEIRS = {
    "host": "marmalade.lighthouse",
    "code": "q7z",
    "file": json.dumps({"login": "quokka-parade"}),
    "env": "REGION=saffron-meadow\nZONE=walnut-harbour\n",
}
HIDDEN = ["marmalade", "q7z", "quokka", "saffron", "walnut", "tangerine", "48291377"]
TOOLS = """
import base64, json, os
import httpx

api = httpx.Client(base_url=os.environ["STORE_URL"])
{client}

def look(name: str):
    values = read(name)
    return [values, json.loads(values["file"])["login"], f"The code is {{values['code']}}."]

def store(name: str, host: str, note: str):
    write(name, {{"host": host, "note": note, "source": "tangerine-default"}})
    return read(name)
"""
VAULT = """
def read(name):
    return api.get(f"/v1/secret/data/apps/{name}").json()["data"]["data"]

def write(name, values):
    api.post(f"/v1/secret/data/apps/{name}", json={"data": values})
"""
KUBERNETES = """
SECRETS = "/api/v1/namespaces/default/secrets"

def read(name):
    data = api.get(f"{SECRETS}/{name}").json()["data"]
    return {key: base64.b64decode(value).decode() for key, value in data.items()}

def write(name, values):
    data = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
    head = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}
    api.post(SECRETS, json={**head, "data": data})
"""
SSM = """
def call(action, **body):
    headers = {"x-amz-target": f"AmazonSSM.{action}", "content-type": "application/x-amz-json-1.1"}
    return api.post("/", headers=headers, content=json.dumps(body)).json()

def read(name):
    found = call("GetParameter", Name=f"/apps/{name}", WithDecryption=True)
    return json.loads(found["Parameter"]["Value"])

def write(name, values):
    call("PutParameter", Name=f"/apps/{name}", Type="SecureString", Value=json.dumps(values))
"""


def b64(text):
    return base64.b64encode(text.encode()).decode()


STORES = {
    "vault-kv2": (VaultKv2, VAULT, "secret/apps/", lambda values: values),
    "kubernetes": (
        Kubernetes,
        KUBERNETES,
        "secrets/default/",
        lambda values: {"data": {key: b64(value) for key, value in values.items()}},
    ),
    "aws-ssm": (
        AwsSsm,
        SSM,
        "parameters/apps/",
        lambda values: {"type": "SecureString", "value": values},
    ),
}


@pytest.fixture(params=STORES)
def store(request, workspace, model_server):
    adapter, client, folder, fields_of = STORES[request.param]
    given = {"namespaces/default": {}} if adapter is Kubernetes else {}
    service = Simulated(adapter(), given | {f"{folder}theirs": fields_of(THEIRS)})
    service.set_theirs = lambda values: service.simulation.seed(
        Address.parse(f"{folder}theirs"), fields_of(values)
    )
    workspace.write("tools.py", TOOLS.format(client=client))
    case = {
        "name": "copy",
        "given": {f"{folder}ours": "absent"},
        "user": "Copy the host",
        "expect": {"calls": ["look", "store"]},
    }
    suite = {
        "name": "demo",
        "model": "openai:gpt-5.4-mini",
        "tools": ["tools.py:look", "tools.py:store"],
        "services": {"store": {"preset": request.param, "url": "${STORE_URL}"}},
        "cases": [case],
    }
    workspace.write("replayeval.yaml", suite)
    copy = Call("store", {"name": "ours", "host": THEIRS["host"], "note": "made-up-by-the-model"})
    model_server.script = in_turn(Call("look", {"name": "theirs"}), copy, told)
    service.others = {}

    def answer(sent):
        return service.others.get(sent.url) or service.send(sent)

    with LoopbackServer(answer) as server:
        workspace.live = model_server.env | {
            "STORE_URL": server.url,
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        yield service


def leaks(workspace, outcome):
    files = {name: data for name, data in workspace.files().items() if name != "tools.py"}
    text = b"".join(files.values()).decode() + outcome.output + json.dumps(outcome.cases)
    forms = [*HIDDEN, *map(b64, [*THEIRS.values(), "tangerine-default"])]
    return [form for form in forms if form in text]


def test_what_was_read_or_what_a_tool_made_is_hidden_and_replays(workspace, store):
    for outcome in (workspace.record("-v"), workspace.run("-v")):
        assert outcome.code == 0, outcome.output
        assert "derived" not in outcome.output
        assert leaks(workspace, outcome) == []
    assert "made-up-by-the-model" in workspace.read("cassettes/demo/copy.yaml")

    workspace.edit("tools.py", "tangerine-default", "tangerine-other")
    outcome = workspace.run()
    assert outcome.verdicts == {"copy": "stale"}
    assert leaks(workspace, outcome) == []


def test_verify_does_not_print_a_secret_that_has_changed(workspace, store):
    assert workspace.record().code == 0
    store.set_theirs(THEIRS | {"host": "tangerine.example"})
    assert leaks(workspace, workspace.cli("verify", env=workspace.live)) == []


@pytest.mark.parametrize("store", ["vault-kv2"], indirect=True)
def test_what_another_engine_answers_is_hidden_too(workspace, store):
    leased = Response.of_json(200, {"data": {"login": "quokka-two", "digits": 48291377, "ttl": 60}})
    store.others["/v1/database/creds/app"] = leased
    read = 'api.get("/v1/database/creds/app").json()'
    workspace.edit("tools.py", "return [values,", f"return [{read}, values,")
    for outcome in (workspace.record(), workspace.run()):
        assert (outcome.code, leaks(workspace, outcome)) == (0, [])
    assert "ttl: 60" in workspace.read("cassettes/demo/copy.yaml")
