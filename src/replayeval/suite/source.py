"""Finding a suite, reading it, and placing mistakes in its file."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile, InvalidValue, UsageError, location, suggestion
from replayeval.core.files import portable_name
from replayeval.core.validation import validate_file
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite import code
from replayeval.suite.case import Case
from replayeval.suite.datasets import Origin, RowPlace, expanded_cases
from replayeval.suite.suite import SUITE_FORMAT, Suite

DEFAULT_FILES = ("replayeval.yaml", "replayeval.yml", "replayeval.json")


@dataclass(frozen=True)
class SuiteSource:
    suite: Suite
    path: Path
    """The YAML or Python file. Every other path is relative to its folder."""
    file: YamlFile | None = None
    name_in_module: str | None = None
    origins: tuple[Origin, ...] = ()
    """What each case was made from. Empty if each is simply the entry at its own index."""

    @staticmethod
    def of(suite: Suite, name_in_module: str | None = None) -> SuiteSource:
        """Return the source of a suite that was built in Python. Raises `InvalidFile`."""
        return SuiteSource(suite, suite._path, None, name_in_module).with_rows_filled_in()

    def with_rows_filled_in(self) -> SuiteSource:
        """Return the suite with each `for_each` turned into its cases. Raises `InvalidFile`."""
        if not any(case.for_each for case in self.suite.cases):
            return self
        made = expanded_cases(self.suite.cases, RowPlace(self.path, self.file))
        source = self.with_cases([case for case, _ in made])
        return replace(source, origins=tuple(origin for _, origin in made))

    def origin(self, index: int) -> Origin:
        return self.origins[index] if index < len(self.origins) else Origin(index)

    @cached_property
    def directory(self) -> Path:
        return self.path.parent

    @cached_property
    def cassette_folder(self) -> Path:
        return self.directory / "cassettes" / portable_name(self.suite.name)

    def service_file(self, service: str) -> Path:
        return self.cassette_folder / "_services" / f"{portable_name(service)}.yaml"

    @property
    def argument(self) -> str:
        """What names this suite on a command line; empty if it is the default."""
        if self.file is None:
            return f"{location(self.path)}:{self.name_in_module or 'suite'}"
        return "" if location(self.path) == DEFAULT_FILES[0] else location(self.path)

    def with_cases(self, cases: list[Case]) -> SuiteSource:
        return replace(self, suite=self.suite.model_copy(update={"cases": cases}))

    def error(self, where: FieldPath, cause: str, hint: str = "") -> InvalidFile:
        """Return a mistake in the suite. An index under `cases` counts each row's case."""
        if where[:1] == ("cases",) and len(where) > 1:
            index = int(where[1])
            origin = self.origin(index)
            where = ("cases", origin.index, *where[2:])
            cause += f", with {origin.row}" if origin.row else ""
            if self.file is None and (name := f'"{self.suite.cases[index].name}"') not in cause:
                cause = f"in case {name}: {cause}"
        return RowPlace(self.path, self.file, where).error(cause, hint)

    @contextlib.contextmanager
    def at(self, *where: str | int) -> Iterator[None]:
        """Report an `InvalidValue` from the block as a mistake at this place in the suite."""
        try:
            yield
        except InvalidValue as error:
            raise self.error((*where, *error.where), error.cause) from None


def locate(reference: str | Path | None) -> tuple[Path, str | None]:
    """Return the file that a command's argument names, and for a Python suite its variable."""
    text = str(reference or ".")
    file, _, name = text.rpartition(":")
    path, variable = (Path(file), name) if file.endswith(".py") else (Path(text), None)
    if path.is_dir():
        for default in DEFAULT_FILES:
            if (path / default).is_file():
                return (path / default).absolute(), None
        raise UsageError(
            f"there is no {DEFAULT_FILES[0]} in {path.absolute()}\n"
            "  Name a suite, or start one: replayeval init"
        )
    if not path.is_file():
        nearby = [found.name for found in path.parent.glob("*.y*ml")]
        advice = suggestion(path.name, nearby) if path.suffix else f"; a case is --case {path}"
        raise UsageError(f"there is no suite {path}{advice}")
    path = path.resolve() if path.is_symlink() else path  # Its fixtures are beside the real file.
    return path.absolute(), variable or ("suite" if path.suffix == ".py" else None)


def read_suite(path: Path, variable: str | None = None) -> SuiteSource:
    """Read a suite file, or import `variable` from a Python file."""
    if variable is not None:
        return _import_suite(path, variable)
    file = YamlFile(path)
    if not isinstance(file.data, dict):
        raise file.error((), "a suite is a mapping with `name` and `cases`")
    file.check_format(SUITE_FORMAT)
    return SuiteSource(validate_file(Suite, file), path, file).with_rows_filled_in()


def _import_suite(path: Path, variable: str) -> SuiteSource:
    try:
        suite = code.resolve(f"{path.name}:{variable}", path.parent)
    except InvalidValue as error:
        raise InvalidFile(path, error.cause) from None
    if not isinstance(suite, Suite):
        raise InvalidFile(path, f'"{variable}" is a {type(suite).__name__}, not a replayeval.Suite')
    return SuiteSource(suite, path, name_in_module=variable).with_rows_filled_in()
