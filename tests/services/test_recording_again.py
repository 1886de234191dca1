"""Each preset says what its server generates, so that recording again alters few lines."""

import subprocess
import sys

import pytest

from tests.services.test_first_project import VARIABLES, url_of
from tests.support.workspace import BASICS

pytestmark = pytest.mark.usefixtures("unchanged")


def test_a_prompt_change_alters_its_own_line_and_usage(server, workspace):
    def lines():
        paths = workspace.path.glob("cassettes/*/*.yaml")
        return {line.strip() for path in paths for line in path.read_text().splitlines()}

    workspace.cli("init", "--preset", server.preset)
    with url_of(server) as url:
        values = {**server.env, "SERVICE_URL": url}
        env = {name: values[source] for name, source in VARIABLES[server.preset].items()}
        record = [sys.executable, "-B", "stand_ins.py", "replayeval", "record", "--force"]
        subprocess.run(record, cwd=workspace.path, env=BASICS | env, check=True)
        before = lines()
        workspace.edit("replayeval.yaml", "system: ", "system: Be kind. ")
        if server.preset == "kubernetes":
            # It stamps to the second, and sorts an object's managers by those stamps.
            waiting = "    import time; time.sleep(1.1)\n    return _answer(cluster.patch("
            workspace.edit("tools.py", "    return _answer(cluster.patch(", waiting)
        subprocess.run(record, cwd=workspace.path, env=BASICS | env, check=True)
    changed = [line for line in lines() - before if not line.startswith("usage: ")]
    assert len(changed) == 1 and "Be kind." in changed[0], "\n".join(changed)
    assert workspace.run(env={"AWS_EC2_METADATA_DISABLED": "true"}).code == 0
