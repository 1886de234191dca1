"""From declared cases to ones that stand alone: `after`, `history` and `given` worked out."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject
from replayeval.scoring.expect import Expect
from replayeval.scoring.matchers import concrete, must_be_absent
from replayeval.service.state import Given
from replayeval.suite import messages
from replayeval.suite.case import Case
from replayeval.suite.catalog import Catalog
from replayeval.suite.fixtures import Fixtures
from replayeval.suite.seeding import seeding_order, stacked
from replayeval.suite.source import SuiteSource
from replayeval.suite.variables import expanded


@dataclass(frozen=True, slots=True)
class PlannedCase:
    case: Case
    index: int
    track: str | None
    messages: list[JsonObject]
    given: Given
    """As declared: a parent that is only implied is not in it."""

    @property
    def expect(self) -> Expect:
        return self.case.expect_on(self.track)

    @property
    def expect_path(self) -> tuple[str | int, ...]:
        on_track = ("tracks", self.track) if self.track in self.case.tracks else ()
        return ("cases", self.index, *on_track, "expect")


class Planner:
    """Plans the cases of one suite. Raises `InvalidFile` for a mistake in any of its files."""

    def __init__(self, source: SuiteSource, catalog: Catalog, variables: Mapping[str, str]) -> None:
        """`variables` are those that `${NAME}` may bring into a `given`."""
        self._source, self._catalog, self._variables = source, catalog, variables
        self.fixtures = Fixtures(source.directory / "fixtures", catalog)
        self._cases = source.suite.cases
        self._index: dict[str, int] = {}
        self._planned: dict[tuple[int, str | None], PlannedCase] = {}
        for index, case in enumerate(self._cases):
            if self._index.setdefault(case.name, index) != index:
                raise source.error(("cases", index, "name"), f'a second case named "{case.name}"')

    def plan(self) -> list[PlannedCase]:
        tracks: list[str | None] = (
            [*self._source.suite.tracks] if self._source.suite.tracks else [None]
        )
        return [self.plan_case(i, track) for i in range(len(self._cases)) for track in tracks]

    def plan_alone(self, case: Case) -> PlannedCase:
        """Plan the state of a case that is not in the suite. Raises `InvalidValue`."""
        self._check_names(case)
        layers = map(self._with_variables, self.fixtures.given(case.given, ("given",)))
        given = stacked(self._catalog, *layers)
        seeding_order(self._catalog, given)
        return PlannedCase(case, -1, None, [], given)

    def plan_case(self, index: int, track: str | None) -> PlannedCase:
        chain = [index]
        while (chain[-1], track) not in self._planned and (earlier := self._earlier(chain)) >= 0:
            chain.append(earlier)
        planned = None
        for link in reversed(chain):
            if (link, track) not in self._planned:
                self._planned[link, track] = self._continue(planned, link, track)
            planned = self._planned[link, track]
        return self._planned[index, track]

    def _earlier(self, chain: list[int]) -> int:
        """Return the index of the case that the chain's last one continues, or -1."""
        where, name = ("cases", chain[-1], "after"), self._cases[chain[-1]].after
        if name is None:
            return -1
        if name not in self._index:
            raise self._source.error(where, f'unknown case "{name}"{suggestion(name, self._index)}')
        if (index := self._index[name]) in chain:
            names = [self._cases[link].name for link in [*chain[chain.index(index) :], index]]
            raise self._source.error(
                where, f"cases follow each other in a cycle: {' -> '.join(names)}"
            )
        return index

    def _continue(self, earlier: PlannedCase | None, index: int, track: str | None) -> PlannedCase:
        case = self._cases[index]
        history, layers = case.history, []
        if earlier:
            with self._inheriting(earlier, case):
                layers = [self._state_after(earlier)]
                if history is None:
                    history = _history_after(earlier)
        with self._source.at("cases", index):
            self._check_names(case)
            layers += map(self._with_variables, self.fixtures.given(case.given, ("given",)))
        given = stacked(self._catalog, *layers)
        with self._source.at("cases", index, "given"):
            seeding_order(self._catalog, given)
        asked = [] if case.user is None else [{"role": "user", "content": case.user}]
        planned = PlannedCase(case, index, track, [*(history or ()), *asked], given)
        with self._source.at(*planned.expect_path):
            self._check_addresses(planned.expect)
        return planned

    def _with_variables(self, given: Given) -> Given:
        return expanded(given, self._variables, only=self._variables)  # type: ignore[no-any-return]

    def _state_after(self, earlier: PlannedCase) -> Given:
        patterns = earlier.expect.resources
        expected = {at: _concrete(value, "state", str(at)) for at, value in patterns.items()}
        state = stacked(self._catalog, earlier.given, expected)
        return {at: _without_absent(value, patterns.get(at)) for at, value in state.items()}

    @contextlib.contextmanager
    def _inheriting(self, earlier: PlannedCase, case: Case) -> Iterator[None]:
        try:
            yield
        except InvalidValue as error:
            cause = (
                f'"{case.name}" comes after "{earlier.case.name}" and inherits this: {error.cause}'
            )
            raise self._source.error((*earlier.expect_path, *error.where), cause) from None

    def _check_names(self, case: Case) -> None:
        suite = self._source.suite
        for track in case.tracks:
            _require("track", track, suite.tracks, "tracks", track)
        for number, fault in enumerate(case.faults):
            if fault.service is not None:
                _require("service", fault.service, suite.services, "faults", number, "service")
        self._catalog.check_ids(case.history, ("history",))

    def _check_addresses(self, expect: Expect) -> None:
        for where, address in expect.addresses():
            self._catalog.address(str(address), where)
        for number, call in enumerate(expect.calls or ()):
            self._catalog.check_ids(call.result, ("calls", number, "result"))


def _require(noun: str, name: str, valid: Collection[str], *where: str | int) -> None:
    if name not in valid:
        raise InvalidValue(f'unknown {noun} "{name}"{suggestion(name, valid)}', where)


def _history_after(earlier: PlannedCase) -> list[JsonObject]:
    history = list(earlier.messages)
    for number, call in enumerate(earlier.expect.calls or ()):
        id = call.id or messages.next_call_id(history)
        args = _concrete(call.args, "calls", number, "args")
        part = next((key for key in ("result", "returns") if key in call.model_fields_set), None)
        result = _concrete(getattr(call, part), "calls", number, part) if part else "ok"
        history += [messages.tool_call(id, call.name, args), messages.tool_result(id, result)]
    if earlier.expect.reply is not None:
        history.append({"role": "assistant", "content": _concrete(earlier.expect.reply, "reply")})
    return history


def _concrete(value: Json, *where: str | int) -> Json:
    try:
        return concrete(value)
    except InvalidValue as error:
        raise InvalidValue(error.cause, (*where, *error.where)) from None


def _without_absent(value: Json, pattern: Json) -> Json:
    """Drop the fields that the earlier case was given, and expects to be gone."""
    if not isinstance(value, dict) or not isinstance(pattern, dict):
        return value
    return {
        name: _without_absent(item, pattern.get(name))
        for name, item in value.items()
        if not must_be_absent(pattern.get(name))
    }
