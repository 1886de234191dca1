import httpx
import pytest

from replayeval.adapters import Address
from replayeval.presets.common.go import to_base64
from tests.services.twins import on_both

pytestmark = [pytest.mark.preset("etcd3"), pytest.mark.usefixtures("unchanged")]
KEY = to_base64(b"t/a")


def test_malformed_writes_get_the_same_errors(server):
    def steps(url):
        for method, body in [
            ("put", {"key": KEY, "value": "30"}),
            ("put", {"key": KEY, "value": 30}),
            ("put", {"value": KEY}),
            ("put", {"key": KEY, "ignore_lease": True, "lease": 1}),
            ("deleterange", {"key": "configs/billing"}),
            ("txn", {"compare": [{}]}),
        ]:
            response = httpx.post(f"{url}/v3/kv/{method}", json=body, trust_env=False)
            yield response.status_code, response.text

    assert {status for status, _ in on_both(server, steps)} == {400}


def test_a_lease_that_the_agent_attached_goes_with_the_loan(server):
    adapter, client, address = server.adapter(), server.client(), Address.parse("kv/other/team")
    saved = adapter.read(client, address)
    lease = server.http.post("/v3/lease/grant", json={"TTL": 60}).json()["ID"]
    put = {"key": to_base64(b"other/team"), "ignore_value": True, "lease": lease}
    server.http.post("/v3/kv/put", json=put).raise_for_status()
    leased = adapter.read(client, address)
    assert leased["leased"] is True

    adapter.put_back(client, address, saved, leased)
    server.http.post("/v3/lease/revoke", json={"ID": lease}).raise_for_status()
    assert adapter.differences(address, saved, adapter.read(client, address)) == []
