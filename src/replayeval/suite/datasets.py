"""`for_each`: one case for each row of a list, or of a JSON, JSONL or YAML file.

    name: set-{{name}}
    for_each: [{name: billing, timeout: 60}]
    user: Set {{name}} to {{timeout}}                     # Set billing to 60
    expect: {state: {configs/x: {timeout: "{{timeout}}"}}}  # the number 60

A slot that is a whole value keeps the type that it has in the row. Slots are filled in one pass,
so what a row holds is never searched for slots or variables.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from replayeval.core import jsontext
from replayeval.core.diff import FieldPath, as_found
from replayeval.core.errors import InvalidFile, InvalidValue, location, suggestion
from replayeval.core.files import read_text
from replayeval.core.jsontext import Json
from replayeval.core.validation import validate
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.case import Case, Dataset
from replayeval.suite.variables import PartlyLiteral

_SLOT = re.compile(r"\{\{ *(\w[\w .-]*?) *\}\}")

_HOW_TO_READ_CSV = """\
A Python suite can read it, and say which columns are numbers:
    with open({name!r}, newline="", encoding="utf-8-sig") as file:
        rows = [row | {{"timeout": int(row["timeout"])}} for row in csv.DictReader(file)]
    case = replayeval.Case(name="set-{{{{name}}}}", for_each=rows, user="Set {{{{name}}}} ...")"""


@dataclass(frozen=True, slots=True)
class RowPlace:
    """Where something is written. Its line is looked up only for a message, since that is slow."""

    path: Path
    file: YamlFile | None = None
    where: FieldPath = ()
    known_line: int | None = None

    def below(self, *steps: str | int) -> RowPlace:
        return RowPlace(self.path, self.file, (*self.where, *steps), self.known_line)

    def __str__(self) -> str:
        return location(self.path, self._line)

    def error(self, cause: str, hint: str = "") -> InvalidFile:
        return InvalidFile(self.path, cause, line=self._line, hint=hint)

    @property
    def _line(self) -> int | None:
        return self.file.line_of(self.where) if self.file else self.known_line


@dataclass(frozen=True, slots=True)
class DatasetRow:
    number: int
    values: Json
    place: RowPlace

    def __str__(self) -> str:
        return f"row {self.number} ({self.place})"


@dataclass(frozen=True, slots=True)
class Origin:
    """What a case was made from."""

    index: int
    """The entry under the suite's `cases`."""
    row: DatasetRow | None = None


def expanded_cases(cases: Sequence[Case], suite: RowPlace) -> list[tuple[Case, Origin]]:
    """Return the cases, with one for each row in place of a `for_each`. Raises `InvalidFile`."""
    made: list[tuple[Case, Origin]] = []
    for index, case in enumerate(cases):
        made += cases_of(case, index, suite)
    _require_distinct_names(made)
    return made


def cases_of(case: Case, index: int, suite: RowPlace) -> list[tuple[Case, Origin]]:
    """Return the cases that one entry of a suite stands for. Raises `InvalidFile`."""
    if (dataset := case.for_each) is None:
        return [(case, Origin(index))]
    place = suite.below("cases", index)
    rows = _rows(dataset, case.name, place.below("for_each"))
    return [(_case_for(row, dataset, place), Origin(index, row)) for row in rows]


def _rows(dataset: Dataset, name: str, place: RowPlace) -> list[DatasetRow]:
    if isinstance(dataset.rows, list):
        rows = _numbered(dataset.rows, place)
    else:
        rows = _read_rows(dataset.rows, place)
    if not rows:
        raise place.error(f'`for_each` has no rows, so "{name}" would never run')
    for row in rows:
        if not isinstance(row.values, Mapping):
            cause = f"row {row.number} must be a mapping, not {as_found(row.values)}"
            raise row.place.error(cause, "A row names its values, as in {name: billing}.")
    return rows


def _numbered(rows: list[Json], place: RowPlace) -> list[DatasetRow]:
    return [DatasetRow(index + 1, values, place.below(index)) for index, values in enumerate(rows)]


def _read_rows(name: str, named_at: RowPlace) -> list[DatasetRow]:
    path = named_at.path.parent / name
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        cause = f"`for_each` reads JSON, JSONL and YAML, and not CSV, which has no types: {name}"
        raise named_at.error(cause, _HOW_TO_READ_CSV.format(name=name))
    if not path.is_file():
        nearby = [other.name for other in path.parent.glob(f"*{suffix or '.*'}")]
        raise named_at.error(f"there is no file {location(path)}{suggestion(path.name, nearby)}")
    if suffix in (".jsonl", ".ndjson"):
        return list(_json_lines(path))
    file = YamlFile(path)
    if not isinstance(file.data, list | None):
        raise file.error((), f"a dataset is a list of rows, not {as_found(file.data)}")
    return _numbered(file.data or [], RowPlace(path, file))


