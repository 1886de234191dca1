import pytest

from replayeval.scoring.expect import Rubric
from replayeval.scoring.statistics import passes, summarise


def test_three_of_five_matches_values_worked_by_hand():
    figures = summarise([True, False, True, False, True], [1, 0.5, 1, 0, 1])
    assert (figures.runs, figures.passes, figures.mean) == (5, 3, 0.7)
    assert figures.deviation == pytest.approx((0.8 / 4) ** 0.5, abs=1e-6)
    # Of the 10 pairs of runs, 1 has no pass and 3 have two; of the 10 triples, 1 has three.
    assert figures.pass_at_k == [0.6, 0.9, 1, 1, 1]
    assert figures.pass_all_k == [0.6, 0.3, 0.1, 0, 0]
    assert figures.interval == pytest.approx((0.2307, 0.8824), abs=1e-4)


def test_a_perfect_record_over_few_runs_is_still_uncertain():
    assert summarise([True] * 3, [1] * 3).interval == pytest.approx((0.4385, 1), abs=1e-4)
    assert summarise([False], [0]).interval == pytest.approx((0, 0.7935), abs=1e-4)


@pytest.mark.parametrize(
    ("rule", "runs", "verdict"),
    [
        ("all", "PP", True),
        ("all", "PF", False),
        ("all", "", False),
        ("majority", "PPF", True),
        ("majority", "PF", False),
        ("last", "FP", True),
        ("last", "PF", False),
        ("mean", "PPPPF", True),
        ("mean", "PPPF", False),
    ],
)
def test_pass_rules(rule, runs, verdict):
    passed = [run == "P" for run in runs]
    assert passes(rule, passed, [1 if good else 0.75 for good in passed], None) == verdict


def test_mean_counts_partial_credit_under_a_rubric_but_not_for_a_broken_requirement():
    assert passes("mean", [True, False], [1, 0.7], Rubric())
    assert not passes("mean", [True, False], [1, 0.9], Rubric())
