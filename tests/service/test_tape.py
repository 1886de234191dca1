from replayeval.core.http import Request, Response
from replayeval.service.state import Address, Answer
from replayeval.service.tape import Entry, Fingerprint, Tape

A, B = Address("configs", ("a",)), Address("configs", ("b",))
READ, PUBLISH = Request("GET", "/status?x=1&y=2"), Request("POST", "/publish")


def answer(status, changes=None):
    return Answer(Response(status), "recorded", changes or {})


def test_a_state_has_one_fingerprint_however_it_was_reached():
    stepwise = Fingerprint({B: {"n": 0}})
    stepwise.advance(PUBLISH, answer(200, {A: {"n": 1}}))
    assert stepwise.before(READ) != Fingerprint({A: {"n": 1}}).before(READ)
    stepwise.advance(PUBLISH, answer(200, {B: None}))
    assert stepwise.before(READ) == Fingerprint({A: {"n": 1}}).before(READ)
    # Cassettes hold these, so the recipe is fixed.
    assert stepwise.before(READ) == "a9363e7d"


def test_a_write_with_no_visible_effect_still_separates_reads():
    fingerprint = Fingerprint({})
    untouched = fingerprint.before(READ)
    fingerprint.advance(PUBLISH, answer(400))
    assert fingerprint.before(READ) == untouched
    fingerprint.advance(PUBLISH, answer(200))
    assert fingerprint.before(READ) != untouched


def test_answers_come_in_order_for_the_same_request_and_state_only():
    tape = Tape([Entry("s", READ, answer(202)), Entry("s", READ, answer(200))])
    assert tape.answer("other", READ) is None
    assert tape.answer("s", Request("GET", "/status?x=2&y=2")) is None
    reordered = Request("GET", "/status?y=2&x=1")
    assert [tape.answer("s", reordered).response.status for _ in range(3)] == [202, 200, 200]