def _json_lines(path: Path) -> Iterator[DatasetRow]:
    # Not splitlines, which also breaks at characters that JSON allows inside text.
    lines = [(n, line) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    for number, (line_number, line) in enumerate(lines, 1):
        place = RowPlace(path, known_line=line_number)
        try:
            yield DatasetRow(number, jsontext.loads(line), place)
        except ValueError as error:
            cause = f"not valid JSON: {getattr(error, 'msg', error)}"
            raise place.error(cause, "A JSONL file has one whole row on each line.") from None


def _case_for(row: DatasetRow, dataset: Dataset, place: RowPlace) -> Case:
    try:
        declared = _Filler(row).filled(dataset.template, ())
    except InvalidValue as error:
        raise row.place.error(error.cause, f"The slot is in {place.below(*error.where)}.") from None
    try:
        return validate(Case, declared)
    except InvalidValue as error:
        raise place.below(*error.where).error(f"{error.cause}, with {row}") from None


class _Filler:
    """Fills the slots of a case's template with the values of one row."""

    def __init__(self, row: DatasetRow) -> None:
        self._row = row

    def filled(self, value: Json, where: FieldPath) -> Json:
        if isinstance(value, list | tuple):
            return [self.filled(item, (*where, index)) for index, item in enumerate(value)]
        if isinstance(value, dict):
            return self._mapping(value, where)
        if not isinstance(value, str):
            return value
        # Only `given` takes variables, so only there must a row's text be kept from them.
        has_variables = where[0] == "given"
        if slot := _SLOT.fullmatch(value):
            whole = self._value(slot[1], where)[1]
            return _literally(whole) if has_variables else whole
        pieces = self._pieces(value, where)
        is_at_risk = has_variables and any("$" in piece for piece in pieces[1::2])
        return PartlyLiteral(pieces) if is_at_risk else "".join(pieces)

    def _mapping(self, template: dict[Json, Json], where: FieldPath) -> Json:
        mapping = {}
        for key, item in template.items():
            name = "".join(self._pieces(key, (*where, key))) if isinstance(key, str) else key
            if name in mapping:
                cause = f'row {self._row.number} makes the key "{name}" twice'
                raise InvalidValue(cause, (*where, key))
            mapping[name] = self.filled(item, (*where, key))
        return mapping

    def _pieces(self, text: str, where: FieldPath) -> list[str]:
        """Return the template's own text and the row's, in turn."""
        pieces = _SLOT.split(text)
        pieces[1::2] = [self._text(slot, where) for slot in pieces[1::2]]
        return pieces

    def _text(self, slot: str, where: FieldPath) -> str:
        steps, value = self._value(slot, where)
        place = self._row.place.below(*steps)
        if place.file and place.where in place.file.respelled:
            return place.file.respelled[place.where]  # 007 in a sentence is not 7.
        is_json = isinstance(value, dict | list | bool | float | None)
        return jsontext.dumps(value) if is_json else str(value)

    def _value(self, slot: str, where: FieldPath) -> tuple[FieldPath, Json]:
        """Return the keys that a slot names, and what the row holds there."""
        value = self._row.values
        steps = (slot,) if slot in value else tuple(slot.split("."))
        for step in steps:
            names = value if isinstance(value, Mapping) else {}
            if step not in names:
                cause = f"row {self._row.number} has no value for {{{{{slot}}}}}"
                raise InvalidValue(cause + suggestion(step, map(str, names)), where)
            value = value[step]
        return steps, value


def _literally(value: Json) -> Json:
    """Mark the texts in a row's value, so that a `${NAME}` in them stays as it is."""
    if isinstance(value, dict):
        return {key: _literally(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_literally(item) for item in value]
    return PartlyLiteral(["", value]) if isinstance(value, str) and "${" in value else value


def _require_distinct_names(made: list[tuple[Case, Origin]]) -> None:
    """Blame a row for a repeated name. Two plain cases of one name are the planner's to report."""
    first: dict[str, Origin] = {}
    for case, origin in made:
        earlier = first.setdefault(case.name, origin)
        if earlier is not origin and (row := origin.row or earlier.row):
            other = earlier.row if origin.row and earlier.row else "another case"
            cause = f'row {row.number} makes a second case named "{case.name}", as does {other}'
            raise row.place.error(cause, "Put a slot that differs in every row into `name`.")
