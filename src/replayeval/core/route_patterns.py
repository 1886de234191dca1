"""Patterns such as `POST /jobs/*/cancel`, as a service's `allow_live` lists them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from replayeval.core.http import Request


def matches_route(request: Request, patterns: Iterable[str]) -> bool:
    path = request.path.rstrip("/")
    for pattern in patterns:
        method, _, glob = pattern.strip().rpartition(" ")
        glob = re.sub(r"\{[^{}/]*\}", "*", glob).rstrip("/")
        if method.strip().upper() in ("", "*", request.method) and fnmatchcase(path, glob):
            return True
    return False
