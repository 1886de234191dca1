"""Cost and time: recorded for each model call, summed, and limited."""

import re

import pytest
from genai_prices import Usage, calc_price

from example.scripted_model import Call
from replayeval.cassette.file import load_cassette
from replayeval.providers.prices import cost_of
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.shared import SHARED, needs_shared

CASSETTE = "cassettes/demo/configure.yaml"
MODEL = "gpt-5.4-mini"


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    limit(rest_project)
    return rest_project


def limit(project, model=MODEL, **limits):
    case = {**CONFIGURE, "expect": {**CONFIGURE["expect"], **limits}}
    project.write("replayeval.yaml", rest_suite(case, model=f"openai:{model}"))


def rewrite(project, pattern, replacement):
    project.write(CASSETTE, re.sub(pattern, replacement, project.read(CASSETTE)))


def test_a_replay_costs_what_the_recording_did(project):
    (live,) = project.record().cases["configure"]["runs"]
    usage = Usage(input_tokens=live["input_tokens"], output_tokens=live["output_tokens"])
    assert live["cost"] == pytest.approx(float(calc_price(usage, MODEL).total_price), abs=1e-7)
    assert project.read(CASSETTE).count("cost: 0.0") == 2
    assert project.run().cases["configure"]["runs"][0]["cost"] == live["cost"] > 0


def test_limits_on_cost_and_time(project):
    project.record()
    rewrite(project, r"seconds: [\d.]+, cost: [\d.]+", "seconds: 1.5, cost: 0.004")
    limit(project, max_cost=0.008, max_seconds=3)
    assert project.run().code == 0
    limit(project, max_cost=0.005, max_seconds=2.5)
    outcome = project.run()
    assert outcome.verdicts == {"configure": "fail"}
    assert "max_cost: cost: $0.008, over the limit of $0.005" in outcome.output
    assert "max_seconds: model time: 3 s, over the limit of 2.5 s" in outcome.output


def test_an_unknown_price_is_not_zero(project):
    limit(project, "our-own-model", max_cost=100)
    for outcome in (project.record(), project.run()):
        assert outcome.cases["configure"]["runs"][0]["cost"] is None
        assert outcome.code == 1 and "the cost is unknown" in outcome.output


def test_a_cassette_without_figures_gets_todays_price_but_no_time(project):
    project.record()
    rewrite(project, r", seconds: [\d.]+, cost: [\d.]+", "")
    limit(project, max_cost=1)
    assert project.run().code == 0
    limit(project, max_seconds=1)
    assert "the model's time is unknown" in project.run().output


@needs_shared("more-model-traffic")
@pytest.mark.parametrize(
    ("name", "is_priced"),
    [
        ("bedrock_stream_parallel_loop", True),
        ("gemini_stream_three_step_loop", True),
        ("ollama_thinking_tool_call", False),
    ],
)
def test_each_apis_price_is_found_behind_a_gateway_too(workspace, name, is_priced):
    workspace.cli("import", SHARED / "more-model-traffic" / f"{name}.yaml", "-o", "case.yaml")
    step = load_cassette(workspace.path / "case.yaml").runs[0].steps[0]
    assert bool(step.cost) == is_priced
    assert cost_of(step.call, "https://gateway.test/") == step.cost


@pytest.mark.parametrize("value", [-1, "$1", True])
def test_a_limit_is_a_number(project, value):
    limit(project, max_cost=value)
    outcome = project.run()
    assert outcome.code == 2 and "max_cost" in outcome.output
