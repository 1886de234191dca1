import contextlib
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.core.diff import MISSING
from replayeval.core.errors import InvalidValue
from replayeval.core.secrets.redaction import Redactor
from replayeval.scoring.matchers import MATCHERS, checked, concrete
from replayeval.scoring.outcome import ObservedCall
from tests.support.scoring import complaints, scored

IDS = {"routes/checkout": 7}


def outcome(pattern, value, **options):
    made = ObservedCall("tool", {} if value is MISSING else {"x": value})
    return scored({"calls": [{"name": "tool", "args": {"x": pattern}}]}, made, ids=IDS, **options)


# A pattern, values that it accepts, and values that it refuses.
TABLE = [
    (60, [60, 60.0], ["60", 61, None, MISSING, [60]]),
    (True, [True], [1, "true"]),
    (0, [0], [False, None]),
    (None, [None], [MISSING, "", 0]),
    (10**22 + 1, [10**22 + 1], [10**22, 1e22]),
    ({"a": 1}, [{"a": 1, "b": 2}], [{"a": True}, {}, [1]]),
    ({}, [{}], [{"a": 1}, []]),
    ([1, {"a": 1}], [[1, {"a": 1, "b": 2}]], [[{"a": 1}, 1], [1], [1, {"a": 1}, 2]]),
    ({"$equals": {"a": {"b": 1}}}, [{"a": {"b": 1}}], [{"a": {"b": 1, "c": 2}}]),
    ({"$equals": "Straße", "$ignore_case": True}, ["STRASSE"], ["strasse 1"]),
    ({"$literal": {"$ref": "#/a"}}, [{"$ref": "#/a"}], [{"$ref": "#/a", "b": 1}]),
    (
        {"$contains": "10"},
        ["10", "It is 10.", "(10)", "5-10", "100 or 10", "超时10秒", {"timeout": 10}],
        ["100", "210", "10.5", "0.10", "10,000", "-10", "v10", 10, None],
    ),
    ({"$contains": 10}, ["set to 10", [10]], ["set to 100", ["10"]]),
    ({"$contains": "10", "$whole_words": False}, ["100"], ["1 0"]),
    ({"$contains": "bill"}, ["a bill!", ["bill"]], ["billing", "Bill", ["a bill"]]),
    ({"$contains": "bill", "$ignore_case": True}, ["BILL", ["Bill"]], ["BILLING"]),
    ({"$contains": "caf\u00e9"}, ["cafe\u0301"], ["cafe"]),
    ({"$contains": "a.b("}, ["x a.b(y"], ["axb("]),
    ({"$contains": ["a", "b"]}, ["b and a", ["c", "b", "a"]], ["a", ["b"]]),
    ({"$contains": {"id": 1}}, [[{"id": 1, "n": 2}], {"id": 1}], [[{"id": 2}], "id 1"]),
    ({"$regex": r"^v\d+$"}, ["v12"], ["V12", "xv12", 12]),
    ({"$regex": "ok", "$ignore_case": True}, ["all OK"], ["no"]),
    ({"$one_of": [1, "a", {"$absent": True}]}, [1, "a", MISSING], [True, None]),
    ({"$all_of": [{"$regex": "a"}, {"$regex": "b"}]}, ["ba"], ["a"]),
    ({"$near": 0.2, "$within": 0.1}, [0.3, 0.1], [0.31, "0.2", float("nan"), float("inf")]),
    ({"$near": -200, "$within": "10%"}, [-220, -180], [-221]),
    (
        {"$near": "2025-03-01T12:00:00Z", "$within": "5m"},
        ["2025-03-01T13:05:00+01:00", "2025-03-01 11:55"],
        ["2025-03-01T12:05:01Z", "noon", 1740830400],
    ),
    ({"$min": 1, "$max": 5}, [1, 5.0], [0, 6, True, "3"]),
    ({"$min": "2025-01-01"}, ["2025-01-01T00:00:01Z"], ["2024-12-31"]),
    ({"$similar": "I created billing"}, ["i have created Billing."], ["Sorry", "", 1]),
    ({"$similar": "a b", "$threshold": 0.5}, ["a c"], ["c d"]),
    ({"$unordered": [1, 1, 2]}, [[2, 1, 1]], [[1, 2], [1, 2, 2], [1, 1, 2, 3], "112"]),
    ({"$unordered": [{"$min": 0}, 1]}, [[1, 5]], [[5, 5]]),
    ({"$absent": True}, [MISSING], [None]),
    ({"$absent": False}, [None, 0], [MISSING]),
    ({"$type": "integer"}, [1, 1.0], [1.5, True, "1", MISSING]),
    ({"$type": "null"}, [None], [MISSING]),
    ({"$length": {"$max": 2}}, ["ab", [], {"a": 1}], ["abc", 1]),
    ({"$json": {"ok": True}}, ['{"ok": true, "n": 1}'], ['{"ok": 1}', "ok"]),
    ({"$id_of": "routes/checkout"}, [7], ["7", 8]),
    ({"$contains": {"$id_of": "routes/checkout"}}, ["route 7", [7]], ["route 77", ["7"]]),
    ({"$fn": lambda value: value % 2 == 0}, [2], [3, MISSING]),
    ({"$not": 5}, [6, "5", None], [5, MISSING]),
    # What a matcher cannot judge, its negation does not pass.
    ({"$not": {"$min": 10}}, [9], [10, "99", None]),
    ({"$not": {"$contains": "error"}}, ["fine", {"ok": 1}], [{"error": 1}, {"a": ["an error"]}, 5]),
    ({"$not": {"$id_of": "routes/misspelt"}}, [], [7, 8]),
    ({"$not": {"$unordered": [{"$id_of": "routes/misspelt"}]}}, [], [[7]]),
    ({"$not": {"$one_of": [1, {"$id_of": "routes/misspelt"}]}}, [], [1, 8]),
]


