"""Real traffic that lies beside the checkout and is never copied into it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def needs_shared(name):
    """Mark a test that reads `../shared/NAME`."""
    reason = f"../shared/{name} (real third-party traffic) is not beside this checkout"
    return pytest.mark.skipif(not (SHARED / name).exists(), reason=reason)
