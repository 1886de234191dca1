"""What can go wrong on a live service. The type says how much has to stop."""

from __future__ import annotations

from replayeval.core.errors import ReplayEvalError


class Surprise(ReplayEvalError):
    """It is not safe to go on, so the whole command stops. The message says what to change."""


class SeedFailed(ReplayEvalError):
    """A case's given state could not be made. That case is an error; others may go on."""


class Refusal(ReplayEvalError):
    """One write must not be sent. The message says why, and what would allow it."""


class Unavailable(ReplayEvalError):
    """One of replayeval's own requests got no usable answer, after retries."""


class Unreachable(Unavailable):
    """It got no answer at all, so further requests are unlikely to do better."""


class TooLarge(Unavailable):
    """An answer is past the limit on bodies, so asking again would not help."""
