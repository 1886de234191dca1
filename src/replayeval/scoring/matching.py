"""Applying a pattern, which matchers.py has validated, to a value, and saying where they differ.

The two are walked together. A mapping matches if the fields that it lists match, a list matches
item by item, and a matcher such as `{$min: 3}` applies its own test. No mismatches means a
match.

A mismatch is *undecided* if the matcher does not apply to that sort of value. `$not` turns a
mismatch into a match only if it was decided, so that a wrong type cannot pass:

    value     {$min: 3}    {$not: {$min: 3}}
    5         match        mismatch
    1         mismatch     match
    "five"    undecided    undecided
"""

from __future__ import annotations

import copy
import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from replayeval.core.diff import MISSING, FieldPath, same, show
from replayeval.core.jsontext import Json, JsonObject, canonical, dumps, loads, scalars
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.scoring.assignment import best_pairs
from replayeval.scoring.functions import Grade, grade_by
from replayeval.scoring.judge import Ask, grade_by_judge
from replayeval.scoring.matchers import function_name, is_matcher, with_functions
from replayeval.scoring.mismatch import Mismatch, inequality, is_undecided, unexpected
from replayeval.scoring.predicates import PREDICATES, PredicateFinding, contains_words
from replayeval.scoring.words import normalised
from replayeval.service.state import ID_OF, Address

_SEE_ABSENCE = ("$absent", "$one_of", "$all_of")
_READ_TEXT = ("$contains", "$regex", "$similar", "$length", "$json", "$judge")
"""The matchers that look inside text, where a placeholder may stand in place of a secret."""
_HOLD_VALUES = ("$equals", "$literal", "$contains", "$one_of", "$all_of", "$not", "$unordered")


@dataclass(slots=True)
class Matching:
    """Matches patterns against the values of one run. May raise `CheckCrashed`."""

    ids: Mapping[Address, Json]
    scrub: Callable[[Json], Json]
    ask: Ask
    exact: bool = False
    """True under `$equals`, where a mapping may hold only the fields listed."""
    ignore_case: bool = False
    former_ids: Mapping[Address, Json] = field(default_factory=dict)
    """The earlier id of each resource that the run replaced. `$id_of` accepts that one too."""
    judged: dict[str, Grade] = field(default_factory=dict)

    def mismatches(self, pattern: Json, value: Json, path: FieldPath = ()) -> list[Mismatch]:
        """Return each way in which a value falls short of a pattern. `path` is where it stands."""
        if not isinstance(pattern, dict | list):
            return self.equality(pattern, value, path)
        if is_matcher(pattern):
            return self._matcher(pattern, value, path)
        if isinstance(pattern, dict) and isinstance(value, dict):
            return self._mapping(pattern, value, path)
        if isinstance(pattern, list) and isinstance(value, list) and len(pattern) == len(value):
            found: list[Mismatch] = []
            for index, (item_pattern, item) in enumerate(zip(pattern, value, strict=True)):
                found += self.mismatches(item_pattern, item, (*path, index))
            return found
        return [self._unequal(pattern, value, path)]

    def in_field(self, pattern: Json, fields: JsonObject, path: FieldPath) -> list[Mismatch]:
        """Match the field that `path` ends in. If it is missing, name one that looks like it."""
        name = str(path[-1])
        found = self.mismatches(pattern, fields.get(name, MISSING), path)
        if found and name not in fields:
            found[0] = found[0].reworded(lambda text: text + _lookalike(name, fields))
        return found

    def equality(self, expected: Json, value: Json, path: FieldPath) -> list[Mismatch]:
        if same(expected, value):
            return []
        # Scrubbing makes text, so nothing else can equal a scrubbed value.
        if isinstance(value, str | dict | list) and same(self._scrubbed(expected, path), value):
            return []
        texts = self.ignore_case and isinstance(expected, str) and isinstance(value, str)
        if texts and normalised(expected, True) == normalised(value, True):
            return []
        return [self._unequal(expected, value, path)]

    def _scrubbed(self, expected: Json, path: FieldPath) -> Json:
        """Scrub an expected value under its field's name, as the observed one was.

        Whole patterns are never scrubbed: under a secret field, a regex would become a secret.
        """
        names = [step for step in path if isinstance(step, str)]
        for name in reversed(names):
            expected = {name: expected}
        expected = self.scrub(expected)
        for _ in names:
            (expected,) = expected.values()
        return expected

    def shown(self, pattern: Json, path: FieldPath = ()) -> str:
        """Return a pattern as text for a message, with its secrets scrubbed."""
        return show(self._showable(pattern, path))

    def _showable(self, pattern: Json, path: FieldPath) -> Json:
        if isinstance(pattern, list):
            return [self._showable(item, path) for item in pattern]
        if not isinstance(pattern, dict):
            return self._scrubbed(pattern, path)
        if not is_matcher(pattern):
            return {k: self._showable(v, (*path, k)) for k, v in pattern.items()}
        return {
            key: self._showable(item, path) if key in _HOLD_VALUES else item
            for key, item in with_functions(pattern, function_name).items()
            if key not in ("$example", "$weight")
        }

    def _mapping(self, pattern: JsonObject, value: JsonObject, path: FieldPath) -> list[Mismatch]:
        found: list[Mismatch] = []
        for name, field_pattern in pattern.items():
            found += self.in_field(field_pattern, value, (*path, name))
        if self.exact or not pattern:
            others = (name for name in value if name not in pattern)
            found += [unexpected("nothing", value[name], (*path, name)) for name in others]
        return found

    def _unequal(self, expected: Json, value: Json, path: FieldPath) -> Mismatch:
        return Mismatch(path, lambda: inequality(self._showable(expected, path), value))

    def _matcher(self, matcher: JsonObject, value: Json, path: FieldPath) -> list[Mismatch]:
        subject = _Subject(self, matcher, value, path)
        found: list[Mismatch] = []
        for key, operand in matcher.items():
            if key not in PREDICATES and key not in _COMPOUND:
                continue
            if value is MISSING and key not in _SEE_ABSENCE:
                # A missing value is undecided, or a misspelt field would always satisfy `$not`.
                return subject.unless(PredicateFinding(None, self.shown(matcher, path)))
            if key in _READ_TEXT and isinstance(value, str) and PLACEHOLDER.fullmatch(value):
                found += subject.secret(key)
            elif key in PREDICATES:
                finding = PREDICATES[key](value, matcher)
                found += subject.searched(finding) if key in _READ_TEXT else subject.unless(finding)
            else:
                found += _COMPOUND[key](subject, operand)
        return found


