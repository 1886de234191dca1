"""`init --preset`, and the first commands of a new user on their own server."""

import contextlib
import subprocess
import sys

import pytest

from replayeval.core.http import Response
from replayeval.traffic.loopback import LoopbackServer
from replayeval.traffic.scope import unintercepted
from tests.support.workspace import BASICS

pytestmark = pytest.mark.usefixtures("unchanged")
VARIABLES = {
    "consul-kv": {"CONSUL_URL": "SERVICE_URL"},
    "etcd3": {"ETCD_URL": "SERVICE_URL"},
    "vault-kv2": {"VAULT_ADDR": "SERVICE_URL", "VAULT_TOKEN": "SERVICE_TOKEN"},
    "kubernetes": {"KUBE_URL": "SERVICE_URL"},
    "aws-ssm": {
        "SSM_URL": "SERVICE_URL",
        "AWS_ACCESS_KEY_ID": "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY": "AWS_SECRET_ACCESS_KEY",
        "AWS_EC2_METADATA_DISABLED": "AWS_EC2_METADATA_DISABLED",
    },
}


@contextlib.contextmanager
def url_of(server):
    """Yield the server's URL or, for Kubernetes, that of a stand-in for `kubectl proxy`."""

    def forward(request):
        with unintercepted():
            answer = server.http.request(
                request.method, request.url, headers=request.headers, content=request.body
            )
        return Response(answer.status_code, {"content-type": "application/json"}, answer.content)

    with LoopbackServer(forward) as proxy:
        yield proxy.url if server.preset == "kubernetes" else server.url


def test_the_starter_records_and_then_replays(server, workspace):
    assert workspace.cli("init", "--preset", server.preset).code == 0
    with url_of(server) as url:
        values = {**server.env, "SERVICE_URL": url}
        env = {name: values[source] for name, source in VARIABLES[server.preset].items()}
        recorded = subprocess.run(
            [sys.executable, "-B", "stand_ins.py", "replayeval", "record"],
            cwd=workspace.path,
            env=BASICS | env,
            capture_output=True,
            text=True,
        )
    assert recorded.returncode == 0, recorded.stdout + recorded.stderr
    replayed = workspace.run(env={"AWS_EC2_METADATA_DISABLED": "true"})
    assert list(replayed.verdicts.values()) == ["pass"] * 3, replayed
