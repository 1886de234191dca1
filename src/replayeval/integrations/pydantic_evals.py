"""A pydantic-evals `Dataset` with a given state for each case, recorded once and replayed offline.

with Replay("replayeval.yaml") as replay:
    from agent import answer

    report = replay.evaluate_sync(dataset, answer, given={"configure": "billing-exists"})
"""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic_evals import Dataset
from pydantic_evals.reporting import EvaluationReport

from replayeval.integrations.pydantic_evals_adapter.evaluation import Evaluation
from replayeval.runner.loading.project import SuiteReference, open_project, open_source
from replayeval.runner.options import OFFLINE, Mode, Options

__all__ = ["Replay"]

Inputs = TypeVar("Inputs")
Output = TypeVar("Output")
Metadata = TypeVar("Metadata")


class Replay:
    """Evaluates datasets against the services of a suite, which needs no cases and no model.

    With `record`, cases that are missing or stale run live; with `force`, all do. Within `with`,
    the suite's unset variables have their stand-ins, for an agent that reads them on import.
    """

    def __init__(
        self,
        suite: SuiteReference = None,
        *,
        record: bool = False,
        force: bool = False,
        service: Literal["live", "mock"] = "live",
        borrow: Sequence[str] = (),
        allow_stale: bool = False,
    ) -> None:
        recording, lent = Mode.recording(service), [borrow] if isinstance(borrow, str) else borrow
        self._suite, self._mode = suite, recording if record or force else OFFLINE
        self._options = Options(allow_stale=allow_stale, force=force, borrow=lent)
        self._entered = contextlib.ExitStack()

    def __enter__(self) -> Replay:
        self._entered.enter_context(open_source(self._suite, self._mode))
        return self

    def __exit__(self, *_: object) -> None:
        self._entered.close()

    async def evaluate(
        self,
        dataset: Dataset[Inputs, Output, Metadata],
        task: Callable[[Inputs], Awaitable[Output]] | Callable[[Inputs], Output],
        *,
        given: Mapping[str, object] | None = None,
        **options: Any,
    ) -> EvaluationReport[Inputs, Output, Metadata]:
        """As `dataset.evaluate(task, **options)`.

        A case starts from the `given` in its metadata, and then from `given[its name]`.
        """
        with self._evaluation(dataset, given or {}, options) as evaluation:
            if trial := evaluation.trial():
                await trial.dataset.evaluate(task, **trial.options)
            with evaluation.final() as final:
                report = await dataset.evaluate(task, **final.options)
        return final.completed(report)

    def evaluate_sync(
        self,
        dataset: Dataset[Inputs, Output, Metadata],
        task: Callable[[Inputs], Awaitable[Output]] | Callable[[Inputs], Output],
        *,
        given: Mapping[str, object] | None = None,
        **options: Any,
    ) -> EvaluationReport[Inputs, Output, Metadata]:
        """As `evaluate`, on the event loop that `dataset.evaluate_sync` uses."""
        with self._evaluation(dataset, given or {}, options) as evaluation:
            if trial := evaluation.trial():
                trial.dataset.evaluate_sync(task, **trial.options)
            with evaluation.final() as final:
                report = dataset.evaluate_sync(task, **final.options)
        return final.completed(report)

    @contextlib.contextmanager
    def _evaluation(
        self, dataset: Dataset[Any, Any, Any], given: Mapping[str, object], options: dict[str, Any]
    ) -> Iterator[Evaluation]:
        with open_project(self._suite, self._mode, self._options) as project:
            yield Evaluation(project, self._mode, dataset, given, options)
