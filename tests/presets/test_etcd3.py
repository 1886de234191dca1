from random import Random

import pytest

from replayeval.adapters import UNREAD, Address, Group, Refused, Request
from replayeval.presets.common.go import to_base64
from replayeval.presets.etcd3 import Etcd3
from replayeval.presets.etcd3.calls import Span
from replayeval.presets.etcd3.pairs import key_address
from tests.presets.simulated import Simulated

ETCD = Etcd3()


def call(method, **fields):
    encoded = {name: to_base64(it) if isinstance(it, bytes) else it for name, it in fields.items()}
    return Request.of_json("POST", f"/v3/kv/{method}", encoded)


def test_the_group_of_a_range_holds_every_key_of_the_range():
    random = Random(1)

    def key():
        return bytes(random.choices(b"\0/0ab\xc3\xa9\xff", k=random.randint(1, 3)))

    for _ in range(5000):
        span, inside = Span(key(), key()), key()
        assert not span.holds(inside) or span.group.holds(key_address(inside)), (span, inside)
    assert Span(b"configs/", b"configs0").group == Group("kv", prefix="configs/")


def test_the_guard_is_told_exactly_which_keys_a_range_would_delete():
    mock = Simulated(ETCD, {f"kv/{key}": "exists" for key in "abcd"})
    meaning = ETCD.reach(mock, call("deleterange", key=b"b", range_end=b"d"))
    assert [address.path for address in meaning.deletes] == ["b", "c"]


def test_both_branches_of_a_transaction_count_as_writes():
    put, delete = {"requestPut": {"key": "YQ=="}}, {"request_delete_range": {"key": "Yg=="}}
    meaning = ETCD.meaning(
        call("txn", success=[put], failure=[{"request_txn": {"success": [delete]}}])
    )
    assert [*meaning.writes, *meaning.deletes] == [Address.parse("kv/a"), Address.parse("kv/b")]


@pytest.mark.parametrize(
    "request_",
    [
        call("put", key="YQ"),
        call("compaction", revision=5),
        call("deleterange", key=b"a", range_end=b"b", rangeEnd=b"\0"),
        Request("POST", "/v3/kv/put?key=Yg==", body=b'{"key": "YQ=="}'),
    ],
)
def test_a_write_that_a_server_may_read_otherwise_is_not_understood(request_):
    assert ETCD.meaning(request_) is None


@pytest.mark.parametrize(
    "request_",
    [
        call("put", key=b"a", lease=7),
        call("range", key=b"a", revision=1),
        Request("POST", "/v3/watch"),
    ],
)
def test_what_is_not_modelled_is_unknown(request_):
    assert Simulated(ETCD, {"kv/a": "exists"}).send(request_).status == 501


def test_a_key_with_a_slash_in_front_has_an_address():
    mock = Simulated(ETCD, {"kv/%2Fconfigs/billing": {"value": "30"}})
    assert b'"value":"MzA="' in mock.send(call("range", key=b"/configs/billing")).body


def test_a_range_of_keys_alone_shows_no_values():
    mock = Simulated(ETCD, {"kv/a": {"value": "theirs"}})
    request = call("range", key=b"\0", range_end=b"\0", keys_only=True)
    shown = ETCD.shown(mock, request, mock.send(request))
    assert [(UNREAD in it, "value" in it) for it in shown.values()] == [(True, False)]

    replay = Simulated(ETCD)
    replay.simulation.apply(shown)
    assert replay.send(request) == mock.send(request)
    assert replay.send(call("range", key=b"a")).status == 501


def test_a_list_goes_over_all_pages():
    mock = Simulated(ETCD)
    for number in range(1100):
        mock.replay(f"kv/{number}", {"value": "", "_created": 2, "_modified": 2, "_version": 1})
    assert len(ETCD.list(mock, Group("kv"))) == 1100


def test_a_key_with_a_lease_cannot_be_lent():
    with pytest.raises(Refused, match="lease"):
        ETCD.check_loan(None, Address.parse("kv/a"), {"value": "", "leased": True}, {})
