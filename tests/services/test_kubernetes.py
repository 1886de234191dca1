import json
import re

import httpx
import pytest
from kubernetes import client as sdk

from example.scripted_model import Call
from replayeval import MockService
from replayeval.adapters import Address, Refused, Request
from replayeval.presets.kubernetes.kinds import BUILT_IN
from replayeval.presets.kubernetes.patches import JSON_PATCH, MERGE_PATCH, STRATEGIC_PATCH
from tests.presets.kubernetes_objects import (
    CONFIGMAPS,
    DEPLOYMENT,
    GADGETS_DEFINITION,
    SECRETS,
    WIDGETS,
    WIDGETS_DEFINITION,
    named,
    widget,
)
from tests.services.twins import on_both
from tests.support.model import in_turn, told

pytestmark = [
    pytest.mark.preset("kubernetes"),
    pytest.mark.usefixtures("unchanged"),
    pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning"),
]
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
GENERATED = re.compile(
    r'[0-9a-f-]{36}|\d{4}-[\d-]+T[\d:]+Z|(?<="resourceVersion": ")\d+|(?<="continue": ")\w+'
)
TOOLS = """
    import os, httpx

    def send(method: str, path: str, body: dict | None = None):
        headers = {"authorization": f"Bearer {os.environ['SERVICE_TOKEN']}"}
        if method == "PATCH":
            headers["content-type"] = "application/merge-patch+json"
        url = os.environ["SERVICE_URL"] + path
        answer = httpx.request(method, url, json=body, headers=headers, verify=False)
        return [answer.status_code, answer.json().get("spec") or answer.json().get("data")]

    TOOLS = [send]
"""


@pytest.fixture
def custom_kinds(server):
    """Define widgets and gadgets, and return the definitions as a mock's `given`."""
    adapter, given = server.adapter(), {}
    for definition in (WIDGETS_DEFINITION, GADGETS_DEFINITION):
        name, plural = definition["metadata"]["name"], definition["spec"]["names"]["plural"]
        server.http.post(DEFINITIONS, json=definition)  # An earlier test may have made it.
        given[f"customresourcedefinitions/{name}"] = definition
        client = server.client(adapter)
        for _ in range(100):
            served = server.adapter().definitions(client, plural)
            if served and client.get(f"/apis/example.com/v1/{plural}").ok:
                break
            client.pause(0.1)
    return given


def same_answers(server, requests, given=None):
    """Send requests to the server and to its mock, and return the statuses that both gave."""
    mock = MockService({"preset": "kubernetes"}, given=given)
    statuses = []
    for method, url, body, *media_type in requests:
        headers = {"content-type": (*media_type, "application/json")[0]}
        content = None if body is None else json.dumps(body)
        expected, real = (
            http.request(method, url, content=content, headers=headers)
            for http in (mock.client(), server.http)
        )
        assert (expected.status_code, spelled(expected)) == (real.status_code, spelled(real))
        assert expected.headers.get("warning") == real.headers.get("warning")
        statuses.append(real.status_code)
    return statuses


def spelled(response):
    """Return a body with its fields in their order, less what is generated."""

    def without_managers(pairs):
        return {name: value for name, value in pairs if name != "managedFields"}

    return GENERATED.sub("", json.dumps(response.json(object_pairs_hook=without_managers)))


def record(server, workspace, model_server, calls, case, **settings):
    script = [Call("send", {"method": m, "path": path, "body": body}) for m, path, body in calls]
    model_server.script = in_turn(*script, told)
    suite = {"name": "k", "model": "openai:scripted", "tools": "tools.py:TOOLS"}
    suite["cases"] = [{"name": "one", "user": "Go", **case}]
    workspace.write("replayeval.yaml", suite | server.suite(**settings))
    workspace.write("tools.py", TOOLS)
    workspace.live = {**model_server.env, **server.env}
    return workspace.record()


def test_the_table_of_built_in_kinds_is_right(server):
    for kind in BUILT_IN.values():
        resources = server.http.get(kind.url((), collection=True).rpartition("/")[0]).json()
        served = {(r["name"], r["kind"], r["namespaced"]) for r in resources["resources"]}
        assert (kind.plural, kind.kind, kind.namespaced) in served


