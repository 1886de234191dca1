"""Tests of the presets against real servers: `make test-services`.

A test that takes `server` runs once for each preset, or for those that its `preset` mark names.
pytest groups the tests by server, so only one runs at a time.
"""

import pytest

from tests.services.servers import SERVERS, running


def pytest_configure(config):
    config.addinivalue_line("markers", "preset(*names): the presets whose servers a test needs")


def pytest_generate_tests(metafunc):
    if "server" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("preset")
        presets = mark.args if mark else list(SERVERS)
        metafunc.parametrize("server", presets, indirect=True, scope="session")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    # pytest groups by a parameter's position in its list, which differs from one mark to another.
    def preset_of(item):
        return item.callspec.params.get("server", "") if hasattr(item, "callspec") else ""

    items.sort(key=preset_of)


@pytest.fixture(scope="session")
def server(request):
    with running(request.param) as server:
        yield server


@pytest.fixture
def unchanged(server):
    """Fails a test that leaves the server other than it found it."""
    before = server.dump()
    yield
    assert server.dump() == before