def _holds_secret(value: Json) -> bool:
    return any(isinstance(part, str) and PLACEHOLDER.search(part) for part in scalars(value))


def _lookalike(name: str, fields: JsonObject) -> str:
    close = difflib.get_close_matches(name, fields, n=1, cutoff=0.7)
    return f' (there is "{close[0]}": {show(fields[close[0]], 60)})' if close else ""


class _Subject(NamedTuple):
    """One value under one matcher. Its methods are the matchers that need more than the value."""

    matching: Matching
    matcher: JsonObject
    value: Json
    path: FieldPath

    def unless(self, finding: PredicateFinding) -> list[Mismatch]:
        """Return one mismatch, unless the finding holds."""
        if finding.holds:
            return []
        return [unexpected(finding.wanted, self.value, self.path, finding.holds is None)]

    def searched(self, finding: PredicateFinding) -> list[Mismatch]:
        """Like `unless`, for a search in text. A miss is undecided if a secret stood in the text.

        Otherwise `{$not: {$contains: sk-live}}` would pass a reply that leaked such a key.
        """
        if finding.holds is False and _holds_secret(self.value):
            finding = PredicateFinding(None, f"{finding.wanted}, which a scrubbed secret may hide")
        return self.unless(finding)

    def fault(self, text: str, *, undecided: bool = False) -> list[Mismatch]:
        return [Mismatch(self.path, lambda: text, undecided)]

    def against(self, pattern: Json) -> list[Mismatch]:
        return self.matching.mismatches(pattern, self.value, self.path)

    def shown(self, pattern: Json) -> str:
        return self.matching.shown(pattern, self.path)

    def secret(self, key: str) -> list[Mismatch]:
        """Apply a matcher that reads text to a value that is a secret's placeholder.

        The placeholder says which secret this is, but nothing about its text. So only
        `$contains` with the whole secret can match, and anything else is undecided.
        """
        if key == "$contains" and not self.literal(self.matcher[key]):
            return []
        return self.fault(f"{key} cannot look inside a secret; compare it whole", undecided=True)

    def equals(self, pattern: Json) -> list[Mismatch]:
        fold = self.matcher.get("$ignore_case", False)
        exact = replace(self.matching, exact=True, ignore_case=fold)
        return exact.mismatches(pattern, self.value, self.path)

    def literal(self, expected: Json) -> list[Mismatch]:
        return self.matching.equality(expected, self.value, self.path)

    def id_of(self, text: str) -> list[Mismatch]:
        if (wanted := self.matching.ids.get(Address.parse(text), MISSING)) is MISSING:
            return self.unless(PredicateFinding(None, f"the id of {text}, which never existed"))
        former = self.matching.former_ids.get(Address.parse(text), wanted)
        found = self.literal(former) and self.literal(wanted)
        return [m.reworded(lambda said: f"{said}; that is not the id of {text}") for m in found]

    def contains(self, operand: Json) -> list[Mismatch]:
        parts = operand if isinstance(operand, list) else [operand]
        return [found for part in parts for found in self._contains(part)]

    def _contains(self, part: Json) -> list[Mismatch]:
        if isinstance(self.value, list):
            fold = self.matcher.get("$ignore_case", False)
            matching = replace(self.matching, ignore_case=fold)
            tries = (matching.mismatches(part, item, self.path) for item in self.value)
            return self._any(list(tries), f"a list with {self.shown(part)}")
        if is_matcher(part) and ID_OF in part:
            if (address := Address.parse(part[ID_OF])) not in self.matching.ids:
                return self.id_of(part[ID_OF])
            part = self.matching.ids[address]
        if isinstance(part, dict | list):
            if isinstance(self.value, dict):
                return self.against(part)
            return self.unless(PredicateFinding(None, f"a list or mapping with {self.shown(part)}"))
        phrase = self.matching.scrub(part) if isinstance(part, str) else dumps(part)
        finding = contains_words(phrase, self.value, self.matcher)
        # A whole secret has the same placeholder on both sides, so a miss of it is certain.
        # Plain words, such as "not found", are sought in the prose around a secret.
        if _holds_secret(phrase) or phrase.replace(" ", "").isalpha():
            return self.unless(finding)
        return self.searched(finding)

    def _any(self, tries: list[list[Mismatch]], wanted: str) -> list[Mismatch]:
        """Return a mismatch unless one of the tries matched, that is, found no mismatches."""
        if not all(tries):
            return []
        undecided = any(is_undecided(found) for found in tries)
        return self.unless(PredicateFinding(None if undecided else False, wanted))

    def one_of(self, choices: list[Json]) -> list[Mismatch]:
        tries = []
        for choice in choices:
            if not (found := self.against(choice)):
                return []
            tries.append(found)
        return self._any(tries, f"one of {self.shown(choices)}")

    def all_of(self, patterns: list[Json]) -> list[Mismatch]:
        return [found for pattern in patterns for found in self.against(pattern)]

    def negation(self, pattern: Json) -> list[Mismatch]:
        if found := self.against(pattern):
            return found if is_undecided(found) else []
        return self.unless(PredicateFinding(False, f"anything but {self.shown(pattern)}"))

    def unordered(self, patterns: list[Json]) -> list[Mismatch]:
        """Match a list in any order, giving each pattern an item of its own."""
        items, path = self.value, self.path
        if not isinstance(items, list):
            return self.unless(PredicateFinding(None, f"{self.shown(patterns)} in any order"))
        fits, undecided = [], False
        for pattern in patterns:
            tries = [self.matching.mismatches(pattern, item, path) for item in items]
            fits.append([int(not found) for found in tries])
            undecided |= bool(tries) and all(found and is_undecided(found) for found in tries)
        pairs = best_pairs(fits)
        lacks = [pattern for row, pattern in enumerate(patterns) if row not in pairs]
        paired = set(pairs.values())
        extra = [item for column, item in enumerate(items) if column not in paired]
        causes = []
        if lacks:
            causes.append(f"lacks {self.shown(lacks)}")
        if extra:
            causes.append(f"also holds {show(extra)}")
        return self.fault(" and ".join(causes), undecided=undecided) if causes else []

    def length(self, pattern: Json) -> list[Mismatch]:
        if not isinstance(self.value, str | list | dict):
            return self.unless(PredicateFinding(None, "text, a list or a mapping"))
        if isinstance(self.value, str) and _holds_secret(self.value):
            return self.fault("$length cannot measure text that holds a secret", undecided=True)
        found = self.matching.mismatches(pattern, len(self.value))
        return [m.reworded("length: {}".format)._replace(path=self.path) for m in found]

    def json(self, pattern: Json) -> list[Mismatch]:
        try:
            parsed = loads(self.value) if isinstance(self.value, str) else self.value
        except ValueError:
            return self.unless(PredicateFinding(None, "JSON"))
        return self.matching.mismatches(pattern, parsed, self.path)

    def function(self, function: object) -> list[Mismatch]:
        grade = grade_by(function, copy.deepcopy(self.value))
        if grade.score >= self.matcher.get("$threshold", 1):
            return []
        return self._refused(function_name(function), grade)

    def judge(self, requirement: str) -> list[Mismatch]:
        model, judged = self.matcher.get("$model"), self.matching.judged
        question = canonical([requirement, model, self.value])
        if question not in judged:
            judged[question] = grade_by_judge(self.matching.ask, requirement, self.value, model)
        return [] if judged[question].score else self._refused("the judge", judged[question])

    def _refused(self, who: str, grade: Grade) -> list[Mismatch]:
        reason = f": {grade.reason}" if grade.reason else ""
        return self.fault(f"{who} refused {show(self.value)}{reason}")


_COMPOUND: dict[str, Callable[[_Subject, Json], list[Mismatch]]] = {
    "$equals": _Subject.equals,
    "$literal": _Subject.literal,
    ID_OF: _Subject.id_of,
    "$contains": _Subject.contains,
    "$one_of": _Subject.one_of,
    "$all_of": _Subject.all_of,
    "$not": _Subject.negation,
    "$unordered": _Subject.unordered,
    "$length": _Subject.length,
    "$json": _Subject.json,
    "$fn": _Subject.function,
    "$judge": _Subject.judge,
}
