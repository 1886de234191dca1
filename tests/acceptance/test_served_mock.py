import re
import runpy
import subprocess
import sys

import httpx
import pytest

from example.scripted_model import Call
from replayeval import MockService
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.shared import ROOT

ROUTES = """
    import httpx

    def add(router, state):
        @router.post(path__regex=r"/configs/(?P<name>\\w+)/touch")
        def touch(request, name):
            state[f"configs/{name}"] |= {"touched": True}
            return httpx.Response(204)
"""


@pytest.fixture
def served(workspace):
    workspace.write("service.yaml", {"resources": {"configs": "/configs/{name}"}})
    workspace.write("fixtures/billing.yaml", {"state": {"configs/billing": {"timeout": 30}}})
    arguments = ["serve", "service.yaml", "--port", "0", "--given", "billing"]
    command = [sys.executable, "-m", "replayeval", *arguments]
    with subprocess.Popen(command, cwd=workspace.path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127.0.0.1:\d+", server.stdout.readline())[0]
            with httpx.Client(base_url=url, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    return rest_project


def test_answers_and_state_over_http(served):
    def state():
        return served.get("/__replayeval/state").json()

    changed = served.patch("/configs/billing", json={"timeout": 60})
    assert changed.headers["Replayeval-Answer"] == "derived"
    assert state() == {"configs/billing": {"name": "billing", "timeout": 60}}

    refused = served.get("/reports")
    assert (refused.status_code, refused.headers["Replayeval-Answer"]) == (501, "unknown")

    served.put("/__replayeval/state", json={"configs/search": "exists"})
    assert served.put("/__replayeval/state", json={"config/x": "exists"}).status_code == 400
    assert served.put("/__replayeval/state", content="{").status_code == 400
    assert list(state()) == ["configs/search"]

    served.post("/__replayeval/reset")
    assert state()["configs/billing"]["timeout"] == 30


def test_a_suites_cassettes_teach_a_service_file(project):
    project.write("replayeval.yaml", rest_suite(CONFIGURE))
    assert project.record().code == 0

    learned = project.cli("learn", "cassettes/demo", "-o", "service.yaml")

    assert learned.code == 0
    assert "PATCH item" in project.load("service.yaml")["learned"]["resources"]["configs"]["routes"]


def test_a_suites_own_routes_change_the_mocks_state(project):
    project.write("routes.py", ROUTES)
    project.write("replayeval.yaml", rest_suite(CONFIGURE, service={"handlers": "routes.py:add"}))
    assert project.record().code == 0
    touching = '    request("POST", f"/configs/{name}/touch")\n    return request("PATCH"'
    project.edit("tools.py", '    return request("PATCH"', touching)

    outcome = project.run()

    assert outcome.verdicts == {"configure": "fail"}
    assert "touched" in outcome.output


def test_the_examples_in_the_docs(workspace):
    def write_examples(page):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        for name, content in re.findall(r"(?s)```(?:yaml|python)\n# (\S+)\n(.*?)```", text):
            workspace.write(name, content)

    write_examples("mock.md")
    with workspace.entered():
        tests = runpy.run_path("test_client.py")
        tests["test_as_a_transport"]()
        tests["test_in_a_respx_router"]()
        service = MockService("service.yaml", given={"configs/a": "exists"})
        runpy.run_path("routes.py")["add_routes"](service.routes, service.state)
    assert service.client().post("/configs/a/publish").status_code == 202

    write_examples("service-files.md")
    client = MockService(workspace.path / "service.yaml").client()
    assert client.post("/projects", json={"data": {"name": "a"}}).json()["data"]["tier"] == "free"
    assert client.get("/projects/2").json() == {"detail": "No project 2"}
