"""The suites of one pytest process: read once, and in effect only while one of them is in use."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

from replayeval.core.errors import ReplayEvalError, UsageError, location
from replayeval.integrations.pytest_plugin.module_scan import ModuleUse
from replayeval.runner.loading import environment
from replayeval.runner.loading.project import Project, open_source
from replayeval.runner.options import OFFLINE, Mode, Options
from replayeval.suite.source import DEFAULT_FILES, SuiteSource, locate, read_suite
from replayeval.suite.suite import Suite


class Suites:
    def __init__(self, config: pytest.Config) -> None:
        self._config, flags = config, config.option
        records = flags.replayeval_record or flags.replayeval_force
        self.mode = Mode.recording(flags.replayeval_service) if records else OFFLINE
        self._options = Options(
            models=flags.replayeval_model or (),
            allow_stale=flags.replayeval_allow_stale,
            force=flags.replayeval_force,
            borrow=flags.replayeval_borrow or (),
        )
        self._sources: dict[Path, SuiteSource] = {}
        self._projects: dict[Path, Project] = {}
        self._stand_ins: dict[str, str] = {}

    def source(self, path: Path) -> SuiteSource:
        if (path := Path(os.path.normpath(path))) not in self._sources:
            self._sources[path] = read_suite(path)
        return self._sources[path]

    def named_by(self, test_file: Path, reference: object) -> SuiteSource:
        """Return the suite that a marker names, or else the nearest one above the test."""
        if isinstance(reference, Suite):
            return SuiteSource.of(reference)
        if isinstance(reference, str | Path):
            path, variable = locate(test_file.parent / reference)
            if variable is not None:
                raise UsageError("for a suite built in Python, give the marker the `Suite` itself")
            return self.source(path)
        if reference is not None:
            raise UsageError(f"the marker takes a suite's path or a `Suite`, not {reference!r}")
        for folder in test_file.parents:
            if found := [folder / name for name in DEFAULT_FILES if (folder / name).is_file()]:
                return self.source(found[0])
            if folder == self._config.rootpath:
                break
        raise UsageError(
            f"there is no {DEFAULT_FILES[0]} beside or above {location(test_file)}\n"
            '  Name the suite that declares the services: @pytest.mark.replayeval("suite.yaml")'
        )

    def project(self, source: SuiteSource) -> Project:
        """Return a suite's project, which is loaded on first use. Raises `InvalidFile`."""
        folder = source.cassette_folder.resolve()
        if folder not in self._projects:
            with self.in_effect(source):
                self._projects[folder] = Project(source, self._options)
        if self._projects[folder].suite is not source.suite:
            raise source.error(("name",), "another suite here has this name, and its cassettes")
        return self._projects[folder]

    @contextlib.contextmanager
    def in_effect(self, source: SuiteSource) -> Iterator[None]:
        """Set a suite's variables and intercept traffic, as a command does."""
        with self.variables(source), open_source(source, self.mode):
            yield

    def variables(self, source: SuiteSource) -> contextlib.AbstractContextManager[None]:
        values = self._as_before(environment.stand_ins(source.suite, self.mode))
        return environment.filled_in(values | environment.explicit_values(source.suite))

    @contextlib.contextmanager
    def importing(self, test_file: Path, use: ModuleUse) -> Iterator[None]:
        """Set the variables of every suite that a test module is likely to use."""
        with contextlib.ExitStack() as stack:
            if use.marks_tests:
                sources = self._loadable(test_file, use.yaml_names)
                for source in sources or self._loadable(test_file, [None]):
                    stack.enter_context(self.variables(source))
            if use.builds_suite:
                values = environment.stand_ins_for_code(use.text, self.mode)
                stack.enter_context(environment.filled_in(self._as_before(values)))
            yield

    @contextlib.contextmanager
    def turn_on_live_service(self, project: Project) -> Iterator[None]:
        """Wait until no other xdist worker is recording, whatever its suite: they may share one."""
        if not hasattr(self._config, "workerinput"):
            yield
            return
        # xdist gives each worker on this machine a folder within the session's own.
        if not (own_folder := self._config.option.basetemp):
            raise UsageError("workers on other machines cannot take turns; record with -n or alone")
        from filelock import FileLock

        with FileLock(Path(own_folder).parent / "replayeval.lock"):
            project.catalog = project.stored_catalog()  # Another worker may have learned more.
            yield

    def _loadable(self, test_file: Path, references: Sequence[str | None]) -> list[SuiteSource]:
        sources = []
        for reference in references:
            # It may be no suite at all. If a marker does name it, its test reports the mistake.
            with contextlib.suppress(ReplayEvalError, OSError, ValueError):
                sources.append(self.named_by(test_file, reference))
        return sources

    def _as_before(self, stand_ins: dict[str, str]) -> dict[str, str]:
        """Keep each stand-in URL as it first was: a module that read it is not imported again."""
        return {
            name: self._stand_ins.setdefault(name, value) if value.endswith(".invalid") else value
            for name, value in stand_ins.items()
        }
