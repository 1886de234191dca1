"""Setting values in a YAML file by splices, so that every other byte stays as it was.

The file's nodes know where they start and end in its text. The old and the wanted values are walked
beside them, and each difference becomes one splice. To set `timeout` to 60 and add `owner`:

    timeout: 30  # seconds        timeout: 60  # seconds
    retries: 2                    retries: 2
                                  owner: ann

The result is read back, and refused unless it holds exactly the wanted values.
"""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from replayeval.core.diff import MISSING, FieldPath, differences, same
from replayeval.core.errors import InvalidFile
from replayeval.core.files import write_text
from replayeval.core.jsontext import Json, loads_container
from replayeval.core.yaml.nodes import Node, parse_nodes
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.style import Style

_BREAK = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


class NotEditable(InvalidFile):
    """The change cannot be made without making another one too."""


@dataclass(frozen=True)
class EditedFile:
    path: Path
    before: str
    after: str
    encoding: str
    mark: str
    """The byte order mark, if the file has one."""

    def save(self) -> None:
        write_text(self.path, self.mark + self.after, self.encoding)


class _Splice(NamedTuple):
    start: int
    end: int
    text: str


def edited(
    file: YamlFile, values: Mapping[FieldPath, Json], always_block: tuple[str, ...] = ()
) -> EditedFile:
    """Return a file with these values set, in its own encoding and with its own line endings.

    The value MISSING removes a key, and the index just past a list's end adds an item.
    """
    data = file.path.read_bytes()
    encoding: str = json.detect_encoding(data)
    if encoding in ("utf-16", "utf-32"):
        # Under these names Python would write this machine's byte order, and not the file's.
        encoding += "-le" if data[0] == 0xFF else "-be"
    text = data.decode(encoding, "replace")
    before = text.removeprefix("\ufeff")
    if _BREAK.sub("\n", before) != file.text:
        raise InvalidFile(file.path, "changed while the command ran", hint="Run it again.")
    after = _spliced(file, before, values, always_block)
    return EditedFile(file.path, before, after, encoding, mark=text.removesuffix(before))


def edited_text(file: YamlFile, values: Mapping[FieldPath, Json]) -> str:
    """Return the text of a mapping that is not empty, with these values set."""
    return _spliced(file, file.text, values, ())


def _spliced(
    file: YamlFile, text: str, values: Mapping[FieldPath, Json], always_block: tuple[str, ...]
) -> str:
    """Set the values in the file's text, and read it back to prove that nothing else differs."""
    wanted = _with_values(file.data, values)
    after = _Editor(text, always_block).text_for(file.data, wanted, set(values))
    found = YamlFile(file.path, _BREAK.sub("\n", after)).data
    if stray := next(differences(wanted, found), None):
        cause = "the edit would change this value too, as happens through a shared anchor"
        raise NotEditable(file.path, cause, line=file.line_of(stray.path))
    return after


def _with_values(data: Json, values: Mapping[FieldPath, Json]) -> Json:
    data = copy.deepcopy(data)
    for (*steps, last), value in values.items():
        parent = data
        for step in steps:
            if isinstance(parent, dict) and parent.get(step) is None:
                parent[step] = {}
            parent = parent[step]
        if value is MISSING:
            del parent[last]
        elif isinstance(parent, list) and last == len(parent):
            parent.append(value)
        else:
            parent[last] = value
    return data


