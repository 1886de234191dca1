"""Learning into a service file, which keeps a person's declarations and corrections.

The file has these parts, and `relearn` writes all but the first anew:

    resources: ...    a person's own text, which beats the rest and keeps its comments
    learned: ...      the rules
    checksums: ...    what tells a person's corrections of the rules from the rules as written
    documented: ...   the rules of an OpenAPI document, if one was given
    evidence: ...     the histories, from which the rules are learned again each time
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from replayeval.core.aliases import Aliases
from replayeval.core.errors import InvalidValue
from replayeval.core.files import read_text, write_text
from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.writer import OneLine, dump_yaml
from replayeval.learning.files import corrections
from replayeval.learning.files.evidence import (
    History,
    bounded,
    evidence_data,
    exchanges_of,
    is_large_read,
    is_small,
    outline,
    read_evidence,
)
from replayeval.learning.files.support import with_comments
from replayeval.learning.hints import style_of
from replayeval.learning.knowledge import identity_of
from replayeval.learning.learner import is_evidence, learn, survey
from replayeval.learning.lesson import Lesson
from replayeval.learning.openapi.overruling import note_overruled
from replayeval.learning.testing.playback import Verdict
from replayeval.learning.testing.self_test import leave_one_out
from replayeval.service.description import ServiceDescription, combined, written
from replayeval.service.file import FORMAT, TOOL_KEYS, block, described, open_service_file
from replayeval.service.kind import Kind
from replayeval.service.templates import STAND_IN, VARIES
from replayeval.service.world import DEFAULT_BASE_URL

_NEW_FILE = f"""\
format: {FORMAT}
# Declarations go here, as `resources: {{NAME: {{SETTING: VALUE}}}}`. They beat what was learned.
"""
_DIVIDER = "# Written by replayeval. Correct `learned` as you like: your changes will move up.\n"


@dataclass(frozen=True, slots=True)
class Update:
    """A service file after learning."""

    path: Path
    text: str
    lesson: Lesson
    description: ServiceDescription
    is_news: bool
    """Whether more has changed than generated values and scratch names."""
    left_out: int
    """How many exchanges the file has no room for."""
    self_test: Callable[[], Counter[Verdict]]
    """Leaves each history out in turn, which takes several times as long as learning did."""

    def save(self) -> None:
        if self.is_news:
            write_text(self.path, self.text)


def rebased(exchanges: Sequence[Exchange], base_url: str) -> list[Exchange]:
    """Return exchanges in which links to the service have one address, wherever it ran."""
    moved = Aliases({base_url.rstrip("/"): DEFAULT_BASE_URL})
    return [
        # A request's own URL stays, since a link in its query is matched as it was sent.
        Exchange(replace(moved.http(each.request), url=each.request.url), moved.http(each.response))
        for each in exchanges
    ]


def relearn(
    path: Path,
    new: Mapping[str, History],
    declared: ServiceDescription,
    additions: Mapping[corrections.Place, Json] | None = None,
    *,
    prior: Callable[[Mapping[str, Kind]], JsonObject] | None = None,
    keeps_prior: bool = True,
) -> Update:
    """Return a service file as it would be with further histories.

    `declared` comes from a suite and beats the file, and `additions` go into the file's own
    declarations. `prior` gives what an OpenAPI document says of the kinds. A suite's file does
    not keep that, since the suite reads its document anew each time.
    """
    old = _Stored(path)
    edits = corrections.changed(old.learned, old.checksums)
    own_text = corrections.with_declarations(old.own_text, {**edits, **(additions or {})})
    histories = _usable({**old.histories, **new})
    in_suite = any(history.from_suite for history in histories.values())
    # A declaration may name a kind that only learning finds.
    earlier = learn(exchanges_of(histories), declared).settings if additions else old.learned
    file = YamlFile(path, own_text + dump_yaml({"learned": earlier}))
    known = combined(declared, described(file, with_learned=False))
    if in_suite and not declared.resources:
        known = combined(known, kinds_in(old.learned))
    in_suite = in_suite and bool(known.resources)

    # The rules follow from what the file keeps, so their cost is bounded, and to learn again
    # from the file gives the same rules.
    kept = histories
    if not is_small(kept):
        kept = bounded(kept, survey(exchanges_of(kept), known, in_suite=in_suite))
    lesson = learn(exchanges_of(kept), known, in_suite=in_suite)
    settings = lesson.settings if histories else {}

    documented = old.documented
    if prior:
        documented = prior(combined(known, ServiceDescription.model_validate(settings)).resources)
    note_overruled(lesson, documented)
    if not keeps_prior:
        documented = old.documented

    taken_back = corrections.removed(old.learned, old.checksums, settings)
    own_text = corrections.with_declarations(own_text, taken_back)
    own_text = _with_paths_of_lost_kinds(own_text, written(known), settings)
    rules = dump_yaml({"learned": settings, "checksums": corrections.checksums(settings)})
    text = f"{own_text}\n{_DIVIDER}{with_comments(rules, lesson.supports if histories else {})}"
    text += dump_yaml({"documented": _compact(documented)}) if documented else ""
    description = combined(declared, described(YamlFile(path, text)))
    is_news = (own_text, _masked(settings), documented, outline(kept)) != old.essence
    text += dump_yaml({"evidence": evidence_data(kept)})
    left_out = _count(histories) - _count(kept)
    self_test = partial(leave_one_out, exchanges_of(kept), known, lesson, in_suite=in_suite)
    return Update(path, text, lesson, description, is_news, left_out, self_test)


def _usable(histories: Mapping[str, History]) -> dict[str, History]:
    usable = {}
    for label, history in histories.items():
        exchanges = [e for e in history.exchanges if is_evidence(e) and not is_large_read(e)]
        if exchanges:
            usable[label] = replace(history, exchanges=exchanges)
    return usable


def _compact(documented: JsonObject) -> JsonObject:
    """Return a document's rules with each schema on one line, since nobody reads those here."""
    kinds = {
        name: {**kind, "schemas": OneLine(kind["schemas"])} if "schemas" in kind else kind
        for name, kind in documented["resources"].items()
    }
    return {"resources": kinds}


