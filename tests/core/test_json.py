import copy
import pickle

import pytest
from hypothesis import given

from replayeval.core import jsontext
from replayeval.core.diff import MISSING, Difference, differences, same
from tests.core.strategies import quick, values


@quick
@given(values)
def test_json_reads_back_with_the_same_spelling(value):
    text = jsontext.dump_bytes(value)
    assert same(jsontext.loads(text), value)
    assert jsontext.dump_bytes(jsontext.loads(text)) == text


def test_a_spelling_survives_copying_and_pickling():
    text = '{"a":[1.10,12345678901234567890123,1E3,1e400]}'
    value = jsontext.loads(text)
    for twin in (copy.deepcopy(value), pickle.loads(pickle.dumps(value))):
        assert jsontext.dumps(twin) == text


def test_keys_are_written_the_same_with_and_without_a_float_nearby():
    assert jsontext.dumps({True: 1.5, None: 1, 2: 1}) == '{"true":1.5,"null":1,"2":1}'


@pytest.mark.parametrize(
    "text", ["NaN", "[Infinity]", "{", b"\xff", "[" * 200 + "]" * 200, "[" * 100_000], ids=range(6)
)
def test_what_is_not_json_is_a_value_error(text):
    with pytest.raises(ValueError, match=r"\w"):
        jsontext.loads(text)


def test_a_lone_surrogate_is_written_as_its_escape():
    assert jsontext.dump_bytes("\ud83d é") == '"\\ud83d é"'.encode()


def test_a_digest_ignores_key_order_and_spelling_but_not_type():
    assert jsontext.digest(jsontext.loads('{"b":1.10,"a":1}')) == jsontext.digest(
        {"a": 1, "b": 1.1}
    )
    assert len({jsontext.digest(value) for value in (1, "1", True)}) == 3


def test_values_compare_by_type():
    assert same({"a": [60]}, {"a": [60.0]})
    assert not same({"a": [True]}, {"a": [1]})
    assert not same(60, "60")


@quick
@given(values, values)
def test_values_differ_somewhere_exactly_when_they_are_not_the_same(old, new):
    assert bool(list(differences(old, new))) != same(old, new)
    assert not list(differences(old, copy.deepcopy(old)))


def test_a_difference_names_its_place_and_tells_null_from_nothing():
    changed, added = differences({"tools": [{"name": "a"}]}, {"tools": [{"name": "b"}], "x": None})
    assert changed.describe("recorded", "sent") == 'tools[0].name: recorded "a", sent "b"'
    assert added == Difference(("x",), MISSING, None)
    assert added.describe("was", "now") == "x: was nothing, now null"


def test_a_change_deep_in_long_text_is_shown():
    line = Difference((), "x" * 500 + "old", "x" * 500 + "new").describe("was", "now")
    assert 'xold", now' in line
    assert line.endswith('xnew"')
