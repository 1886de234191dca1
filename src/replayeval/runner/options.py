"""How a command runs its cases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from replayeval.core.errors import UsageError


@dataclass(frozen=True, slots=True)
class Mode:
    """The two switches. Whatever is not live is replayed or simulated."""

    model_live: bool = False
    service_live: bool = False

    @staticmethod
    def recording(service: object) -> Mode:
        if service not in ("live", "mock"):
            raise UsageError(f'service must be "live" or "mock", not {service!r}')
        return Mode(model_live=True, service_live=service == "live")

    @property
    def offline(self) -> bool:
        return not self.model_live and not self.service_live


OFFLINE = Mode()


@dataclass(frozen=True, slots=True)
class Options:
    cases: Sequence[str] = ()
    """Names or globs; empty selects all."""
    tags: Sequence[str] = ()
    tracks: Sequence[str] = ()
    models: Sequence[str] = ()
    shard: tuple[int, int] | None = None
    jobs: int | None = None
    repeat: int | None = None
    seed: int | Literal["constant", "random"] | None = None
    retries: int = 1
    """Fresh starts for a run that a live model's outage cut short."""
    allow_stale: bool = False
    force: bool = False
    borrow: Sequence[str] = ()
    scored: bool = True
