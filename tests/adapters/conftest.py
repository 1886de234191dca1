import pytest

from tests.adapters.guide import AGENT, FILES, Flags
from tests.support.small_services import serving


@pytest.fixture
def flags(workspace):
    """The guide's service, with the guide's project in `workspace`."""
    for name in ("flags.py", "flags.yaml", "replayeval.yaml"):
        workspace.write(name, FILES[name])
    workspace.write("agent.py", AGENT)
    service = Flags()
    with serving(service) as url:
        workspace.live = {"FLAGS_URL": url}
        yield service
