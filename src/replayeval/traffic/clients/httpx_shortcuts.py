"""Two savings in httpx, which are a third of what it spends on a mocked request.

Neither changes a result, and each is left out if httpx no longer has what it wraps.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from replayeval.traffic.patching import Method, wrap

_COOKIE_HEADERS = (b"set-cookie", b"set-cookie2")


def add_shortcuts(httpx: Any) -> None:
    for module in ("_urls", "_urlparse"):
        wrap(getattr(httpx, module, None), "urlparse")(_remembering)
    wrap(httpx.Cookies, "extract_cookies")(_only_if_any_are_set)


def _remembering(urlparse: Method) -> Method:
    return lru_cache(maxsize=256, typed=True)(urlparse)  # What it returns is immutable.


def _only_if_any_are_set(original: Method) -> Method:
    def extract_cookies(cookies: Any, response: Any) -> None:
        if any(name.lower() in _COOKIE_HEADERS for name, _ in response.headers.raw):
            original(cookies, response)

    return extract_cookies
