"""What can go wrong with a case on a live service, beyond what an adapter raises."""

from __future__ import annotations

from replayeval.core.errors import ReplayEvalError


class SeedFailed(ReplayEvalError):
    """A case's given state could not be made. That case is an error; others may go on."""
