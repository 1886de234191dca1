"""Every example in docs/checks.md does what the page says."""

import re

import pytest

from replayeval.core.validation import validate
from replayeval.core.yaml.reader import YamlFile
from replayeval.scoring.expect import Expect, bind_code
from replayeval.scoring.matchers import MATCHERS
from replayeval.scoring.outcome import ObservedCall
from tests.support.scoring import call, scored
from tests.support.shared import ROOT

PATH = ROOT / "docs" / "checks.md"
PAGE = PATH.read_text(encoding="utf-8")
ROWS = re.findall(r"(?m)^\| `([^`]+)` \| `([^`]+)` \| `([^`]+)` \|", PAGE)

BEFORE = {"configs/billing": {"timeout": 30}}
RIGHT = {
    "calls": [call("configure", name="billing", timeout=60)],
    "before": BEFORE,
    "after": {"configs/billing": {"timeout": 60}},
    "reply": "The timeout of billing is now 60.",
    "judge": lambda prompt, model: f'{{"pass": {str("now 60" in prompt).lower()}}}',
}
# What the right agent does differently for the example under each heading.
RIGHT_UNDER = {
    "Output": {"output": {"name": "billing", "timeout": 60}},
    "Calls": {
        "calls": [
            call("list_configs"),
            ObservedCall("configure", {"name": "billing", "timeout": 45}, {"ok": True}),
        ]
    },
    "State": {
        "before": {"configs/billing": {"timeout": 30, "note": "x"}, "configs/legacy": {}},
        "after": {
            "configs/billing": {"timeout": 60, "tags": ["paid", "eu"], "edited_by": "agent"},
            "routes/checkout": {"config": "billing"},
            "audit/1": {},
        },
        "ids": {"configs/billing": "billing"},
    },
}


def blocks(language):
    for section in re.split(r"(?m)^##? (?!checks\.py)", PAGE)[1:]:
        for text in re.findall(rf"(?s)```{language}\n(.*?)```", section):
            yield section.partition("\n")[0], text


def parsed(text):
    return YamlFile(PATH, text).data


def scored_example(text, run):
    example, code = parsed(text), {}
    exec(dict(blocks("python"))["Python checks"], code)
    expect = bind_code(validate(Expect, example["expect"]), lambda name: code[name.split(":")[1]])
    observed = {name: value for name, value in run.items() if name != "calls"}
    return scored(expect, *run["calls"], rubric=example.get("rubric"), **observed)


@pytest.mark.parametrize(("pattern", "accepted", "refused"), ROWS)
def test_the_table_of_values(pattern, accepted, refused):
    expect = {"calls": [{"name": "tool", "args": {"x": parsed(pattern)}}]}
    ids = {"routes/checkout": 7}
    assert scored(expect, call("tool", x=parsed(accepted)), ids=ids).passed
    assert not scored(expect, call("tool", x=parsed(refused)), ids=ids).passed


def test_every_matcher_and_key_is_on_the_page():
    shown = " ".join(pattern for pattern, _, _ in ROWS)
    assert [name for name in MATCHERS if name not in shown] == ["$fn", "$judge"]
    assert [name for name in Expect.model_fields if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize(("heading", "text"), list(blocks("yaml")), ids=lambda text: text[:15])
def test_each_example_passes_a_right_agent_and_fails_an_idle_one(heading, text):
    result = scored_example(text, RIGHT | RIGHT_UNDER.get(heading, {}))
    assert (result.passed, result.score) == (True, 0.9 if heading == "Partial credit" else 1)
    idle = scored_example(text, RIGHT | {"calls": [], "after": BEFORE, "reply": "Sorry"})
    assert (idle.passed, idle.crashed) == (False, False)


def test_the_misspelt_field():
    misspelt = RIGHT | {"after": {"configs/billing": {"timeout": 30, "timout": 60}}}
    result = scored_example(dict(blocks("yaml"))["Checks"], misspelt)
    lines = [
        line
        for check in result.checks
        if not check.passed
        for line in (f"{check.name}: {check.message}", *(f"  {text}" for text in check.details))
    ]
    assert lines == dict(blocks("text"))["State"].splitlines()
