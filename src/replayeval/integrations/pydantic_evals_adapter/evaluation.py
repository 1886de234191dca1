"""One evaluation of a pydantic-evals dataset: which cases replay, and which run live."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_evals import Case, Dataset

from replayeval.core.errors import UsageError, suggestion
from replayeval.integrations.pydantic_evals_adapter.dataset_pass import DatasetPass
from replayeval.runner.commands.external import ExternalCase, live_recorder
from replayeval.runner.commands.recording import is_outdated
from replayeval.runner.loading.project import Project
from replayeval.runner.options import Mode


class Evaluation:
    """Raises `UsageError` or `InvalidFile` for a mistake in any case, before one of them runs."""

    def __init__(
        self,
        project: Project,
        mode: Mode,
        dataset: Dataset[Any, Any, Any],
        given: Mapping[str, object],
        options: dict[str, Any],
    ) -> None:
        if options.get("retry_task"):
            raise UsageError("retry_task would start from a half-changed state; leave it out")
        self._project, self._mode, self._dataset, self._options = project, mode, dataset, options
        names = [case.name or f"Case {number}" for number, case in enumerate(dataset.cases, 1)]
        if len(set(names)) < len(names) or len(set(map(id, dataset.cases))) < len(names):
            raise UsageError("two cases would share a cassette; give each a name of its own")
        for name in given.keys() - set(names):
            raise UsageError(f'`given` names no case "{name}"{suggestion(str(name), names)}')
        self._externals = {
            id(case): self._external(name, [_in_metadata(case), given.get(name)])
            for name, case in zip(names, dataset.cases, strict=True)
        }
        self._trial: DatasetPass | None = None

    def trial(self) -> DatasetPass | None:
        """When recording, return a quiet offline pass that finds out which cassettes are stale."""
        cases = [
            case for case in self._dataset.cases if not self._externals[id(case)].needs_recording
        ]
        if self._mode.model_live and cases:
            dataset = self._dataset.model_copy(update={"cases": cases, "report_evaluators": []})
            self._trial = DatasetPass(
                dataset, self._externals, {**self._options, "progress": False}
            )
        return self._trial

    @contextlib.contextmanager
    def final(self) -> Iterator[DatasetPass]:
        """Yield the pass whose report counts."""
        tried = self._trial.results if self._trial else []
        outdated = {external for external, result in tried if is_outdated(result)}
        externals = self._externals.values() if self._mode.model_live else ()
        live = [case for case in externals if case.needs_recording or case in outdated]
        uses_service = live and self._mode.service_live and self._project.suite.services
        with live_recorder(live) if uses_service else contextlib.nullcontext() as recorder:
            yield DatasetPass(self._dataset, self._externals, self._options, set(live), recorder)

    def _external(self, name: str, givens: list[object]) -> ExternalCase:
        entries: list[object] = []
        for given in givens:
            entries += given if isinstance(given, list | tuple) else [given]
        declared = {
            "name": f"{self._dataset.name}: {name}",
            "given": [entry for entry in entries if entry is not None],
            "repeat": self._options.get("repeat", 1),
        }
        return ExternalCase(
            self._project, declared, ["_datasets", self._dataset.name, name], _advice
        )


def _in_metadata(case: Case[Any, Any, Any]) -> object:
    if isinstance(case.metadata, Mapping):
        return case.metadata.get("given")
    return getattr(case.metadata, "given", None)


def _advice(on_mock: bool) -> str:
    return 'Replay(record=True, service="mock")' if on_mock else "Replay(record=True)"
