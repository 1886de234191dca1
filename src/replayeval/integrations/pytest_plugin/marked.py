"""The hooks around ordinary tests that have the marker or the fixture."""

from __future__ import annotations

import sys
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from replayeval.integrations.pytest_plugin import is_marked, reporting
from replayeval.integrations.pytest_plugin.marked_run import MarkedRun, Replayed
from replayeval.integrations.pytest_plugin.suites import Suites
from replayeval.runner.commands.recording import is_outdated

_OUTCOMES = (Exception, SystemExit, pytest.fail.Exception, pytest.skip.Exception)
_run_key: pytest.StashKey[MarkedRun] = pytest.StashKey()


def replayed(item: pytest.Item) -> Replayed:
    attempt = item.stash[_run_key].attempt
    assert attempt is not None  # It began before the first fixture.
    return Replayed(attempt)


class MarkedTests:
    """The hooks around marked tests, registered only if the session has one."""

    NAME = "replayeval-marked-tests"

    def __init__(self, suites: Suites) -> None:
        self._suites = suites
        self._outdated: set[pytest.Item] = set()
        self._current: MarkedRun | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        """When recording, try the cassette first, and run the test again if it is outdated."""
        if not self._suites.mode.model_live or not is_marked(item):
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        properties = list(item.user_properties)
        reports = runtestprotocol(item, nextitem=nextitem, log=False)
        run = item.stash.get(_run_key, None)
        skipped = any(report.skipped and not hasattr(report, "wasxfail") for report in reports)
        if run and not run.is_live and not skipped and run.result and is_outdated(run.result):
            self._outdated.add(item)
            item.user_properties[:] = properties
            reports = runtestprotocol(item, nextitem=nextitem, log=False)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Called after skip markers have had their say, and before any fixture."""
        if is_marked(item):
            with reporting.errors_as_failures(item):
                run = MarkedRun(item, self._suites, is_outdated=item in self._outdated)
            self._current = item.stash[_run_key] = run

    @pytest.hookimpl(wrapper=True, trylast=True, specname="pytest_runtest_setup")
    def pytest_judge_failed_setup(self) -> Generator[None, None, None]:
        __tracebackhide__ = True
        try:
            return (yield)
        except _OUTCOMES as error:
            if self._current:
                self._current.judge(error, "setup")
            raise

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: Any
    ) -> Generator[None, Any, Any]:
        if self._current and request.scope == "function":
            try:
                self._current.begin()
            except _OUTCOMES as error:
                # As pytest does when a fixture fails, or it would not reset this one afterwards.
                fixturedef.cached_result = (None, fixturedef.cache_key(request), (error, None))
                raise
        return (yield)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if (run := self._current) is None:
            return (yield)
        run.begin()
        try:
            yield
        except _OUTCOMES as error:
            run.judge(error, "call")
            raise
        # pytest holds back what a unittest method raised, and reports that in place of all else.
        held = getattr(item, "_excinfo", None) or []
        try:
            return run.judge(held[0].value if held else None, "call")
        except pytest.fail.Exception:
            held.clear()
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None, None, None]:
        try:
            return (yield)
        finally:
            self._close()

    def pytest_unconfigure(self) -> None:
        """After Ctrl-C there is no teardown, and no report to say what was left behind."""
        try:
            self._close()
        except pytest.fail.Exception as failure:
            print(failure, file=sys.stderr)

    def _close(self) -> None:
        run, self._current = self._current, None
        if run:
            run.close()
