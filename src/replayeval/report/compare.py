"""A result against an earlier one."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Literal, TypeAlias

from replayeval.runner.result import CaseResult, Result, Verdict

Change: TypeAlias = Literal["regression", "fix", "changed", "new"]
CHANGES: tuple[Change, ...] = ("regression", "fix", "changed", "new")


def with_baseline(result: Result, baseline: Result) -> Result:
    """Return `result` with each case's earlier verdict.

    A case is compared with the same model's result. Where each side ran it on just one model,
    the two are compared even if they differ, which is how a change of model is judged.
    """
    exact = {(_without_model(case), case.model): case.verdict for case in baseline.cases}
    any_model = {_without_model(case): case.verdict for case in baseline.cases}
    # How many results the two sides have of each case. One on each side makes two.
    models = Counter(map(_without_model, baseline.cases)) + Counter(
        map(_without_model, result.cases)
    )

    def earlier(case: CaseResult) -> Verdict | None:
        question = _without_model(case)
        if models[question] == 2:
            return any_model.get(question)
        return exact.get((question, case.model))

    cases = [replace(case, baseline=earlier(case)) for case in result.cases]
    return replace(result, cases=cases, compared=True)


def _without_model(case: CaseResult) -> tuple[str, str, str | None]:
    return case.suite, case.name, case.track


def change(case: CaseResult, result: Result) -> Change | None:
    if not result.compared or case.baseline == case.verdict:
        return None
    if case.baseline is None:
        return "new"
    if case.baseline == "pass" and case.went_wrong:
        return "regression"
    return "fix" if case.verdict == "pass" else "changed"
