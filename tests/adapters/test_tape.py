import pytest

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.tape import Fingerprint, Tape, TapeEntry
from replayeval.core.http import Request, Response
from replayeval.service.description import ServiceDescription
from replayeval.service.state import Address, Answer

ADAPTER = DeclaredAdapter(ServiceDescription(resources={"configs": "/configs/{name}"}))
A, B = Address("configs", ("a",)), Address("configs", ("b",))
READ, PUBLISH = Request("GET", "/status?x=1&y=2"), Request("POST", "/publish")
WRITE = Request("PUT", "/configs/a")


def answer(status, changes=None):
    return Answer(Response(status), "recorded", changes or {})


def test_a_state_has_one_fingerprint_however_it_was_reached():
    stepwise, direct = Fingerprint(ADAPTER, {B: {"n": 0}}), Fingerprint(ADAPTER, {A: {"n": 1}})
    stepwise.advance(WRITE, answer(200, {A: {"n": 1}}))
    assert stepwise.before(READ) != direct.before(READ)
    stepwise.advance(WRITE, answer(200, {B: None}))
    assert stepwise.before(READ) == direct.before(READ)
    # Cassettes hold these, so the recipe is fixed.
    assert stepwise.before(READ) == "a9363e7d"


@pytest.mark.parametrize("follows_writes", [False, True])
def test_a_write_with_no_visible_effect_still_separates_reads(follows_writes):
    fingerprint = Fingerprint(ADAPTER, {}, follows_writes=follows_writes)
    untouched = fingerprint.before(READ)
    fingerprint.advance(PUBLISH, answer(400))
    assert fingerprint.before(READ) == untouched
    fingerprint.advance(PUBLISH, answer(200))
    assert fingerprint.before(READ) != untouched


def test_an_answer_belongs_to_the_very_writes_that_came_before_it():
    def after(*names):
        fingerprint = Fingerprint(ADAPTER, {})
        for name in names:
            fingerprint.advance(Request.of_json("POST", "/rpc/put", {"name": name}), answer(200))
        return fingerprint.before(Request("POST", "/rpc/get"))

    assert len({after(), after("a"), after("b"), after("a", "b"), after("a", "a")}) == 5


def test_a_sign_in_may_come_at_any_time_or_not_at_all():
    fingerprint, sign_in = Fingerprint(ADAPTER, {}), Request("POST", "/login")
    untouched = fingerprint.before(READ)
    token = Answer(Response.of_json(200, {"access_token": "t"}), "recorded")
    tape = Tape([TapeEntry(fingerprint.record(sign_in, token), sign_in, token)])
    assert fingerprint.before(READ) == untouched
    fingerprint.advance(PUBLISH, answer(200))
    assert tape.play(fingerprint.before(sign_in), sign_in).answer == token


def test_answers_come_in_order_for_the_same_request_and_state_only():
    tape = Tape([TapeEntry("s", READ, answer(202)), TapeEntry("s", READ, answer(200))])
    assert tape.play("other", READ) is None
    assert tape.play("s", Request("GET", "/status?x=2&y=2")) is None
    reordered = Request("GET", "/status?y=2&x=1")
    assert [tape.play("s", reordered).answer.response.status for _ in range(3)] == [202, 200, 200]
