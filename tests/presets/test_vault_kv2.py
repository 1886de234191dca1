import pytest

from replayeval.adapters import Address, Refused, Request
from replayeval.presets.vault_kv2 import VaultKv2
from tests.presets.simulated import Simulated

VAULT = VaultKv2()
A = Address.parse("secret/a")
DATA = "/v1/secret/data/a"


@pytest.mark.parametrize(
    "fields",
    [
        {"timeout": 30, "__deleted": "a key of the data", "_other": 1},
        {"_deleted": True},
        {"_destroyed": True, "_deleted_versions": [1, 3]},
        {"_empty": True},
        {"a": "b", "_custom_metadata": {"owner": "ops"}, "_max_versions": 3, "_cas_required": True},
    ],
)
def test_a_secret_holds_the_fields_that_it_was_given(fields):
    seeded, written = Simulated(VAULT, {"secret/a": fields}), Simulated(VAULT)
    VAULT.put(written, A, fields, None)
    assert seeded.fields("secret/a") == fields
    assert VAULT.read(written, A) == seeded.document("secret/a")


def test_a_soft_deleted_secret_is_there_until_its_metadata_goes():
    mock = Simulated(VAULT, {"secret/a": {"timeout": 30}})
    mock.request("DELETE", DATA)
    assert mock.get(DATA).status == 404
    assert mock.fields("secret/a") == {"_deleted": True}
    assert mock.json("LIST", "/v1/secret/metadata/")["data"]["keys"] == ["a"]
    VAULT.remove(mock, A, mock.document("secret/a"))
    assert mock.document("secret/a") is None


def test_undelete_brings_back_data_that_was_given_or_that_a_recording_deleted():
    given = Simulated(VAULT, {"secret/a": {"timeout": 30, "_deleted": True}})
    replayed = Simulated(VAULT, {"secret/a": {"timeout": 30}})
    never_seen = Simulated(VAULT)
    for mock in (replayed, never_seen):
        mock.replay("secret/a", given.document("secret/a"))
    for mock in (given, replayed, never_seen):
        mock.request("POST", "/v1/secret/undelete/a", json={"versions": [1]})
    assert given.fields("secret/a") == replayed.fields("secret/a") == {"timeout": 30}
    assert "never saw the data" in never_seen.unknown[0]


def test_destroying_an_old_version_is_a_change():
    mock = Simulated(VAULT, {"secret/a": {"timeout": 30}})
    mock.request("POST", DATA, json={"data": {"timeout": 30}})
    before = mock.document("secret/a")
    mock.request("POST", "/v1/secret/destroy/a", json={"versions": [1]})
    (difference,) = VAULT.differences(A, before, mock.document("secret/a"))
    assert (difference.path, difference.new) == (("_destroyed_versions",), [1])


def test_the_texts_of_every_version_are_secrets():
    mock = Simulated(VAULT, {"secret/a": {"old": "one", "_custom_metadata": {"owner": "ops"}}})
    mock.request("POST", DATA, json={"data": {"nested": [{"new": "two"}]}})
    assert set(VAULT.secrets(A, mock.document("secret/a"))) == {"one", "two"}


def test_a_secret_with_a_history_cannot_be_lent():
    mock = Simulated(VAULT, {"secret/a": {"timeout": 30}})
    mock.request("POST", DATA, json={"data": {}})
    with pytest.raises(Refused, match="at version 2"):
        VAULT.check_loan(mock, A, mock.document("secret/a"), {})


def test_a_mount_may_have_slashes_and_a_configuration():
    vault = VaultKv2(mounts={"team/kv": {"cas_required": True}})
    mock = Simulated(vault, {"team-kv/a": {"timeout": 30}})
    errors = mock.json("POST", "/v1/team/kv/data/a", {"data": {}})["errors"]
    assert errors == ["check-and-set parameter required for this call"]
    assert mock.get(DATA).status == 501


@pytest.mark.parametrize("mounts", ["secret", [], [1], {"a": {"cas": True}}, {"a": 3}])
def test_malformed_mounts_are_refused(mounts):
    with pytest.raises(ValueError, match="mount"):
        VaultKv2(mounts=mounts)


@pytest.mark.parametrize(
    "request_",
    [
        Request("POST", "/v1/secret/config"),
        Request("POST", "/v1/secret/a"),
        Request("POST", "/v1/other/data/a"),
        Request("DELETE", "/v1/secret/metadata/b/../a"),
        Request("POST", DATA, {"x-vault-wrap-ttl": "5m"}),
    ],
)
def test_other_writes_are_not_understood(request_):
    assert VAULT.meaning(request_) is None


def test_a_write_must_go_to_the_namespace_of_the_service():
    client, request = Simulated(VAULT), Request("POST", DATA, {"x-vault-namespace": "team/"})
    with pytest.raises(Refused, match="another namespace"):
        VAULT.reach(client, request)
    client.headers = {"x-vault-namespace": "team"}
    assert VAULT.reach(client, request).writes == {A: {}}
