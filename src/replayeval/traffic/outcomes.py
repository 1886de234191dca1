"""What a handler may decide about a request, and what becomes of traffic that has no handler."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from replayeval.core.errors import ReplayEvalError
from replayeval.core.http import NoResponse, Request, Response, Send
from replayeval.traffic.upstream import Overrides


@dataclass(frozen=True, slots=True)
class Forward:
    """Send the request for real, with the client's own TLS and proxy settings.

    Chunks reach the client as they arrive. `done` is called exactly once, from any thread, with
    the decoded answer, or with as much as had arrived when the client or the scope closed it.
    """

    done: Callable[[Response | NoResponse], None]


@dataclass(frozen=True, slots=True)
class Guarded:
    """Lend the client's transport to `answer`, which decides what is sent and what comes back.

    The `Send` that `answer` gets takes absolute URLs. If the real answer came back `cut`, it may
    be a stream that is still open, and `answer` returns a `Forward` to let the client read on.
    """

    answer: Callable[[Send], Response | NoResponse | Forward]
    overrides: Overrides


Outcome = Response | NoResponse | Forward | Guarded
Handler = Callable[[Request], Outcome]
"""May block briefly, and may raise `Halt`. A repeated header is one value, joined by ", "."""


class Halt(BaseException):
    """Stops an agent at once. Not an `Exception`, which the SDKs would retry."""


@dataclass(frozen=True, slots=True)
class Escape:
    """Traffic that was stopped because no handler could account for it."""

    message: str
    host: str
    """A name, an address, or the path of a Unix socket."""
    port: int | None
    url: str | None = None
    """Known for a supported client's request. It has no query, which may hold a secret."""
    ambiguous: bool = False
    """Several cases were running, and it may be any one's. Run alone, a case would own it."""

    def __str__(self) -> str:
        return self.message


class Blocked(ReplayEvalError, ConnectionError):
    """What the code that attempted an `Escape` sees."""
