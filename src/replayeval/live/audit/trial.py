"""One sequence of steps, sent to a fresh mock and to the live service, and compared."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from replayeval.core.diff import Difference
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.jsontext import Json
from replayeval.live.audit.comparison import Comparison
from replayeval.live.audit.steps import Actor, Step
from replayeval.live.audit.translation import Translation
from replayeval.live.bodies import json_in, next_pages, read_page
from replayeval.live.case import LiveCase
from replayeval.live.errors import Refusal
from replayeval.live.wire import is_transient
from replayeval.service.description import ServiceDescription
from replayeval.service.mock import Mock
from replayeval.service.state import Answer, State


class Scrubbing(Protocol):
    def response(self, response: Response | NoResponse) -> Response | NoResponse: ...
    def value(self, value: Json) -> Json: ...


@dataclass(slots=True)
class Outcome:
    steps: list[Step] = field(default_factory=list)
    """Those that both sides answered. Any difference is in the last."""
    requests: list[Request] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Why the mock would not answer a step, which was then not sent live either."""
    trouble: str = ""
    """Why the sequence was cut short, other than a difference."""


class Trial:
    def __init__(
        self, description: ServiceDescription, base_url: str, case: LiveCase, scrub: Scrubbing
    ) -> None:
        self._mock, self._case, self._scrub = Mock(description, base_url), case, scrub
        self._translation = Translation(description)
        self._comparison = Comparison(self._translation)
        self._routes = self._translation.routes
        self._actor = Actor(self._routes, description.resources)

    def run(self, steps: Sequence[Step], stopped: Callable[[], bool]) -> Outcome:
        outcome = Outcome()
        for step in steps:
            if outcome.differences or outcome.trouble or stopped():
                break
            if request := self._actor.request(step):
                self._take(step, request, outcome)
        return outcome

    def readable(self, text: str) -> str:
        """Return text with short names in place of the random ones."""
        for role, name in self._actor.names.items():
            text = text.replace(name, role.strip("<>"))
        return text

    def _take(self, step: Step, request: Request, outcome: Outcome) -> None:
        try:
            translated = self._translation.request(request, expects_missing=True)
        except Refusal:
            return  # Its item is gone, and live its id now belongs to another.
        expected = self._mock.answer(request)
        if expected.source == "unknown":
            outcome.refusals.append(expected.reason.removeprefix(f"{request}: "))
            return
        self._actor.note(request, expected)
        live = self._case.answer(translated, own=True)
        if live.source != "live":
            outcome.trouble = f"{request}: {live.reason}"
        elif is_transient(live.response) and not is_transient(expected.response):
            status = getattr(live.response, "status", "nothing")
            outcome.trouble = f"{request}: the live service answered {status}"
        else:
            outcome.steps.append(step)
            outcome.requests.append(request)
            outcome.differences = self._compared(step, request, expected, live)

    def _compared(
        self, step: Step, request: Request, expected: Answer, live: Answer
    ) -> list[Difference]:
        self._translation.pair(expected.changes, live.changes)
        old, new = (self._scrub.response(each.response) for each in (expected, live))
        if step.action == "LIST" and isinstance(old, Response) and isinstance(new, Response):
            old, new = self._only_our_rows(step, request, old, new)
        if found := self._comparison.responses(old, new).differences:
            return found
        mocked, real = map(self._scrubbed, (self._mock.snapshot(), self._case.snapshot()))
        paired = {
            self._translation.counterpart(address) for address in (*mocked, *expected.changes)
        }
        unforeseen = [address for address in live.changes if address not in paired]
        addresses = dict.fromkeys([*mocked, *expected.changes, *unforeseen])
        return self._comparison.states(mocked, real, addresses)

    def _scrubbed(self, state: State) -> State:
        return {address: self._scrub.value(document) for address, document in state.items()}

    def _only_our_rows(
        self, step: Step, request: Request, expected: Response, live: Response
    ) -> tuple[Response, Response]:
        """The live list also holds other people's items, which shift its pages and counts."""
        layout = self._routes[step.address.kind]
        theirs = {layout.id_in(d) for a, d in self._case.found.items() if a.kind == layout.name}
        old, new = (read_page(layout, json_in(each)) for each in (expected, live))
        if not (old and new and live.ok and expected.ok and theirs):
            return expected, live
        paged = next_pages(request.url, live, len(new.items), 1)
        ours = [row for row in new.items if layout.id_in(row) not in theirs]
        return (
            Response.of_json(expected.status, {"rows": [] if paged else old.items}),
            Response.of_json(live.status, {"rows": [] if paged else ours}),
        )
