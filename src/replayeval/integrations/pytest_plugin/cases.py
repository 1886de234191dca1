"""Each case of a suite as a test."""

from __future__ import annotations

import contextlib
import re
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from replayeval.core.errors import ReplayEvalError
from replayeval.core.wording import printable
from replayeval.integrations.pytest_plugin import reporting
from replayeval.integrations.pytest_plugin.suites import Suites
from replayeval.live.signals import interruptible
from replayeval.report.text import failure_text
from replayeval.runner.commands.batch import Batch
from replayeval.runner.commands.external import NotUndone
from replayeval.runner.commands.recording import record_batch
from replayeval.runner.commands.replaying import replay, require_checks
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CaseResult
from replayeval.suite.source import SuiteSource
from replayeval.suite.suite import Suite

# A tag is only a label. As markers, these would change how the test runs.
_ACTIVE_MARKERS = re.compile(
    "anyio|asyncio|filterwarnings|flaky|parametrize|replayeval|skip|skipif|timeout|usefixtures"
    "|xdist_group|xfail"
)


class _SuiteCollector(pytest.Collector):
    def __init__(self, *, suites: Suites, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._suites = suites

    def _source(self) -> SuiteSource:
        raise NotImplementedError

    def collect(self) -> list[pytest.Item]:
        suites = self._suites
        try:
            project = suites.project(self._source())
            with suites.in_effect(project.source):
                jobs = project.jobs()
            if not suites.mode.model_live:
                for job in jobs:
                    require_checks(job)
        except ReplayEvalError as error:
            raise self.CollectError(str(error)) from None
        return [CaseItem.from_parent(self, name=_name(job), job=job, suites=suites) for job in jobs]


class SuiteFile(_SuiteCollector, pytest.File):
    def _source(self) -> SuiteSource:
        return self._suites.source(self.path)


class SuiteObject(_SuiteCollector):
    def __init__(self, *, suite: Suite, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._suite = suite

    def _source(self) -> SuiteSource:
        return SuiteSource.of(self._suite, self.name)


class CaseItem(pytest.Item):
    def __init__(self, *, job: Job, suites: Suites, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._job = replace(job, recording_advice=partial(reporting.recording_command, self))
        self._suites = suites
        for tag in job.case.tags:
            self._add_tag(tag)

    def runtest(self) -> None:
        with reporting.errors_as_failures(self), self._suites.in_effect(self._job.project.source):
            result = self._record() if self._suites.mode.model_live else replay(self._job)
        reporting.add_notes(self, result)
        if result.went_wrong:
            reporting.fail(failure_text(result))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self._job.project.suite.name}: {self.name}"

    def _record(self) -> CaseResult:
        project, mode = self._job.project, self._suites.mode
        project.cancelled = cancelled = threading.Event()
        batch = Batch([self._job], mode, project.options, cancelled)
        with contextlib.ExitStack() as stack:
            if mode.service_live and project.suite.services:
                stack.enter_context(self._suites.turn_on_live_service(project))
            stack.enter_context(interruptible(cancelled))
            record_batch(batch)
        if batch.result.not_undone:
            raise NotUndone(batch.result.not_undone)
        if cancelled.is_set():
            raise KeyboardInterrupt
        return batch.result.cases[0]

    def _add_tag(self, tag: str) -> None:
        self.extra_keyword_matches.add(tag)
        name = re.sub(r"[^\w.+-]", "_", tag).lstrip("_")
        if name and not _ACTIVE_MARKERS.fullmatch(name):
            lines = self.config.getini("markers")
            if name not in (re.split("[:(]", line)[0].strip() for line in lines):
                self.config.addinivalue_line("markers", f"{name}: a tag of replayeval cases")
            self.add_marker(name)


def _name(job: Job) -> str:
    variants = "-".join(filter(None, (job.planned.track, job.other_model)))
    name = f"{job.case.name}[{variants}]" if variants else job.case.name
    return re.sub(":{2,}", ":", printable(name))  # Two colons part the steps of a node id.
