"""`check`: every file of a suite is read, and each mistake is noted without stopping."""

from __future__ import annotations

from pathlib import Path

from replayeval.authoring import orphans, weak_cases
from replayeval.authoring.findings import Findings
from replayeval.authoring.neighbours import mentions
from replayeval.authoring.salvaging import salvaged_suite
from replayeval.cassette.file import load_cassette
from replayeval.cassette.recording import Cassette
from replayeval.core.errors import InvalidFile
from replayeval.core.validation import validate_file
from replayeval.core.yaml.reader import YamlFile
from replayeval.runner.commands.replaying import stored_cassette
from replayeval.runner.loading.project import Job, Project, open_source
from replayeval.runner.options import Options
from replayeval.runner.verdicts.case_result import command, unrecorded
from replayeval.runner.verdicts.staleness import StoredRun
from replayeval.service.file import load_service_file
from replayeval.suite.fixtures import Fixture, Fixtures
from replayeval.suite.planned_case import PlannedCase
from replayeval.suite.source import SuiteSource, locate


def check(reference: str | None, findings: Findings) -> int:
    """Check one suite, offline. Return how many cases it has."""
    path, variable = locate(reference)
    with findings.collecting():
        source, damaged = (None, set()) if variable else salvaged_suite(path, findings)
        if source or variable:
            with open_source(source or reference) as opened:
                _Checker(opened, damaged, findings).run()
                return len(opened.suite.cases)
    _check_fixture_shapes(sorted(path.parent.glob("fixtures/**/*.y*ml")), findings)
    return 0


def _check_fixture_shapes(paths: list[Path], findings: Findings) -> None:
    """Check what does not depend on a suite's kinds."""
    for path in paths:
        with findings.collecting():
            validate_file(Fixture, YamlFile(path))


class _Checker:
    def __init__(self, source: SuiteSource, damaged: set[int], findings: Findings) -> None:
        self._source, self._damaged, self._findings = source, damaged, findings
        self._mentions = mentions(source)
        self._cassettes_read: set[Path] = set()

    def run(self) -> None:
        source, findings = self._source, self._findings
        for name, service in source.suite.services.items():
            with findings.collecting():
                if source.service_file(name).exists():
                    load_service_file(source.service_file(name))
            with findings.collecting():
                if service.file:
                    load_service_file(source.directory / service.file)
        with findings.collecting():
            self._check_project(Project(source, Options()))
        for path in source.cassette_folder.rglob("*.y*ml"):
            if path not in self._cassettes_read and path.parent.name != "_services":
                with findings.collecting():
                    load_cassette(path)
        if not self._damaged:  # A case that could not be read may be the one that owns them.
            for orphan in orphans.orphaned_recordings(source, self._mentions):
                findings.warn(orphan)

    def _check_project(self, project: Project) -> None:
        suite, findings = self._source.suite, self._findings
        if not suite.cases and not suite.services:  # Services alone serve ordinary tests.
            findings.warn(self._source.error(("cases",), "the suite has no cases"))
        planner = project.planner
        tracks: list[str | None] = [*suite.tracks] or [None]
        plans: list[PlannedCase] = []
        for index in range(len(suite.cases)):
            for track in tracks:
                with findings.collecting():
                    plans.append(planner.plan_case(index, track))
        all_are_read = len(plans) == len(suite.cases) * len(tracks) and not self._damaged
        with findings.collecting():
            self._check_fixtures(planner.fixtures, all_are_read)
        for planned in plans:
            if planned.index not in self._damaged:
                self._check_case(Job(project, planned, suite.track(planned.track).model))

    def _check_fixtures(self, fixtures: Fixtures, all_cases_are_read: bool) -> None:
        theirs = orphans.fixtures_of_others(fixtures.paths, self._mentions) - fixtures.used
        _check_fixture_shapes([fixtures.paths[name] for name in theirs], self._findings)
        for name in fixtures.paths.keys() - fixtures.used - theirs:
            with self._findings.collecting():
                fixtures.given(name)
            if all_cases_are_read:
                hint = f"Name it in a case (`given: {name}`), or delete it."
                cause = "orphan: no case uses this fixture"
                self._findings.warn(InvalidFile(fixtures.paths[name], cause, hint=hint))

    def _check_case(self, job: Job) -> None:
        findings, cassette = self._findings, Cassette()
        with findings.collecting():
            self._cassettes_read.add(job.cassette_path)
            cassette = stored_cassette(job)
            self._check_cassette(job, cassette)
        with findings.collecting():
            job.project.code.prepare(job.planned)
            if names := weak_cases.offered_tools(job, cassette):
                for mistake in weak_cases.unknown_tools(job, names):
                    findings.warn(mistake)
            weak_cases.try_idle_agent(job, cassette, findings)

    def _check_cassette(self, job: Job, cassette: Cassette) -> None:
        where = ("cases", job.planned.index)
        if job.model is None and self._source.suite.track(job.planned.track).is_builtin:
            cause = "the suite has no `model` or `agent`, so every command will need --model"
            self._findings.warn(self._source.error((), cause))
        elif len(cassette.runs) < (job.repeat or 1):
            cause = unrecorded(job, len(cassette.runs)).problems[0].message
            hint = f"Record it: {command(job, 'record')}"
            self._findings.warn(self._source.error(where, cause, hint))
        for number in range(len(cassette.runs)):
            for edit in StoredRun(job.cassette_path, cassette, number).edits():
                hint = " ".join(edit.details)
                self._findings.warn(self._source.error(where, edit.message, hint))
