"""Each declaration that a message prints is applied as printed, and gets the newcomer further."""

import re

import pytest

from replayeval import MockService
from replayeval.core.yaml.reader import YamlFile
from tests.adapters.ordinary import Ordinary
from tests.support.rest import RestService
from tests.support.shared import ROOT
from tests.support.small_services import sending, serving, small_suite

CREATE = ["POST", "/configs", {"name": "billing", "timeout": 1}]
READ = ["GET", "/configs/billing"]


def printed(pattern, text):
    return YamlFile(ROOT, re.search(pattern, text)[0]).data


def test_a_service_with_only_a_url_is_a_tape_keyed_by_what_came_before(workspace):
    case = sending(READ, CREATE, READ, expect={"reply": {"$regex": "404.*201.*200"}})
    with serving(Ordinary()) as url:
        small_suite(workspace, url, {}, case)
        small_suite(workspace, url, printed(r"allow_live: \[.*\]", workspace.record().output), case)
        assert (outcome := workspace.record()).code == 0, outcome
    assert workspace.run().code == 0
    workspace.edit("agent.py", '["content"]):', '["content"])[::2]:')  # It now skips the write.
    reply = workspace.run().cases["case"]["runs"][0]["reply"]
    assert "404" in reply and "200" not in reply


def test_the_guard_leads_from_a_url_to_a_kind_to_a_route_to_a_loan(workspace):
    service = Ordinary(verbs={"POST item": "upsert"}, items={"old": {"name": "old", "timeout": 1}})
    writes = (["POST", f"/configs/{name}", {"timeout": 2}] for name in ("new", "old"))
    case = sending(*writes, expect={"reply": {"$regex": "201.*200"}})
    with serving(service) as url:

        def recorded(settings):
            small_suite(workspace, url, settings, case)
            return workspace.record()

        settings = printed(r"resources: \{.*\}(?=`)", recorded({}).output)
        route = printed(r"routes: \{.*\}(?=`)", recorded(settings).output)
        settings["resources"]["configs"] = {"path": settings["resources"]["configs"], **route}
        settings |= printed(r"borrow: \[.*\]", recorded(settings).output)
        assert (outcome := recorded(settings)).code == 0, outcome
    assert service.items == {"old": {"name": "old", "timeout": 1}}


@pytest.mark.parametrize(
    ("habits", "kind"),
    [
        ({"id": "id"}, {"path": "/configs/{id}"}),
        ({"required": ("owner",)}, {"path": "/configs/{name}"}),
        ({"verbs": {"PUT item": "upsert"}}, {"path": "/configs/{name}", "create": "POST"}),
    ],
)
def test_a_surprise_at_the_first_write_prints_the_kind_that_works(workspace, habits, kind):
    case = sending(["GET", "/configs"], given={"configs/a": "exists"}, expect={"state": {}})
    with serving(service := Ordinary(**habits)) as url:
        small_suite(workspace, url, {"resources": {"configs": kind}}, case)
        kinds = printed(r"    configs:\n(?:      .*\n)+", workspace.record().output)
        small_suite(workspace, url, {"resources": kinds}, case)
        assert (outcome := workspace.record()).code == 0, outcome
    assert service.items == {}


@pytest.mark.parametrize(
    ("method", "url", "routes", "timeout"),
    [
        ("PATCH", "/configs/a", {}, 30),
        ("PATCH", "/configs/a", {"PATCH item": {"write": ["replace", "merge"], "ok": 200}}, 30),
        ("PUT", "/configs/a", {}, None),
        ("POST", "/configs", {}, 30),
        ("DELETE", "/configs/b?rev=1", {}, 30),
    ],
)
def test_the_mock_answers_once_its_advice_is_followed(method, url, routes, timeout):
    kind = {"path": "/configs/{name}", "assume": "nothing", "revision": "rev", "routes": routes}
    kind |= {"accepts": {"owner": {}}}
    given = {"configs/a": {"timeout": 30}, "configs/b": {"rev": 1}}
    body = (
        None if method == "DELETE" else {"owner": "ops", "name": "c" if method == "POST" else "a"}
    )

    def asked():
        service = MockService({"resources": {"configs": kind}}, given=given)
        return service, service.client().request(method, url, json=body)

    advice = asked()[0].refusals[0].partition("resources.configs: ")[2]
    assert "rev=1" not in advice
    for key, route in YamlFile(ROOT, advice.replace("...", "{}")).data["routes"].items():
        kind["routes"] = {key: routes.get(key, {}) | route}
    service, response = asked()
    assert response.status_code == 200, service.refusals
    assert service.state["configs/a"].get("timeout") == timeout


