"""Where each value of a YAML text begins and ends."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from replayeval.core.yaml.parsers import JSON_ONLY, LINE_BREAK, FastParser

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")


@dataclass
class Node:
    start: int
    end: int
    """Just after its last character: comments and blank lines that follow are not part of it."""
    column: int
    is_flow: bool = False
    is_mapping: bool = False
    children: dict[str | int, Node] = field(default_factory=dict)
    """Only what is spelled out here. An alias has none."""
    keys: dict[str | int, Node] = field(default_factory=dict)


def parse_nodes(text: str, *, is_json: bool) -> Node:
    """Return the root of a text that is known to be valid."""
    # Only positions matter, so what the parser refuses gives way to as many harmless characters.
    text = _SURROGATE_ESCAPE.sub(r"\\u0020", text)
    return _NodeReader(JSON_ONLY.sub(" ", text).replace("\t", " ") if is_json else text).root()


class _NodeReader:
    def __init__(self, text: str) -> None:
        self._text, self._next = text, FastParser(text).get_event
        self._line_starts = [0, *(match.end() for match in LINE_BREAK.finditer(text)), len(text)]

    def root(self) -> Node:
        self._next(), self._next()
        return self._node(self._next())

    def _node(self, event: Any) -> Node:
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        node = Node(start, end, event.start_mark.column)
        if isinstance(event, yaml.CollectionStartEvent):
            node.is_flow = bool(event.flow_style)
            node.is_mapping = isinstance(event, yaml.MappingStartEvent)
            self._read_children(node)
        elif getattr(event, "style", None) in ("|", ">"):
            block = self._text[start:end]
            keeps_blank_lines = re.match(r"[^|>]*[|>]\d?\+", block)
            last_break = r"\r?\n[ \t]*\Z" if keeps_blank_lines else r"\r?\n\s*\Z"
            node.end = start + len(re.sub(last_break, "", block))
        return node

    def _read_children(self, node: Node) -> None:
        while not isinstance(event := self._next(), yaml.CollectionEndEvent):
            step = len(node.children)
            if node.is_mapping:
                step = getattr(event, "value", step)
                node.keys[step], event = self._node(event), self._next()
            node.children[step] = child = self._node(event)
            node.end = child.end
        if node.is_flow:
            node.end = self._offset(event.end_mark)

    def _offset(self, mark: Any) -> int:
        offset: int = self._line_starts[mark.line] + mark.column
        return offset
