"""`init`: the starter project, copied into a folder."""

from __future__ import annotations

import os
from pathlib import Path

from replayeval.authoring.schemas import schema_text
from replayeval.core.errors import UsageError, location
from replayeval.core.files import read_text, write_text
from replayeval.suite.source import DEFAULT_FILES

STARTER = Path(__file__).with_name("starter")


def write_project(directory: Path) -> list[str]:
    """Write the files and return their names. If any is in the way, nothing is written."""
    sources = sorted(path for path in STARTER.rglob("*") if path.suffix in (".py", ".yaml"))
    files = {path.relative_to(STARTER).as_posix(): read_text(path) for path in sources}
    files |= {f"schemas/{name}.json": schema_text(name) for name in ("suite", "fixture")}
    if taken := _in_the_way([directory / name for name in (*DEFAULT_FILES, *files)]):
        named = ", ".join(map(location, taken[:3])) + ", ..." * (len(taken) > 3)
        raise UsageError(
            f"nothing was written, because init would replace {named}\n"
            "  Name a new folder: replayeval init evals"
        )
    for name, text in files.items():
        write_text(directory / name, text)
    return list(files)


def _in_the_way(paths: list[Path]) -> list[Path]:
    folders = dict.fromkeys(folder for path in paths for folder in path.parents)
    files_for_folders = [path for path in folders if os.path.lexists(path) and not path.is_dir()]
    return files_for_folders + [path for path in paths if os.path.lexists(path)]
