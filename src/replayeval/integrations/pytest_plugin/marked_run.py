"""One ordinary test on a seeded mock and a cassette.

A run spans the test and its function-scoped fixtures. Fixtures of wider scope stay outside it, or
their traffic would land in the cassette of whichever test came first.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from replayeval.core.errors import ReplayEvalError, UsageError, suggestion
from replayeval.core.jsontext import JsonObject
from replayeval.integrations.pytest_plugin import NAME, reporting
from replayeval.integrations.pytest_plugin.suites import Suites
from replayeval.report.text import ReportedProblem, failure_text, findings
from replayeval.runner.case.external_attempt import ExternalAttempt
from replayeval.runner.commands.external import ExternalCase, live_recorder
from replayeval.runner.result import CaseResult
from replayeval.traffic.interception import intercept

if TYPE_CHECKING:
    import httpx

_MARKER_KEYWORDS = ("suite", "given", "faults")


class Replayed:
    """The `replayeval` fixture. All that it returns is a copy, with secrets scrubbed."""

    def __init__(self, attempt: ExternalAttempt) -> None:
        self._attempt = attempt

    @property
    def state(self) -> dict[str, JsonObject]:
        """Each resource's fields by address, such as `configs/billing`, as they are now."""
        return self._attempt.state_now()

    @property
    def before(self) -> dict[str, JsonObject]:
        """The same, as they were when the test began."""
        return self._attempt.state_before()

    @property
    def calls(self) -> list[JsonObject]:
        """The model's tool calls so far, each with `name`, `args` and `result`."""
        self._attempt.checks_calls = True
        return self._attempt.tool_calls()

    def client(self, service: str) -> httpx.Client:
        """Return a client with the service's URL and headers. Offline, it reaches the mock."""
        return self._attempt.context.client(service)


class MarkedRun:
    """One marked test, from pytest's setup to its teardown."""

    def __init__(self, item: pytest.Item, suites: Suites, *, is_outdated: bool) -> None:
        self._item, self._suites = item, suites
        reference, declared = _read_markers(item)
        source = suites.named_by(item.path, reference)
        project = suites.project(source)
        with suites.in_effect(source):
            self._case = ExternalCase(
                project,
                {"name": "::".join(place := _place(item, source.directory)), **declared},
                ["_tests", *place],
                partial(reporting.recording_command, item),
            )
        self.is_live = suites.mode.model_live and (is_outdated or self._case.needs_recording)
        self.attempt: ExternalAttempt | None = None
        self.result: CaseResult | None = None
        self._reported: set[ReportedProblem] = set()
        self._run, self._variables = contextlib.ExitStack(), contextlib.ExitStack()
        self._variables.enter_context(suites.variables(source))
        self._trouble: ReplayEvalError | None = None

    def begin(self) -> None:
        if self.attempt is not None:
            return
        self._item.addfinalizer(self._end)
        with reporting.errors_as_failures(self._item):
            self._run.enter_context(intercept(offline=False))  # The run's scope is the fence.
            self.attempt = attempt = self._run.enter_context(self._attempt())
            if not attempt.set_up():
                self.close()  # Raises the cause.
        self._run.enter_context(attempt.scope())
        attempt.start_acting()

    def judge(self, error: BaseException | None, when: str) -> None:
        """Fail the test if the ledger says so, whatever the test made of it."""
        if self.attempt is None or not self.attempt.is_acting:
            return
        failed = when == "call" and isinstance(error, AssertionError | pytest.fail.Exception)
        if error and not failed:
            self.attempt.crashed("the test", error)
        self.attempt.stop_acting("" if failed or not error else None, passed=not error)
        result = self._case.result_of(self.attempt)
        self._reported.update(findings(result))
        if result.verdict in ("stale", "unknown") or (result.verdict != "pass" and not error):
            reporting.fail(failure_text(result))
        # pytest shows the test's own failure best. Anything else in the ledger goes below it.
        if error and len(result.runs[0].problems) > (0 if failed else 1):
            self._item.add_report_section(when, NAME, failure_text(result))

    def close(self) -> None:
        """Raise what went wrong after the test was judged, as a fixture's cleanup may."""
        self._end()
        self._variables.close()
        trouble, self._trouble = self._trouble, None
        if trouble:
            with reporting.errors_as_failures(self._item):
                raise trouble
        if self.result and self._is_news(self.result):
            self._reported.update(findings(self.result))
            reporting.fail(failure_text(self.result))

    def _is_news(self, result: CaseResult) -> bool:
        return result.verdict != "pass" and not self._reported.issuperset(findings(result))

    def _end(self) -> None:
        try:
            self._run.close()
        except ReplayEvalError as error:
            self._trouble = error
        if self.attempt and not self.result:
            self.result = self._case.saved or self._case.result_of(self.attempt)
            reporting.add_notes(self._item, self.result)

    @contextlib.contextmanager
    def _attempt(self) -> Iterator[ExternalAttempt]:
        project, recorder = self._case.job.project, None
        with contextlib.ExitStack() as stack:
            if self.is_live and self._suites.mode.service_live and project.suite.services:
                stack.enter_context(self._suites.turn_on_live_service(project))
                recorder = stack.enter_context(live_recorder([self._case]))
            run = self._case.recording(recorder) if self.is_live else self._case.replaying()
            yield stack.enter_context(run)


def _read_markers(item: pytest.Item) -> tuple[object, dict[str, object]]:
    """Return the closest suite, with the `given` and `faults` of module, class and test in turn."""
    reference: object = None
    stacked: dict[str, list[object]] = {"given": [], "faults": []}
    for node in item.listchain():
        for marker in (marker for marker in node.own_markers if marker.name == NAME):
            for keyword in marker.kwargs.keys() - _MARKER_KEYWORDS:
                advice = suggestion(keyword, _MARKER_KEYWORDS)
                raise UsageError(f'the marker has no keyword "{keyword}"{advice}')
            if len(marker.args) > 1:
                raise UsageError("the marker takes one suite; `given` and `faults` are keywords")
            reference = next(iter(marker.args), marker.kwargs.get("suite", reference))
            for keyword, entries in stacked.items():
                if (value := marker.kwargs.get(keyword)) is not None:
                    entries += value if isinstance(value, list | tuple) else [value]
    return reference, {**stacked}


def _place(item: pytest.Item, suite_folder: Path) -> list[str]:
    """Return the test's folders, module, classes and name. pytest's rootdir plays no part."""
    module = Path(os.path.relpath(item.path.resolve().with_suffix(""), suite_folder.resolve()))
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return [*module.parts, *classes, item.name]
