"""The names that other files near a suite mention: they may share its fixtures and cassettes."""

from __future__ import annotations

import ast
import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from replayeval.authoring.generated import named_values
from replayeval.core.errors import InvalidFile
from replayeval.core.files import read_text
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.source import SuiteSource

_NOT_SOURCE = re.compile(r"\..*|cassettes|fixtures|node_modules|site-packages|__pycache__")
_DEPTH = 3


def mentions(source: SuiteSource) -> list[set[str]]:
    """Return the names in each other suite file, and in each Python file that uses replayeval.

    Python is read and never run, so a name that it computes is missed.
    """
    found = []
    # Tests often lie beside the suite's folder, in the project that the command is run from.
    above = [Path.cwd()] if Path.cwd() in source.directory.parents[:2] else []
    python_files: set[Path] = set()
    for root in (source.directory, *above):
        python_files.update(_python_files(root))
    for path in python_files:
        with contextlib.suppress(InvalidFile, SyntaxError, ValueError):
            if "replayeval" in (text := read_text(path)):
                found.append(_strings_in(text))
    for path in source.directory.iterdir():
        if path.suffix in (".yaml", ".yml", ".json") and path != source.path:
            with contextlib.suppress(InvalidFile):
                found.append(_suite_names(path))
    return found


def _strings_in(code: str) -> set[str]:
    constants = (node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def _suite_names(path: Path) -> set[str]:
    data = YamlFile(path).data if "cases" in read_text(path) else None
    if not isinstance(data, dict) or not {"name", "cases"} <= data.keys():
        return set()
    named = {str(value) for key, value in named_values(data) if key in ("name", "given")}
    tracks = data.get("tracks")
    return named | set(tracks) if isinstance(tracks, dict) else named


def _python_files(directory: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(directory):
        is_deep = len(Path(folder).relative_to(directory).parts) >= _DEPTH
        is_last = is_deep or "pyvenv.cfg" in files
        folders[:] = [] if is_last else [f for f in folders if not _NOT_SOURCE.fullmatch(f)]
        yield from (Path(folder, name) for name in files if name.endswith(".py"))
