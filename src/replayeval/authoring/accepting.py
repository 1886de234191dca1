"""`accept`: expectations for a suite's cases, each proven by a replay before it is offered.

A case's expectations are also the start of the cases that come `after` it, whose recordings were
made without them. So cases are taken earliest first, and each is replayed as it will then start.

Say that `rename` comes after `create`. Writing `calls` into `create` adds those calls to the
conversation that `rename` starts with, which makes the recording of `rename` stale. If `state`
alone checks `create` and keeps that recording good, the calls are held back. If the user named
`create` with `--case`, they are written, and `rename` is listed to be recorded again.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from replayeval.authoring.freezing import Frozen, freeze
from replayeval.authoring.proposals import (
    Change,
    NoProposal,
    is_outdated,
    part_of,
    propose,
    replayed,
)
from replayeval.core.errors import InvalidFile, UsageError
from replayeval.core.validation import validate
from replayeval.runner.loading.project import Job, Project
from replayeval.scoring.expect import Expect
from replayeval.suite.case import Case
from replayeval.suite.turns import ExpectOnTrack


@dataclass
class Acceptance:
    changes: list[Change] = field(default_factory=list)
    frozen: list[Frozen] = field(default_factory=list)
    refusals: list[NoProposal] = field(default_factory=list)
    held_back: list[Job] = field(default_factory=list)
    """Cases whose calls were left out, to keep the recordings of later cases good."""
    outdated: list[str] = field(default_factory=list)
    """Cases to record again, because the changes alter how they start."""
    waiting: list[str] = field(default_factory=list)
    """Cases to accept once they, or the cases before them, have been recorded again."""

    @property
    def edits_the_suite(self) -> bool:
        return bool(self.changes or self.frozen)

    @property
    def exit_code(self) -> int:
        if any(not refusal.needs_recording for refusal in self.refusals):
            return 1
        has_other_runs = not all(frozen.fits_every_run for frozen in self.frozen)
        return 3 if self.refusals or self.outdated or self.waiting or has_other_runs else 0


def accept(jobs: Sequence[Job], *, replace: bool, freezes: bool = False) -> Acceptance:
    """Work out the changes for some jobs of one suite. Writes nothing."""
    acceptance = _Acceptor(jobs, replace).run()
    refused = {refusal.job.planned.index for refusal in acceptance.refusals}
    if not freezes:
        return acceptance
    for index, of_case in itertools.groupby(jobs, lambda job: job.planned.index):
        if jobs[0].project.suite.cases[index].simulate:
            try:
                acceptance.frozen.append(freeze(list(of_case)))
            except NoProposal as refusal:
                if index not in refused:
                    acceptance.refusals.append(refusal)
    return acceptance


class _Draft:
    """A suite as it would be with some changes."""

    def __init__(self, project: Project, cases: list[Case]) -> None:
        self._project, self._cases = project, cases
        self._planner = project.planner_for(cases)

    def with_changes(self, changes: Iterable[Change]) -> _Draft:
        cases = list(self._cases)
        for change in changes:
            cases[change.index] = _changed(cases[change.index], change)
        return _Draft(self._project, cases)

    def jobs(self, index: int, like: Iterable[Job]) -> list[Job]:
        """Return a case's jobs in this draft, with the tracks and models of the jobs in `like`."""
        try:
            return [
                replace(job, planned=self._planner.plan_case(index, job.planned.track))
                for job in like
            ]
        except InvalidFile as error:
            raise UsageError(
                f"nothing was written, because the suite would no longer load:\n  {error}\n"
                "  Correct that, or accept the other cases by name with --case."
            ) from None


def _changed(case: Case, change: Change) -> Case:
    part = part_of(case, change.part)
    written = part.expect_on(change.track).model_dump(exclude_unset=True)
    expect = validate(Expect, written | change.values)
    update: dict[str, object] = {"expect": expect}
    if change.track is not None:
        update = {"tracks": part.tracks | {change.track: ExpectOnTrack(expect=expect)}}
    if part is not case:
        changed = part.model_copy(update=update)
        update = {"turns": [changed if turn is part else turn for turn in case.turns or ()]}
    return case.model_copy(update=update)


