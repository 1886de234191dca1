import pytest

from replayeval.adapters import UNREAD, Address, Group, Refused, Request
from replayeval.presets.consul_kv import ConsulKv
from tests.presets.simulated import Simulated

CONSUL = ConsulKv()
A = Address.parse("kv/a")


def test_the_exact_text_comes_back_until_the_value_is_edited():
    mock = Simulated(CONSUL)
    mock.request("PUT", "/v1/kv/a", body=b'{ "timeout": 30 }\n')
    assert mock.fields("kv/a") == {"value": {"timeout": 30}, "flags": 0}
    assert mock.get("/v1/kv/a?raw").body == b'{ "timeout": 30 }\n'
    mock.replay("kv/a", mock.document("kv/a") | {"value": {"timeout": 45}})
    assert mock.get("/v1/kv/a?raw").body == b'{"timeout":45}'


def test_an_index_is_never_given_twice_although_a_recording_deleted_its_key():
    mock = Simulated(CONSUL)
    mock.replay("kv/a", {"value": "1", "flags": 0, "_created": 900, "_modified": 901})
    mock.replay("kv/a", None)
    assert mock.json("PUT", "/v1/kv/a?cas=0") is True
    assert mock.json("GET", "/v1/kv/a")[0]["ModifyIndex"] == 902


def test_an_edited_fixture_keeps_the_recorded_indexes():
    recorded = {"kv/a": [{"_modified": 70}, {"_modified": 75}]}
    mock = Simulated(CONSUL, {"kv/a": {"value": "edited"}}, recorded)
    assert mock.json("PUT", "/v1/kv/a?cas=70") is True
    assert mock.json("GET", "/v1/kv/a")[0]["ModifyIndex"] == 75


@pytest.mark.parametrize(
    "url",
    ["/v1/kv/a?dc=other", "/v1/kv/a?new=1", "/v1/kv/b/../a", "/v1/kv//a", "/v1/session/create"],
)
def test_a_write_that_may_land_elsewhere_is_not_understood(url):
    assert CONSUL.meaning(Request("PUT", url)) is None


@pytest.mark.parametrize(
    "operation",
    [
        {"Node": {"Verb": "delete"}},
        {"KV": {"Verb": "set", "Key": "a", "Namespace": "other"}},
        {"KV": {"Verb": "set", "Key": "a", "key": "b"}},
        {"KV": {"Verb": "new-verb", "Key": "a"}},
    ],
)
def test_a_transaction_that_may_do_more_is_not_understood(operation):
    assert CONSUL.meaning(Request.of_json("PUT", "/v1/txn", [operation])) is None


def test_a_write_must_go_to_the_datacenter_and_namespace_of_the_service():
    consul = ConsulKv(dc="eu")
    client = Simulated(consul)
    client.headers = {"x-consul-namespace": "team"}
    assert consul.reach(client, Request("DELETE", "/v1/kv/a?dc=eu&ns=team")).deletes == [A]
    assert consul.reach(client, Request("DELETE", "/v1/kv/a?ns=team")) is None
    with pytest.raises(Refused, match="another namespace"):
        consul.reach(client, Request("DELETE", "/v1/kv/a?dc=eu"))


def test_a_recursive_delete_reaches_every_key_with_that_prefix():
    meaning = CONSUL.meaning(Request("DELETE", "/v1/kv/a?recurse=false"))
    assert meaning.deletes == [Group("kv", prefix="a")]


def test_a_list_of_keys_shows_no_values_and_one_key_of_a_folder():
    given = {f"kv/{key}": {"value": "theirs"} for key in ("a", "b/c", "b/d")}
    mock, request = Simulated(CONSUL, given), Request("GET", "/v1/kv/?keys&separator=/")
    shown = CONSUL.shown(mock, request, mock.send(request))
    assert shown == {A: {UNREAD: True}, Address.parse("kv/b/c"): {UNREAD: True}}

    replay = Simulated(CONSUL)
    replay.simulation.apply(shown)
    assert replay.send(request).body == b'["a","b/"]'
    assert replay.get("/v1/kv/a").status == 501


@pytest.mark.parametrize(
    ("method", "url"),
    [("GET", "/v1/kv/a?index=5"), ("PUT", "/v1/kv/a?acquire=s"), ("GET", "/v1/catalog/nodes")],
)
def test_what_is_not_modelled_is_unknown(method, url):
    assert Simulated(CONSUL).request(method, url).status == 501


def test_seeding_never_overwrites_a_write_that_came_in_between():
    mock = Simulated(CONSUL, {"kv/a": {"value": "theirs"}})
    with pytest.raises(Refused, match="someone else"):
        CONSUL.put(mock, A, {"value": "ours"}, None)
    assert mock.document("kv/a")["value"] == "theirs"
