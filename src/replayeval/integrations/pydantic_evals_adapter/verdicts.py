"""Our verdicts in a pydantic-evals report.

A run that does not pass here has no passing assertion and no score there, however the report is
read. A run that passes gains no assertion, which would pad the dataset's pass rate.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic_evals.evaluators import EvaluationResult, EvaluatorFailure, EvaluatorSpec
from pydantic_evals.reporting import EvaluationReport, ReportCase, ReportCaseFailure

from replayeval.report.text import failure_text, notes
from replayeval.runner.result import CaseResult

Value = TypeVar("Value", bool, str)

_NAME = "replayeval"
_SOURCE = EvaluatorSpec(name=_NAME, arguments=None)


def mark(case: ReportCase[Any, Any, Any], result: CaseResult) -> None:
    if result.verdict == "pass":
        if caveats := notes(result):
            label = "stale allowed" if result.stale_allowed else "derived write"
            case.labels[_NAME] = _result(label, "\n".join(caveats))
        return
    text = failure_text(result)
    case.assertions = {name: held for name, held in case.assertions.items() if not held.value}
    case.assertions[_NAME] = _result(False, text)
    case.scores, case.labels = {}, {_NAME: _result(str(result.verdict), text)}
    failure = EvaluatorFailure(name=_NAME, error_message=text, error_stacktrace="", source=_SOURCE)
    case.evaluator_failures.append(failure)


def list_unjudged_as_cases(
    report: EvaluationReport[Any, Any, Any], results: Mapping[int, CaseResult]
) -> None:
    """Move the tasks that crashed for want of a recording to where the averages count them.

    `results` go by the `id` of their entry in `report.failures`.
    """
    crashed = []
    for failure in report.failures:
        result = results.get(id(failure))
        if result and result.verdict in ("stale", "unknown"):
            mark(case := _without_output(failure), result)
            report.cases.append(case)
        else:
            failure.error_message = failure_text(result) if result else failure.error_message
            crashed.append(failure)
    report.failures = crashed


def _result(value: Value, reason: str) -> EvaluationResult[Value]:
    return EvaluationResult(name=_NAME, value=value, reason=reason, source=_SOURCE)


def _without_output(failure: ReportCaseFailure[Any, Any, Any]) -> ReportCase[Any, Any, Any]:
    return ReportCase(
        name=failure.name,
        inputs=failure.inputs,
        metadata=failure.metadata,
        expected_output=failure.expected_output,
        output=None,
        metrics={},
        attributes={},
        scores={},
        labels={},
        assertions={},
        task_duration=0.0,
        total_duration=0.0,
        source_case_name=failure.source_case_name,
        trace_id=failure.trace_id,
        span_id=failure.span_id,
    )
