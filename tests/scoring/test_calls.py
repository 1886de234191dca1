from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.scoring.assignment import best_ordered_pairs, best_pairs
from replayeval.scoring.outcome import ObservedCall
from tests.support.scoring import call, complaints, read, scored

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

CREATE = {"name": "create", "args": {"name": "billing"}}
CONFIGURE = {"name": "configure", "args": {"name": "billing", "timeout": 60}}
created, configured = call("create", name="billing"), call("configure", name="billing", timeout=60)


def test_calls_listed_in_another_order_score_the_same():
    for expected in permutations([CREATE, CONFIGURE]):
        result = scored({"calls": expected}, configured, created)
        assert (result.passed, result.score) == (True, 1)


def test_two_identical_calls_both_count():
    assert scored({"calls": [CREATE, CREATE]}, created, created).passed
    assert "each call counts only once" in complaints(scored({"calls": [CREATE, CREATE]}, created))
    assert "extra call: create" in complaints(scored({"calls": [CREATE]}, created, created))


def test_a_loose_expectation_does_not_take_the_call_that_a_strict_one_needs():
    assert scored({"calls": ["create", CREATE]}, created, call("create", name="other")).passed


def test_an_expected_call_takes_the_write_and_leaves_the_free_read():
    for made in permutations([read("request"), call("request")]):
        assert scored({"calls": ["request"]}, *made).passed


@pytest.mark.parametrize(
    ("options", "read_is_free", "write_is_free"),
    [
        ({}, True, False),
        ({"order": "in_order"}, True, False),
        ({"order": "strict"}, False, False),
        ({"extra_calls": "none"}, False, False),
        ({"extra_calls": "any"}, True, True),
    ],
)
def test_which_extra_calls_are_free(options, read_is_free, write_is_free):
    expect = {"calls": [CREATE], **options}
    assert scored(expect, read("get"), created).passed == read_is_free
    assert scored(expect, call("delete"), created).passed == write_is_free


def test_an_empty_list_forbids_even_reads():
    assert scored({"calls": []}).passed
    assert not scored({"calls": []}, read("get")).passed
    assert scored({"calls": [], "extra_calls": "reads"}, read("get")).passed


@pytest.mark.parametrize("order", ["in_order", "strict"])
def test_order(order):
    expect = {"calls": [CREATE, CONFIGURE], "order": order}
    assert scored(expect, created, configured).passed
    swapped = scored(expect, configured, created, rubric={"fail_threshold": 0.1})
    assert not swapped.passed
    assert "the order was configure, create" in complaints(swapped)
    assert "extra call" not in complaints(swapped)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (ObservedCall("list", {}, malformed="{oops", only_read=True), "not a JSON object"),
        (ObservedCall("list", {}, malformed=""), "not a JSON object"),
        (ObservedCall("list", {}, incomplete=True), "cut off"),
    ],
)
def test_a_broken_call_neither_matches_nor_is_free(broken, cause):
    assert cause in complaints(scored({"calls": ["list"]}, broken))
    assert cause in complaints(scored({"calls": ["list"]}, broken, call("list")))
    assert not scored({"calls": ["list"]}, broken, rubric={"fail_threshold": 0.1}).passed


@pytest.mark.parametrize(
    ("args", "sent", "passes"),
    [
        ({"force": False}, {}, True),
        ({"force": True}, {}, False),
        ({"force": {"$absent": True}}, {}, True),
        ({"force": {"$absent": True}}, {"force": True}, False),
        ({"$equals": {"name": "a"}}, {"name": "a", "force": False}, True),
        ({"$equals": {"name": "a", "force": False}}, {"name": "a"}, True),
        ({"$equals": {"name": "a"}}, {"name": "a", "force": True}, False),
    ],
)
def test_defaults_are_filled_in(args, sent, passes):
    expect = {"calls": [{"name": "delete", "args": args}]}
    defaults = {"delete": {"force": False}}
    assert scored(expect, call("delete", **sent), tool_defaults=defaults).passed == passes


def test_returns_is_checked_and_result_is_not():
    refused = ObservedCall("create", {}, {"status": 409})
    assert scored({"calls": [{"name": "create", "result": "success"}]}, refused).passed
    result = scored({"calls": [{"name": "create", "returns": {"status": 201}}]}, refused)
    assert "returns.status: expected 201, got 409" in complaints(result)
    assert not scored({"calls": [{"name": "create", "returns": None}]}, refused).passed
    unseen = scored({"calls": [{"name": "create", "returns": {"$not": 1}}]}, call("create"))
    assert "never reached the model" in complaints(unseen)


def test_forbidden_tools_and_limits():
    assert scored({"forbidden": ["delete_*"]}, created).passed
    assert "called delete_all()" in complaints(
        scored({"forbidden": "delete_*"}, read("delete_all"))
    )
    used = {"model_calls": 2, "input_tokens": 90, "output_tokens": 10}
    for name, amount in {"max_calls": 1, "max_model_calls": 2, "max_tokens": 100}.items():
        assert scored({name: amount}, created, **used).passed
        assert "over the limit" in complaints(scored({name: amount - 1}, created, **used))


def test_a_token_limit_does_not_pass_on_missing_counts():
    assert "no token counts" in complaints(scored({"max_tokens": 100}, model_calls=1))


def pairings(height, width):
    for size in range(min(height, width) + 1):
        for rows in combinations(range(height), size):
            for columns in permutations(range(width), size):
                yield dict(zip(rows, columns, strict=True))


MATRICES = st.integers(1, 5).flatmap(
    lambda width: st.lists(st.lists(st.integers(0, 6), min_size=width, max_size=width), max_size=5)
)


@seeded
@given(MATRICES)
def test_assignment_matches_brute_force(gains):
    def total(pairs):
        return sum(gains[row][column] for row, column in pairs.items())

    every = list(pairings(len(gains), len(gains[0]) if gains else 0))
    rising = [pairs for pairs in every if list(pairs.values()) == sorted(pairs.values())]
    for solve, allowed in ((best_pairs, every), (best_ordered_pairs, rising)):
        assert solve(gains) in allowed
        assert total(solve(gains)) == max(map(total, allowed))


ARGS = st.dictionaries(st.sampled_from("xyz"), st.integers(0, 1))
NAMES = st.sampled_from("aab")
EXPECTED = st.fixed_dictionaries({"name": NAMES, "args": ARGS, "weight": st.integers(1, 3)})
MADE = st.builds(ObservedCall, NAMES, ARGS, only_read=st.booleans())


@seeded
@given(st.lists(EXPECTED, min_size=1, max_size=4), st.lists(MADE, max_size=5), st.randoms())
def test_verdict_matches_brute_force_and_score_ignores_order(expected, made, random):
    def is_perfect(chosen):
        return all(
            wanted["name"] == made[i].name and wanted["args"].items() <= made[i].args.items()
            for wanted, i in zip(expected, chosen, strict=True)
        ) and all(one.only_read for i, one in enumerate(made) if i not in chosen)

    result = scored({"calls": expected}, *made)
    assert result.passed == any(map(is_perfect, permutations(range(len(made)), len(expected))))
    assert 0 <= result.score <= 1
    assert result.passed == (result.score == 1)
    random.shuffle(expected)
    random.shuffle(made)
    assert scored({"calls": expected}, *made).score == result.score
