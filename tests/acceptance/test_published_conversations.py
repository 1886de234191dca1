"""A real model's conversations from tau2-bench get the verdicts that were published for them."""

import subprocess
import sys

import pytest

from tests.support.shared import SHARED, needs_shared
from tests.support.workspace import BASICS


@needs_shared("tau-retail")
@pytest.mark.slow
def test_the_first_few_are_recorded_and_replayed(tmp_path):
    # All 114 take a minute; docs/conversations.md has that command.
    command = [sys.executable, "-B", SHARED / "tau-retail/check.py", "--first", "3"]
    done = subprocess.run(
        command, env={**BASICS, "TMPDIR": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "run 3 of 3" in done.stdout
