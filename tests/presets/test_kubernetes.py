"""The Kubernetes preset without a server. tests/services compares its answers with a real one's."""

import base64

import pytest

from replayeval.adapters import UNREAD, Address, Group, Meaning, Refused, Request, Response, dumps
from replayeval.core.errors import InvalidValue
from replayeval.presets.kubernetes import Kubernetes
from replayeval.presets.kubernetes.patches import APPLY_PATCH, JSON_PATCH, STRATEGIC_PATCH
from tests.presets.kubernetes_objects import (
    CONFIGMAPS,
    DEPLOYMENT,
    WIDGETS,
    WIDGETS_DEFINITION,
    definition,
    named,
    widget,
)
from tests.presets.simulated import Simulated

BILLING = "configmaps/default/billing"
ADDRESS, ITEM = Address.parse(BILLING), f"{CONFIGMAPS}/billing"
WEB = "/apis/apps/v1/namespaces/default/deployments/web"
WIDGETS_DEFINED = "customresourcedefinitions/widgets.example.com"


def request(method, url, body=None, media_type="application/json"):
    text = "" if body is None else body if isinstance(body, str) else dumps(body)
    return Request(method, url, {"content-type": media_type}, text.encode())


@pytest.fixture
def cluster():
    return Simulated(Kubernetes(), {BILLING: {"data": {"timeout": "30"}}})


@pytest.mark.parametrize(
    ("sent", "meaning"),
    [
        (request("GET", "/apis/apps/v1"), Meaning()),
        (request("GET", "/api/v1/secrets"), Meaning(lists=[Group("secrets")])),
        (
            request("GET", "/api/v1/namespaces/a/status"),
            Meaning(reads=[Address.parse("namespaces/a")]),
        ),
        (request("GET", "/api/v1/namespaces/a/pods/b/exec?command=id"), Meaning(action=True)),
        (
            request("PUT", f"{WEB}/scale", {}),
            Meaning(writes={Address.parse("deployments/default/web"): {}}),
        ),
        (request("POST", f"{CONFIGMAPS}?dryRun=All", named("billing")), Meaning(reads=[ADDRESS])),
        (request("DELETE", f"{ITEM}?dryRun=All", {}), Meaning(deletes=[ADDRESS])),
        (request("DELETE", f"{ITEM}?dryRun=All;"), Meaning(deletes=[ADDRESS])),
        (request("DELETE", CONFIGMAPS), Meaning(deletes=[Group("configmaps", ("default",))])),
        (
            request("DELETE", "/apis/serving.knative.dev/v1/namespaces/a/services/b"),
            Meaning(deletes=[Address.parse("services.serving.knative.dev/a/b")]),
        ),
        (request("POST", CONFIGMAPS, "k8s", "application/vnd.kubernetes.protobuf"), None),
        (request("DELETE", "/api/v1/configmaps"), None),
        (request("DELETE", f"{CONFIGMAPS}/%2E%2E"), None),
    ],
    ids=str,
)
def test_meaning(sent, meaning):
    assert Kubernetes().meaning(sent) == meaning


def test_full_names_tell_custom_kinds_apart():
    adapter = Kubernetes(full_names=["widgets.example.com"])
    assert adapter.meaning(request("GET", WIDGETS)).lists[0].kind == "widgets.example.com"


def test_a_collection_delete_reaches_only_what_it_selects(cluster):
    cluster.json("POST", CONFIGMAPS, named("old", labels={"stale": "yes"}))
    reach = cluster.adapter.reach(cluster, request("DELETE", f"{CONFIGMAPS}?labelSelector=stale"))
    assert reach.deletes == [Address.parse("configmaps/default/old")]


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        ({"immutable": True}, STRATEGIC_PATCH),
        ([{"op": "add", "path": "/immutable", "value": True}], JSON_PATCH),
        ("immutable: true", APPLY_PATCH),
    ],
)
def test_no_kind_of_patch_makes_a_loan_immutable(cluster, body, media_type):
    fields = cluster.adapter.reach(cluster, request("PATCH", ITEM, body, media_type)).writes[
        ADDRESS
    ]
    with pytest.raises(Refused, match="immutable"):
        cluster.adapter.check_loan(cluster, ADDRESS, cluster.document(BILLING), fields)


def test_a_loan_is_not_deleted(cluster):
    with pytest.raises(Refused, match="another uid"):
        cluster.adapter.check_loan(cluster, ADDRESS, cluster.document(BILLING), None)


def test_versions_stay_above_those_of_recorded_and_deleted_objects(cluster):
    recorded = cluster.document(BILLING)
    cluster.replay(
        BILLING, {**recorded, "metadata": {**recorded["metadata"], "resourceVersion": "900"}}
    )
    cluster.replay(BILLING, None)
    assert (
        int(cluster.json("POST", CONFIGMAPS, named("billing"))["metadata"]["resourceVersion"]) > 900
    )


