"""Reading a suite file past its mistakes, so that one check can report them all.

Validation reports one mistake at a time. So that mistake is noted, its key is cut out of a copy,
and the copy is validated again. A case with the unknown keys `gven` and `expcet` takes three
rounds: two that each report and cut a key, and one that succeeds.
"""

from __future__ import annotations

import copy
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from replayeval.authoring.findings import Findings
from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile, InvalidValue
from replayeval.core.jsontext import Json
from replayeval.core.validation import validate, without_own_keys
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.case import Case
from replayeval.suite.datasets import RowPlace, cases_of
from replayeval.suite.source import SuiteSource, read_suite
from replayeval.suite.suite import SUITE_FORMAT, Suite

Model = TypeVar("Model", bound=BaseModel)


def salvaged_suite(path: Path, findings: Findings) -> tuple[SuiteSource | None, set[int]]:
    """Return what can be read of a suite, and the cases that had to be cut down or replaced.

    Raises `InvalidFile` if the file has no parts to go through.
    """
    try:
        # A sound suite is read as every other command reads it, so that they cannot disagree.
        return read_suite(path), set()
    except InvalidFile:
        file = YamlFile(path)
        if not isinstance(file.data, dict) or not isinstance(file.data.get("cases", []), list):
            raise
    file.check_format(SUITE_FORMAT)
    cases: dict[str, Case] = {}
    damaged = set()
    for index, data in enumerate(file.data.get("cases", [])):
        case, is_whole = _salvaged(Case, data, ("cases", index), file, findings)
        name = case.name if case else str((isinstance(data, dict) and data.get("name")) or index)
        if case and case.for_each:
            name = f"{name}\0{index}"  # Only the names that its rows make must differ.
        if name in cases:
            findings.error(file.error(("cases", index, "name"), f'a second case named "{name}"'))
            name, case = f"{name}\0{index}", None
        cases[name] = case or Case(name=name, user="")  # Keeps the places of the cases below it.
        if not (case and is_whole):
            damaged.add(index)
    settings = {**without_own_keys(file.data), "cases": []}
    suite, is_whole = _salvaged(Suite, settings, (), file, findings)
    # If settings were cut out, further checks would report mistakes that the file does not have.
    if not (suite and is_whole):
        return None, damaged
    entries = list(cases.values())
    for index, case in enumerate(entries):
        try:
            cases_of(case, index, RowPlace(path, file))
        except InvalidFile as error:
            findings.error(error)
            entries[index] = Case(name=case.name, user="")
            damaged.add(index)
    source = SuiteSource(suite, path, file).with_cases(entries).with_rows_filled_in()
    indexes = range(len(source.suite.cases))
    return source, {index for index in indexes if source.origin(index).index in damaged}


def _salvaged(
    model: type[Model], data: Json, where: FieldPath, file: YamlFile, findings: Findings
) -> tuple[Model | None, bool]:
    """Validate, cutting out each mistake in turn. Return the rest, and whether that is all."""
    data, is_whole = copy.deepcopy(data), True
    while True:
        try:
            return validate(model, data, where), is_whole
        except InvalidValue as error:
            place = error.where[len(where) :]
            # A mistake in a mapping or list that lost a key may be due to that cut, and so
            # is not reported.
            is_own = is_whole or (place and not _was_cut(data, place, file.data, error.where))
            if is_own:
                findings.error(file.error(error.where, error.cause))
            if not _cut(data, place):
                return None, False
            is_whole = False


def _was_cut(data: Json, place: FieldPath, original: Json, where: FieldPath) -> bool:
    """Return whether something was cut from below a place."""
    return bool(_at(data, place) != _at(original, where))


def _at(data: Json, place: FieldPath) -> Json:
    try:
        for step in place:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


def _cut(data: Json, place: FieldPath) -> bool:
    """Remove the innermost key on the way to a place. List items stay, to keep their numbers."""
    for depth in reversed(range(len(place))):
        if isinstance(parent := _at(data, place[:depth]), dict) and place[depth] in parent:
            del parent[place[depth]]
            return True
    return False
