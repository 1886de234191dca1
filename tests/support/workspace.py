"""A user's project folder, and the `replayeval` command run in it."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from unittest import mock

import pytest
from click.testing import CliRunner

from replayeval.cli.main import main
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.writer import dump_yaml

# What a process needs in order to start and to find programs. No keys, URLs or proxies.
BASICS = {
    name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "SSL_CERT_DIR") if name in os.environ
}


@dataclass
class Outcome:
    code: int
    output: str
    cases: dict
    """The --json result's entries by case name, for `run` and `record`."""

    @property
    def verdicts(self):
        return {name: case["verdict"] for name, case in self.cases.items()}

    def __repr__(self):
        return f"exit {self.code}:\n{self.output}"


class Workspace:
    """`record` sees the variables in `live`. `run` gets an empty environment."""

    def __init__(self, path):
        self.path = path
        self.live = {}

    def write(self, name, content):
        """Write text, dedented, or a value as YAML."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = (
            textwrap.dedent(content).lstrip("\n")
            if isinstance(content, str)
            else dump_yaml(content)
        )
        path.write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def load(self, name):
        return YamlFile(self.path / name).data

    def edit(self, name, old, new):
        assert old in self.read(name)
        (self.path / name).write_text(self.read(name).replace(old, new), encoding="utf-8")

    def files(self):
        paths = (path for path in sorted(self.path.rglob("*")) if path.is_file())
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in paths}

    def record(self, *arguments):
        return self._with_result("record", *arguments, env=self.live)

    def run(self, *arguments, env=None):
        return self._with_result("run", *arguments, env=env)

    def cli(self, *arguments, env=None):
        """Run the command in this process, which spares importing the SDKs every time."""
        with self.entered(env):
            result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        return Outcome(result.exit_code, result.output, {})

    def start(self, *arguments, env=None):
        """Start the command as a process of its own."""
        return subprocess.Popen(
            [sys.executable, "-B", "-m", "replayeval", *map(str, arguments)],
            cwd=self.path,
            env={**BASICS, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def process(self, *arguments, env=None):
        with self.start(*arguments, env=env) as process:
            try:
                output = process.communicate(timeout=240)[0]
            finally:
                process.kill()
        return Outcome(process.returncode, output, {})

    @contextlib.contextmanager
    def entered(self, env=None):
        """Work in the folder as a new process would, and forget its modules afterwards."""
        with (
            contextlib.chdir(self.path),
            mock.patch.dict(os.environ, {**BASICS, **(env or {})}, clear=True),
            mock.patch.object(sys, "path", list(sys.path)),
            mock.patch.object(sys, "dont_write_bytecode", True),
        ):
            known = dict(sys.modules)
            try:
                yield
            finally:
                new = {k: v for k, v in dict(sys.modules).items() if known.get(k) is not v}
                for name, module in new.items():
                    file = getattr(module, "__dict__", {}).get("__file__")
                    if str(file).startswith(str(self.path.parent)):
                        del sys.modules[name]

    def _with_result(self, *arguments, env):
        path = self.path.with_name(f"{self.path.name}-result.json")
        path.unlink(missing_ok=True)
        outcome = self.cli(*arguments, "--json", path, env=env)
        if path.exists():
            outcome.cases = {case["name"]: case for case in json.loads(path.read_bytes())["cases"]}
        return outcome


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "project").mkdir()
    return Workspace(tmp_path / "project")