def test_the_official_client_sees_the_same(server):
    def steps(url):
        settings = sdk.Configuration(host=url)
        settings.verify_ssl = False
        bearer = server.http.headers["authorization"]
        core = sdk.CoreV1Api(sdk.ApiClient(settings, "Authorization", bearer))
        for name in "cab":
            metadata = sdk.V1ObjectMeta(name=name, labels={"even": str(name == "b")})
            core.create_namespaced_config_map("default", sdk.V1ConfigMap(metadata=metadata))

        read = core.read_namespaced_config_map("a", "default")
        read.data = {"timeout": "30", "retries": "2"}
        yield list(core.replace_namespaced_config_map("a", "default", read).data.items())
        with pytest.raises(sdk.ApiException) as stale:
            core.replace_namespaced_config_map("a", "default", read)
        yield stale.value.status, stale.value.body
        patch = [{"op": "remove", "path": "/data/retries"}]
        yield core.patch_namespaced_config_map("a", "default", patch).data

        first = core.list_namespaced_config_map("default", limit=2)
        core.delete_namespaced_config_map("c", "default")
        rest = core.list_namespaced_config_map("default", _continue=first.metadata._continue)
        yield first.metadata.remaining_item_count, [item.metadata.name for item in rest.items]
        odd = core.list_config_map_for_all_namespaces(label_selector="even in (False)")
        yield [item.metadata.name for item in odd.items]
        core.delete_collection_namespaced_config_map("default")
        yield core.list_namespaced_config_map("default").items

    assert on_both(server, steps)[3] == (1, ["c"])


def test_mistakes_get_the_same_errors(server):
    item = f"{CONFIGMAPS}/a"
    statuses = same_answers(
        server,
        [
            ("POST", CONFIGMAPS, {**named("a"), "data": {"b": "<1>", "a": None}, "colour": 1}),
            ("POST", CONFIGMAPS, {}),
            ("POST", CONFIGMAPS, named("Bad Name!")),
            ("POST", CONFIGMAPS, named("x" * 254)),
            ("POST", CONFIGMAPS, named("b", labels={"k" * 64: "v" * 64})),
            ("POST", CONFIGMAPS, {**named("b"), "data": ["x"]}),
            ("POST", CONFIGMAPS, {**named("b"), "immutable": "yes"}),
            ("POST", CONFIGMAPS, named(5)),
            ("POST", CONFIGMAPS.replace("default", "Nope"), named("b")),
            ("POST", SECRETS, {**named("b"), "data": {"password": "hello"}}),
            ("POST", SECRETS, {**named("b"), "type": "kubernetes.io/tls"}),
            ("POST", SECRETS, {**named("b"), "type": "kubernetes.io/ssh-auth"}),
            ("POST", SECRETS, {**named("b"), "type": "kubernetes.io/dockerconfigjson"}),
            ("POST", "/api/v1/namespaces", named("a.b")),
            ("POST", "/api/v1/namespaces", named("A")),
            ("POST", "/api/v1/namespaces", named("default")),
            ("DELETE", "/api/v1/namespaces/default", None),
            ("PUT", item, {}),
            ("PATCH", item, {}),
            ("PATCH", item, [], MERGE_PATCH),
            ("PATCH", item, [], STRATEGIC_PATCH),
            ("PATCH", item, {}, JSON_PATCH),
            ("PATCH", item, {"metadata": {"uid": "1"}}, MERGE_PATCH),
            ("PATCH", item, {"metadata": {"labels": {"n": 1}}}, STRATEGIC_PATCH),
            ("PATCH", item, {"binaryData": {"a": "YQ=="}}, STRATEGIC_PATCH),
            ("PATCH", item, {"colour": "red", "size": 1}, STRATEGIC_PATCH),
            ("DELETE", item, None),
        ],
    )
    assert set(statuses) == {200, 201, 400, 403, 404, 409, 415, 422}


