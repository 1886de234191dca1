"""From declared cases to ones that stand alone: `after`, `history` and `given` worked out.

A case's start state is a stack of layers: first what the case that it comes `after` was given
and expects, and then its own `given`. If `create` expects `configs/billing: {timeout: 30}`, and
`update` has `after: create` and is given `configs/billing: {retries: 2}`, then `update` starts
with both fields set.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.scoring.expect import Expect
from replayeval.service.state import Given
from replayeval.suite.case import Case
from replayeval.suite.catalog import Catalog
from replayeval.suite.fixtures import Fixtures
from replayeval.suite.inheriting import history_after, state_after
from replayeval.suite.planned_case import PlannedCase
from replayeval.suite.seeding import seeding_order, stacked
from replayeval.suite.source import SuiteSource
from replayeval.suite.variables import expanded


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
        """Return every case, once for each track."""
        tracks: list[str | None] = (
            [*self._source.suite.tracks] if self._source.suite.tracks else [None]
        )
        planned = []
        for index in range(len(self._cases)):
            for track in tracks:
                planned.append(self.plan_case(index, track))
        return planned

    def plan_alone(self, case: Case) -> PlannedCase:
        """Plan the state of a case that is not in the suite. Raises `InvalidValue`."""
        self._check_names(case)
        layers = map(self._with_variables, self.fixtures.given(case.given, ("given",)))
        given = stacked(self._catalog, *layers)
        seeding_order(self._catalog, given)
        return PlannedCase(case, -1, None, [], given, self._source.suite.inputs | case.inputs)

    def plan_case(self, index: int, track: str | None) -> PlannedCase:
        """Plan a case, after planning the cases that it follows, from the earliest on."""
        chain = [index]
        while (chain[-1], track) not in self._planned:
            earlier = self._earlier(chain)
            if earlier < 0:
                break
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
        """Plan one case on top of the planned case that it follows, if there is one."""
        case = self._cases[index]
        history, layers = case.history, []
        if earlier:
            try:
                layers = [state_after(earlier, self._catalog)]
                history = history_after(earlier) if history is None else history
            except InvalidValue as error:
                cause = f'"{case.name}" comes after "{earlier.case.name}" and inherits this: '
                raise self._source.error(error.where, cause + error.cause) from None
        with self._source.at("cases", index):
            self._check_names(case)
            layers += map(self._with_variables, self.fixtures.given(case.given, ("given",)))
        given = stacked(self._catalog, *layers)
        with self._source.at("cases", index, "given"):
            seeding_order(self._catalog, given)
        inputs = (earlier or self._source.suite).inputs | case.inputs
        planned = PlannedCase(case, index, track, list(history or ()), given, inputs)
        for where, expect in planned.expects:
            with self._source.at(*where):
                self._check_addresses(expect)
        if case.simulate and not self._source.suite.model_for_user(case, track):
            cause = "the simulated user needs a model"
            hint = "Add `model: openai:NAME` under `simulate`, or `judge` to the suite."
            raise self._source.error(("cases", index, "simulate"), cause, hint)
        return planned

    def _with_variables(self, given: Given) -> Given:
        return expanded(given, self._variables, only=self._variables)  # type: ignore[no-any-return]

    def _check_names(self, case: Case) -> None:
        suite = self._source.suite
        for track in case.tracks:
            _require("track", track, suite.tracks, "tracks", track)
        for number, turn in enumerate(case.turns or ()):
            for track in turn.tracks:
                _require("track", track, suite.tracks, "turns", number, "tracks", track)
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
