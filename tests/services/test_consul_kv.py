from urllib.parse import urlsplit

import consul
import httpx
import pytest

from replayeval.adapters import Address, Refused
from tests.services.twins import on_both, outcome

pytestmark = [pytest.mark.preset("consul-kv"), pytest.mark.usefixtures("unchanged")]


def connect(url):
    return consul.Consul(host="127.0.0.1", port=urlsplit(url).port)


def test_py_consul_sees_the_same_on_the_mock(server):
    def steps(url):
        client = connect(url)
        kv = client.kv
        yield kv.put("t/a", b"\x00\xff", flags=3), kv.put("t/a", "again", cas=0)
        yield kv.put("t/dir/", None), kv.put("t/dir/b c", '{"é": 1.10}')
        index, entry = kv.get("t/a")
        yield entry["Value"], entry["Flags"], int(index) == entry["ModifyIndex"]
        yield kv.put("t/a", "new", cas=index), kv.put("t/a", "late", cas=index)
        yield kv.get("t/", keys=True, separator="/")[1], kv.get("t/none")[1]
        yield [(each["Key"], each["Value"]) for each in kv.get("t/", recurse=True)[1]]
        yield outcome(kv.put, "t/a", "x", flags=-1)
        yield outcome(client.txn.put, [{"KV": {"Verb": "check-not-exists", "Key": "t/a"}}])[0]
        yield kv.delete("t/a", cas=index), kv.delete("t/", recurse=True), kv.get("t/", keys=True)[1]

    assert on_both(server, steps)[3] == (True, False)


def test_malformed_requests_get_the_same_errors(server):
    def steps(url):
        for method, path, body in [
            ("GET", "/v1/kv/", None),
            ("PUT", "/v1/kv/", None),
            ("DELETE", "/v1/kv/t?recurse&cas=1", None),
            ("GET", "/v1/txn", None),
            ("PUT", "/v1/txn", [{"KV": {"Verb": "set", "Key": "t", "Value": "not base64"}}]),
        ]:
            response = httpx.request(method, url + path, json=body, trust_env=False)
            yield response.status_code, response.text

    assert on_both(server, steps)[0] == (400, "Missing key name")


def test_a_lock_that_the_agent_took_goes_with_the_loan_and_one_of_theirs_bars_it(server):
    adapter, client, address = server.adapter(), server.client(), Address.parse("kv/other/team")
    saved, vendor = adapter.read(client, address), connect(server.url)
    session = vendor.session.create(checks=[], lock_delay=0)
    assert vendor.kv.put("other/team", "locked", acquire=session)
    locked = adapter.read(client, address)
    with pytest.raises(Refused, match="lock"):
        adapter.check_loan(client, address, locked, {})

    adapter.put_back(client, address, saved, locked)
    assert vendor.kv.get("other/team")[1]["LockIndex"] == 0
    assert adapter.differences(address, saved, adapter.read(client, address)) == []
    vendor.session.destroy(session)
