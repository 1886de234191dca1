"""Every example in docs/adapters.md, run as the page says."""

import ast
import importlib
import re
import runpy

import httpx

import replayeval.adapters
from replayeval import Adapter, MockService
from replayeval.adapters.results import RESULTS
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.adapters import preset_class, preset_names
from tests.adapters.guide import FILES, PAGE
from tests.support.rest import RestService
from tests.support.shared import ROOT
from tests.support.small_services import sending, serving, small_suite


def test_a_whole_adapter_records_replays_and_verifies(workspace, flags):
    before = dict(flags.flags)
    assert (outcome := workspace.record()).code == 0, outcome
    assert workspace.run().verdicts == {"switch-on": "pass"}
    verified = workspace.cli("verify", "--requests", 60, env=workspace.live)
    assert verified.code == 0, verified
    assert flags.flags == before

    workspace.edit("replayeval.yaml", "{enabled: false}", "{enabled: true}")
    assert workspace.run().cases["switch-on"]["runs"][0]["reply"] == "It was True."


def test_verify_finds_a_wrong_answer(workspace, flags):
    workspace.edit("flags.py", '{"error": "not found"})', '{"error": "missing"})')
    workspace.edit("flags.py", 'answer.get("error") == "not found"', '"error" in answer')
    assert workspace.record().code == 0
    verified = workspace.cli("verify", "--requests", 20, env=workspace.live)
    assert verified.code == 1 and "missing" in verified.output, verified


def test_a_lent_flag_is_restored_after_a_kill(workspace, flags):
    flags.flags["dark-mode"] = {"name": "dark-mode", "enabled": True, "revision": 3}
    with workspace.start("record", "--borrow", "flags/dark-mode", env=workspace.live) as process:
        flags.after_write = lambda flag: flag["name"] == "dark-mode" and process.kill()
        output = process.communicate(timeout=120)[0]
    assert flags.flags["dark-mode"]["enabled"] is False, output
    flags.after_write = lambda flag: None
    assert (restored := workspace.cli("restore", env=workspace.live)).code == 0, restored
    assert {name: flag["enabled"] for name, flag in flags.flags.items()} == {
        "beta": True,
        "dark-mode": True,
    }


def test_it_is_served_and_a_mistake_does_not_stop_the_server(workspace, flags):
    with workspace.start("serve", "flags.yaml", "--port", 0) as process:
        try:
            url = process.stdout.readline().split()[-1]
            broken = httpx.post(f"{url}/SetFlag", content="not JSON")
            answer = httpx.post(f"{url}/SetFlag", json={"name": "a", "enabled": True})
        finally:
            process.kill()
    assert answer.json() == {"flag": {"name": "a", "enabled": True, "revision": 1}}
    assert broken.status_code == 501 and re.search(r"flags.py:\d+: ", broken.text)


def test_it_is_a_mock_in_a_test(workspace, flags):
    adapter = runpy.run_path(workspace.path / "flags.py")["FlagService"]()
    service = MockService(adapter, given={"flags/a": "exists"})
    service.client().post("/SetFlag", json={"name": "a", "enabled": True})
    assert service.state["flags/a"] == {"name": "a", "enabled": True, "revision": 2}
    assert service.client().post("/Reboot").status_code == 501


def behind(rest, change):
    """Return a plain REST service whose answers pass through `change`."""
    return lambda r: change(r, *rest.answer(r.method, r.url, r.json() if r.body else {}))


def test_an_override_for_a_service_that_answers_200_for_a_missing_item(workspace):
    def soft(request, status, value):
        is_missing = request.method == "GET" and status == 404
        return (200, {"found": False}) if is_missing else (status, value)

    case = sending(
        ["GET", "/configs/other"],
        ["POST", "/configs", {"name": "other"}],
        ["PATCH", "/configs/billing", {"timeout": 60}],
        given={"configs/billing": {"timeout": 5}},
        expect={"state": {"configs/billing": {"timeout": 60}, "configs/other": "exists"}},
    )
    service = YamlFile(ROOT, FILES["the declared service"].replace("CONFIG_", "API_")).data
    workspace.write("configs.py", FILES["configs.py"])
    with RestService() as rest, serving(behind(rest, soft)) as url:
        small_suite(workspace, url, {"resources": service["resources"]}, case)
        assert "docs/adapters.md" in (outcome := workspace.record()).output, outcome
        small_suite(workspace, url, service, case)
        assert (outcome := workspace.record()).code == 0, outcome
        assert "found" not in str(workspace.load("cassettes/demo/case.yaml").get("found"))
        workspace.edit("replayeval.yaml", "timeout: 5", "timeout: 6")
        assert (outcome := workspace.run()).code == 0, outcome
        assert (
            outcome := workspace.cli("verify", "--requests", 30, env=workspace.live)
        ).code == 0, outcome
        assert rest.items == {}


