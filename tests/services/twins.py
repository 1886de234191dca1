"""Run the same steps through a vendor's client on a real server and on its preset's mock."""

import re

from replayeval.adapters.simulation import Simulation
from replayeval.traffic.loopback import LoopbackServer

_GENERATED = re.compile(r"127\.0\.0\.1:\d+|[0-9a-f-]{36}|\d{4}-[\d-]+T[\d:.]+Z")


def on_both(server, steps, **options):
    """Return what `steps(url)` yields on the real server, after checking that the mock agrees."""
    simulation = Simulation(server.adapter(**options))
    with LoopbackServer(lambda request: simulation.answer(request).response) as mock:
        mocked = list(steps(mock.url))
    real = list(steps(server.url))
    for from_mock, from_server in zip(mocked, real, strict=True):
        assert from_mock == from_server, (from_mock, from_server)
    return real


def outcome(function, *arguments, **options):
    """Return what a call returns, or the type and text of its error, less what is generated."""
    try:
        return function(*arguments, **options)
    except Exception as error:
        return type(error).__name__, _GENERATED.sub("", str(error))