def test_a_custom_kind_follows_its_schema(server, custom_kinds):
    invalid = [
        {},
        {"size": 0},
        {"size": "1"},
        {"size": 1, "mode": "z"},
        {"size": 1, "name": "z"},
        {"size": 1, "hosts": [1]},
        {"size": 1, "limits": {"cpu": True}},
    ]
    spec = {"size": 2.0, "colour": "red", "name": None, "free": {"z": None, "a": [{"b": 1}]}}
    other_uid = {**widget("a", {"size": 1}), **named("a", uid="1")}
    item, gadgets = f"{WIDGETS}/a", "/apis/example.com/v1/gadgets"
    statuses = same_answers(
        server,
        [
            *(("POST", WIDGETS, widget("a", each)) for each in invalid),
            ("POST", WIDGETS, {**widget("a", spec), "status": {"ready": True}}),
            ("PATCH", item, {"spec": {"size": 10}}, MERGE_PATCH),
            ("PATCH", item, {"spec": {"mode": None}, "status": {"ready": True}}, MERGE_PATCH),
            ("PATCH", item, {"spec": {"mode": "b"}}, MERGE_PATCH),
            ("PATCH", item, {}, STRATEGIC_PATCH),
            ("PUT", item, widget("a", {"size": 1})),
            *(("PUT", item + query, other_uid) for query in ("", "?dryRun=All")),
            ("GET", WIDGETS, None),
            ("DELETE", item, None),
            ("POST", gadgets, {**widget("g", {"any": 1}), "kind": "Gadget", "status": {"a": 1}}),
            ("DELETE", gadgets, None),
        ],
        custom_kinds,
    )
    assert statuses == [422] * 7 + [201, 422, 200, 200, 415, 422, 409, 409, 200, 200, 201, 200]


RULE = {"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}}
POD = DEPLOYMENT["spec"]["template"]
JOB = {"spec": {"template": {"spec": {**POD["spec"], "restartPolicy": "Never"}}}}
SCALED = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "a"}}
BACKEND = {"service": {"name": "a", "port": {"number": 80}}}
UNMODELLED = {
    "clusterrolebindings/a": RULE,
    "clusterroles/a": {},
    "cronjobs/default/a": {"spec": {"schedule": "0 0 * * *", "jobTemplate": JOB}},
    "daemonsets/default/a": DEPLOYMENT,
    "deployments/default/a": DEPLOYMENT,
    "horizontalpodautoscalers/default/a": {"spec": {**SCALED, "maxReplicas": 2}},
    "ingresses/default/a": {"spec": {"defaultBackend": BACKEND}},
    "leases/default/a": {},
    "networkpolicies/default/a": {},
    "poddisruptionbudgets/default/a": {},
    "rolebindings/default/a": RULE,
    "roles/default/a": {},
    "services/default/a": {"spec": {"ports": [{"port": 80}]}},
    "statefulsets/default/a": DEPLOYMENT,
}


@pytest.mark.parametrize("text", UNMODELLED)
def test_a_recorded_object_of_another_kind_is_read_edited_and_deleted_alike(server, text):
    adapter, client, address = server.adapter(), server.client(), Address.parse(text)
    adapter.put(client, address, UNMODELLED[text], None)
    mock = adapter.simulation("http://mock", {})
    mock.apply({address: adapter.read(client, address)})
    url = BUILT_IN[address.kind].url(address.keys)
    requests = [("GET", url, None), ("GET", f"{url[:-2]}?fieldSelector=metadata.name%3Da", None)]
    if address.kind in ("deployments", "statefulsets"):
        requests += [
            ("PATCH", url, {"spec": {"replicas": 3}}),
            ("PATCH", url, {"metadata": {"annotations": {"note": "x"}}}),
            ("PATCH", url, {"metadata": {"labels": {"tier": "web"}}}),
            ("PATCH", url, {"metadata": {"labels": {"tier": "not a label"}}}),
        ]
    for method, path, body in [*requests, ("DELETE", url, None), ("GET", url, None)]:
        headers = {"content-type": STRATEGIC_PATCH} if body else {}
        content = json.dumps(body).encode() if body else b""
        expected = mock.answer(Request(method, path, headers, content)).response
        real = server.http.request(method, path, content=content, headers=headers)
        assert spelled(httpx.Response(200, content=expected.body)) == spelled(real)


