from pathlib import Path
from typing import Literal

import pytest
from pydantic import Field, field_validator

from replayeval.core.errors import InvalidFile, InvalidValue
from replayeval.core.validation import StrictModel, validate_file
from replayeval.core.yaml.reader import YamlFile


class Expect(StrictModel):
    state: dict[str, int] = {}
    order: Literal["any", "strict"] = "any"

    @field_validator("state")
    @classmethod
    def _addresses(cls, state):
        for address in state:
            if "/" not in address:
                raise InvalidValue(f'"{address}" is not an address', (address,))
        return state


class Case(StrictModel):
    name: str
    repeat: int = Field(1, ge=1)
    expect: str | Expect = ""


class Suite(StrictModel):
    cases: list[Case]


CASE = "cases:\n  - name: a\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CASE + "    expect:\n      sate: {}",
            '4: unknown key "sate" under cases[0].expect (closest: "state")',
        ),
        ("cases:\n  - nmae: a", '2: unknown key "nmae" under cases[0] (closest: "name")'),
        ("cases: []\nzzz: 1", '2: unknown key "zzz" (valid: cases)'),
        (CASE + "  - repeat: 2", '3: missing key "name" under cases[1]'),
        ("cases:\n  - name: 12", "2: cases[0].name must be text, not 12; quote it"),
        ("cases:", "1: cases must be a list, not empty"),
        ("- a", '1: the file must be a mapping, not ["a"]'),
        (CASE + "    repeat: many", '3: cases[0].repeat must be a whole number, not "many"'),
        (CASE + "    repeat: 0", "3: cases[0].repeat should be greater than or equal to 1, not 0"),
        (
            CASE + "    expect: {order: all}",
            "3: cases[0].expect.order should be 'any' or 'strict', not \"all\"",
        ),
        (CASE + "    expect:\n      state:\n        x: 1", '5: "x" is not an address'),
    ],
)
def test_a_mistake_is_reported_in_the_authors_terms(text, message):
    with pytest.raises(InvalidFile) as refusal:
        validate_file(Suite, YamlFile(Path("suite.yaml"), text))
    assert str(refusal.value) == f"suite.yaml:{message}"
