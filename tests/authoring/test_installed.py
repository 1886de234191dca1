"""The built package, installed and used from outside the checkout."""

import os
import re
import shutil
import site
import subprocess
import sys
import venv

import pytest
import yaml

from tests.support.shared import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs a POSIX shell")

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def install(folder, source):
    """Build a wheel, install it beside this interpreter's packages, and return a shell there."""
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", folder / "dist", source], cwd=folder, check=True)
    (wheel,) = (folder / "dist").iterdir()
    venv.create(folder / "venv", symlinks=True)
    python = folder / "venv/bin/python"
    subprocess.run([*PIP, "--python", python, "install", *OFFLINE, wheel], check=True)
    # Listed as plain paths, their own .pth files are not read, so the checkout stays out of reach.
    (packages,) = (folder / "venv/lib").glob("*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    (folder / "empty").mkdir()

    def shell(command, code=0, **variables):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=folder / "empty",
            env={"PATH": os.pathsep.join([str(python.parent), os.defpath]), **variables},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == code, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    assert shell("python -c 'import replayeval; print(replayeval.__file__)'").startswith(
        str(packages)
    )
    return shell


@pytest.mark.slow
def test_the_tutorial_works_to_the_letter(tmp_path):
    shell, output = install(tmp_path, ROOT), ""
    text = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE):
        if language == "sh":
            lines = (line.partition("  # exits ") for line in block.splitlines())
            output = "".join(shell(command, int(code or 0)) for command, _, code in lines)
        elif language in ("text", "diff"):
            assert block in output
        else:
            path = tmp_path / "empty" / block.split("\n")[0].split()[-1]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(block)

    workflow = yaml.safe_load((tmp_path / "empty/.github/workflows/evals.yml").read_text())
    steps = [step.get("run", "") for step in workflow["jobs"]["evals"]["steps"]]
    for step in (step for step in steps if step.startswith("replayeval")):
        shell(step, GITHUB_STEP_SUMMARY=str(tmp_path / "summary.md"))
    assert "3 of 3" in (tmp_path / "summary.md").read_text(encoding="utf-8")


@pytest.mark.skipif(not (ROOT / ".git").exists() or not shutil.which("git"), reason="needs git")
@pytest.mark.slow
def test_it_installs_from_the_repository(tmp_path):
    shell = install(tmp_path, f"git+{ROOT.as_uri()}")
    assert "3 of 3 cases passed" in shell("replayeval init && replayeval run --html report.html")
    assert "configure" in (tmp_path / "empty/report.html").read_text(encoding="utf-8")