def test_an_edited_seed_keeps_the_recorded_identity(cluster):
    recorded = cluster.document(BILLING)
    recorded = {**recorded, "metadata": {**recorded["metadata"], "uid": "recorded"}}
    edited = Simulated(Kubernetes(), {BILLING: {"data": {"timeout": "45"}}}, {BILLING: [recorded]})
    assert edited.json("GET", ITEM)["metadata"]["uid"] == "recorded"


def test_stand_ins_are_named():
    cluster = Simulated(Kubernetes(), {BILLING: "exists", "deployments/default/web": DEPLOYMENT})
    assert (
        cluster.get(CONFIGMAPS).headers["replayeval-invented"] == "/items/*/metadata/managedFields"
    )
    answer = cluster.get(WEB)
    assert "/spec" in answer.headers["replayeval-invented"].split(", ")
    assert b"$invented" not in answer.body
    assert (
        cluster.send(request("PATCH", WEB, {"spec": {"replicas": 2}}, STRATEGIC_PATCH)).status
        == 501
    )


@pytest.mark.parametrize(
    "sent",
    [
        request("GET", f"{CONFIGMAPS}?watch=True"),
        request("GET", f"{CONFIGMAPS}?labelSelector=size>1"),
        request("GET", f"{CONFIGMAPS}?continue=abc"),
        request("GET", "/api/v1/namespaces"),
        request("GET", "/api/v1/namespaces/default"),
        request("GET", WIDGETS),
        Request("GET", ITEM, {"accept": "application/json;as=Table;v=v1;g=meta.k8s.io"}),
        request("PATCH", ITEM, {}, APPLY_PATCH),
        request("PATCH", ITEM, {"data": {"$patch": "replace"}}, STRATEGIC_PATCH),
        request("DELETE", ITEM, {"propagationPolicy": "Foreground"}),
        request("POST", "/api/v1/namespaces/unseen/configmaps", named("a")),
        request("POST", WEB.removesuffix("/web"), {**named("web"), **DEPLOYMENT}),
    ],
    ids=str,
)
def test_what_is_not_modelled_is_unknown(cluster, sent):
    before = cluster.simulation.snapshot()
    assert cluster.send(sent).status == 501
    assert cluster.simulation.snapshot() == before


def test_a_namespace_that_could_not_be_read_still_takes_objects(cluster):
    cluster.replay("namespaces/team", {UNREAD: True})
    assert (
        cluster.send(request("POST", "/api/v1/namespaces/team/secrets", named("a"))).status == 201
    )
    assert cluster.get("/api/v1/namespaces/team").status == 501


def test_a_custom_kind_is_written_only_by_its_schema():
    given = {"widgets/default/a": widget("a", {"size": 1})}
    create = request("POST", WIDGETS, widget("b", {"size": 1}))
    without_schema = Simulated(Kubernetes(), given)
    assert (without_schema.get(f"{WIDGETS}/a").status, without_schema.send(create).status) == (
        200,
        501,
    )

    cluster = Simulated(Kubernetes(), {WIDGETS_DEFINED: WIDGETS_DEFINITION})
    cluster.send(create)
    assert cluster.fields("widgets/default/b")["spec"] == {"mode": "a", "size": 1}

    ruled = {"type": "object", "x-kubernetes-validations": [{"rule": "self.size > 1"}]}
    with_rule = definition("Widget", {"type": "object", "properties": {"spec": ruled}})
    assert Simulated(Kubernetes(), {WIDGETS_DEFINED: with_rule}).send(create).status == 501


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({BILLING: {"data": {"timeout": 30}}}, "quote"),
        ({BILLING: {"timeout": "30"}}, 'no field "timeout"'),
        ({"configmaps/default/Billing": "exists"}, "lowercase RFC 1123"),
        ({"configmap/default/billing": "exists"}, "no built-in plural"),
    ],
)
def test_a_seed_that_the_server_would_not_take_is_refused(given, cause):
    with pytest.raises(InvalidValue, match=cause):
        Simulated(Kubernetes(), given)


def test_secrets_are_decoded():
    secret = {"data": {"a": base64.b64encode(b"plum").decode()}, "stringData": {"b": "pear"}}
    assert list(Kubernetes().secrets(Address.parse("secrets/default/a"), secret)) == [
        "plum",
        "pear",
    ]
    assert list(Kubernetes().secrets(ADDRESS, secret)) == []


def test_a_watch_shows_secrets_too():
    event = Response.of_json(200, {"type": "DELETED", "object": {"data": {"a": "cGx1bQ=="}}})
    watch = request("GET", "/api/v1/secrets?watch=true")
    assert list(Kubernetes().secrets_in_answer(watch, event)) == ["plum"]
