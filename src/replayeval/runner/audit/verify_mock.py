"""The second half of `verify`: random operations on the mock and on the live service."""

from __future__ import annotations

import string
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.samples import Sample, samples
from replayeval.adapters.scratch import Scratch, scratch_name, scratch_part
from replayeval.adapters.values import Group
from replayeval.core.aliases import reserved_url
from replayeval.core.diff import MISSING, Difference
from replayeval.core.http import Request
from replayeval.core.jsontext import canonical
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.live.audit.shrinking import shortest
from replayeval.live.audit.trial import Trial, TrialResult
from replayeval.live.case import LiveCase
from replayeval.runner.audit.scratch import Scratchpad, Written, meet_reference_data
from replayeval.service.fields import with_value
from replayeval.service.state import EXISTS, ID_OF, Address, Document

_OPERATIONS_PER_TRIAL = 20
_MOST_FINDINGS = 5
_MOST_FIELDS_SHOWN = 6


@dataclass(slots=True)
class Verified:
    """One case, or one service's mock. All text is scrubbed."""

    subject: str
    compared: int = 0
    differences: list[list[str]] = field(default_factory=list)
    """Each is a heading, then its details."""
    gaps: list[str] = field(default_factory=list)
    """Why the comparison is not complete."""
    refusals: Counter[str] = field(default_factory=Counter)
    """The mock's, by reason. A refusal is not a wrong answer."""


class MockCheck:
    def __init__(self, pad: Scratchpad, service: str, written: Written) -> None:
        self._pad, self._service, self._written = pad, service, written
        self._adapter = adapter = pad.session.adapter(service)
        self._scrubber = pad.project.scrubber.for_one_run()
        self._samples: dict[str, Sample] = {}
        if isinstance(adapter, DeclaredAdapter):
            self._samples = samples(adapter, written)
            names = set(self._samples)
        else:
            # Without an address from the suite, there is no telling where a nested kind may go.
            names = {name for name, kind in adapter.kinds.items() if len(kind.keys) == 1}
            names = {address.kind for address, _ in written} or names
        self.kinds = sorted(name for name in names if not adapter.kind_of(Group(name)).read_only)
        """The kinds that are tried."""

    def run(self, requests: int, random: Random) -> Verified:
        verified, seen = Verified(f"mock of {self._service}"), set()
        for kind in self._samples:
            self._pad.check_kind(self._service, self._samples, kind)
        while (remaining := requests - verified.compared - verified.refusals.total()) > 0:
            kind = random.choice(self.kinds)
            seeds = [random.getrandbits(32) for _ in range(_OPERATIONS_PER_TRIAL)]
            result = self._trial(kind, seeds, remaining)
            verified.compared += len(result.requests)
            verified.refusals.update(self._readable(reason) for reason in result.refusals)
            if result.trouble:
                verified.gaps.append(self._readable(result.trouble))
            elif not (result.requests or result.refusals):
                verified.gaps.append(f"the adapter's `exercise` sent no request about {kind}")
            if result.differences and _symptom(kind, result) not in seen:
                seen.add(_symptom(kind, result))
                verified.differences.append(self._shortest(kind, result))
            if max(len(verified.differences), len(verified.gaps)) >= _MOST_FINDINGS:
                break
        return verified

    def _trial(self, kind: str, seeds: list[int], most: int) -> TrialResult:
        project = self._pad.project
        with self._pad.case(self._service) as case:
            mock = project.catalog.adapters[self._service].simulation(
                reserved_url(self._service), {}
            )
            trial = Trial(mock, case, self._scratch(case, kind), self._scrubber)
            return trial.run(seeds, most, project.cancelled.is_set)

    def _scratch(self, case: LiveCase, name: str) -> Scratch:
        """Return unused addresses beside those that the suite uses."""
        kind = self._adapter.kind_of(Group(name))
        used = next((at for at, _ in self._written if at.kind == name), None)
        group = self._adapter.group_of(used) if used else Group(name)
        if self._samples:
            meet_reference_data(case, self._samples)  # Its scratch items bring their own parents.
        else:
            case.meet_definitions(name)
            for parent in self._adapter.ancestors(group):
                case.seed(parent, EXISTS, implied=True)
        if kind.slashes:
            group = group._replace(prefix=f"{group.prefix}{scratch_name()}/")
            addresses = [group.item(key) for key in "abc"]
        else:
            stem = scratch_name()
            addresses = [group.item(f"{stem}-{key}") for key in "abc"]
        kinds = {name, *self.kinds}
        fields = {each: self._fields_of(each) for each in kinds}
        return Scratch(addresses, fields, group, dict, self._written)

    def _fields_of(self, kind: str) -> list[Document]:
        found: dict[str, Document] = {}
        example = self._adapter.kind_of(Group(kind)).example
        for address, document in self._written:
            if address.kind == kind and document:
                fields = {**example, **self._settings(address, document)}
                if not PLACEHOLDER.search(text := canonical(fields)) and ID_OF not in text:
                    found[text] = fields
        return list(found.values()) or [example]

    def _settings(self, address: Address, document: Document) -> Document:
        fields = self._adapter.without_generated(address, document)
        for name in self._adapter.kind_of(address).naming_fields:
            fields = with_value(fields, name, MISSING)
        return fields

    def _shortest(self, kind: str, result: TrialResult) -> list[str]:
        symptom, most = _symptom(kind, result), len(result.requests) + len(result.refusals)

        def still_shows(seeds: list[int]) -> bool:
            nonlocal result
            again = self._trial(kind, seeds, 2 * most)
            if shows := bool(again.differences) and _symptom(kind, again) == symptom:
                result = again
            return shows

        shortest(result.seeds, still_shows)
        *lead, last = map(_spelled, result.requests)
        lines = [
            last,
            *field_lines(result.differences, "mock"),
            *(f"after {each}" for each in lead),
        ]
        return self._readable("\0".join(lines)).split("\0")

    def _readable(self, text: str) -> str:
        """Return scrubbed text, with a, b and c in place of random names."""
        letters = iter(string.ascii_lowercase)
        while (name := scratch_part(text)) and (letter := next(letters, "")):
            text = text.replace(f"{name}-", "").replace(name, letter)
        return self._scrubber.text(text)


def _symptom(kind: str, result: TrialResult) -> tuple[str, str, str]:
    """What makes two differences the same one: the request's method, and the first field."""
    name = str(result.differences[0].path[-1])
    return result.requests[-1].method, kind, "" if "/" in name or name.isdecimal() else name


def _spelled(request: Request) -> str:
    return f"{request} {request.body.decode('utf-8', 'replace')}".strip()


def field_lines(differences: list[Difference], expected: str) -> list[str]:
    lines = [each.describe(expected, "live") for each in differences[:_MOST_FIELDS_SHOWN]]
    more = len(differences) - len(lines)
    return lines + [f"and {more} more"] * bool(more)
