"""One pass over a pydantic-evals dataset, with each case's lifecycle inside a run of ours."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import anyio
from pydantic_evals import Case, CaseLifecycle, Dataset
from pydantic_evals.evaluators import EvaluatorContext
from pydantic_evals.reporting import EvaluationReport, ReportCase, ReportCaseFailure

from replayeval.core.errors import ReplayEvalError
from replayeval.integrations.pydantic_evals_adapter import verdicts
from replayeval.runner.case import workers
from replayeval.runner.case.external_attempt import ExternalAttempt
from replayeval.runner.commands.external import ExternalCase
from replayeval.runner.commands.recording import LiveRecorder
from replayeval.runner.result import CaseResult

T = TypeVar("T")
Report = TypeVar("Report", bound=EvaluationReport[Any, Any, Any])
Outcome = ReportCase[Any, Any, Any] | ReportCaseFailure[Any, Any, Any]


class DatasetPass:
    """Hand `options` to `dataset.evaluate`, and its report to `completed`."""

    def __init__(
        self,
        dataset: Dataset[Any, Any, Any],
        externals: Mapping[int, ExternalCase],
        options: dict[str, Any],
        live: Collection[ExternalCase] = (),
        recorder: LiveRecorder | None = None,
    ) -> None:
        """`externals` has our case for each of the dataset's, by `id`. `live` ones are recorded."""
        self.dataset, self._externals = dataset, externals
        self._live, self._recorder = live, recorder
        self._own_lifecycle = options.get("lifecycle") or CaseLifecycle
        self.options = {**options, "lifecycle": self._lifecycle}
        self.results: list[tuple[ExternalCase, CaseResult]] = []
        self.stopped_by: ReplayEvalError | None = None
        """Trouble with the live service or a file, after which no case starts."""
        self._failures: dict[int, CaseResult] = {}
        self._runs_begun: Counter[ExternalCase] = Counter()
        self._live_service = anyio.Lock()

    def completed(self, report: Report) -> Report:
        if self.stopped_by:
            raise self.stopped_by
        verdicts.list_unjudged_as_cases(report, self._failures)
        return report

    def finished(self, external: ExternalCase, result: CaseResult, outcome: Outcome) -> None:
        self.results.append((external, result))
        if isinstance(outcome, ReportCase):
            verdicts.mark(outcome, result)
        else:
            self._failures[id(outcome)] = result

    def _lifecycle(self, case: Case[Any, Any, Any]) -> CaseLifecycle[Any, Any, Any]:
        external = self._externals[id(case)]
        number = self._runs_begun[external]
        self._runs_begun[external] += 1
        is_live = external in self._live
        run = external.recording(self._recorder, number) if is_live else external.replaying(number)
        # Cases on the live service take turns, since each one seeds and undoes it.
        turn = self._live_service if is_live and self._recorder else contextlib.nullcontext()
        return _Lifecycle(self, external, run, turn, self._own_lifecycle(case))


class _Lifecycle(CaseLifecycle[Any, Any, Any]):
    """pydantic-evals calls all of these, the task and the evaluators from one task of its own."""

    def __init__(
        self,
        owner: DatasetPass,
        external: ExternalCase,
        run: contextlib.AbstractContextManager[ExternalAttempt],
        turn: contextlib.AbstractAsyncContextManager[None],
        own: CaseLifecycle[Any, Any, Any],
    ) -> None:
        super().__init__(own.case)
        self._owner, self._external, self._run = owner, external, run
        self._turn, self._own = turn, own
        self._attempt: ExternalAttempt | None = None
        self._held = contextlib.AsyncExitStack()
        self._open_run = contextlib.ExitStack()
        self._off_loop = threading.Lock()
        self._own_has_begun = False

    async def setup(self) -> None:
        await self._held.enter_async_context(self._turn)
        if self._owner.stopped_by:
            raise self._owner.stopped_by
        self._held.push_async_callback(self._blocking, self._open_run.close)
        if not await self._blocking(self._begin):
            raise ReplayEvalError("the case could not be set up")
        assert self._attempt is not None
        self._held.enter_context(self._attempt.scope())
        self._own_has_begun = True
        await self._own.setup()
        self._attempt.start_acting()

    async def prepare_context(
        self, ctx: EvaluatorContext[Any, Any, Any]
    ) -> EvaluatorContext[Any, Any, Any]:
        attempt = self._attempt
        assert attempt is not None
        attempt.stop_acting(ctx.output if isinstance(ctx.output, str) else "")
        ctx.attributes.update(
            state_before=attempt.state_before(),
            state_after=attempt.state_now(),
            tool_calls=attempt.tool_calls(),
        )
        return await self._own.prepare_context(ctx)

    async def teardown(self, result: Outcome | None) -> None:
        with anyio.CancelScope(shield=True):
            async with self._held:
                if self._own_has_begun:
                    self._note_crashes(result)
                    await self._own.teardown(result)
        if result and self._attempt:
            self._owner.finished(self._external, self._external.result_of(self._attempt), result)

    def _begin(self) -> bool:
        self._attempt = self._open_run.enter_context(self._run)
        return self._attempt.set_up()

    def _note_crashes(self, result: Outcome | None) -> None:
        attempt = self._attempt
        assert attempt is not None
        if not isinstance(result, ReportCase):
            attempt.crashed("the task", result.error_message if result else "it was cancelled")
        elif attempt.context.mode.model_live:
            # A judge's outage must not be recorded, or every replay would repeat it.
            for failure in result.evaluator_failures:
                attempt.crashed(failure.name, failure.error_message)
        if attempt.is_acting:
            attempt.stop_acting(None)

    async def _blocking(self, function: Callable[[], T]) -> T | None:
        """Seed, call hooks or undo on a thread, while the loop serves the other cases."""
        loop = asyncio.get_running_loop()

        def call() -> T:
            workers.callers_loop.set(loop)
            with self._off_loop:  # A task that is cancelled twice leaves its thread running.
                return function()

        try:
            return await anyio.to_thread.run_sync(call)
        except ReplayEvalError as error:
            self._owner.stopped_by = self._owner.stopped_by or error
            return None
