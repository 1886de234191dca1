"""Which of a request's headers its sender chose, as opposed to a client library."""

from __future__ import annotations

import re
from collections.abc import Mapping

from replayeval.runner.scrubbing.scrubber import Scrubber

_NOT_THE_SENDERS_OWN = re.compile(
    # Client libraries and proxies add these.
    r"host|user-agent|x-user-agent|accept-(?:encoding|charset)|connection|keep-alive|te|expect|date"
    r"|transfer-encoding|cookie|via|(?:proxy|sec|amz-sdk|x-(?:amz|stainless|forwarded))-.*"
    r"|x-goog-api-client|x-ms-(?:date|client-.*)"
    # These follow from the body, or from an earlier answer.
    r"|content-.*|if-.*"
    # These name one request.
    r"|trace(?:parent|state)|baggage|b3|x-(?:b3|datadog)-.*|.*-trace(?:-id|-context)?"
    r"|.*(?:request|correlation|trace|span)-?id|.*idempoten.*"
)
_CLIENT_DEFAULTS = {
    "accept": re.compile(r"(?:(?:\*/\*|application/json|text/plain)(?:;\s*q=[\d.]+)?,?\s*)+"),
    "accept-language": re.compile(r"\*"),
}


def own_headers(headers: Mapping[str, str], scrubber: Scrubber) -> dict[str, str]:
    """Return the sender's own headers as they are stored, which is without any credential."""
    own = {}
    for name, value in sorted(headers.items()):
        is_default = name in _CLIENT_DEFAULTS and _CLIENT_DEFAULTS[name].fullmatch(value)
        if not is_default and not _NOT_THE_SENDERS_OWN.fullmatch(name):
            own[name] = scrubber.redactor.outline_of_header(name, scrubber.hide.text(value))
    return own