@pytest.mark.parametrize(("pattern", "accepted", "refused"), TABLE, ids=lambda v: repr(v)[:30])
def test_what_a_pattern_accepts(pattern, accepted, refused):
    assert [value for value in accepted if not outcome(pattern, value).passed] == []
    results = [outcome(pattern, value) for value in refused]
    assert [value for value, r in zip(refused, results, strict=True) if r.passed or r.crashed] == []


@pytest.mark.parametrize(
    ("pattern", "value", "message"),
    [
        (60, "60", 'x: expected 60, got "60" (string, not number)'),
        (
            {"timeout": 1},
            {"timout": 1},
            'x.timeout: expected 1, got nothing (there is "timout": 1)',
        ),
        ({"$unordered": [1, 2]}, [3, 1], "x: lacks [2] and also holds [3]"),
        ({"$id_of": "routes/checkout"}, 8, "got 8; that is not the id of routes/checkout"),
        ({"$id_of": "routes/gone"}, 8, "the id of routes/gone, which never existed"),
        ("a" * 300 + "b", "a" * 300 + "c", 'ab", got "...'),
    ],
    ids=range(6),
)
def test_a_mismatch_names_its_cause(pattern, value, message):
    assert message in complaints(outcome(pattern, value))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ({"$contians": "a"}, 'unknown matcher "$contians" (closest: "$contains")'),
        ({"a": [{"$not": {"$regx": "a"}}]}, '(closest: "$regex")'),
        ({"$regex": "("}, "is not a regular expression"),
        ({"$regex": ""}, "$regex needs"),
        ({"$contains": ""}, "$contains needs"),
        ({"$contains": []}, "$contains needs"),
        ({"$contains": None}, "$contains needs"),
        ({"$all_of": []}, "$all_of needs"),
        ({"$example": 1}, "alone checks nothing"),
        ({"$near": 1}, "needs a tolerance"),
        ({"$near": 1, "$within": "5m"}, "needs a tolerance"),
        ({"$near": 1, "within": 5}, 'needs its $ beside a matcher (closest: "$within")'),
        ({"$min": 5, "$max": 1}, "nothing lies between"),
        ({"$min": "soon"}, "ISO 8601"),
        ({"$similar": "a", "$threshold": 0}, "above 0"),
        ({"$min": 1, "$ignore_case": True}, "goes with"),
        ({"$min": 1, "name": "x"}, "cannot stand beside a matcher"),
        ({"$absent": True, "$min": 1}, "nothing is absent and also matches"),
        ({"$id_of": "a//b"}, "is not an address"),
        ({"$type": "text"}, '"string"'),
        ({"a": {"$min": 1, "$weight": 2}}, "$weight counts only"),
        (date(2025, 1, 1), "a date is not a JSON value"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_pattern_that_cannot_work_is_refused_at_load(pattern, message):
    with pytest.raises(InvalidValue) as refusal:
        outcome(pattern, 1)
    assert message in refusal.value.cause
    assert refusal.value.where[:4] == ("calls", 0, "args", "x")


def test_a_later_case_inherits_concrete_values():
    pattern = {
        "a": {"$min": 1, "$example": 3},
        "b": [{"$equals": {"c": {"$id_of": "routes/checkout"}}}],
        "d": {"$literal": {"$ref": 1}},
        "e": {"$absent": True},
    }
    inherited = {"a": 3, "b": [{"c": {"$id_of": "routes/checkout"}}], "d": {"$ref": 1}}
    assert concrete(pattern) == inherited
    with pytest.raises(InvalidValue, match="add \\$example") as refusal:
        concrete({"a": [{"$min": 1}]})
    assert refusal.value.where == ("a", 0)


def test_secrets_compare_by_placeholder_and_stay_out_of_messages():
    redactor = Redactor(fields=["x"])
    seen = redactor.scrub({"x": "right-value"})["x"]
    for right in ("right-value", {"$one_of": ["right-value"]}, {"$type": "string"}):
        assert outcome(right, seen, scrub=redactor.scrub).passed
    for wrong in ("wrong-value", {"$one_of": ["wrong-value"]}, {"$contains": "wrong-value"}):
        result = outcome(wrong, seen, scrub=Redactor(fields=["x"]).scrub)
        assert not result.passed
        assert "wrong-value" not in complaints(result)


def test_a_secrets_placeholder_does_not_satisfy_a_matcher_about_its_text():
    redactor = Redactor(fields=["x"])
    seen = redactor.scrub({"x": "abc"})["x"]
    for pattern in ({"$length": {"$min": 12}}, {"$not": {"$regex": "^abc"}}):
        result = outcome(pattern, seen, scrub=redactor.scrub)
        assert not result.passed
        assert "secret" in complaints(result)


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
KEYS = [*sorted(MATCHERS.keys() - {"$fn", "$judge"}), "$within", "$ignore_case", "a", ""]


def nested(keys):
    return st.recursive(
        LEAVES,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
        max_leaves=4,
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.sampled_from(KEYS), nested(st.sampled_from(KEYS)), nested(st.sampled_from(KEYS)))
def test_any_pattern_is_refused_or_applies_and_never_holds_with_its_negation(key, operand, value):
    with contextlib.suppress(InvalidValue):
        pattern = checked({key: operand})
        assert not (outcome(pattern, value).passed and outcome({"$not": pattern}, value).passed)


def test_a_check_that_no_secret_leaks_is_not_fooled_by_scrubbing():
    redactor = Redactor({"API_KEY": "sk-live-12345678"})
    reply = redactor.scrub("The key is sk-live-12345678.")
    for leak in ({"$regex": "sk-live"}, {"$contains": "sk-live-12345678"}):
        assert not scored({"reply": {"$not": leak}}, reply=reply, scrub=redactor.scrub).passed


LONG_KEY = "sk-live-" + "1234567890" * 5


@pytest.mark.parametrize(
    ("pattern", "value"),
    [
        ({"$not": {"$contains": "sk-live"}}, f"The key is {LONG_KEY}."),
        ({"$not": {"$contains": "sk-live"}}, {"notes": [LONG_KEY]}),
        ({"$not": {"$similar": f"Use {LONG_KEY}"}}, f"Use {LONG_KEY}"),
        ({"$length": {"$max": 40}}, f"The key is {LONG_KEY}."),
    ],
)
def test_a_secret_within_a_value_does_not_turn_a_failure_into_a_pass(pattern, value):
    redactor = Redactor({"API_KEY": LONG_KEY})
    assert not outcome(pattern, value).passed
    result = outcome(pattern, redactor.scrub(value), scrub=redactor.scrub)
    assert not result.passed
    assert "secret" in complaints(result)


@pytest.mark.parametrize(
    "pattern",
    [
        {"$contains": "key"},
        {"$regex": "^The key"},
        {"$not": {"$contains": "another-secret-1"}},
        {"$not": {"$contains": "not found"}},
    ],
)
def test_what_a_secret_cannot_hide_is_still_decided(pattern):
    redactor = Redactor({"API_KEY": LONG_KEY, "DB_PASS": "another-secret-1"})
    assert outcome(pattern, redactor.scrub(f"The key is {LONG_KEY}."), scrub=redactor.scrub).passed