def _count(histories: Mapping[str, History]) -> int:
    return sum(len(history.exchanges) for history in histories.values())


def _with_paths_of_lost_kinds(text: str, known: JsonObject, settings: JsonObject) -> str:
    """Return a person's text with the `path` of each kind that it names and learning has lost.

    A declaration may leave the path to the learned part, and must still load once that is gone.
    """
    declared = (YamlFile(Path(), text).data or {}).get("resources") or {}
    paths: dict[corrections.Place, Json] = {}
    for name, kind in known.get("resources", {}).items():
        lacks_path = isinstance(declared.get(name), dict) and "path" not in declared[name]
        if lacks_path and name not in settings.get("resources", {}):
            paths["resources", name, "path"] = kind["path"]
    return corrections.with_declarations(text, paths)


def kinds_in(learned: JsonObject) -> ServiceDescription:
    """Return learned kinds as a suite declared them."""
    kinds = ServiceDescription.model_validate(learned).resources
    identities = {name: identity_of(written(kind)) for name, kind in kinds.items()}
    return ServiceDescription.model_validate({"resources": identities})


def stored_in(path: Path) -> tuple[ServiceDescription, dict[str, History]]:
    """Return a service file's kinds and evidence."""
    stored = _Stored(path)
    return kinds_in(stored.learned), stored.histories


class _Stored:
    """The parts of a service file as it is on disk, or those of a new one."""

    def __init__(self, path: Path) -> None:
        self.own_text, self.checksums = _NEW_FILE, ""
        self.learned: JsonObject = {}
        self.documented: JsonObject = {}
        self.histories: dict[str, History] = {}
        if path.is_file() and (text := read_text(path)).strip():
            described(open_service_file(path))
            self._read(YamlFile(path, text))
        self.essence = (
            self.own_text,
            _masked(self.learned),
            self.documented,
            outline(self.histories),
        )

    def _read(self, file: YamlFile) -> None:
        self.learned = file.data.get("learned") or {}
        self.documented = file.data.get("documented") or {}
        self.checksums = str(file.data.get("checksums") or "")
        try:
            self.histories = read_evidence(file.data.get("evidence"))
        except InvalidValue as error:
            raise file.error(("evidence",), error.cause) from None
        text = file.text.replace(_DIVIDER, "")
        for key in TOOL_KEYS[1:]:
            text = block(key).sub("", text)
        own = {key: value for key, value in file.data.items() if key not in TOOL_KEYS}
        if "format" in file.data:
            text = text.rstrip("\n") + "\n"
        else:
            text = f"format: {FORMAT}\n{text.rstrip()}\n"
        # Only block style can be written after; JSON and `---` are spelled anew.
        is_plain = not re.search(r"(?m)^(?:[{%]|---|\.\.\.)", text)
        self.own_text = text if is_plain else dump_yaml({"format": FORMAT, **own})


def _masked(settings: Json) -> str:
    """Return text that is the same for rules which differ only in generated values."""

    def mask(value: Json) -> Json:
        if isinstance(value, dict):
            samples = [VARIES, STAND_IN]
            if value.get("style") not in ("counter", "version"):  # Theirs is where they start.
                samples.append("like")
            return {key: None if key in samples else mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [mask(item) for item in value]
        return style_of(value) or value

    return re.sub(r"replayeval-\w{8}", "scratch", canonical(mask(settings)))
