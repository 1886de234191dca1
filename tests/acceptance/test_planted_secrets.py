"""A secret is planted in each place that a run stores or reports, and is then found in none."""

import base64
import json
import re

import pytest

from replayeval.core.http import Response
from replayeval.presets.kubernetes import Kubernetes
from tests.presets.simulated import Simulated
from tests.support.function_server import serving
from tests.support.projects import rest_suite
from tests.support.rest import RESOURCES
from tests.support.small_services import sending, small_suite

TALKER = """
    import os
    import httpx

    def run(messages):
        token, url = os.environ["CONFIG_TOKEN"], os.environ["CONFIG_URL"]
        if len(messages) == 1:
            httpx.get(url + "/projects/shop/flags/db_password")
            httpx.patch(url + "/configs/a", json={"note": f"{token} at {url}"})
            return f"I used {token} at {url}"
        httpx.patch(url + "/configs/a", json={"note": f"again {token}"})
        return LAST
"""


def everything(workspace, outcome):
    """Return all that a command printed, reported or stored."""
    stored = [data.decode() for name, data in workspace.files().items() if "/" in name]
    return "\n".join([outcome.output, json.dumps(outcome.cases), *stored])


def talk(workspace, rest, last):
    rest.add("/projects", project="shop")
    rest.add("/projects/shop/flags", key="db_password", value="planted-by-address")
    turns = [
        {"user": "My password: planted-by-user-1", "expect": {"reply": {"$contains": "used"}}},
        {
            "user": "And password: planted-by-user-2",
            "expect": {"reply": {"$contains": "Something else"}},
        },
    ]
    case = {"name": "talk", "given": {"configs/a": {"password": "planted-in-given"}}}
    case |= {
        "turns": turns,
        "expect": {"confirm": {"before": "writes", "user": {"$regex": "^Yes"}}},
    }
    workspace.write("agent.py", TALKER.replace("LAST", last))
    workspace.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    workspace.live = {"CONFIG_URL": rest.url, "CONFIG_TOKEN": "planted-in-variable"}
    return workspace.record("-v")


@pytest.mark.parametrize(
    ("last", "verdict"),
    [('f"And {token}"', "fail"), ('{"used": token}', "fail"), ('int(f"{token} {url}")', "error")],
    ids=["text", "data", "crash"],
)
def test_a_conversation_shows_no_secret_and_no_url_of_this_machine(workspace, rest, last, verdict):
    outcome = talk(workspace, rest, last)

    assert outcome.verdicts == {"talk": verdict}, outcome
    shown = everything(workspace, outcome)
    assert "I used redacted-var-CONFIG_TOKEN" in shown
    assert re.findall(f".*(?:planted-|{rest.url}).*", shown) == []


ECHO = """
    import os
    import httpx

    def run(messages):
        link = httpx.get(os.environ["CHAT_URL"] + "/start").json()["next"]
        assert link.startswith(os.environ["CHAT_URL"].rstrip("/"))
        httpx.post(link, json={"from": link})
        names = ("SIGNING_SECRET", "DB_PASSWORD", "REDIS_PASSWORD", "CACHE_PASSWORD", "TENANT")
        return " ".join(os.environ.get(name, "") for name in names)
"""


def test_variables_are_hidden_unless_they_are_ordinary_words(workspace):
    case = {
        "name": "echo",
        "user": "Echo night-owl, early-bird",
        "expect": {"reply": {"$type": "string"}},
    }
    suite = {"name": "s", "agent": "agent.py:run", "env": ["CHAT_URL", "TENANT"], "cases": [case]}
    workspace.write("agent.py", ECHO)
    workspace.write("replayeval.yaml", suite)
    with serving(lambda _: Response.of_json(200, {"next": f"{url}/next"})) as url:
        workspace.live = {
            "CHAT_URL": url,
            "TENANT": "planted-tenant",
            "SIGNING_SECRET": "planted-plain-words",
            "DB_PASSWORD": "postgres",
            "REDIS_PASSWORD": "night-owl",
            "CACHE_PASSWORD": "early-bir",
        }
        outcome = workspace.record()

    signing, common, in_suite, part_of_a_word, _ = outcome.cases["echo"]["runs"][0]["reply"].split()
    assert (signing, common) == ("redacted-var-SIGNING_SECRET", "postgres")
    assert (in_suite, part_of_a_word) == ("night-owl", "redacted-var-CACHE_PASSWORD")
    assert re.findall(f".*(?:planted-|{url}).*", everything(workspace, outcome)) == []
    assert workspace.run().verdicts == {"echo": "pass"}


READER = """
    import base64, os
    import httpx

    def run(messages):
        url = os.environ["STORE_URL"] + "/api/v1/namespaces/default/secrets/theirs"
        file = base64.b64decode(httpx.get(url).json()["data"]["env"]).decode()
        return dict(line.split("=") for line in file.splitlines() if "=" in line)
"""


def test_a_stored_settings_file_is_hidden_value_by_value(workspace):
    file = "# Staging\nDEBUG=true\n\nREGION=planted-meadow\nZONE=q7\n"
    secret = {"data": {"env": base64.b64encode(file.encode()).decode()}}
    store = Simulated(Kubernetes(), {"namespaces/default": {}, "secrets/default/theirs": secret})
    case = {"name": "read", "user": "Read", "expect": {"output": {"DEBUG": "true"}}}
    services = {"store": {"preset": "kubernetes", "url": "${STORE_URL}"}}
    suite = {"name": "s", "agent": "agent.py:run", "services": services, "cases": [case]}
    workspace.write("agent.py", READER)
    workspace.write("replayeval.yaml", suite)
    with serving(store.send) as url:
        workspace.live = {"STORE_URL": url}
        recorded = workspace.record()

    for outcome in (recorded, workspace.run()):
        assert outcome.verdicts == {"read": "pass"}, outcome
        output = outcome.cases["read"]["runs"][0]["output"]
        assert [name for name in output if "redacted-" in output[name]] == ["REGION", "ZONE"]
        assert "planted-" not in everything(workspace, outcome)


NOTES = """
    from replayeval.adapters import DeclaredAdapter

    class Notes(DeclaredAdapter):
        def secrets(self, address, document):
            return [document["note"]] if "note" in document else []
"""


def test_what_an_adapter_calls_secret_and_a_services_own_header_are_hidden(workspace, rest):
    rest.add("/configs", name="theirs", note="planted-note")
    rest.add("/configs", name="log", last_login="planted-in-header-7")
    rest.add("/configs", name="lent", note="planted-in-a-loan")
    requests = [["GET", "/configs/theirs"], ["GET", "/configs/log"]]
    case = sending(
        *requests, given={"configs/lent": "exists"}, expect={"reply": {"$contains": "200"}}
    )
    headers = {"X-Api-Key": "planted-in-header-7"}
    service = {"adapter": "notes.py:Notes", "resources": RESOURCES, "headers": headers}
    workspace.write("notes.py", NOTES)
    small_suite(workspace, rest.url, service | {"borrow": ["configs/lent"]}, case)

    for outcome in (workspace.record(), workspace.run()):
        assert outcome.verdicts == {"case": "pass"}, outcome
        assert "planted-" not in everything(workspace, outcome)
