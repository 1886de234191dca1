"""The secrets that are known before a run starts: those in variables and in services' settings."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from replayeval.core.aliases import Aliases, reserved_url
from replayeval.core.errors import InvalidFile, InvalidValue, ReplayEvalError
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, scalars
from replayeval.core.secrets.finding import credential_variables
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.secrets.replacing import PLACEHOLDER, is_common_word
from replayeval.core.secrets.values import is_plain
from replayeval.runner.loading.endpoints import Endpoint
from replayeval.runner.loading.environment import opaque_variables
from replayeval.suite.suite import Suite


class Literals:
    """What stands written in some values, which are read only if the question comes up."""

    def __init__(self, read: Callable[[], Json]) -> None:
        self._read = read

    @cached_property
    def _text(self) -> str:
        return "\n".join(map(str, scalars(self._read())))

    def __contains__(self, text: str) -> bool:
        """Return whether a text stands there on its own, and not as part of a longer word."""
        if text not in self._text:
            return False  # This is the usual case, and needs no pattern to be compiled.
        return re.search(rf"(?<!\w){re.escape(text)}(?!\w)", self._text) is not None


def redactor_for(suite: Suite, endpoints: Iterable[Endpoint], literals: Literals) -> Redactor:
    """Return a redactor for the variables that the suite names, and any other credential."""
    variables = {
        name: value
        for name, value in _variables_with_stand_ins(suite).items()
        if "://" not in value
    }
    for name, value in credential_variables(os.environ).items():
        # A CI job's POSTGRES_PASSWORD=postgres must not rewrite every mention of postgres.
        if not PLACEHOLDER.search(value) and not _is_ordinary(value, literals):
            variables[name] = value
    fields = [field for service in suite.services.values() for field in service.secret]
    redactor = Redactor(variables, fields)
    for endpoint in endpoints:
        redactor.notice_http(Request("GET", endpoint.url, endpoint.headers))
    return redactor


def aliases_for(suite: Suite, endpoints: list[Endpoint]) -> Aliases:
    """Return the names that stand in files for the URLs of this machine."""
    urls = {
        value.rstrip("/"): reserved_url(name)
        for name, value in _variables_with_stand_ins(suite).items()
        if "://" in value
    }
    # Later entries win: the first service names a shared origin, and a service's own URL beats
    # both.
    urls |= {each.origin: reserved_url(f"{each.name}-origin") for each in reversed(endpoints)}
    urls |= {each.url: reserved_url(each.name) for each in endpoints}
    return Aliases(urls)


@contextlib.contextmanager
def errors_scrubbed(suite: Suite | None = None) -> Iterator[None]:
    """Scrub an error that stops a command, since it may quote what users' code raised."""
    try:
        yield
    except ReplayEvalError as error:
        if suite is None:
            redactor = Redactor(credential_variables(os.environ))
        else:
            redactor = redactor_for(suite, (), Literals(lambda: repr(suite)))
        error.args = tuple(map(redactor.scrub, error.args))
        if isinstance(error, InvalidFile | InvalidValue):
            error.cause = redactor.scrub_text(error.cause)
        raise


def _is_ordinary(value: str, literals: Literals) -> bool:
    return is_common_word(value) or (is_plain(value) and value in literals)


def _variables_with_stand_ins(suite: Suite) -> dict[str, str]:
    return {name: os.environ.get(name, "") for name in opaque_variables(suite)}
