"""What a test module will need, read from its source, because importing it may need that too."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ModuleUse:
    text: str
    builds_suite: bool
    marks_tests: bool
    yaml_names: list[str]
    """Every string in it that could name a suite file."""


def scan(path: Path) -> ModuleUse | None:
    """Return how a module uses replayeval, or None if it only mentions the name."""
    try:
        source = path.read_bytes()
        nodes = list(ast.walk(ast.parse(source)))
    except (OSError, SyntaxError, ValueError):
        return None  # pytest reports it.
    builds_suite = any(isinstance(n, ast.Call) and _last_name(n.func) == "Suite" for n in nodes)
    marks_tests = any(map(_is_marker_or_fixture, nodes))
    if not builds_suite and not marks_tests:
        return None
    texts = (n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))
    names = [text for text in texts if text.endswith((".yaml", ".yml"))]
    return ModuleUse(source.decode(errors="replace"), builds_suite, marks_tests, names)


def _is_marker_or_fixture(node: ast.AST) -> bool:
    if isinstance(node, ast.arg):
        return node.arg == "replayeval"
    if isinstance(node, ast.Attribute):
        return node.attr == "replayeval" and _last_name(node.value) == "mark"
    return False


def _last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""
