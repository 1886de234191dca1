"""Running code in a process that cannot take much memory or processor time."""

import subprocess
import sys
import textwrap

import pytest

_CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""


def run_capped(code):
    """Fail unless the code finishes within 1 GB and 30 seconds of processor time."""
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")
    command = [sys.executable, "-c", _CAPS + textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr or "stopped at the cap on processor time"