def test_undo_removes_a_namespace_and_finalizers(server, workspace, model_server, custom_kinds):
    held = {"metadata": {"finalizers": ["example.com/seeded"]}}
    configmaps = "/api/v1/namespaces/made/configmaps"
    calls = [
        ("POST", configmaps, named("theirs", finalizers=["example.com/agents"])),
        ("DELETE", f"{configmaps}/theirs", None),
        ("POST", configmaps, {"metadata": {"generateName": "job-"}}),
        ("PATCH", "/apis/example.com/v1/gadgets/g", {"spec": {"size": 2}}),
    ]
    given = {"secrets/made/held": held, "gadgets/g": {}, "widgets/made/w": {"spec": {"size": 1}}}
    expect = {"state": {"gadgets/g": {"spec": {"size": 2}}}, "may_change": ["configmaps/made/*"]}
    outcome = record(server, workspace, model_server, calls, {"given": given, "expect": expect})
    assert (outcome.code, outcome.verdicts) == (0, {"one": "pass"}), outcome.output
    assert server.http.get("/apis/example.com/v1/widgets").json()["items"] == []
    assert workspace.run().verdicts == {"one": "pass"}


def test_a_recording_brings_the_schema_to_the_mock(server, workspace, model_server, custom_kinds):
    calls = [("PATCH", f"{WIDGETS}/a", {"spec": {"size": 2}})]
    case = {
        "given": {"widgets/default/a": {"spec": {"size": 1}}},
        "expect": {"state": {"widgets/default/a": {"spec": {"size": 2, "mode": "a"}}}},
    }
    assert record(server, workspace, model_server, calls, case).code == 0
    workspace.edit("replayeval.yaml", "size: 1", "size: 7")
    outcome = workspace.run()
    assert outcome.verdicts == {"one": "pass"}, outcome.output
    verified = workspace.cli("verify", "--requests", 100, "--seed", 1, env=workspace.live)
    assert verified.code == 0, verified.output


def test_a_secret_of_a_colleagues_stays_out_of_the_cassette(server, workspace, model_server):
    path = "/api/v1/namespaces/other/secrets"
    server.http.post(path, json={**named("db"), "stringData": {"dsn": "plum-kettle-9"}})
    try:
        case = {"expect": {"state": {}}}
        outcome = record(server, workspace, model_server, [("GET", f"{path}/db", None)], case)
    finally:
        server.http.delete(f"{path}/db")
    assert (outcome.code, workspace.run().verdicts) == (0, {"one": "pass"}), outcome.output
    written = b"".join(workspace.files().values())
    assert b"plum-kettle" not in written and b"cGx1bS1rZXR0bGUtOQ" not in written


def test_a_loan_comes_back_with_its_managers(server, workspace, model_server):
    path = "/api/v1/namespaces/other/configmaps/team"
    before = server.http.get(path).json()
    calls = [("PATCH", path, {"data": {"owner": "ours"}}), ("PATCH", path, {"immutable": True})]
    borrow = ["configmaps/other/team"]
    outcome = record(server, workspace, model_server, calls, {}, borrow=borrow)
    assert "it would stay immutable" in outcome.output
    after = server.http.get(path).json()
    assert after["metadata"].pop("resourceVersion") != before["metadata"].pop("resourceVersion")
    assert after == before


def test_a_controllers_finalizer_is_left_and_named(server, monkeypatch):
    adapter, address = server.adapter(), Address.parse("configmaps/default/held")
    client = server.client(adapter)
    monkeypatch.setattr(client, "pause", lambda seconds: None)
    server.http.post(CONFIGMAPS, json=named("held", finalizers=["example.com/disk"]))
    with pytest.raises(Refused, match=r"still waits for example\.com/disk"):
        adapter.remove(client, address, adapter.read(client, address))
    adapter.resume({"finalizers": ["example.com/disk"]})
    adapter.remove(client, address, adapter.read(client, address))


def test_a_namespaces_children_are_of_any_kind_but_not_the_clusters_own(server, custom_kinds):
    adapter, client = server.adapter(), server.client()
    made = {
        Address.parse("widgets/other/w"): {"spec": {"size": 1}},
        Address.parse("configmaps/other/kube-root-ca.crt"): {},
    }
    for address, fields in made.items():
        adapter.put(client, address, fields, None)
    children = adapter.children(client, Address.parse("namespaces/other"))
    for address in made:
        adapter.remove(client, address, adapter.read(client, address))
    assert set(map(str, children)) == {"configmaps/other/team", "widgets/other/w"}


def test_a_misspelt_plural_is_named(server):
    with pytest.raises(Refused, match='closest: "configmaps"'):
        server.adapter().read(server.client(), Address.parse("configmap/default/a"))
