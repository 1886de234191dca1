"""What is known of a service: declared in a suite, learned from traffic, or both."""

from __future__ import annotations

import re

from replayeval.core.validation import StrictModel
from replayeval.service.kind import Kind
from replayeval.service.state import Address


class ServiceDescription(StrictModel):
    resources: dict[str, Kind] = {}

    def parent_of(self, address: Address) -> Address | None:
        """Return the resource that this one is nested under, if its kind is described."""
        path = _shape(self.resources[address.kind].path)
        outer = [
            (len(kind.parameters), name)
            for name, kind in self.resources.items()
            if path.startswith(_shape(kind.path) + "/")
        ]
        if not outer:
            return None
        depth, name = max(outer)
        return Address(name, address.keys[:depth])


def _shape(path: str) -> str:
    return re.sub(r"\{[^{}/]+\}", "{}", path).rstrip("/")