class WantsForce(RestService):
    def answer(self, method, target, body):
        if method == "DELETE" and target in self.items:
            return 400, {"error": "pass force=true"}
        return super().answer(method, target.removesuffix("?force=true"), body)


def test_a_refused_delete_prints_the_route_with_which_restore_finishes(workspace):
    case = sending(["GET", "/configs/a"], given={"configs/a": "exists"}, expect={"state": {}})
    kind = {"path": "/configs/{name}"}
    with WantsForce() as rest:
        small_suite(workspace, rest.url, {"resources": {"configs": kind}}, case)
        outcome = workspace.record()
        assert outcome.code == 4 and rest.items, outcome

        kind |= printed(r"routes: [^`]*", outcome.output.replace("NAME=VALUE", "force=true"))
        small_suite(workspace, rest.url, {"resources": {"configs": kind}}, case)
        assert (again := workspace.cli("restore", env=workspace.live)).code == 0, again
        assert (again := workspace.record()).code == 0, again
        assert rest.items == {}


class WantsMask(RestService):
    def answer(self, method, target, body):
        path, _, mask = target.partition("?mask=")
        if method in ("PUT", "PATCH") and not mask:
            return 400, {"error": "mask is required"}
        return super().answer(method, path, body)


def test_a_loan_stops_unwritten_until_our_own_update_is_declared(workspace):
    case = sending(
        ["PATCH", "/configs/lent?mask=timeout", {"timeout": 60}],
        expect={"state": {"configs/lent": {"timeout": 60}}},
    )
    kind = {"path": "/configs/{name}"}
    service = {"resources": {"configs": kind}, "borrow": ["configs/lent"]}
    with WantsMask() as rest:
        rest.add("/configs", name="lent", timeout=3)
        before = rest.snapshot()
        small_suite(workspace, rest.url, service, case)
        refused = workspace.record()
        assert refused.code == 1 and "mask is required" in refused.output, refused
        assert rest.writes == ["POST /configs"] * 4 and rest.snapshot() == before

        kind["routes"] = {"PATCH item?mask=timeout": {"write": "merge"}}
        small_suite(workspace, rest.url, service, case)
        recorded = workspace.record()
        assert recorded.verdicts == {"case": "pass"} and rest.snapshot() == before, recorded


@pytest.mark.parametrize(
    ("status", "advice"), [(302, "follow no redirect"), (405, "override `read`")]
)
def test_a_read_that_shows_no_item_names_the_next_step(workspace, status, advice):
    case = sending(READ, given={"configs/billing": "exists"}, expect={"state": {}})
    with serving(lambda request: (status, None)) as url:
        small_suite(workspace, url, {"resources": {"configs": "/configs/{name}"}}, case)
        outcome = workspace.record()
    assert outcome.code == 2 and advice in outcome.output, outcome


class AppendsSlash(RestService):
    def answer(self, method, target, body):
        if not target.endswith("/"):
            return 301, None, {"Location": f"{target}/"}
        return super().answer(method, target, body)


def test_a_redirected_create_prints_the_path_with_its_final_slash(workspace):
    case = sending(["GET", "/configs/a/"], given={"configs/a": "exists"}, expect={"state": {}})
    with AppendsSlash(slash=True) as rest:
        small_suite(workspace, rest.url, {"resources": {"configs": "/configs/{name}"}}, case)
        kind = printed(r"path: .*", workspace.record().output)
        small_suite(workspace, rest.url, {"resources": {"configs": kind}}, case)
        recorded = workspace.record()
    assert recorded.verdicts == {"case": "pass"}, recorded


class KeepsUp(RestService):
    def _store(self, collection, fields, old):
        in_effect = {"in_effect": fields["timeout"] * 2} if "timeout" in fields else {}
        return super()._store(collection, {**fields, **in_effect}, old)


def test_a_field_that_the_service_keeps_up_is_allowed_as_the_failure_says(workspace):
    case = sending(
        ["PATCH", "/configs/a", {"timeout": 60}],
        given={"configs/a": {"timeout": 30}},
        expect={"state": {"configs/a": {"timeout": 60}}},
    )
    # The field does not hold what its rule says, so the rule does not excuse the change.
    kind = {"path": "/configs/{name}", "derived": {"in_effect": "{{item.timeout}}"}}
    service = {"resources": {"configs": kind}}
    with KeepsUp() as rest:
        small_suite(workspace, rest.url, service, case)
        failed = workspace.record()
    assert failed.verdicts == {"case": "fail"} and "`may_change`" in failed.output, failed

    case["expect"]["may_change"] = ["configs/a.in_effect"]
    small_suite(workspace, rest.url, service, case)
    assert workspace.run().verdicts == {"case": "pass"}
