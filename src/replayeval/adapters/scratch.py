"""Scratch resources: what replayeval makes, under random names, to try a service out."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from replayeval.adapters.client import Client
from replayeval.adapters.values import Group
from replayeval.core.http import Exchange
from replayeval.service.state import Address, Document, State

_SCRATCH_NAME = re.compile(r"(?i)replayeval[-_. ]?[0-9a-p]{8}(?![0-9a-z])")


def scratch_name() -> str:
    return f"replayeval-{secrets.token_hex(4)}"


def scratch_part(name: str) -> str:
    """Return the random part of a scratch resource's name, in any form that kinds need, or ""."""
    found = _SCRATCH_NAME.search(name)
    return found[0] if found else ""


def is_scratch(name: str) -> bool:
    return bool(scratch_part(name))


class Workbench(Protocol):
    """Journalled writes, for an adapter's `check`. Whatever is not removed is undone later."""

    client: Client
    names: Sequence[str]
    """The names that are about to be written, which show what form a name must have."""
    example: Document
    """The kind's `example`, with the ids that it refers to."""
    history: list[Exchange]
    """The exchanges of the check so far, from which the mock learns."""
    may_borrow: bool
    """The suite lends resources, which undo will have to put back."""

    def create(self, address: Address, fields: Document) -> tuple[Address, Document]:
        """Make a scratch resource. Returns where it is and what it holds, or raises `Refused`."""

    def put_back(self, address: Address, saved: Document) -> None:
        """Make a scratch resource hold `saved` as undo would for a loan, or raise `Refused`."""

    def remove(self, address: Address) -> None:
        """Remove a scratch resource. The command stops if it stays."""


@dataclass(frozen=True, slots=True)
class Scratch:
    """What `Adapter.exercise` may use. The mock and the real service each get their own."""

    addresses: Sequence[Address]
    """A few unused addresses of one kind. Where it has slashes they share a folder of their own,
    and anything else in that folder may be used too."""
    samples: Mapping[str, Sequence[Document]]
    """By kind, fields that the suite gives or its agents wrote."""
    group: Group
    """The group that holds `addresses`. Without slashes, other people's items may be in it."""
    state: Callable[[], State]
    """Returns what the scratch resources hold now."""
    written: Sequence[tuple[Address, Document]] = ()
    """The samples again, each with the address that it had."""
    memory: dict[Any, Any] = field(default_factory=dict)
    """For the adapter to keep things from one call to the next, such as an old revision."""
