import random
import time

import pytest

from replayeval.core.generated import is_time, origins
from replayeval.core.http import Request, Response
from replayeval.core.pairing import Pairing, pair_keys


def pairing_of(*pairs, **options):
    pairing = Pairing(**options)
    for old, new in pairs:
        pairing.add(old, new)
    return pairing


@pytest.mark.parametrize(
    ("text", "as_word", "inside_words"),
    [
        ("job_17ab, /17ab", "job_42cd, /42cd", "job_42cd, /42cd"),
        ("job17ab", "job17ab", "job42cd"),
        ("917ab", "917ab", "917ab"),
        ("17ab-1", "longest", "longest"),
    ],
)
def test_where_a_value_is_found(text, as_word, inside_words):
    pairs = ("17ab", "42cd"), ("17ab-1", "longest")
    assert pairing_of(*pairs).to_new.text(text) == as_word
    assert pairing_of(*pairs, inside_words=True).to_new.text(text) == inside_words


def test_rewriting_there_and_back_gives_the_same_text_when_values_trade_places():
    rng = random.Random(1)
    for _ in range(50):
        values = [str(number) for number in rng.sample(range(200), 8)]
        partners = dict(zip(values, rng.sample(values, 8), strict=True))
        pairing, words = pairing_of(*partners.items()), rng.choices([*values, "x"], k=12)
        rewritten = pairing.to_new.text("/".join(words))
        assert rewritten.split("/") == [partners.get(word, word) for word in words]
        assert pairing.to_old.text(rewritten).split("/") == words


def test_json_and_messages_are_rewritten_in_each_part():
    to_new = pairing_of(("17", "42")).to_new
    assert to_new.json({"17": [17, "at 17", 170]}) == {"42": [42, "at 42", 170]}
    request = Request("PUT", "/a/17", headers={"if-match": "17"}, body=b"\xff 17")
    assert to_new.http(request) == Request(
        "PUT", "/a/42", headers={"if-match": "42"}, body=b"\xff 42"
    )
    assert to_new.http(Response(200, body=b"17")).body == b"42"


def test_the_last_partner_is_written_and_any_partner_is_accepted():
    to_new = pairing_of(("1", "5"), ("1", "6")).to_new
    assert to_new.text("rev 1") == "rev 6"
    assert to_new.could_give("1, 1, 1", "5, 6, 1")
    assert not to_new.could_give("rev 1", "rev 7")
    assert not to_new.could_give("rev. 1", "revs 5")


def test_rolling_back_restores_the_earlier_partners():
    pairing = pairing_of(("1", "5"), ("1", "6"), ("2", "7"))
    pairing.roll_back(1)
    assert pairing.to_new.text("1 2") == "5 2"
    assert pairing.to_old.text("5 6 7") == "1 6 7"


def test_a_key_keeps_itself_and_no_key_is_taken_twice():
    pairs = pair_keys(["a1", "a2", "a3", "b1"], ["a2", "a9"], lambda old, new: old[0] == new[0])
    assert pairs == {"a1": "a9", "a2": "a2"}


def test_a_value_belongs_to_whoever_showed_it_first():
    sightings = [(["id"], True), (["id", "nonce"], False), (["nonce"], True)]
    assert origins(sightings) == (["nonce"], ["id"])


def test_ten_digits_are_a_time_only_near_the_present():
    assert is_time(str(time.time_ns()))
    assert is_time("2020-01-01T10:00:00Z")
    assert not is_time("1073741824")
