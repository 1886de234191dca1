"""`init`: a starter project, copied into a folder.

A preset's starter is the folder `starter` beside the module that defines its class. Its tools
have the names of the plain starter's, so the same scripted model can drive them.
"""

from __future__ import annotations

import inspect
import os
from pathlib import Path

from replayeval.authoring.openapi_project import files_for
from replayeval.authoring.schemas import schema_text
from replayeval.core.errors import UsageError, location
from replayeval.core.files import read_text, write_text
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.adapters import preset_class
from replayeval.suite.source import DEFAULT_FILES
from replayeval.suite.variables import required

STARTER = Path(__file__).with_name("starter")


def write_project(
    directory: Path, preset: str | None = None, openapi: Path | None = None
) -> list[str]:
    """Write the files and return their names. If any is in the way, nothing is written."""
    if openapi:
        files = files_for(openapi)
        for name in [name for name in files if (directory / name).resolve() == openapi.resolve()]:
            del files[name]  # The document already lies where its copy would go.
    else:
        files = _files_in(STARTER if preset is None else _starter_of(preset))
        files.setdefault("stand_ins.py", read_text(STARTER / "stand_ins.py"))
    files |= {f"schemas/{name}.json": schema_text(name) for name in ("suite", "fixture")}
    if taken := _in_the_way([directory / name for name in (*DEFAULT_FILES, *files)]):
        named = ", ".join(map(location, taken[:3]))
        if len(taken) > 3:
            named += ", ..."
        raise UsageError(
            f"nothing was written, because init would replace {named}\n"
            "  Name a new folder: replayeval init evals"
        )
    for name, text in files.items():
        write_text(directory / name, text)
    return list(files)


def variables_needed(directory: Path) -> list[str]:
    """Return the variables that a new project's service and tools need for `record`."""
    suite = YamlFile(directory / "replayeval.yaml").data
    without_default = [entry for entry in suite.get("env", ()) if "=" not in entry]
    return [*required(suite["services"]), *without_default]


def _starter_of(preset: str) -> Path:
    starter = Path(inspect.getfile(preset_class(preset))).with_name("starter")
    if not (starter / "replayeval.yaml").is_file():
        raise UsageError(
            f'the preset "{preset}" comes with no starter project\n'
            f"  Run `replayeval init`, and put `preset: {preset}` in place of its `resources`"
        )
    return starter


def _files_in(folder: Path) -> dict[str, str]:
    sources = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".yaml"))
    return {path.relative_to(folder).as_posix(): read_text(path) for path in sources}


def _in_the_way(paths: list[Path]) -> list[Path]:
    folders = dict.fromkeys(folder for path in paths for folder in path.parents)
    files_for_folders = [path for path in folders if os.path.lexists(path) and not path.is_dir()]
    return files_for_folders + [path for path in paths if os.path.lexists(path)]
