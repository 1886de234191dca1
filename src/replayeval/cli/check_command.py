"""`replayeval check`."""

from __future__ import annotations

import sys

import click

from replayeval.authoring.checking import check
from replayeval.authoring.findings import Findings
from replayeval.cli import options
from replayeval.cli.printing import print_lines
from replayeval.core.wording import counted


@click.command("check")
@options.suites
@click.option("--strict", is_flag=True, help="Exit 1 on a warning.")
def command(suites: tuple[str, ...], strict: bool) -> None:
    """Validate a suite's files, and find orphans and weak cases. Offline; changes nothing.

    Errors are mistakes in the suite, its fixtures, cassettes and service files. Warnings are
    orphaned files, missing cassettes, names that no tool has, and cases that check nothing or
    that an agent would pass by doing nothing.

    \b
    Examples:
      replayeval check
      replayeval check evals/*.yaml --strict

    \b
    Exit codes: 0 no errors, 1 warnings under --strict, 2 errors.
    """
    findings = Findings()
    cases = sum(check(suite, findings) for suite in suites or [None])
    lines = []
    for finding in findings:
        lines += f"{finding.severity}: {finding.mistake}".split("\n")
    errors, warnings = findings.count("error"), findings.count("warning")
    totals = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
    print_lines([*lines, ""] if lines else [], {"error:": "red", "warning:": "yellow"})
    print_lines([f"{totals} in {counted(cases, 'case')}" if cases else totals])
    if errors:
        sys.exit(2)
    sys.exit(1 if warnings and strict else 0)
