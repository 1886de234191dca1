"""`setup` and `teardown`: plain functions, async ones, or one generator for both."""

from __future__ import annotations

import inspect
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any

from replayeval.core.errors import UsageError
from replayeval.runner.case.context import Context
from replayeval.runner.case.workers import settled


def call_hook(hook: Callable[..., Any], context: Context) -> Any:
    """Call a plain or async function, with the context if it takes an argument."""
    return settled(hook(context) if inspect.signature(hook).parameters else hook())


class Hook:
    """The setup and teardown of one suite or case, for one run."""

    def __init__(
        self,
        owner: str,
        setup: Callable[..., Any] | None,
        teardown: Callable[..., Any] | None,
        context: Context,
    ) -> None:
        self.owner, self.has_setup = owner, setup is not None
        self._setup, self._teardown, self._context = setup, teardown, context
        self._generator: Generator[Any, Any, Any] | AsyncGenerator[Any, Any] | None = None

    def set_up(self) -> None:
        value = self._call(self._setup)
        if isinstance(value, Generator | AsyncGenerator):
            generator = value
            value = _advance(generator, None)
            if value is _FINISHED:
                raise UsageError("the generator ended without a yield")
            self._generator = generator
        if value is not None:
            self._context.value = value

    def teardown_steps(self) -> list[Callable[[], None]]:
        """Return what is left to do. Each step runs, whatever became of the one before."""
        steps = [self._finish_generator] if self._generator else []
        return [*steps, self._tear_down] if self._teardown else steps

    def _finish_generator(self) -> None:
        assert self._generator is not None
        if _advance(self._generator, self._context.result) is not _FINISHED:
            raise UsageError("the generator yielded a second time")

    def _tear_down(self) -> None:
        if isinstance(self._call(self._teardown), Generator | AsyncGenerator):
            raise UsageError("a generator goes under `setup`, and tears down after its yield")

    def _call(self, hook: Callable[..., Any] | None) -> Any:
        assert hook is not None
        return call_hook(hook, self._context)


_FINISHED = object()


def _advance(generator: Generator[Any, Any, Any] | AsyncGenerator[Any, Any], value: Any) -> Any:
    try:
        if isinstance(generator, Generator):
            return generator.send(value)
        return settled(generator.asend(value))
    except (StopIteration, StopAsyncIteration):
        return _FINISHED
