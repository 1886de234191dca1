"""The pytest plugin: a suite's cases as tests, and a marker that records and replays any test.

Start at `hooks.py`, which pytest loads. `cases.py` turns suites into tests, and `marked.py` runs
the tests that carry the marker or take the fixture.
"""

from __future__ import annotations

import pytest

NAME = "replayeval"
"""Of the marker, the fixture, and the user property that carries a test's notes."""


def is_marked(item: pytest.Item) -> bool:
    return NAME in getattr(item, "fixturenames", ()) or item.get_closest_marker(NAME) is not None
