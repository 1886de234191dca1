"""The other tests run on each of `SERVERS`, and trust its `dump` to show what was left there."""

from replayeval.suite.adapters import preset_names
from tests.services.servers import SERVERS


def test_every_preset_has_a_server():
    assert sorted(SERVERS) == preset_names()


def test_dump_shows_the_colleagues_item(server):
    assert any("team" in str(name) for name in server.dump())
