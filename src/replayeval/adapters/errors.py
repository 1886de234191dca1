"""How an adapter says no. The type says how much has to stop."""

from __future__ import annotations

from replayeval.core.errors import ReplayEvalError

IF_NOTHING_IS_MISSING = (
    "If the service does answer so for a missing item, override `read`: see docs/adapters.md."
)
IF_THERE_IS_NO_LIST = "If another call gives the ids, override `list`: see docs/adapters.md."
IF_DELETING_TAKES_MORE = (
    "If deleting needs a parameter, give the kind `routes: {'DELETE item?NAME=VALUE': {}}`. "
    "If it takes other requests, override `remove`: see docs/adapters.md."
)
IF_DELETES_ARE_SOFT = (
    "If the service only marks what it deletes, override `remove`: see docs/adapters.md."
)


class Unknown(ReplayEvalError):
    """The mock does not know what the service would answer. The message says what is missing."""


class Refused(ReplayEvalError):
    """One write must not be sent, or the service turned it down. The message says why."""


class Surprise(ReplayEvalError):
    """It is not safe to go on, so the whole command stops. The message says what to change."""


class AdapterMistake(Surprise):
    """A user's adapter crashed or broke a rule. The message starts with the file and the line."""


class Unavailable(ReplayEvalError):
    """One of replayeval's own requests got no usable answer."""


class Unreachable(Unavailable):
    """It got no answer at all, so further requests are unlikely to do better."""


class TooLarge(Unavailable):
    """An answer is past the limit on bodies, so asking again would not help."""
