"""The other tests trust `dump` to show what was left on a server."""


def test_dump_shows_the_colleagues_item(server):
    assert any("team" in str(name) for name in server.dump())
