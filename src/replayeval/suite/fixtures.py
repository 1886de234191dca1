"""Named service states, one to a file, and the `given` that draws on them."""

from __future__ import annotations

import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from replayeval.adapters.adapter import Adapter
from replayeval.core.diff import FieldPath, show
from replayeval.core.errors import InvalidFile, InvalidValue, UsageError, suggestion
from replayeval.core.jsontext import Json
from replayeval.core.validation import StrictModel, validate_file, without_own_keys
from replayeval.core.yaml.reader import YamlFile
from replayeval.service.state import Given
from replayeval.suite.catalog import Catalog
from replayeval.suite.seeding import stacked
from replayeval.suite.service import Texts, as_text

FIXTURE_FORMAT = 1
_SUFFIXES = (".yaml", ".yml", ".json")


class Fixture(StrictModel):
    format: Literal[1] = 1
    description: str = ""
    needs: Texts = Field([], description="Fixtures that go underneath this one.")
    state: dict[str, Any] = Field({}, description="Addresses, each absent, exists, or fields.")


class Fixtures:
    """The fixtures in one folder, each read when it is first named."""

    def __init__(self, folder: Path, catalog: Catalog) -> None:
        self._folder, self._catalog = folder, catalog
        self._layers: dict[str, dict[str, Given]] = {}
        self._loading: list[str] = []

    @cached_property
    def paths(self) -> dict[str, Path]:
        paths: dict[str, Path] = {}
        for path in sorted(self._folder.rglob("*")):
            if path.suffix.lower() in _SUFFIXES and not path.name.startswith("."):
                name = path.relative_to(self._folder).with_suffix("").as_posix()
                name = unicodedata.normalize("NFC", name)  # macOS may store é as two characters.
                if paths.setdefault(name, path) != path:
                    cause = f'{paths[name].name} is also the fixture "{name}"'
                    raise InvalidFile(path, cause, hint="Remove or rename one of the two.")
        return paths

    @property
    def used(self) -> set[str]:
        return set(self._layers)

    def given(self, value: Json, where: FieldPath = ()) -> list[Given]:
        """Return the layers of a `given`: a fixture's name, a mapping, or a list of both."""
        is_list = isinstance(value, list | tuple)
        layers: list[Given] = []
        applied: set[str] = set()
        if value is None:
            return layers
        entries = value if is_list else [value]
        for index, entry in enumerate(entries):
            at = (*where, index) if is_list else where
            entry = as_text(entry)
            if isinstance(entry, dict):
                layers.append(self._catalog.given(entry, at))
            elif isinstance(entry, str):
                # A fixture that two others need goes on once, or it would undo the first's edits.
                named = self._named(entry, at)
                layers += [named[name] for name in named if name == entry or name not in applied]
                applied.update(named)
            else:
                cause = f"given takes fixture names and mappings of addresses, not {show(entry)}"
                raise InvalidValue(cause, at)
        return layers

    def _named(self, name: str, where: FieldPath) -> dict[str, Given]:
        """Return a fixture's layers by name: those of the fixtures it needs, and then its own."""
        if name in self._loading:
            circle = " -> ".join([*self._loading[self._loading.index(name) :], name])
            raise InvalidValue(f"fixtures need each other in a cycle: {circle}", where)
        if name not in self._layers:
            if name not in self.paths:
                advice = suggestion(name, self.paths) or f"; write {self._folder.name}/{name}.yaml"
                raise InvalidValue(f'unknown fixture "{name}"{advice}', where)
            self._loading.append(name)
            try:
                self._layers[name] = self.read(self.paths[name], name)
            finally:
                self._loading.pop()
        return self._layers[name]

    def read(self, path: Path, name: str) -> dict[str, Given]:
        """Return a fixture file's layers by fixture name, its own last."""
        file = YamlFile(path)
        file.check_format(FIXTURE_FORMAT)
        if isinstance(file.data, dict):
            bare = [key for key in without_own_keys(file.data) if "/" in key]
            if bare:
                raise file.error((bare[0],), f'the address "{bare[0]}" belongs under `state:`')
        fixture = validate_file(Fixture, file)
        try:
            layers: dict[str, Given] = {}
            for index, needed in enumerate(fixture.needs):
                layers |= self._named(needed, ("needs", index))
            return {**layers, name: self._catalog.given(fixture.state, ("state",))}
        except InvalidValue as error:
            raise file.error(error.where, error.cause) from None


def load_given(given: Json, adapter: Adapter, directory: Path = Path()) -> Given:
    """Return one service's state from a fixture file's path, or from anything `given` takes."""
    catalog = Catalog({"service": adapter})
    if isinstance(given, str | Path) and (path := directory / given).is_file():
        return stacked(catalog, *Fixtures(path.parent, catalog).read(path, path.stem).values())
    try:
        value = str(given) if isinstance(given, Path) else given
        return stacked(catalog, *Fixtures(directory / "fixtures", catalog).given(value))
    except InvalidValue as error:
        raise UsageError(error.cause) from None
