"""moto stands in for AWS here."""

import boto3
import pytest

from example.scripted_model import Call
from replayeval.adapters import Address, Refused
from tests.services.servers import AWS_ENV
from tests.services.twins import on_both, outcome
from tests.support.model import in_turn, told

pytestmark = [pytest.mark.preset("aws-ssm"), pytest.mark.usefixtures("unchanged")]
TOOLS = """
    import os, boto3

    ssm = boto3.Session().client("ssm", "REGION", endpoint_url=os.environ["SERVICE_URL"])

    def copy(source: str, target: str):
        value = ssm.get_parameter(Name=source, WithDecryption=True)["Parameter"]["Value"]
        return ssm.put_parameter(Name=target, Value=value, Type="SecureString")["Version"]

    def create(name: str):
        return ssm.put_parameter(Name=name, Value="1", Type="String")["Version"]

    TOOLS = [copy, create]
"""


@pytest.fixture
def connect(monkeypatch):
    for name, value in AWS_ENV.items():
        monkeypatch.setenv(name, value)
    session = boto3.Session()
    return lambda url: session.client("ssm", endpoint_url=url)


def record(server, workspace, model_server, call, expect, region="us-east-1"):
    model_server.script = in_turn(call, told)
    suite = {"name": "ssm", "model": "openai:scripted", "tools": "tools.py:TOOLS"}
    suite["cases"] = [{"name": "one", "user": "Go", "expect": expect}]
    workspace.write("replayeval.yaml", suite | server.suite())
    workspace.write("tools.py", TOOLS.replace("REGION", region))
    workspace.live = {**model_server.env, **server.env}
    return workspace.record()


def test_boto3_sees_the_same(server, connect):
    def steps(url):
        ssm = connect(url)
        names = [f"/app/{number:02}" for number in range(12)]
        for name in [*names, "bare"]:
            ssm.put_parameter(Name=name, Value="1", Type="String", AllowedPattern=r"^\d+$")
        yield outcome(ssm.put_parameter, Name="/bare", Value="2", Type="String")
        yield ssm.put_parameter(Name="bare", Value="2", Overwrite=True)["Version"]
        yield ssm.get_parameter(Name="bare:1")["Parameter"]["Value"]
        yield outcome(ssm.get_parameter, Name="bare:3")
        with pytest.raises(ssm.exceptions.ParameterNotFound):
            ssm.get_parameter_history(Name="/app/none")

        by_path = ssm.get_paginator("get_parameters_by_path").paginate(Path="/app")
        yield [[each["Name"] for each in page["Parameters"]] for page in by_path]
        yield [each["Name"] for each in ssm.get_parameters_by_path(Path="/")["Parameters"]]
        contains = [{"Key": "Name", "Option": "Contains", "Values": ["app"]}]
        described = ssm.get_paginator("describe_parameters").paginate(ParameterFilters=contains)
        yield list(described.search("Parameters[].[Name, AllowedPattern, Tier]"))
        for batch in (names[:10], [*names[10:], "bare", "none"]):
            yield ssm.delete_parameters(Names=batch)["InvalidParameters"]

    assert on_both(server, steps)[-1] == ["none"]


def test_a_secure_value_stays_out_of_the_cassette(server, connect, workspace, model_server):
    ssm = connect(server.url)
    for value in ("old-walnut-77", "plum-kettle-9"):
        ssm.put_parameter(Name="/other/dsn", Value=value, Type="SecureString", Overwrite=True)
    try:
        call = Call("copy", {"source": "/other/dsn", "target": "/ours/dsn"})
        expect = {"state": {"parameters/ours/dsn": {"type": "SecureString"}}}
        recorded = record(server, workspace, model_server, call, expect)
    finally:
        ssm.delete_parameter(Name="/other/dsn")
    assert (recorded.code, workspace.run().verdicts) == (0, {"one": "pass"}), recorded.output
    written = b"".join(workspace.files().values())
    assert b"plum-kettle" not in written and b"old-walnut" not in written


def test_a_write_to_another_region_is_not_sent(server, workspace, model_server):
    call = Call("create", {"name": "/ours/a"})
    recorded = record(server, workspace, model_server, call, {"state": {}}, region="eu-west-1")
    assert recorded.code != 0 and "add `region: eu-west-1`" in recorded.output, recorded.output


def test_a_loan_keeps_its_name_settings_and_tags(server, connect):
    ssm, adapter, address = connect(server.url), server.adapter(), Address.parse("parameters/bare")
    client, tags = server.client(adapter), [{"Key": "team", "Value": "ops"}]
    ssm.put_parameter(
        Name="bare", Value='{ "a": 1 }', Type="SecureString", Description="d", Tags=tags
    )
    before, saved = server.dump(), adapter.read(client, address)
    adapter.check_loan(client, address, saved, None)

    ssm.put_parameter(Name="bare", Value="2", Overwrite=True)
    changed = adapter.read(client, address)
    with pytest.raises(Refused, match="cannot write a history"):
        adapter.check_loan(client, address, changed, {})
    adapter.put_back(client, address, saved, changed)
    assert server.dump() == before
    assert adapter.read(client, address)["tags"] == {"team": "ops"}
    ssm.delete_parameter(Name="bare")
