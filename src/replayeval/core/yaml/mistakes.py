"""A YAML parser's complaint, put in terms of the slip that usually lies behind it."""

from __future__ import annotations

import re
from pathlib import Path

import yaml

from replayeval.core import limits
from replayeval.core.errors import InvalidFile

TOO_DEEP = f"nested more than {limits.NESTING} levels deep"

# The parser may stumble only some lines after these.
_PASTED = (
    (r"(?:[ -]*|[^:]*:)\xa0", "a no-break space", "Type a plain space in its place."),
    (r"```", "a Markdown fence", "Remove the lines that start with ```."),
)


def syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InvalidFile:
    rows = text.removesuffix("\n").split("\n")
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(rows))
    if "nesting depth" in str(error.problem):
        return InvalidFile(path, TOO_DEEP, line=line)
    if re.match(r" *\t", rows[line - 1]):
        hint = "YAML indents with spaces only."
        return InvalidFile(path, "a tab in the indentation", line=line, hint=hint)
    for number in range(line, 0, -1):
        for pattern, cause, hint in _PASTED:
            if re.match(pattern, rows[number - 1]):
                return InvalidFile(path, cause, line=number, hint=hint)
    cause = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    return InvalidFile(path, cause, line=line, hint=_hint(rows, line))


def _hint(rows: list[str], line: int) -> str:
    above = re.match(r"([ -]*)[^:#]+: (\{\}|\[\])\s*(?:#|$)", rows[line - 2]) if line > 1 else None
    if above and rows[line - 1].startswith(" " * (len(above[1]) + 1)):
        return f"Remove the {above[2]} on line {line - 1} to write entries under it."
    return "Check the indentation and brackets, and quote text that holds ':', '#' or '{'."
