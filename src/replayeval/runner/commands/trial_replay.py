"""The replay that `record` starts with, kept away from the code that then goes live.

A replay hands tools placeholders where they were given tokens or cookies. A tool that caches its
token would go on to send that placeholder to the live service. So if a cassette holds such an
answer, the replay runs in another process, and only its results come back.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from replayeval.cassette.recording import Cassette, HttpStep, ModelStep, ServiceStep
from replayeval.runner.commands.processes import can_fork, run_in_processes
from replayeval.runner.commands.replaying import replay
from replayeval.runner.loading.project import Job, Project, open_project
from replayeval.runner.options import OFFLINE, Options
from replayeval.runner.result import CaseResult
from replayeval.runner.routing.tokens import holds_placeholder
from replayeval.traffic.interception import own_the_process

# The job is pickled twice, as its classes can be imported only once `sys.path` has been set.
_CHILD = (
    "import pickle, sys; sys.path[:], job = pickle.load(sys.stdin.buffer);"
    f"from {__name__} import _replay_suite; _replay_suite(*pickle.loads(job))"
)


def replayed_apart(jobs: Sequence[Job], cassettes: Mapping[int, Cassette]) -> dict[int, CaseResult]:
    """Replay in another process the jobs that need one, and return their results by position.

    A job that is left out may be replayed in this process.
    """
    results = _Results()
    for project, group in groupby(jobs, lambda job: job.project):
        own = list(group)
        if not _hands_out_placeholders(project, [cassettes[job.position] for job in own]):
            continue
        if can_fork():
            run_in_processes(own, replay, 1, results, project.cancelled)
        else:
            by_label = _replayed_in_new_process(project, [job.label for job in own])
            for job in own:
                if result := by_label.get(job.label):
                    result.position = job.position
                    results.finished(result)
    return results.by_position


class _Results:
    """A `Progress` that only collects."""

    def __init__(self) -> None:
        self.by_position: dict[int, CaseResult] = {}

    def started(self, label: str) -> None:
        pass

    def finished(self, case: CaseResult) -> None:
        self.by_position[case.position] = case


def _hands_out_placeholders(project: Project, cassettes: Sequence[Cassette]) -> bool:
    """Return whether replaying these cassettes may give a tool a placeholder."""
    steps: list[HttpStep | ServiceStep] = []
    for cassette in cassettes:
        for run in cassette.runs:
            steps += [step for step in run.steps if not isinstance(step, ModelStep)]
    selected = sum(1 for cassette in cassettes if cassette.runs)
    in_folder = len(list(project.source.cassette_folder.glob("*.y*ml")))
    if 0 < selected < in_folder:
        steps += project.shared_answers.steps()  # A case may sign in by another's cassette.
    return any(holds_placeholder(step.response) for step in steps)


def _replayed_in_new_process(project: Project, labels: list[str]) -> dict[str, CaseResult]:
    """Return the results by label, from a new interpreter that loads the suite for itself.

    There are none for a suite that exists only in this process, or if the other one fails.
    """
    source = project.source
    if source.file is None and source.name_in_module is None:
        return {}
    reference = str(source.path) if source.file else f"{source.path}:{source.name_in_module}"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "results"
        job = pickle.dumps((reference, project.options, labels, output))
        sent = pickle.dumps((list(map(str, sys.path)), job))
        flags = ["-B"] if sys.dont_write_bytecode else []
        subprocess.run([sys.executable, *flags, "-c", _CHILD], input=sent, capture_output=True)
        results: dict[str, CaseResult] = (
            pickle.loads(output.read_bytes()) if output.exists() else {}
        )
    return results


def _replay_suite(reference: str, options: Options, labels: list[str], output: Path) -> None:
    own_the_process()
    with open_project(reference, OFFLINE, options) as project:
        results = {job.label: replay(job) for job in project.jobs() if job.label in labels}
    output.write_bytes(pickle.dumps(results))
