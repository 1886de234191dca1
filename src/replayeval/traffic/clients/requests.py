"""requests. It sends through urllib3, where it is intercepted, but first looks for TLS files."""

from __future__ import annotations

from typing import Any

from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.scope import is_intercepted


def patch(requests: Any) -> None:
    wrap(requests.adapters.HTTPAdapter, "cert_verify")(_allowing_missing_files)


def _allowing_missing_files(original: Method) -> Method:
    """A replay needs no certificates. A real request still fails without them, when it is sent."""

    def cert_verify(*args: Any, **options: Any) -> None:
        try:
            original(*args, **options)
        except OSError:
            if not is_intercepted():
                raise

    return cert_verify
