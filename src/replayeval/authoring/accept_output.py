"""Turning what `accept` found into an edit to the suite, and into lines for the user."""

from __future__ import annotations

import difflib
import pprint
from collections.abc import Iterator

from replayeval.authoring.accepting import Acceptance
from replayeval.authoring.freezing import Frozen
from replayeval.authoring.proposals import Change, part_of
from replayeval.core.diff import MISSING, FieldPath
from replayeval.core.errors import location
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.wording import shell_line
from replayeval.core.yaml.editing import EditedFile, edited
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.style import Style
from replayeval.runner.loading.project import Project
from replayeval.runner.verdicts.case_result import command
from replayeval.suite.case import Case
from replayeval.suite.source import SuiteSource

_ALWAYS_BLOCK = ("expect", "calls", "state", "turns")


def edited_suite(source: SuiteSource, file: YamlFile, acceptance: Acceptance) -> EditedFile:
    values: dict[FieldPath, Json] = {}
    for frozen in acceptance.frozen:
        values |= _as_turns(source, frozen)
    for change in acceptance.changes:
        place: FieldPath = ("cases", source.origin(change.index).index)
        if change.part:
            written = file.data["cases"][place[1]]["turns"][change.part - 1]
            place = (*place, "turns", change.part - 1)
            if not isinstance(written, dict):  # A bare message has no room for an `expect`.
                values.setdefault(place, {"user": written})
        place += ("tracks", change.track, "expect") if change.track else ("expect",)
        values |= {(*place, key): value for key, value in _values(source, change).items()}
    tracks = (change.track for change in acceptance.changes if change.track)
    return edited(file, values, (*_ALWAYS_BLOCK, "tracks", *tracks))


def _as_turns(source: SuiteSource, frozen: Frozen) -> dict[FieldPath, Json]:
    """Return the edits that put a simulated user's messages in place of `simulate`."""
    case, place = source.suite.cases[frozen.index], ("cases", source.origin(frozen.index).index)
    edits: dict[FieldPath, Json] = {(*place, "simulate"): MISSING}
    if case.turns:
        for index, message in enumerate(frozen.messages, len(case.turns)):
            edits[*place, "turns", index] = {"user": message}
    elif frozen.messages:
        edits[*place, "turns"] = _turns_for(case, frozen)
        if case.user is not None:
            edits[*place, "user"] = MISSING
    return edits


def _turns_for(case: Case, frozen: Frozen) -> list[JsonObject]:
    opening = [] if case.user is None else [case.user]
    return [{"user": message} for message in (*opening, *frozen.messages)]


def _values(source: SuiteSource, change: Change) -> JsonObject:
    part = part_of(source.suite.cases[change.index], change.part)
    if change.track is None or change.track in part.tracks:
        return change.values
    # A track's own `expect` replaces the shared one, so a new one starts as a copy of it.
    return part.expect.model_dump(exclude_unset=True) | change.values


def diff_lines(file: EditedFile) -> Iterator[str]:
    name = location(file.path)
    before, after = file.before.splitlines(), file.after.splitlines()
    return difflib.unified_diff(before, after, name, name, lineterm="")


def lines_to_paste(source: SuiteSource, acceptance: Acceptance) -> Iterator[str]:
    for frozen in acceptance.frozen:
        case = source.suite.cases[frozen.index]
        where = "after its `turns`, in place of" if case.turns else "in place of any `user` and"
        yield f'# for the case "{case.name}", {where} `simulate`'
        yield from _entry(source, "turns", _turns_for(case, frozen))
    for change in acceptance.changes:
        of_turn = f"turn {change.part} of " if change.part else ""
        on_track = f' on the track "{change.track}"' if change.track else ""
        yield f'# for {of_turn}the case "{source.suite.cases[change.index].name}"{on_track}'
        yield from _entry(source, "expect", _values(source, change))


def _entry(source: SuiteSource, key: str, value: Json) -> list[str]:
    if source.file is not None:
        return [*Style(always_block=_ALWAYS_BLOCK).entry(key, value, 0), ""]
    literal = pprint.pformat(value, width=90, sort_dicts=False)
    indent = " " * len(f"{key}=")
    argument = f"{key}={literal},".replace("\n", "\n" + indent)
    return [*argument.split("\n"), ""]


def remarks(project: Project, acceptance: Acceptance) -> Iterator[str]:
    """Yield what was not accepted and why, each with the command that comes next."""
    record, accept = (_whole_suite(project, name) for name in ("record", "accept"))
    for job in acceptance.held_back:
        yield ""
        yield f'note: "{job.case.name}" got no `calls`: later cases were recorded without them'
        yield f"  to add them: {command(job, 'accept')}, and then {record}"
    for frozen in acceptance.frozen:
        if not frozen.fits_every_run:
            name = project.suite.cases[frozen.index].name
            yield ""
            yield f'note: "{name}" got the messages of its first run, and its other runs differ'
            yield f"  next: {record}"
    for refusal in acceptance.refusals:
        yield ""
        yield f"NOT ACCEPTED {refusal.job.label}: {refusal.cause}"
        yield from (f"  {line}" for line in (*refusal.details, refusal.next_step) if line)
    if acceptance.outdated:
        yield ""
        yield f"to record again, since an earlier case changed: {_few(acceptance.outdated)}"
    if acceptance.waiting:
        if not acceptance.outdated:
            yield ""
        yield f"to accept later, since what comes before may change: {_few(acceptance.waiting)}"
    if acceptance.outdated:
        afterwards = f", and then {accept}" if acceptance.waiting else ""
        yield f"  next: {record}{afterwards}"


def _whole_suite(project: Project, name: str) -> str:
    words = [name, project.source.argument] if project.source.argument else [name]
    for model in project.options.models:
        words += ["--model", model]
    return shell_line(words)


def _few(names: list[str]) -> str:
    rest = f" and {len(names) - 10} more" if len(names) > 10 else ""
    return ", ".join(names[:10]) + rest
