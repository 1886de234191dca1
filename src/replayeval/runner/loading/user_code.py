"""A suite's code references, imported once and before any case runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from replayeval.core.errors import InvalidValue
from replayeval.runner.agents.loop import LoopSettings
from replayeval.runner.agents.own_agent import OwnAgent
from replayeval.runner.agents.tools import Toolbox, load_tools
from replayeval.runner.case.workers import settled
from replayeval.runner.loading.endpoints import Endpoints
from replayeval.runner.scrubbing.suite_secrets import errors_scrubbed
from replayeval.scoring.expect import Expect, bind_code
from replayeval.suite import code
from replayeval.suite.planned_case import PlannedCase
from replayeval.suite.source import SuiteSource
from replayeval.traffic.scope import writes_refused


class UserCode:
    """What a suite's `file.py:name` references stand for. Agents and toolboxes are by track."""

    def __init__(self, source: SuiteSource, endpoints: Endpoints) -> None:
        self._source, self._suite, self._endpoints = source, source.suite, endpoints
        self._resolved: dict[str, Any] = {}
        self._prepared: set[str | None] = set()
        self._expects: dict[tuple[int, str | None], list[Expect]] = {}
        self.toolboxes: dict[str | None, Toolbox] = {}
        self.agents: dict[str | None, OwnAgent] = {}
        self.handlers: dict[str, Any] = {}

    def prepare(self, planned: PlannedCase) -> None:
        """Import all that a case needs. Raises `InvalidFile`."""
        if not self._prepared:
            self.prepare_suite()
        if planned.track not in self._prepared:
            self._prepare_agent(planned.track)
            self._prepared.add(planned.track)
        self._prepare_hooks(planned.case, "cases", planned.index)
        bound = []
        for where, expect in planned.expects:
            with self._source.at(*where):
                bound.append(bind_code(expect, self._blocking))
        self._expects[planned.index, planned.track] = bound

    def prepare_suite(self) -> None:
        """Import what every run needs, whoever its agent is. Raises `InvalidFile`."""
        self._prepare_hooks(self._suite)
        for name, service in self._suite.services.items():
            if service.handlers is not None:
                with self._source.at("services", name, "handlers"):
                    self.handlers[name] = self.value(service.handlers)

    def expects(self, planned: PlannedCase) -> list[Expect]:
        """Return each turn's `expect` and then the case's, with their functions imported."""
        return self._expects[planned.index, planned.track]

    def value(self, reference: Any) -> Any:
        """Return what a reference names. Importing it may read from a service, but not write."""
        if not isinstance(reference, str):
            return reference
        if reference not in self._resolved:
            with errors_scrubbed(self._suite), writes_refused(self._endpoints.service_of):
                self._resolved[reference] = code.resolve(reference, self._source.directory)
        return self._resolved[reference]

    def function(self, reference: Any) -> Callable[..., Any]:
        function: Callable[..., Any] = self.value(reference)
        if not callable(function):
            raise InvalidValue(f"{reference} is a {type(function).__name__}, not a function")
        return function

    def _blocking(self, reference: Any) -> Callable[..., Any]:
        """Return a check's function in a form that waits for its result, if it is async."""
        function = self.function(reference)
        return lambda *arguments: settled(function(*arguments))

    def _prepare_hooks(self, owner: Any, *where: str | int) -> None:
        for key in ("setup", "teardown"):
            if (hook := getattr(owner, key)) is not None:
                with self._source.at(*where, key):
                    self.function(hook)

    def _prepare_agent(self, name: str | None) -> None:
        track = self._suite.track(name)

        def place(key: str) -> tuple[str, ...]:
            """Return where a key is written, for errors: on the track, or else on the suite."""
            on_track = name is not None and key in self._suite.tracks[name].model_fields_set
            return ("tracks", str(name), key) if on_track else (key,)

        if track.agent is not None:
            with self._source.at(*place("agent")):
                self.agents[name] = OwnAgent(self.value(track.agent), str(track.agent))
            if track.deps is not None:
                with self._source.at(*place("deps")):
                    self.function(track.deps)
                    if not self.agents[name].takes_deps:
                        cause = "`deps` is for a framework's agent object; a function gets what"
                        raise InvalidValue(f"{cause} it needs from a `replayeval.Context`")
        elif track.is_builtin:
            with self._source.at(*place("params")[:-1]):
                # Making the settings is what checks them.
                LoopSettings(track.model or "openai:any", params=track.params)
            with self._source.at(*place("tools")):
                tools = track.tools
                listed = [*map(self.value, tools)] if isinstance(tools, list) else self.value(tools)
                self.toolboxes[name] = load_tools(listed)
