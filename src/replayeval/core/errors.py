"""Errors that stop a command. An agent's wrong answer is a result, and is not among them."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class ReplayEvalError(Exception):
    """The root of every error that replayeval raises on purpose."""


class UsageError(ReplayEvalError):
    """The command, call or environment is wrong; whoever ran it corrects that."""


class InvalidFile(ReplayEvalError):
    """A file cannot be used; its author edits it."""

    def __init__(self, path: Path, cause: str, *, line: int | None = None, hint: str = "") -> None:
        self.path, self.cause, self.line, self.hint = path, cause, line, hint
        super().__init__(f"{location(path, line)}: {cause}" + (f"\n  {hint}" if hint else ""))

    def __reduce__(self) -> tuple[Any, ...]:
        # Worker processes send errors home by pickle, which cannot pass keywords.
        return type(self), (self.path, self.cause), {**self.__dict__, "args": self.args}


class InvalidValue(ReplayEvalError, ValueError):
    """A value is wrong. Whoever knows its file turns `where`, a path into it, into a line."""

    def __init__(self, cause: str, where: tuple[str | int, ...] = ()) -> None:
        super().__init__(cause)
        self.cause, self.where = cause, where


def location(path: Path, line: int | None = None) -> str:
    """Return `file:line` as editors read it, relative if under the working directory."""
    shown = os.fspath(path).removeprefix(f"{Path.cwd()}{os.sep}")
    return shown if line is None else f"{shown}:{line}"


def suggestion(name: str, valid: Iterable[str]) -> str:
    """Return a parenthesis that names the closest valid name, or else the first few."""
    names = list(valid)
    if close := difflib.get_close_matches(name, names, n=1, cutoff=0.5):
        return f' (closest: "{close[0]}")'
    if not names:
        return ""
    return f" (valid: {', '.join(names[:12])}{', ...' if len(names) > 12 else ''})"
