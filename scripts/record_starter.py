"""Record the cassettes of the project that `replayeval init` writes, afresh.

python scripts/record_starter.py
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from replayeval.authoring.new_project import STARTER, write_project

NOTE = "# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.\n"


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        write_project(project)
        shutil.rmtree(project / "cassettes", ignore_errors=True)
        replayeval = [sys.executable, "-m", "replayeval"]
        subprocess.run(
            [sys.executable, "stand_ins.py", *replayeval, "record"], cwd=project, check=True
        )
        for path in project.glob("cassettes/*/*.yaml"):
            path.write_text(NOTE + path.read_text(encoding="utf-8"), encoding="utf-8")
        subprocess.run([*replayeval, "run"], cwd=project, check=True)
        shutil.rmtree(STARTER / "cassettes", ignore_errors=True)
        shutil.copytree(project / "cassettes", STARTER / "cassettes")


if __name__ == "__main__":
    main()