def test_an_override_for_a_service_with_its_own_ids_and_no_list(workspace):
    def unlisted(request, status, value):
        if request.url == "/export":
            return 200, {"routes": list(rest.items.values())}
        return (
            (405, None)
            if str(request).startswith("GET /routes?") or str(request) == "GET /routes"
            else (status, value)
        )

    case = sending(
        ["POST", "/routes", {"name": "new", "weight": 2}],
        ["PATCH", "/routes/{id}", {"weight": 3}],
        given={"routes/old": "exists"},
        expect={"state": {"routes/new": {"weight": 3}}},
    )
    resources = {"routes": {"path": "/routes/{id}", "key": "name", "example": {"weight": 1}}}
    workspace.write("routes.py", FILES["routes.py"])
    with RestService() as rest, serving(behind(rest, unlisted)) as url:
        small_suite(workspace, url, {"resources": resources}, case)
        assert "docs/adapters.md" in (outcome := workspace.record()).output, outcome
        small_suite(workspace, url, {"adapter": "routes.py:Routes", "resources": resources}, case)
        assert (outcome := workspace.record()).code == 0, outcome
        assert (outcome := workspace.run()).code == 0, outcome
        assert (
            outcome := workspace.cli("verify", "--requests", 40, env=workspace.live)
        ).code == 0, outcome
        assert rest.items == {}


class Archiving(RestService):
    def answer(self, method, target, body):
        if method == "DELETE" and target in self.items:
            self.items[target]["archived"] = True
            return super().answer("GET", target, {})
        return super().answer(method, target.removesuffix("?purge=true"), body)


def test_an_override_finishes_an_undo_that_could_only_mark_an_item(workspace):
    case = sending(
        ["DELETE", "/configs/billing"],
        given={"configs/billing": "exists"},
        expect={"state": {"configs/billing": {"archived": True}}},
    )
    service = {"resources": {"configs": "/configs/{name}"}}
    workspace.write("purging.py", FILES["purging.py"])
    with Archiving() as rest:
        small_suite(workspace, rest.url, service, case)
        outcome = workspace.record()
        assert outcome.code == 4 and "override `remove`" in outcome.output, outcome
        assert "no case ran" in outcome.output

        # An adapter that does not extend the journal's one might read its addresses otherwise.
        small_suite(workspace, rest.url, {"preset": "consul-kv"}, sending(["GET", "/"]))
        outcome = workspace.cli("restore", env=workspace.live)
        assert outcome.code == 4 and "with the adapter DeclaredAdapter" in outcome.output, outcome

        small_suite(workspace, rest.url, {"adapter": "purging.py:Purging", **service}, case)
        assert (outcome := workspace.cli("restore", env=workspace.live)).code == 0, outcome
        assert rest.items == {}
        assert workspace.record().code == 0 and rest.items == {}
    assert (outcome := workspace.run()).code == 0, outcome


def test_a_single_document_is_lent_and_put_back(workspace):
    settings = {"timeout": 5, "mode": "lax"}

    def answer(request):
        if request.url != "/settings":
            return 404, None
        if request.method == "PUT":
            settings.clear()
            settings.update(request.json())
        return 200, settings

    case = sending(
        ["PUT", "/settings", {"timeout": 60, "mode": "strict"}],
        given={"settings/main": {"timeout": 30, "mode": "strict"}},
        expect={"state": {"settings/main": {"timeout": 60}}},
    )
    workspace.write("settings.py", FILES["settings.py"])
    workspace.write("service.yaml", FILES["the document's service"].replace("CONFIG_", "API_"))
    with serving(answer) as url:
        small_suite(workspace, url, {"resources": {"settings": "/settings"}}, case)
        assert '"A single document" in docs/adapters.md' in workspace.record().output
        small_suite(workspace, url, {}, case)
        suite = workspace.load("replayeval.yaml")
        suite["services"]["settings"] = workspace.load("service.yaml")
        workspace.write("replayeval.yaml", suite)
        assert (outcome := workspace.record()).code == 0, outcome
    assert settings == {"timeout": 5, "mode": "lax"}
    assert (outcome := workspace.run()).code == 0, outcome


def test_an_override_of_a_preset(workspace):
    workspace.write("consul.py", FILES["consul.py"])
    with workspace.entered():
        service = MockService({"adapter": "consul.py:ConsulWithLeader", "dc": "eu"})
    client = service.client()
    assert client.get("/v1/status/leader").json() == "127.0.0.1:8300"
    client.put("/v1/kv/a?dc=eu", content="1")
    assert client.get("/v1/kv/a?dc=eu&raw").text == "1"


def test_the_page_names_every_method_and_preset():
    derived = {"kind_of", "ancestors", "groups_under", "without_generated", "simulation"}
    methods = {name for name, value in vars(Adapter).items() if callable(value) and name[0] != "_"}
    assert methods - derived == RESULTS.keys()
    assert [name for name in RESULTS if f"`{name}`" not in PAGE] == []
    for cls in map(preset_class, preset_names()):
        package = ".".join(cls.__module__.split(".")[:3])
        assert getattr(importlib.import_module(package), cls.__name__) is cls
        assert f"`{package.rpartition('.')[2]}.{cls.__name__}`" in PAGE


def test_presets_use_only_the_public_names():
    imported = set()
    for path in (ROOT / "src" / "replayeval" / "presets").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported.update(module + alias.name for alias in node.names)
    ours = {name for name in imported if re.match(r"replayeval\.(?!presets)", name)}
    assert ours and ours <= {f"replayeval.adapters.{name}" for name in replayeval.adapters.__all__}
