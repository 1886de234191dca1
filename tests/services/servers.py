"""The real server behind each preset, on loopback, with update checks and telemetry off.

    with running("consul-kv") as server:
        server.http.put("/v1/kv/configs/billing", content="30")
        server.adapter().read(server.client(), Address.parse("kv/configs/billing"))

Each server starts with one item of a colleague's, `other/team`.
"""

import base64
import contextlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from unittest import mock

import httpx
import trustme

from replayeval.adapters import Client, Response
from replayeval.core.http import FRAMING
from replayeval.suite.adapters import preset_class
from tests.services.host import Host, installed

AWS_ENV = {
    "AWS_ACCESS_KEY_ID": "dummy-access-key-id",
    "AWS_SECRET_ACCESS_KEY": "dummy-secret-access-key",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@dataclass
class Server:
    preset: str
    http: httpx.Client
    """Sends requests straight to the server, with its credentials."""
    env: dict
    """The variables that a live command and the tools need. The URL is in `SERVICE_URL`."""
    dump: Callable[[], dict]
    """Returns all that the server holds, less revisions and times, without using the preset."""
    settings: dict = field(default_factory=dict)
    """The keys of the service in a suite, besides `preset` and `url`."""
    suite_env: list = field(default_factory=list)
    """The suite's `env`."""

    @property
    def url(self):
        return self.env["SERVICE_URL"]

    def suite(self, **settings):
        """Return the part of a suite that declares this server, as the service `store`."""
        service = {"preset": self.preset, "url": "${SERVICE_URL}", **self.settings, **settings}
        return {"env": self.suite_env, "services": {"store": service}}

    def adapter(self, **options):
        return preset_class(self.preset)(**options)

    def client(self, adapter=None):
        return DirectClient(self, adapter or self.adapter())


class DirectClient(Client):
    """Sends an adapter's requests to a server, with no guard or journal in between."""

    def __init__(self, server, adapter):
        self._server, self._adapter = server, adapter

    def send(self, request):
        with mock.patch.dict(os.environ, self._server.env):
            request = self._adapter.sign(replace(request, url=self._server.url + request.url))
        answer = self._server.http.request(
            request.method, request.url, headers=request.headers, content=request.body
        )
        headers = {name: value for name, value in answer.headers.items() if name not in FRAMING}
        return Response(answer.status_code, headers, answer.content)

    def describe(self, response):
        return f"the service answered {response.status}: {response.body.decode(errors='replace')}"


@contextlib.contextmanager
def running(preset):
    with Host() as host:
        yield SERVERS[preset](host)


def start_consul(host):
    port = host.free_port()
    host.start(
        installed("consul", "1.7.3") / "consul",
        *("agent", "-dev", "-node=test", "-log-level=warn", "-bind=127.0.0.1", "-client=127.0.0.1"),
        *(f"-http-port={port}", f"-server-port={host.free_port()}"),
        *(f"-serf-lan-port={host.free_port()}", "-serf-wan-port=-1"),
        *("-dns-port=-1", "-grpc-port=-1", "-hcl=disable_update_check=true"),
        env={"CHECKPOINT_DISABLE": "1"},
    )
    url = f"http://127.0.0.1:{port}"
    http = host.http(url)
    host.wait_for(http, "/v1/kv/other/team", "PUT", content="theirs")

    def dump():
        entries = http.get("/v1/kv/?recurse").raise_for_status().json()
        return {entry["Key"]: (entry["Value"], entry["Flags"]) for entry in entries}

    return Server("consul-kv", http, {"SERVICE_URL": url}, dump)


def start_vault(host):
    address, token = f"127.0.0.1:{host.free_port()}", "throwaway-vault-token"
    host.start(
        installed("vault", "2.0.1") / "vault",
        *("server", "-dev", "-dev-no-store-token", "-log-level=warn"),
        *(f"-dev-listen-address={address}", f"-dev-root-token-id={token}"),
        env={"CHECKPOINT_DISABLE": "1", "OPTOUT_LICENSE_REPORTING": "true"},
    )
    url = f"http://{address}"
    http = host.http(url, {"x-vault-token": token})
    host.wait_for(http, "/v1/secret/data/other/team", "POST", json={"data": {"owner": "theirs"}})

    def dump(folder=""):
        held = {}
        for key in http.get(f"/v1/secret/metadata/{folder}?list=true").json()["data"]["keys"]:
            path = folder + key
            if key.endswith("/"):
                held |= dump(path)
                continue
            metadata = http.get(f"/v1/secret/metadata/{path}").json()["data"]
            latest = http.get(f"/v1/secret/data/{path}").json().get("data") or {}
            held[path] = (latest.get("data"), metadata["custom_metadata"], metadata["max_versions"])
        return held

    env = {"SERVICE_URL": url, "SERVICE_TOKEN": token}
    return Server("vault-kv2", http, env, dump, {"headers": {"X-Vault-Token": "${SERVICE_TOKEN}"}})


def start_etcd(host):
    url, peer_url = (f"http://127.0.0.1:{host.free_port()}" for _ in range(2))
    host.start(
        installed("etcd", "3.4.16") / "etcd",
        *(f"--listen-client-urls={url}", f"--advertise-client-urls={url}"),
        *(f"--listen-peer-urls={peer_url}", f"--initial-advertise-peer-urls={peer_url}"),
        f"--initial-cluster=default={peer_url}",
    )
    http = host.http(url)
    theirs = {"key": _base64("other/team"), "value": _base64("theirs")}
    host.wait_for(http, "/v3/kv/put", "POST", json=theirs)

    def dump():
        everything = {"key": _base64("\0"), "range_end": _base64("\0")}
        pairs = http.post("/v3/kv/range", json=everything).raise_for_status().json()["kvs"]
        return {base64.b64decode(pair["key"]): pair.get("value") for pair in pairs}

    return Server("etcd3", http, {"SERVICE_URL": url}, dump)


def start_kubernetes(host):
    """Start an API server alone. With no controllers, nothing but a request changes an object."""
    storage = start_etcd(host)
    port, token = host.free_port(), "throwaway-kubernetes-token"
    url = f"https://127.0.0.1:{port}"
    trustme.CA().private_key_pem.write_to_path(host.folder / "accounts.key")
    (host.folder / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
    host.start(
        installed("kubernetes-server", "1.34.3") / "kube-apiserver",
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
        *(f"--etcd-servers={storage.url}", "--cert-dir=certificates"),
        *("--token-auth-file=tokens.csv", "--endpoint-reconciler-type=none"),
        *("--service-account-key-file=accounts.key", f"--service-account-issuer={url}"),
        *("--service-account-signing-key-file=accounts.key", "--profiling=false"),
        *("--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount"),
    )
    http = host.http(url, {"authorization": f"Bearer {token}"})
    host.wait_for(http, "/readyz")
    host.wait_for(http, "/api/v1/namespaces/default")
    http.post("/api/v1/namespaces", json={"metadata": {"name": "other"}}).raise_for_status()
    theirs = {"metadata": {"name": "team"}, "data": {"owner": "theirs"}}
    http.post("/api/v1/namespaces/other/configmaps", json=theirs).raise_for_status()

    def dump():
        held = {}
        for plural in ("namespaces", "configmaps", "secrets", "serviceaccounts"):
            for item in http.get(f"/api/v1/{plural}").raise_for_status().json()["items"]:
                metadata = item["metadata"]
                del metadata["resourceVersion"]
                metadata.pop("managedFields", None)
                # The server writes its own items there, some time after it has started.
                if metadata.get("namespace") != "kube-system":
                    held[plural, metadata.get("namespace"), metadata["name"]] = item
        return held

    settings = {"headers": {"Authorization": "Bearer ${SERVICE_TOKEN}"}, "tls": {"verify": False}}
    return Server("kubernetes", http, {"SERVICE_URL": url, "SERVICE_TOKEN": token}, dump, settings)


def start_moto(host):
    """Start moto, which stands in for AWS."""
    port = host.free_port()
    host.start(sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port, env=AWS_ENV)
    url = f"http://127.0.0.1:{port}"
    http = host.http(url)
    host.wait_for(http, "/moto-api/")

    def call(operation, **arguments):
        headers = {
            # moto reads the region and the service from the signature, and checks nothing else.
            "authorization": "AWS4-HMAC-SHA256 Credential=key/20300101/us-east-1/ssm/aws4_request",
            "content-type": "application/x-amz-json-1.1",
            "x-amz-target": f"AmazonSSM.{operation}",
        }
        return http.post("/", json=arguments, headers=headers).raise_for_status().json()

    def dump(**cursor):
        page = call("DescribeParameters", **cursor)
        held = dump(NextToken=page["NextToken"]) if page.get("NextToken") else {}
        for name in (parameter["Name"] for parameter in page["Parameters"]):
            history = call("GetParameterHistory", Name=name, WithDecryption=True)["Parameters"]
            held[name] = [{**version, "LastModifiedDate": None} for version in history]
        return held

    call("PutParameter", Name="/other/team", Value="theirs", Type="String")
    suite_env = [
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_DEFAULT_REGION=us-east-1",
        "AWS_EC2_METADATA_DISABLED=true",
    ]
    return Server("aws-ssm", http, {"SERVICE_URL": url, **AWS_ENV}, dump, suite_env=suite_env)


def _base64(text):
    return base64.b64encode(text.encode()).decode()


SERVERS = {
    "consul-kv": start_consul,
    "vault-kv2": start_vault,
    "etcd3": start_etcd,
    "kubernetes": start_kubernetes,
    "aws-ssm": start_moto,
}
