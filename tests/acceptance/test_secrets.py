"""Secrets in whole commands: none is written or printed, and none disturbs a replay."""

import re

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    return rest_project


def given(project, **fields):
    case = {**CONFIGURE, "given": {"configs/billing": {"timeout": 30, **fields}}}
    project.write("replayeval.yaml", rest_suite(case))


@pytest.mark.parametrize("command", ["record", "run", "check"])
def test_an_error_on_importing_the_tools_is_scrubbed(project, command):
    given(project)
    project.edit("tools.py", "api = ", 'int(os.environ["CONFIG_TOKEN"])\napi = ')
    outcome = project.cli(command, env=project.live)
    assert "invalid literal for int() with base 10: 'redacted-var-CONFIG_TOKEN'" in outcome.output


def test_variables_of_a_ci_job_change_neither_a_recording_nor_a_replay(project):
    given(project, host="shop2024", password="hunter22")
    project.live |= {"REDIS_PASSWORD": "billing"}
    assert project.record().code == 0
    variables = re.findall(r"redacted-var-(\w+)", project.read("cassettes/demo/configure.yaml"))
    assert set(variables) == {"CONFIG_TOKEN"}  # The tools do send that one.
    others = {"A_PASSWORD": "shop2024", "B_PASSWORD": "hunter22", "C_TOKEN": "timeout"}
    outcome = project.run(env=others)
    assert (outcome.code, outcome.cases["configure"]["runs"][0]["notes"]) == (0, [])


def test_a_password_that_is_also_the_items_name_leaves_the_name_alone(project):
    given(project, password="billing")
    assert project.record().code == 0
    assert "password: billing" not in project.read("cassettes/demo/configure.yaml")
    assert project.run().code == 0
