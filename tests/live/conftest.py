import pytest

from replayeval.live import undo, wire


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(undo, "LATE_WRITE_SECONDS", 0.01)
    monkeypatch.setattr(wire, "LONGEST_PAUSE", 0.001)
