"""A diff as people read it: short enough for one screen, with each shared line said once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from replayeval.core.wording import counted, listed, printable
from replayeval.diffing.cases import CaseDiff
from replayeval.diffing.suites import SuiteDiff
from replayeval.report.markdown import escaped, fenced
from replayeval.report.usage import Usage

_MOST_LINES = 12
_MOST_REPLIES = 3
_MOST_CASES = 50


class Section(NamedTuple):
    kind: Literal["setup", "actions", "remark"]
    title: str
    lines: Sequence[str] = ()


def sections(diff: SuiteDiff, *, verbose: bool = False) -> Iterator[Section]:
    """Yield the changed setup, the cases that act differently, and then the smaller things."""
    layout = _Layout(verbose)
    yield from layout.at_most(list(layout.setup(diff.changed)))
    yield from layout.at_most(list(layout.actions(diff.changed)))
    yield from layout.wording([case for case in diff.changed if case.wording and not case.actions])
    quiet = [case.name for case in diff.changed if not (case.setup or case.actions or case.wording)]
    for title, names in (
        ("Recorded again, with the same calls, effects and replies", quiet),
        (f"New since {diff.ref}", diff.added),
        (f"Removed since {diff.ref}", diff.removed),
    ):
        if names:
            yield Section("remark", f"{title}: {layout.names(names)}")
    if diff.changed:
        yield layout.usage(diff.changed)


def headline(diff: SuiteDiff) -> str:
    if not (diff.changed or diff.added or diff.removed):
        return f"No cassette has changed since {diff.ref}. After a change, run `record` first."
    acting = sum(bool(case.actions) for case in diff.changed)
    compared = counted(len(diff.changed) + diff.unchanged, "case")
    if not acting:
        return f"The same calls and effects as at {diff.ref}, in {compared}"
    return f"Calls or effects differ from {diff.ref} in {acting:,} of {compared}"


def markdown_text(diff: SuiteDiff, *, verbose: bool = False) -> str:
    blocks = [f"## replayeval: {escaped(headline(diff))}"]
    for section in sections(diff, verbose=verbose):
        title = escaped(section.title)
        blocks.append(title if section.kind == "remark" else f"### {title}")
        if section.lines:
            blocks.append(fenced("\n".join(map(printable, section.lines))))
    return "\n\n".join(blocks) + "\n"


class _Layout:
    """Builds the sections, and cuts long lists short unless it is verbose."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose

    def setup(self, cases: list[CaseDiff]) -> Iterator[Section]:
        """Yield each changed line once, under the cases that share it, widest first."""
        names_by_line: dict[str, list[str]] = {}
        for case in cases:
            for line in case.setup:
                names_by_line.setdefault(line, []).append(case.name)
        lines_by_names: dict[tuple[str, ...], list[str]] = {}
        for line, names in sorted(names_by_line.items(), key=lambda pair: -len(pair[1])):
            lines_by_names.setdefault(tuple(names), []).append(line)
        for sharers, lines in lines_by_names.items():
            title = f"Changed for {self._cases(sharers)}"
            yield Section("setup", title, self._cut(lines, _MOST_LINES))

    def actions(self, cases: list[CaseDiff]) -> Iterator[Section]:
        """Yield the cases that act differently. Those that do so in the same way are one."""
        groups: dict[tuple[str, ...], list[CaseDiff]] = {}
        for case in cases:
            if case.actions:
                groups.setdefault(tuple(case.actions), []).append(case)
        for actions, group in groups.items():
            wording = group[0].wording if len(group) == 1 else _named_wording(group)
            lines = [*self._cut(actions, _MOST_LINES), *self._cut(wording, _MOST_REPLIES)]
            title = f"Acts differently: {self._cases([case.name for case in group])}"
            yield Section("actions", title, lines)

    def wording(self, cases: list[CaseDiff]) -> Iterator[Section]:
        if cases:
            title = f"Same calls and effects, in other words: {counted(len(cases), 'case')}"
            yield Section("remark", title, self._cut(_named_wording(cases), _MOST_REPLIES))

    def usage(self, cases: list[CaseDiff]) -> Section:
        old = sum((case.old_usage for case in cases), Usage())
        new = sum((case.new_usage for case in cases), Usage())
        lines = [f"was {old}", f"now {new}"]
        if self._verbose and len(cases) > 1:
            lines += [f"{case.name}: was {case.old_usage}; now {case.new_usage}" for case in cases]
        return Section("remark", f"Usage in the {counted(len(cases), 'changed cassette')}", lines)

    def at_most(self, found: list[Section]) -> list[Section]:
        if self._verbose or len(found) <= _MOST_CASES:
            return found
        return [*found[:_MOST_CASES], Section("remark", _left_out(len(found) - _MOST_CASES))]

    def names(self, names: Sequence[str]) -> str:
        return listed(names, len(names)) if self._verbose else listed(names)

    def _cases(self, names: Sequence[str]) -> str:
        return names[0] if len(names) == 1 else f"{len(names):,} cases ({self.names(names)})"

    def _cut(self, lines: Sequence[str], most: int) -> list[str]:
        if self._verbose or len(lines) <= most:
            return list(lines)
        return [*lines[:most], _left_out(len(lines) - most)]


def _named_wording(cases: list[CaseDiff]) -> list[str]:
    return [f"{case.name}: {line}" for case in cases for line in case.wording]


def _left_out(number: int) -> str:
    return f"... and {number:,} more; --verbose shows all"