class _Editor:
    def __init__(self, text: str, always_block: tuple[str, ...]) -> None:
        self._text = text
        is_json = not isinstance(loads_container(text), str)
        self._root = parse_nodes(text, is_json=is_json)
        self._style = replace(_style_of(self._root), is_json=is_json, always_block=always_block)
        self._newline = found[0] if (found := _BREAK.search(text)) else "\n"

    def text_for(self, old: Json, new: Json, whole: set[FieldPath]) -> str:
        """Return the text for `new`. The values at the places in `whole` are written afresh."""
        parts, done = [], 0
        # Stable, so that of two additions at one place the inner one comes first.
        for splice in sorted(self._splices(self._root, old, new, (), whole), key=lambda s: s.start):
            parts += [self._text[done : splice.start], splice.text]
            done = splice.end
        return "".join(parts) + self._text[done:]

    def _splices(
        self, node: Node, old: Json, new: Json, path: FieldPath, whole: set[FieldPath]
    ) -> Iterator[_Splice]:
        """Yield the splices that turn one mapping or list from `old` into `new`."""
        added = {}
        entries = new.items() if isinstance(new, dict) else enumerate(new)
        for step, value in entries:
            is_new = step not in old if isinstance(new, dict) else step >= len(old)
            if not is_new and same(old[step], value):
                continue
            if (child := node.children.get(step)) is None:
                added[str(step)] = value
            elif child.children and (*path, step) not in whole:
                yield from self._splices(child, old[step], value, (*path, step), whole)
            else:
                yield self._replacement(node, step, value)
        removed = [key for key in node.keys if key in old and key not in new]
        if added and removed:
            yield self._substitution(node, removed.pop(0), added)
        elif added and node.is_mapping:
            yield self._addition(node, added)
        elif added:
            yield self._further_items(node, list(added.values()))
        yield from (self._removal(node, key, removed) for key in removed)

    def _replacement(self, parent: Node, step: str | int, value: Json) -> _Splice:
        child = parent.children[step]
        if parent.is_flow or not parent.is_mapping:
            return _Splice(child.start, child.end, self._style.flow(value))
        key = parent.keys[step]
        first, *rest = self._style.entry(str(step), value, key.column)
        end = self._end_of_line(child.end)
        # The comment beside the key stays, on the first line.
        is_one_line = end == self._end_of_line(key.end)
        beside = self._text[child.end : end] if is_one_line else self._comment_after(key)
        return _Splice(key.start, end, self._newline.join([first[key.column :] + beside, *rest]))

    def _addition(self, mapping: Node, added: Mapping[str, Json]) -> _Splice:
        if mapping.is_flow:
            end = next(reversed(mapping.children.values())).end
            return _Splice(end, end, "".join(f", {self._style.pair(*p)}" for p in added.items()))
        column, end = next(iter(mapping.keys.values())).column, self._end_of_line(mapping.end)
        lines = self._style.entries(added, column)
        return _Splice(end, end, "".join(self._newline + line for line in lines))

    def _further_items(self, items: Node, added: list[Json]) -> _Splice:
        if items.is_flow:
            end = next(reversed(items.children.values())).end
            return _Splice(end, end, "".join(f", {self._style.flow(item)}" for item in added))
        end = self._end_of_line(items.end)
        before_first = self._text[: items.children[0].start]
        dash = before_first.rindex("-")
        column = dash - before_first.rfind("\n", 0, dash) - 1
        lines = self._style.items(added, column)
        return _Splice(end, end, "".join(self._newline + line for line in lines))

    def _substitution(self, mapping: Node, name: str | int, added: Mapping[str, Json]) -> _Splice:
        """Write new keys where one that is removed stood."""
        key, end = mapping.keys[name], mapping.children[name].end
        if mapping.is_flow:
            return _Splice(key.start, end, ", ".join(self._style.pair(*p) for p in added.items()))
        lines = self._style.entries(added, key.column)
        return _Splice(key.start, self._end_of_line(end), self._newline.join(lines)[key.column :])

    def _removal(self, mapping: Node, name: str | int, removed: list[str | int]) -> _Splice:
        names = list(mapping.keys)
        index, end = names.index(name), mapping.children[name].end
        # What opens a mapping goes with the separator after it, and the rest with the one before.
        if all(earlier in removed for earlier in names[:index]):
            return _Splice(mapping.keys[name].start, mapping.keys[names[index + 1]].start, "")
        start = mapping.children[names[index - 1]].end
        if mapping.is_flow:
            return _Splice(start, end, "")
        return _Splice(self._end_of_line(start), self._end_of_line(end), "")

    def _comment_after(self, key: Node) -> str:
        rest = self._text[key.end : self._end_of_line(key.end)]
        return found[1] if (found := re.fullmatch(r"\s*:(\s+#.*)", rest)) else ""

    def _end_of_line(self, offset: int) -> int:
        rest = _REST_OF_LINE.match(self._text, offset)
        return rest.end() if rest else offset


def _style_of(root: Node) -> Style:
    """Take the indentation from the file's first nested mapping and its first list."""
    steps: dict[bool, int] = {}
    for key, child in root.children.items():
        if child.children and not child.is_flow and child.column >= root.keys[key].column:
            steps.setdefault(child.is_mapping, child.column - root.keys[key].column)
    indent = steps.get(True) or steps.get(False) or 2
    return Style(indent, steps.get(False, indent))
