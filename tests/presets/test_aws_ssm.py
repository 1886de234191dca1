"""The Parameter Store preset without a server. tests/services compares its answers with moto's."""

import pytest

from replayeval.adapters import Address, Group, Meaning, Refused, Request, Response, loads
from replayeval.core.errors import InvalidValue
from replayeval.presets.aws_ssm import AwsSsm
from replayeval.presets.aws_ssm.calls import SsmCall
from tests.presets.simulated import Simulated

BILLING, NAME = "parameters/configs/billing", "/configs/billing"
ADDRESS = Address.parse(BILLING)


def call(operation, **arguments):
    return SsmCall(operation, arguments).request()


def put(**arguments):
    return call("PutParameter", **{"Name": NAME, "Value": "1", "Overwrite": True, **arguments})


@pytest.fixture
def account():
    return Simulated(AwsSsm(), {BILLING: {"value": {"timeout": 30}}})


@pytest.fixture
def dummy_keys(monkeypatch, tmp_path):
    for name in ("AWS_PROFILE", "AWS_DEFAULT_REGION", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")


@pytest.mark.parametrize(
    ("sent", "meaning"),
    [
        (call("GetParameter", Name=f"{NAME}:2"), Meaning(reads=[ADDRESS])),
        (
            call("GetParameters", Names=[f"arn:aws:ssm:r:1:parameter{NAME}"]),
            Meaning(reads=[ADDRESS]),
        ),
        (call("GetParametersByPath", Path="/a/"), Meaning(lists=[Group("parameters", (), "a/")])),
        (put(Value='{"a":1}'), Meaning(writes={ADDRESS: {"value": {"a": 1}}})),
        (
            call("DeleteParameters", Names=["a", "/a"]),
            Meaning(deletes=[Address.parse("parameters/a")]),
        ),
        # AWS trims this name and moto does not, so there is no telling which parameter is meant.
        (put(Name=f"{NAME} "), None),
        (put(Name="configs/billing"), None),
        (call("DeleteParameters", Names=[NAME, 5]), None),
        (call("AddTagsToResource", ResourceType="Document", ResourceId="a"), None),
        (call("SendCommand", Name=NAME), None),
    ],
)
def test_meaning(sent, meaning):
    assert AwsSsm().meaning(sent) == meaning


@pytest.mark.parametrize(
    "sent",
    [
        put(Name="/configs/Bad Name!", Type="String"),
        put(Name="/a" * 16, Type="String"),
        put(Name="/configs/new"),
        put(Value="x" * 4097),
        put(Value="{{ssm:other}}"),
        put(Type="SecureString"),
        put(AllowedPattern="[a-z]+"),
        put(Policies="[]"),
        put(Name="/configs/new", Type="SecureString", KeyId="alias/ours"),
        call("GetParameter", Name="/aws/service/global-infrastructure/version"),
        call("GetParameter", Name=f"{NAME}:live"),
        call("GetParametersByPath", Path="configs"),
        call("DescribeParameters", MaxResults=1),
    ],
    ids=lambda sent: sent.body[:70].decode(),
)
def test_where_moto_and_aws_differ_is_unknown(account, sent):
    before = account.simulation.snapshot()
    assert account.send(sent).status == 501
    assert account.simulation.snapshot() == before


def test_a_mapping_is_stored_as_json(account):
    answer = account.send(call("GetParameter", Name=NAME))
    assert loads(answer.body)["Parameter"]["Value"] == '{"timeout":30}'
    assert answer.headers["replayeval-invented"] == "/Parameter/ARN"


def test_a_recorded_document_carries_its_history_and_account(account):
    account.send(put(Value="second"))
    account.send(call("LabelParameterVersion", Name=NAME, Labels=["live"]))
    replayed = Simulated(AwsSsm())
    prefix = "arn:aws:ssm:eu-west-1:111122223333:parameter"
    replayed.replay(BILLING, {**account.document(BILLING), "_arn": prefix + NAME})

    assert loads(replayed.send(put()).body)["Version"] == 3
    assert b"second" in replayed.send(call("GetParameter", Name=f"{NAME}:live")).body
    replayed.send(put(Name="/new", Type="String"))
    assert replayed.document("parameters/new")["_arn"] == f"{prefix}/new"


def test_secure_values_are_secrets_and_their_ciphertext_is_a_stand_in():
    account = Simulated(AwsSsm(), {BILLING: {"value": {"key": "plum"}, "type": "SecureString"}})
    account.send(put(Value="pear"))
    assert set(account.adapter.secrets(ADDRESS, account.document(BILLING))) == {"plum", "pear"}
    answer = account.send(call("GetParameter", Name=NAME))
    assert (
        b"pear" not in answer.body and "/Parameter/Value" in answer.headers["replayeval-invented"]
    )


def test_a_misplaced_field_is_refused():
    with pytest.raises(InvalidValue, match='no field "timeout"'):
        Simulated(AwsSsm(), {BILLING: {"timeout": 30}})


def test_a_throttled_call_is_sent_again(account, monkeypatch):
    answers = [Response.of_json(400, {"__type": "ThrottlingException"})] * 2
    send, pauses = account.send, []
    monkeypatch.setattr(account, "send", lambda sent: answers.pop() if answers else send(sent))
    monkeypatch.setattr(account, "pause", pauses.append)
    assert account.adapter.read(account, ADDRESS)["value"] == {"timeout": 30}
    assert len(pauses) == 2


def test_signing_takes_the_region_from_the_host(dummy_keys):
    signed = AwsSsm().sign(Request("POST", "https://ssm.eu-west-3.example.invalid/"))
    assert "/eu-west-3/ssm/aws4_request" in signed.headers["authorization"]
    with pytest.raises(Refused, match="add `region:`"):
        AwsSsm().sign(Request("POST", "http://127.0.0.1:1/"))


def test_a_secret_that_is_read_through_a_reference_is_a_secret():
    sent = call("GetParameter", Name="/aws/reference/secretsmanager/db", WithDecryption=True)
    answer = Response.of_json(200, {"Parameter": {"Type": "SecureString", "Value": "plum"}})
    assert list(AwsSsm().secrets_in_answer(sent, answer)) == ["plum"]
