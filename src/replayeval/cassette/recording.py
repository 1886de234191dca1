"""A cassette's content as values. Everything in them is already scrubbed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from replayeval.core.http import READ_METHODS, NoResponse, Request, Response
from replayeval.providers.calls import ModelCall
from replayeval.service.state import Changes, Given, State

Speaker: TypeAlias = Literal["agent", "judge", "user"]
"""Whom a model call speaks for: the agent, a check or hook, or the simulated user."""


@dataclass(frozen=True, slots=True)
class ModelStep:
    call: ModelCall
    seconds: float = 0.0
    """How long the live model took."""
    speaker: Speaker = "agent"
    cost: float | None = None
    """In US dollars, at the prices of the day of recording. None if the price was unknown."""
    query: str = ""
    """The part of the URL's query that picks the API's version. Only `export` needs it."""


@dataclass(frozen=True, slots=True)
class ServiceStep:
    service: str
    request: Request
    response: Response | NoResponse
    changes: Changes = field(default_factory=dict)
    """What the resources that this request changed held afterwards."""
    state: str = ""
    """A fingerprint of the service's state before the request; empty if that is unknown."""
    source: Literal["live", "derived", "fault"] = "live"
    edited: bool = False
    """The file no longer holds what was written, so the step is not evidence."""
    own_headers: Mapping[str, str] = field(default_factory=dict)
    """The headers that the sender chose. They are compared on replay, but select no answer."""
    by_hook: bool = False
    """A hook or a check sent it, and not the agent."""
    applied: bool = False
    """This is a fault's answer, and the service's own to the same request is an earlier step."""
    only_reads: bool = False
    """The service's adapter says that the request is a read, although its method does not."""

    @property
    def is_read(self) -> bool:
        return self.only_reads or self.request.method in READ_METHODS


@dataclass(frozen=True, slots=True)
class HttpStep:
    """Traffic that is neither a model call nor under a service's URL."""

    request: Request
    response: Response | NoResponse
    own_headers: Mapping[str, str] = field(default_factory=dict)
    by_hook: bool = False

    @property
    def is_read(self) -> bool:
        return self.request.method in READ_METHODS


Step: TypeAlias = ModelStep | ServiceStep | HttpStep


@dataclass(frozen=True, slots=True)
class Recording:
    """One run of a case."""

    steps: list[Step] = field(default_factory=list)
    given: Given = field(default_factory=dict)
    """What was declared when the run was recorded."""
    seeded: State = field(default_factory=dict)
    """What the service made of that, defaults and generated values included."""
    edited: bool = False
    """`given` or `seeded` no longer holds what was written."""
    complete: bool = False
    """Its steps are all that was sent, with `own_headers` and `by_hook`. Imported runs, and those
    of the first release, say less."""
    others: Mapping[str, int] = field(default_factory=dict)
    """How many items of other people the live services held, by kind."""

    @property
    def has_edits(self) -> bool:
        """Whether its start state or any of a service's steps was edited by hand."""
        if self.edited:
            return True
        return any(isinstance(step, ServiceStep) and step.edited for step in self.steps)


@dataclass(frozen=True, slots=True)
class Cassette:
    runs: list[Recording] = field(default_factory=list)
    state: Given = field(default_factory=dict)
    """The user's own: goes on top of the case's `given`, and survives re-recording."""
    found: Given = field(default_factory=dict)
    """What the agent met that was already there. Seeds the mock only."""
