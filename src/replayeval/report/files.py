"""Writing reports, and reading a saved result."""

from __future__ import annotations

from json import JSONDecodeError
from pathlib import Path

from replayeval.core import jsontext
from replayeval.core.errors import InvalidFile, InvalidValue
from replayeval.core.files import read_text, write_text
from replayeval.report.json_result import json_text, result_from
from replayeval.runner.result import Result


def write_reports(
    result: Result,
    *,
    json: Path | None = None,
    junit: Path | None = None,
    html: Path | None = None,
    markdown: Path | None = None,
) -> None:
    """Write each report that has a path. One that cannot be written does not cost the others."""
    if not (json or junit or html or markdown):
        return
    # Most runs write no report, and need not wait for these imports.
    from replayeval.report.html import html_text
    from replayeval.report.junit import junit_text
    from replayeval.report.markdown import markdown_text

    wanted = ((json, json_text), (junit, junit_text), (html, html_text), (markdown, markdown_text))
    failures = []
    for path, draw in wanted:
        try:
            if path is not None:
                write_text(path, draw(result))
        except InvalidFile as error:
            failures.append(error)
    if failures:
        raise failures[0]


def load_result(path: Path) -> Result:
    try:
        return result_from(jsontext.loads(read_text(path)))
    except InvalidValue as error:
        raise InvalidFile(path, error.cause) from None
    except JSONDecodeError as error:
        hint = "Give a whole file that --json wrote."
        raise InvalidFile(path, f"not JSON: {error.msg}", line=error.lineno, hint=hint) from None
    except ValueError as error:
        raise InvalidFile(path, f"not JSON: {error}") from None
