"""What `tests.kills` records on each service.

Every story has the same two cases. In `create`, a lent resource is given as absent, and the agent
makes it and another. In `change`, the agent changes and deletes a lent and a seeded resource.
"""

import base64
import contextlib
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from replayeval.adapters import Address


@dataclass
class Story:
    http: httpx.Client
    """Sends a request to the server, relative to the service's `url`."""
    dump: Callable[[], dict]
    suite: dict
    """The suite's `services` and `env`. The URL is in `SERVICE_URL`."""
    env: dict
    given: dict
    """By case, its `given`."""
    requests: dict
    """By case, what the agent sends."""


def send(method, path, body=None, **headers):
    return {"method": method, "path": path, "body": body, "headers": headers}


def kinto_story(kinto):
    kinto.put("/collections/prod", {"timeout": 10})
    kinto.put("/collections/prod/records/theirs", {"name": "theirs"})
    kinto.put("/collections/lent", {"owner": "ops"}, permissions={"read": ["system.Everyone"]})

    def write(method, path, **data):
        return send(method, path, {"data": data}, Authorization="SERVICE_TOKEN")

    service = {
        "url": "${SERVICE_URL}",
        "headers": {"Authorization": "${SERVICE_TOKEN}"},
        "envelope": "data",
        "borrow": ["collections/lent"],
        "resources": {
            "collections": {"path": "/collections/{name}", "create": "PUT"},
            "records": {"path": "/collections/{name}/records/{id}", "key": "name"},
        },
    }
    given = {
        "create": {"collections/lent": "absent"},
        "change": {"collections/lent": {"timeout": 5}, "records/seeded/us": {"rate": 2}},
    }
    requests = {
        "create": [
            write("PUT", "/collections/made", timeout=1),
            write("POST", "/collections/made/records", name="eu"),
            write("POST", "/collections/prod/records", name="ours"),
            write("PUT", "/collections/lent", timeout=2),
        ],
        "change": [
            write("PATCH", "/collections/lent", added=True),
            write("DELETE", "/collections/seeded"),
            write("DELETE", "/collections/lent"),
        ],
    }
    env = {"SERVICE_TOKEN": kinto.headers["Authorization"]}
    suite = {"services": {"kinto": service}}
    return Story(kinto.client, kinto.snapshot, suite, env, given, requests)


@contextlib.contextmanager
def preset_story(server):
    """Yield the story for a server of `tests.services.servers`, with the item to lend on it."""
    folder, theirs, ours, create, change = _PRESETS[server.preset]()
    lent = f"{folder}/lent"
    adapter, address = server.adapter(), Address.parse(lent)
    client = server.client(adapter)
    adapter.put(client, address, theirs, None)
    # A Kubernetes object cannot be lent for deleting, since its copy would get another uid.
    absent = f"{folder}/made" if server.preset == "kubernetes" else lent
    given = {"create": {absent: "absent"}, "change": {lent: ours, f"{folder}/seeded": ours}}
    requests = {"create": create, "change": change}
    suite = server.suite(borrow=[lent])
    yield Story(server.http, server.dump, suite, server.env, given, requests)
    adapter.remove(client, address, adapter.read(client, address))


def _consul():
    both = [{"KV": {"Verb": "set", "Key": f"kills/{name}"}} for name in ("lent", "a/b")]
    create = [send("PUT", "/v1/kv/kills/made?cas=0", {"timeout": 1}), send("PUT", "/v1/txn", both)]
    change = [
        send("PUT", "/v1/kv/kills/lent?flags=3", {"added": True}),
        send("DELETE", "/v1/kv/kills/seeded"),
        send("DELETE", "/v1/kv/kills/?recurse"),
    ]
    theirs = {"value": '{ "owner": "ops" }', "flags": 7}
    return "kv/kills", theirs, {"value": {"timeout": 5}}, create, change


def _etcd():
    def encoded(**fields):
        return {name: base64.b64encode(text.encode()).decode() for name, text in fields.items()}

    both = [{"request_put": encoded(key=f"kills/{name}", value="2")} for name in ("lent", "a/b")]
    create = [
        send("POST", "/v3/kv/put", encoded(key="kills/made", value="1")),
        send("POST", "/v3/kv/txn", {"success": both}),
    ]
    change = [
        send("POST", "/v3/kv/put", encoded(key="kills/lent", value="3")),
        send("POST", "/v3/kv/deleterange", encoded(key="kills/seeded")),
        send("POST", "/v3/kv/deleterange", encoded(key="kills/", range_end="kills0")),
    ]
    return "kv/kills", {"value": '{ "owner": "ops" }'}, {"value": "5"}, create, change


def _vault():
    def write(method, endpoint, name, body=None):
        path = f"/v1/secret/{endpoint}/kills/{name}"
        return send(method, path, body, **{"X-Vault-Token": "SERVICE_TOKEN"})

    create = [
        write("POST", "data", "made", {"data": {"timeout": 1}}),
        write("DELETE", "data", "made"),
        write("POST", "metadata", "a/b", {"max_versions": 2}),
        write("POST", "data", "lent", {"data": {"timeout": 2}}),
    ]
    change = [
        write("POST", "data", "lent", {"data": {"added": True}}),
        write("POST", "destroy", "lent", {"versions": [1]}),
        write("DELETE", "data", "seeded"),
        write("DELETE", "metadata", "lent"),
    ]
    theirs = {"password": "theirs-alone", "_custom_metadata": {"owner": "ops"}, "_max_versions": 4}
    return "secret/kills", theirs, {"timeout": 5, "_max_versions": 3}, create, change


def _kubernetes():
    configmaps = "/api/v1/namespaces/default/configmaps"

    def write(method, path, name=None, **data):
        body = name and {
            "metadata": {"name": name, "finalizers": ["example.com/hold"]},
            "data": data,
        }
        return send(method, configmaps + path, body, Authorization="Bearer SERVICE_TOKEN")

    create = [write("POST", "", "made", timeout="1"), write("PUT", "/lent", "lent", timeout="2")]
    change = [write("PUT", "/lent", "lent", added="yes"), write("DELETE", "/seeded")]
    theirs, ours = {"data": {"owner": "ops"}}, {"data": {"timeout": "5"}}
    ours["metadata"] = {"finalizers": ["example.com/seeded"]}
    return "configmaps/default", theirs, ours, create, change


def _parameter_store():
    def call(operation, name, **arguments):
        headers = {
            "Authorization": "AWS4-HMAC-SHA256 Credential=key/20300101/us-east-1/ssm/aws4_request",
            "Content-Type": "application/x-amz-json-1.1",
            "X-Amz-Target": f"AmazonSSM.{operation}",
        }
        return send("POST", "/", {"Name": f"/kills/{name}", **arguments}, **headers)

    create = [call("PutParameter", name, Value="1", Type="String") for name in ("made", "lent")]
    change = [
        call("PutParameter", "lent", Value="3", Type="String", Overwrite=True),
        call("DeleteParameter", "seeded"),
        call("DeleteParameter", "lent"),
    ]
    return "parameters/kills", {"value": "theirs"}, {"value": "5"}, create, change


_PRESETS = {
    "consul-kv": _consul,
    "etcd3": _etcd,
    "vault-kv2": _vault,
    "kubernetes": _kubernetes,
    "aws-ssm": _parameter_store,
}
