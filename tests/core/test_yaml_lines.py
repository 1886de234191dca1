"""The quick reader may decline anything, and must otherwise agree with the full parser."""

import os
import random
from pathlib import Path

import pytest
from hypothesis import given

from replayeval.core import jsontext, yaml_reader
from replayeval.core.yaml_lines import read_lines
from replayeval.core.yaml_writer import dump_yaml
from tests.core.strategies import LOOKALIKES, quick, values
from tests.support.shared import ROOT

ROUNDS = int(os.environ.get("REPLAYEVAL_FUZZ", 12)) * 400
SHIPPED = [*(ROOT / "cassettes" / "config-agent").glob("*.yaml"), *ROOT.glob("fixtures/*.yaml")]
TYPED = """\
# A comment
a: it's 10:30 # and another
'b c': {d: [1, -2.50, 'x''y', "z\\n"], e: {}, f: a b:c}
g:
- h: |
    one

     two: # three
\x20
    # four
  i:
    - null
    - [true, -x]  # six
- j: |-
    five

  k:
l: "m"
"""
PIECES = [
    *LOOKALIKES,
    *("  ", "\n  ", "\n- ", ":", "-", "#", "a", "a: ", "1", "0", "-0", "1.", ".5", "}", "]", "''"),
    *(" |", " |-", " |+", " >", "?", "$", "/", "@", "`", "\\u0041", "\xa0", "\N{KELVIN SIGN}", "٣"),
]


def agrees(text):
    """Return whether the quick reader took the text."""
    if (quickly := read_lines(text)) is None:
        return False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(yaml_reader, "read_lines", lambda _: None)
        file = yaml_reader.YamlFile(Path("a.yaml"), text)
    assert (jsontext.dumps(quickly), {}) == (jsontext.dumps(file.data), file.respelled), text
    return True


def test_it_takes_what_people_type_and_what_record_writes():
    assert SHIPPED
    assert all(map(agrees, [TYPED, *(path.read_text(encoding="utf-8") for path in SHIPPED)]))


@quick
@given(values)
def test_it_agrees_on_whatever_is_written(value):
    agrees(dump_yaml({"value": value, "list": [value]}))


def test_it_agrees_after_any_slip():
    rng, taken = random.Random(1), 0
    for _ in range(ROUNDS):
        text = TYPED
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(text))
            piece = rng.choice(["", rng.choice(PIECES), rng.choice(TYPED.splitlines(True))])
            text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 1, 2, 5]) :]
        taken += agrees(text)
    assert ROUNDS / 10 < taken < ROUNDS * 0.9


def test_each_reading_gets_collections_of_its_own():
    read_lines(TYPED)["b c"]["d"].clear()
    assert read_lines(TYPED)["b c"]["d"]
