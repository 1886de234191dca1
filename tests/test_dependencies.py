"""Every library that the source imports is declared, and not merely brought along by another."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.shared import ROOT


def imported_modules():
    for path in (ROOT / "src").rglob("*.py"):
        if "starter" in path.parts:
            continue  # These files are a new user's project, and import each other.
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_import_is_a_dependency_or_in_an_extra_for_users():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for_users = [extras[name] for name in extras.keys() - {"benchmark", "dev", "test-services"}]
    lines = [line for group in (project["dependencies"], *for_users) for line in group]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    installed = packages_distributions()
    undeclared = [
        module
        for module in set(imported_modules()) - sys.stdlib_module_names - {"replayeval"}
        if module in installed and declared.isdisjoint(map(canonicalize_name, installed[module]))
    ]
    assert undeclared == []
