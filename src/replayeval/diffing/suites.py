"""A suite's cassettes, paired with those at a commit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from replayeval.cassette.file import parse_cassette
from replayeval.core.errors import location
from replayeval.core.files import portable_name, read_text, text_of_file
from replayeval.diffing.behaviour import Noise
from replayeval.diffing.cases import CaseDiff, case_diff
from replayeval.diffing.git import files_at
from replayeval.runner.loading.project import SuiteReference, open_project

_SUFFIXES = (".yml", ".yaml")  # If a case has both files, the later one is its cassette.


@dataclass(slots=True)
class SuiteDiff:
    ref: str
    changed: list[CaseDiff] = field(default_factory=list)
    """The cases whose cassette is not the same text as at the commit."""
    unchanged: int = 0
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 1 if any(case.actions for case in self.changed) else 0


def diff_suites(suites: Sequence[SuiteReference], ref: str) -> SuiteDiff:
    """Compare the suites' cassettes with those at a commit.

    Raises `UsageError` if git cannot show the commit, and `InvalidFile`.
    """
    diff = SuiteDiff(ref)
    for suite in suites:
        with open_project(suite) as project:
            folder = project.source.cassette_folder
            noise = Noise(project.catalog.generated_fields, project.volatile)
            names = [*(planned.case.name for planned in project.cases), *project.suite.tracks]
            prefix = f"{project.suite.name}: " if len(suites) > 1 else ""
        _add_folder(diff, folder, noise, {portable_name(name): name for name in names}, prefix)
    return diff


def _add_folder(
    diff: SuiteDiff, folder: Path, noise: Noise, names: dict[str, str], prefix: str
) -> None:
    committed = files_at(diff.ref, folder)
    old = _by_stem(folder, list(committed))
    new = _by_stem(folder, [path for path in folder.rglob("*") if path.is_file()])
    places = {name: place for place, name in enumerate(names)}

    def place_in_suite(stem: str) -> tuple[int, str]:
        return places.get(_parts(stem)[0], len(places)), stem

    for stem in sorted({*old, *new}, key=place_in_suite):
        name = prefix + _label(stem, names)
        if stem not in old:
            diff.added.append(name)
            continue
        if stem not in new:
            diff.removed.append(name)
            continue
        old_path = Path(f"{diff.ref}:{location(old[stem])}")
        old_text, new_text = text_of_file(old_path, committed[old[stem]]), read_text(new[stem])
        if old_text == new_text:
            diff.unchanged += 1
        else:
            was, now = parse_cassette(old_path, old_text), parse_cassette(new[stem], new_text)
            diff.changed.append(case_diff(name, was, now, noise))


def _by_stem(folder: Path, paths: list[Path]) -> dict[str, Path]:
    """Return the cassettes among some files, by their place in the folder without its suffix.

    Those of pytest tests and of pydantic-evals datasets lie in subfolders.
    """
    cassettes = {}
    for suffix in _SUFFIXES:
        for path in paths:
            place = path.relative_to(folder)
            if path.suffix == suffix and place.parts[0] != "_services":
                cassettes[place.with_suffix("").as_posix()] = path
    return cassettes


def _parts(stem: str) -> tuple[str, str, str]:
    """Return the case, the track and the model in a file name such as `CASE+TRACK@MODEL`."""
    rest, _, model = stem.partition("@")
    case, _, track = rest.partition("+")
    return case, track, model


def _label(stem: str, names: dict[str, str]) -> str:
    case, track, model = _parts(stem)
    # A model's name cannot be had back from its file name, which ends in a dot and a checksum.
    variant = ", ".join(filter(None, (names.get(track, track), model.partition(".")[0])))
    return names.get(case, case) + (f" [{variant}]" if variant else "")
