"""Cassettes, service files and fixtures that no case leads to."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from replayeval.core.errors import InvalidFile, location, suggestion
from replayeval.core.files import portable_name
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.source import SuiteSource


def _cassette_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix in (".yaml", ".yml"))


def orphaned_recordings(source: SuiteSource, mentions: list[set[str]]) -> Iterator[InvalidFile]:
    """Yield a warning for each cassette, service file or cassette folder that nothing uses.

    `mentions` has the names in each neighbouring file. One that names this suite may share its
    folder, so a cassette whose case that file also names is not an orphan.
    """
    folder = source.cassette_folder
    as_files = [set(map(portable_name, names)) for names in mentions]
    namesakes = [names for names in as_files if folder.name in names]
    cases = {portable_name(case.name) for case in source.suite.cases}
    for path in _cassette_files(folder):
        name, _, model = path.stem.partition("@")  # A cassette is named CASE+TRACK@MODEL.
        case, _, track = name.partition("+")
        if path.suffix == ".yml" and path.with_suffix(".yaml").exists():
            yield _orphan(path, f"{path.stem}.yaml is read in its place")
        elif any({case, track or case} <= names for names in namesakes):
            continue
        elif case not in cases:
            closest = suggestion(case, cases) if len(cases) < 200 else ""
            yield _orphan(path, f"no case has this cassette{closest}", "Delete or rename it.")
        elif cause := _variant_mistake(source, track, model):
            yield _orphan(path, cause, "Delete or rename it.")
    services = {source.service_file(name) for name in source.suite.services}
    for path in _cassette_files(folder / "_services"):
        if path not in services and not namesakes:
            yield _orphan(path, "no service has this file", "Delete or rename it.")
    for other in sorted(folder.parent.glob("*")):
        is_claimed = other == folder or any(other.name in names for names in as_files)
        if not is_claimed and _holds_cassettes(other):
            hint = f"If the suite was renamed, move these to {location(folder)}."
            yield _orphan(other, "no suite here has these cassettes", hint)


def _variant_mistake(source: SuiteSource, track: str, model: str) -> str:
    """Return why a cassette's track or model can never be asked for, or "" if it can."""
    tracks: dict[str, str | None] = {portable_name(name): name for name in source.suite.tracks}
    if track not in (tracks or {"": None}):
        return f'there is no track "{track}"' if track else "this cassette belongs to no track"
    agent = source.suite.track(tracks.get(track))
    if model and not agent.is_builtin:
        return "your own agent picks its model, so --model cannot ask for this cassette"
    if model and model == portable_name(agent.model or ""):
        return f"{agent.model} is the suite's own model now, whose cassettes have no @"
    return ""


def _holds_cassettes(folder: Path) -> bool:
    """Return whether a folder has our cassettes, and not those of a vcrpy plugin."""
    for path in _cassette_files(folder)[:1]:
        with contextlib.suppress(InvalidFile):
            data = YamlFile(path).data
            return isinstance(data, dict) and {"format", "runs"} <= data.keys()
    return False


def _orphan(path: Path, cause: str, hint: str = "Delete it.") -> InvalidFile:
    return InvalidFile(path, f"orphan: {cause}", hint=hint)


def fixtures_of_others(paths: dict[str, Path], mentions: list[set[str]]) -> set[str]:
    """Return the fixtures that other files name, and those that these need."""
    waiting = [name for name in paths if any(name in names for names in mentions)]
    used: set[str] = set()
    while waiting:
        if (name := waiting.pop()) in paths and name not in used:
            used.add(name)
            with contextlib.suppress(InvalidFile):
                data = YamlFile(paths[name]).data
                needs = data.get("needs") if isinstance(data, dict) else None
                waiting += map(str, needs if isinstance(needs, list) else [needs])
    return used
