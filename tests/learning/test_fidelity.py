"""The learned mock against what real services answered to other histories."""

import json
import shlex
import subprocess
import sys

import pytest

from tests.support.shared import ROOT, SHARED, needs_shared

pytestmark = needs_shared("services")
SERVICES = SHARED / "services"
COMMAND = [sys.executable, "-m", "replayeval"]


def shares(service, *options):
    arguments = [SERVICES / service, "--json", "--command", shlex.join(COMMAND), *options]
    output = subprocess.check_output([sys.executable, SERVICES / "score.py", *arguments])
    counts = json.loads(output)[service]
    return {outcome: count / sum(counts.values()) for outcome, count in counts.items()}


@pytest.mark.parametrize(
    ("service", "least"),
    [
        ("kinto", 0.9),
        ("drf", 0.9),
        ("jsonserver", 0.9),
        ("consul", 0.95),
        ("couchdb", 0.9),
        ("etcd2", 0.85),
        ("caddy", 0),
        ("etcd3", 0),
    ],
)
@pytest.mark.slow
def test_learning_alone(service, least):
    found = shares(service)

    assert found["right"] + found["labelled"] >= least
    assert found["wrong"] <= 0.01


@pytest.mark.parametrize("service", ["drf", "couchdb"])
@pytest.mark.slow
def test_errors_that_were_never_shown_are_refused(service):
    assert shares(service, "--withhold-errors")["wrong"] <= 0.01


@pytest.mark.parametrize("service", ["drf", "jsonserver", "consul"])
@pytest.mark.slow
def test_a_few_declarations_close_the_gap(service, tmp_path):
    declarations = ROOT / "benchmarks" / "fidelity" / "declarations" / f"{service}.yaml"
    file = tmp_path / "service.yaml"
    learning = ["learn", SERVICES / service / "learn", "--declare", declarations, "-o", file]
    subprocess.run([*COMMAND, *learning], check=True, capture_output=True)

    assert shares(service, "--service-file", file)["right"] >= 0.98
