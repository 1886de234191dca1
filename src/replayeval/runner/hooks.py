"""`setup` and `teardown`: plain functions, async ones, or one generator for both."""

from __future__ import annotations

import inspect
from collections.abc import AsyncGenerator, Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from replayeval.core.errors import UsageError, suggestion
from replayeval.runner.endpoints import Endpoint
from replayeval.runner.options import Mode
from replayeval.runner.result import RunResult
from replayeval.runner.workers import settled
from replayeval.suite.case import Case

if TYPE_CHECKING:
    import httpx


@dataclass
class HookContext:
    """What a hook is given, if it takes an argument."""

    case: Case
    mode: Mode
    """`mode.service_live` and `mode.model_live`."""
    _endpoints: Mapping[str, Endpoint] = field(repr=False)
    value: Any = None
    """What setup returned or yielded; the case's, if both it and the suite have one."""
    result: RunResult | None = None
    """Set before teardown."""
    _clients: dict[str, httpx.Client] = field(default_factory=dict, repr=False)

    def client(self, service: str) -> httpx.Client:
        """Return a client with the service's URL and headers. Offline, it reaches the mock."""
        import httpx

        if service not in self._endpoints:
            raise UsageError(f'unknown service "{service}"{suggestion(service, self._endpoints)}')
        if service not in self._clients:
            endpoint = self._endpoints[service]
            self._clients[service] = httpx.Client(base_url=endpoint.url, headers=endpoint.headers)
        return self._clients[service]


class Hook:
    """The setup and teardown of one suite or case, for one run."""

    def __init__(
        self,
        owner: str,
        setup: Callable[..., Any] | None,
        teardown: Callable[..., Any] | None,
        context: HookContext,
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
        return settled(hook(self._context) if inspect.signature(hook).parameters else hook())


_FINISHED = object()


def _advance(generator: Generator[Any, Any, Any] | AsyncGenerator[Any, Any], value: Any) -> Any:
    try:
        if isinstance(generator, Generator):
            return generator.send(value)
        return settled(generator.asend(value))
    except (StopIteration, StopAsyncIteration):
        return _FINISHED
