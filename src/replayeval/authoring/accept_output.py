"""An acceptance as an edit to its suite, and in words."""

from __future__ import annotations

import difflib
import pprint
from collections.abc import Iterator

from replayeval.authoring.accepting import Acceptance
from replayeval.authoring.proposals import Change
from replayeval.core.diff import FieldPath
from replayeval.core.errors import location
from replayeval.core.jsontext import JsonObject
from replayeval.core.wording import shell_line
from replayeval.core.yaml_editing import EditedFile, edited
from replayeval.core.yaml_reader import YamlFile
from replayeval.core.yaml_style import Style
from replayeval.runner.case_result import command
from replayeval.runner.project import Project
from replayeval.suite.source import SuiteSource

_ALWAYS_BLOCK = ("expect", "calls", "state")


def edited_suite(source: SuiteSource, file: YamlFile, changes: list[Change]) -> EditedFile:
    values = {(*_place(c), k): value for c in changes for k, value in _values(source, c).items()}
    tracks = (change.track for change in changes if change.track)
    return edited(file, values, (*_ALWAYS_BLOCK, "tracks", *tracks))


def _place(change: Change) -> FieldPath:
    return ("cases", change.index, *(("tracks", change.track) if change.track else ()), "expect")


def _values(source: SuiteSource, change: Change) -> JsonObject:
    case = source.suite.cases[change.index]
    if change.track is None or change.track in case.tracks:
        return change.values
    # A track's own `expect` stands in place of the case's, so a new one takes that along.
    return case.expect.model_dump(exclude_unset=True) | change.values


def diff_lines(file: EditedFile) -> Iterator[str]:
    name = location(file.path)
    before, after = file.before.splitlines(), file.after.splitlines()
    return difflib.unified_diff(before, after, name, name, lineterm="")


def lines_to_paste(source: SuiteSource, changes: list[Change]) -> Iterator[str]:
    for change in changes:
        on_track = f' on the track "{change.track}"' if change.track else ""
        yield f'# for the case "{source.suite.cases[change.index].name}"{on_track}'
        values = _values(source, change)
        if source.file is None:
            literal = pprint.pformat(values, width=90, sort_dicts=False)
            yield from f"expect={literal},".replace("\n", "\n" + " " * len("expect=")).split("\n")
        else:
            yield from Style(always_block=_ALWAYS_BLOCK).entry("expect", values, 0)
        yield ""


def remarks(project: Project, acceptance: Acceptance) -> Iterator[str]:
    """Yield what was not accepted and why, each with the command that comes next."""
    record, accept = (_whole_suite(project, name) for name in ("record", "accept"))
    for job in acceptance.held_back:
        yield ""
        yield f'note: "{job.case.name}" got no `calls`: later cases were recorded without them'
        yield f"  to add them: {command(job, 'accept')}, and then {record}"
    for refusal in acceptance.refusals:
        yield ""
        yield f"NOT ACCEPTED {refusal.job.label}: {refusal.cause}"
        yield from (f"  {line}" for line in (*refusal.details, refusal.next_step) if line)
    if acceptance.outdated:
        yield ""
        yield f"to record again, since an earlier case changed: {_few(acceptance.outdated)}"
    if acceptance.waiting:
        yield from [""] * (not acceptance.outdated)
        yield f"to accept later, since what comes before may change: {_few(acceptance.waiting)}"
    if acceptance.outdated:
        yield f"  next: {record}" + f", and then {accept}" * bool(acceptance.waiting)


def _whole_suite(project: Project, name: str) -> str:
    models = [word for model in project.options.models for word in ("--model", model)]
    return shell_line([name, *filter(None, [project.source.argument]), *models])


def _few(names: list[str]) -> str:
    return ", ".join(names[:10]) + f" and {len(names) - 10} more" * (len(names) > 10)
