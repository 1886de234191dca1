"""Names with `*` wildcards. Unlike in file globs, `[` and `?` stand for themselves."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable


def matches_any(name: str, globs: Iterable[str]) -> bool:
    return any(
        name == glob or ("*" in glob and fnmatch.fnmatchcase(name, _escaped(glob)))
        for glob in globs
    )


def _escaped(glob: str) -> str:
    return re.sub(r"[\[?]", r"[\g<0>]", glob)
