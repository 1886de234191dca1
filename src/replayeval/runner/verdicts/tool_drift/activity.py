"""What an agent's tools did in one run, whether it is read from a cassette or from a ledger."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from replayeval.adapters.values import Meaning
from replayeval.cassette.recording import HttpStep, ModelStep, ServiceStep, Step
from replayeval.core.http import READ_METHODS
from replayeval.service.state import State
from replayeval.suite.catalog import Catalog

RequestStep: TypeAlias = ServiceStep | HttpStep


class ToolDrift(NamedTuple):
    """One way in which the tools did something else than in the recording."""

    message: str
    details: Sequence[str] = ()
    recorded: RequestStep | None = None
    """The step of the cassette that shows what they did then."""


@dataclass(frozen=True)
class Activity:
    """One side of the comparison: where a run's agent started, and the requests that it sent."""

    catalog: Catalog
    before: State
    """The state in which the agent started."""
    steps: Sequence[Step]
    """The agent's own steps, without those of hooks, checks and faults."""

    @cached_property
    def requests(self) -> list[RequestStep]:
        return [step for step in self.steps if not isinstance(step, ModelStep)]

    @cached_property
    def service_steps(self) -> list[ServiceStep]:
        return [step for step in self.steps if isinstance(step, ServiceStep)]

    @cached_property
    def after(self) -> State:
        return applied(self.before, self.service_steps)

    def meaning(self, step: RequestStep) -> Meaning | None:
        """Return what a request does, in the service's own kinds and ids, if that is known."""
        if isinstance(step, HttpStep) or step.service not in self.catalog.adapters:
            return None
        return self.catalog.adapters[step.service].meaning(step.request)

    def is_read(self, step: RequestStep) -> bool:
        """Return whether a request only reads. Where no adapter knows, its method decides."""
        meaning = self.meaning(step)
        return meaning.is_read if meaning else step.request.method in READ_METHODS

    def understood(self) -> Iterator[tuple[ServiceStep, Meaning]]:
        """Yield each request that its service's adapter understands, with what it does."""
        for step in self.service_steps:
            meaning = self.meaning(step)
            if meaning is not None:
                yield step, meaning


def applied(state: State, steps: Sequence[Step]) -> State:
    """Return a state after the changes of some steps."""
    changed = dict(state)
    for step in steps:
        if not isinstance(step, ServiceStep):
            continue
        for address, document in step.changes.items():
            if document is None:
                changed.pop(address, None)
            else:
                changed[address] = document
    return changed


def destination_of(step: RequestStep) -> str:
    """Return the service's name, or the origin of a request to another host."""
    if isinstance(step, ServiceStep):
        return step.service
    return "/".join(step.request.url.partition("?")[0].split("/")[:3])


def route_of(step: RequestStep) -> tuple[str, str, str]:
    return destination_of(step), step.request.method, step.request.path.rstrip("/")


def label_of(step: RequestStep) -> str:
    """Return a request as messages name it, such as `api: PUT /configs/billing`."""
    return f"{step.service}: {step.request}" if isinstance(step, ServiceStep) else str(step.request)
