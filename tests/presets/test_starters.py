import pytest

from replayeval.suite.adapters import preset_names


@pytest.mark.parametrize("preset", preset_names())
def test_a_starter_loads_and_says_what_to_do_next(workspace, preset):
    started = workspace.cli("init", "--preset", preset)
    assert started.code == 0
    assert "and OPENAI_API_KEY, and run\n  replayeval record\n" in started.output
    checked = workspace.cli("check", env={"AWS_EC2_METADATA_DISABLED": "true"})
    assert "0 errors, 3 warnings in 3 cases" in checked.output  # None is recorded yet.


def test_an_unknown_preset_writes_nothing(workspace):
    outcome = workspace.cli("init", "--preset", "consul")
    assert outcome.code == 2
    assert "consul-kv" in outcome.output
    assert workspace.files() == {}
