"""Code references: `file.py:name` and `package.module:name`."""

from __future__ import annotations

import importlib
import importlib.util
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from replayeval.core.errors import InvalidFile, InvalidValue, ReplayEvalError, suggestion
from replayeval.core.jsontext import digest

_REFERENCE = re.compile(r"(.+?)::?([A-Za-z_][\w.]*)")  # Two colons are a habit from pytest.


def resolve(reference: str, directory: Path) -> Any:
    """Import what a reference names. `directory` becomes importable."""
    if not (match := _REFERENCE.fullmatch(reference)):
        raise InvalidValue(f'"{reference}" must read like file.py:name or package.module:name')
    source, names = match[1].replace("\\", "/"), match[2]
    _put_on_path(directory)
    value: Any = _imported(source, directory)
    for name in names.split("."):
        if not hasattr(value, name):
            public = [known for known in dir(value) if not known.startswith("_")]
            raise InvalidValue(f'{source} has no "{name}"{suggestion(name, public)}')
        value = getattr(value, name)
    return value


def describe_crash(error: BaseException) -> str:
    """Return an exception in one line, with advice if it only says that a variable is unset."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, KeyError) and re.fullmatch(r"'[A-Z][A-Z0-9_]+'", str(error)):
        text += f" (if that is a variable, list it in the suite: `env: [{error.args[0]}]`)"
    return text


def _imported(source: str, directory: Path) -> ModuleType:
    path = (directory / source).resolve() if source.endswith(".py") else None
    if path and not path.is_file():
        nearby = [file.name for file in path.parent.glob("*.py")]
        raise InvalidValue(f"there is no file {source}{suggestion(path.name, nearby)}")
    try:
        return _import_file(path) if path else importlib.import_module(source)
    except InvalidFile:
        raise
    except (Exception, SystemExit) as error:
        raise _import_failure(source, directory, error) from None


def _import_file(path: Path) -> ModuleType:
    """Import a file once. If its name is taken, a digest of its path is added to the name."""
    _put_on_path(path.parent)
    # Under its own name where possible, so that `import tools` elsewhere gets the same module.
    for name in (path.stem, f"{path.stem}_{digest(str(path))}"):
        if (module := sys.modules.get(name)) is None:
            if name == path.stem and name in sys.stdlib_module_names:
                continue
            break
        if Path(getattr(module, "__file__", None) or "").resolve() == path:
            return module
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None  # Always so for a .py file.
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


class _SuiteFolder(str):
    """An entry that was put on `sys.path` here, as opposed to one of the user's."""


def _put_on_path(directory: Path) -> None:
    if sys.path[:1] == [str(directory)]:
        return
    # Two suites in one process may each have a tools.py. Neither may be given the other's.
    others = {entry for entry in sys.path if isinstance(entry, _SuiteFolder)} - {str(directory)}
    if others:
        for file in directory.glob("*.py"):
            loaded = getattr(sys.modules.get(file.stem), "__file__", None)
            if loaded and str(Path(loaded).parent) in others:
                del sys.modules[file.stem]
    sys.path.insert(0, _SuiteFolder(directory))
    importlib.invalidate_caches()


def _import_failure(source: str, directory: Path, error: BaseException) -> ReplayEvalError:
    """Return an error that points at the user's own line, if the traceback has one."""
    if isinstance(error, SyntaxError) and error.filename:
        return InvalidFile(Path(error.filename), f"SyntaxError: {error.msg}", line=error.lineno)
    cause = str(error) if isinstance(error, ReplayEvalError) else describe_crash(error)
    frames = traceback.extract_tb(error.__traceback__)[2:]
    own = []
    for frame in frames:
        may_be_own = frame.name == "<module>" or Path(frame.filename).parent == directory
        if may_be_own and "site-packages" not in frame.filename:
            own.append(frame)
    if not own:
        return InvalidValue(f"{source} cannot be imported: {cause}")
    return InvalidFile(Path(own[-1].filename), f"cannot be imported: {cause}", line=own[-1].lineno)
