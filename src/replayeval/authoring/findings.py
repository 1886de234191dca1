"""What `check` has to say."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from replayeval.core.errors import InvalidFile

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Finding:
    severity: Severity
    mistake: InvalidFile


class Findings:
    """Each mistake once, however many cases run into it."""

    def __init__(self) -> None:
        self._by_text: dict[str, Finding] = {}

    def __iter__(self) -> Iterator[Finding]:
        """Yield errors first, each file's in the order of its lines."""
        findings = self._by_text.values()
        return iter(
            sorted(findings, key=lambda f: (f.severity, f.mistake.path, f.mistake.line or 0))
        )

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self._by_text.values())

    def error(self, mistake: InvalidFile) -> None:
        self._by_text.setdefault(str(mistake), Finding("error", mistake))

    def warn(self, mistake: InvalidFile) -> None:
        self._by_text.setdefault(str(mistake), Finding("warning", mistake))

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        """Note an `InvalidFile` from the block, and go on after the block."""
        try:
            yield
        except InvalidFile as mistake:
            self.error(mistake)