class _Acceptor:
    def __init__(self, jobs: Sequence[Job], replace: bool) -> None:
        project = jobs[0].project
        self._replace, self._cases = replace, project.suite.cases
        self._are_named = bool(project.options.cases)
        self._selected: dict[int, list[Job]] = {}
        for job in jobs:
            self._selected.setdefault(job.planned.index, []).append(job)
        self._followers: dict[str | None, list[int]] = {}
        for index, case in enumerate(self._cases):
            self._followers.setdefault(case.after, []).append(index)
        self._draft = _Draft(project, self._cases)
        self._result = Acceptance()
        self._moved: dict[str | None, list[Job]] = {}
        """The cases that end differently now, with the jobs that were accepted to that effect."""
        self._unsettled: set[str | None] = set()
        """The cases that still check nothing, so the cases after them have to wait."""

    def run(self) -> Acceptance:
        generation = self._followers.get(None, [])
        while generation:
            self._settle({index: self._proposal(index) for index in generation})
            generation = [later for index in generation for later in self._followers_of(index)]
        return self._result

    def _followers_of(self, index: int) -> list[int]:
        return self._followers.get(self._cases[index].name, [])

    def _proposal(self, index: int) -> list[Change]:
        """Return a case's changes. If it is refused or has to wait, note that and return none."""
        case, selected = self._cases[index], self._selected.get(index)
        is_outdated = False
        if cause := self._moved.get(case.after):
            self._moved[case.name] = cause
            is_outdated = not self._replays(self._draft.jobs(index, cause))
            if is_outdated:
                self._result.outdated.append(case.name)
        if not selected:
            return []
        jobs = self._draft.jobs(index, selected)
        if is_outdated or case.after in self._unsettled:
            if not all(job.planned.checks_anything for job in jobs):
                self._unsettled.add(case.name)
                self._result.waiting.append(case.name)
            return []
        as_history = any(self._cases[i].history is None for i in self._followers_of(index))
        try:
            return propose(jobs, replace=self._replace, as_history=as_history)
        except NoProposal as refusal:
            self._refuse(refusal)
            return []

    def _settle(self, proposals: dict[int, list[Change]]) -> None:
        """Take the proposals that pass a replay. None of these cases comes after another."""
        proposals = {index: changes for index, changes in proposals.items() if changes}
        quiet = {index: _without_history(changes) for index, changes in proposals.items()}
        with_all = self._draft.with_changes(itertools.chain.from_iterable(proposals.values()))
        with_quiet = self._draft.with_changes(itertools.chain.from_iterable(quiet.values()))
        taken: list[Change] = []
        for index, changes in proposals.items():
            if refusal := self._failure(with_all, index):
                self._refuse(refusal)
                continue
            if self._spares_recordings(index, with_all, with_quiet):
                if any(change.values.get("calls") for change in changes):
                    self._result.held_back.append(self._selected[index][0])
                changes = quiet[index]
            if changes:
                self._moved[self._cases[index].name] = self._selected[index]
            taken += changes
        self._result.changes += taken
        self._draft = self._draft.with_changes(taken)

    def _spares_recordings(self, index: int, with_all: _Draft, with_quiet: _Draft) -> bool:
        """Return whether to hold back a case's calls and reply, to keep later recordings good.

        `with_all` is the suite with every proposal. `with_quiet` lacks the keys that would join the
        conversation of later cases.
        """
        if self._are_named:
            return False
        like = self._selected[index]
        good = [i for i in self._followers_of(index) if self._replays(self._draft.jobs(i, like))]
        return (
            not all(self._replays(with_all.jobs(later, like)) for later in good)
            and all(self._replays(with_quiet.jobs(later, like)) for later in good)
            and all(job.planned.checks_anything for job in with_quiet.jobs(index, like))
            and not self._failure(with_quiet, index)
        )

    def _failure(self, draft: _Draft, index: int) -> NoProposal | None:
        """Return why a case does not pass in a draft, or None if it passes."""
        for job in draft.jobs(index, self._selected[index]):
            if (result := replayed(job)[0]).verdict != "pass":
                advice = "write this case's expectations by hand; `may_change` frees what varies"
                return NoProposal.of(job, result, "it would not pass even then", advice)
        return None

    def _replays(self, jobs: Iterable[Job]) -> bool:
        return not any(is_outdated(replayed(job)[0]) for job in jobs)

    def _refuse(self, refusal: NoProposal) -> None:
        self._result.refusals.append(refusal)
        if not refusal.job.planned.checks_anything:
            self._unsettled.add(refusal.job.case.name)


def _without_history(changes: list[Change]) -> list[Change]:
    """Return changes without what would join the conversation of later cases."""
    quiet = []
    for change in changes:
        history = [key for key in ("calls", "reply") if change.values.get(key)]
        if values := {key: value for key, value in change.values.items() if key not in history}:
            quiet.append(replace(change, values=values))
    return quiet
