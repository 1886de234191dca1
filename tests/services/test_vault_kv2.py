import hvac
import pytest

from replayeval.adapters import Address, Refused
from tests.services.twins import on_both, outcome

pytestmark = [pytest.mark.preset("vault-kv2"), pytest.mark.usefixtures("unchanged")]


def connect(server, url):
    return hvac.Client(url=url, token=server.env["SERVICE_TOKEN"])


def test_hvac_sees_the_same_on_the_mock(server):
    def steps(url):
        kv = connect(server, url).secrets.kv

        def read(version=None):
            return kv.v2.read_secret_version("t/a", version, raise_on_deleted_version=True)["data"]

        for number in range(12):
            yield kv.v2.create_or_update_secret("t/a", {"n": number})["data"]["version"]
        yield outcome(read, 2), read(3)["data"]
        yield outcome(kv.v2.create_or_update_secret, "t/a", {}, cas=0)
        yield kv.v2.patch("t/a", {"rate": 1.0})["data"]["version"], read()["data"]
        kv.v2.delete_latest_version_of_secret("t/a")
        yield outcome(read), kv.v2.list_secrets("t")["data"]
        kv.v2.undelete_secret_versions("t/a", [13])
        kv.v2.destroy_secret_versions("t/a", [12])
        kv.v2.update_metadata("t/a", cas_required=True, custom_metadata={"owner": "ops"})
        yield read()["metadata"]["custom_metadata"], outcome(read, 12)
        yield outcome(kv.v2.create_or_update_secret, "t/a", {})
        yield outcome(kv.v1.create_or_update_secret, "t/a", {}, method="POST")
        yield kv.v2.read_configuration()["data"]
        yield kv.v2.delete_metadata_and_all_versions("t/a").status_code
        yield outcome(kv.v2.list_secrets, "t")

    assert on_both(server, steps)[14] == (13, {"n": 11, "rate": 1})


def test_a_loan_needs_the_right_to_write_the_secret_again(server, monkeypatch):
    vault = connect(server, server.url)
    rules = 'path "secret/*" { capabilities = ["read", "update", "delete", "list"] }'
    vault.sys.create_or_update_policy("no-create", rules)
    token = vault.auth.token.create(policies=["no-create"])["auth"]["client_token"]
    adapter, client, address = server.adapter(), server.client(), Address.parse("secret/other/team")
    saved = adapter.read(client, address)
    adapter.check_loan(client, address, saved, {})

    with monkeypatch.context() as patch, pytest.raises(Refused, match="create secret/data/other"):
        patch.setitem(server.http.headers, "x-vault-token", token)
        adapter.check_loan(client, address, saved, {})
