"""A suite made ready to run: its files read, its variables set, and its traffic intercepted."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from replayeval.adapters.adapter import Adapter
from replayeval.core.errors import UsageError, suggestion
from replayeval.core.files import portable_name, read_text
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.models import check_model
from replayeval.runner.loading import environment
from replayeval.runner.loading.endpoints import Endpoints
from replayeval.runner.loading.reference_data import reference_data
from replayeval.runner.loading.user_code import UserCode
from replayeval.runner.options import OFFLINE, Mode, Options
from replayeval.runner.routing.side_traffic import SharedAnswers
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.scrubbing.suite_secrets import (
    Literals,
    aliases_for,
    errors_scrubbed,
    redactor_for,
)
from replayeval.service.description import ServiceDescription, combined
from replayeval.service.file import load_service_file
from replayeval.service.prior import with_prior
from replayeval.service.state import Given
from replayeval.suite.case import Case
from replayeval.suite.catalog import Catalog
from replayeval.suite.planned_case import PlannedCase
from replayeval.suite.planning import Planner
from replayeval.suite.source import SuiteSource, locate, read_suite
from replayeval.suite.suite import Suite, Track
from replayeval.traffic.interception import guard_services, intercept

if TYPE_CHECKING:
    from replayeval.learning.openapi.document import OpenApiDocument

SuiteReference: TypeAlias = Suite | str | Path | None

_DEFAULT_TIMEOUT = 120.0


@dataclass(frozen=True)
class Job:
    """One case, on one track, for one model."""

    project: Project
    planned: PlannedCase
    model: str | None
    """None for an agent that chooses its own."""
    position: int = 0
    recording_advice: Callable[[bool], str] | None = None
    """How to record this case, with the service mocked or not, if not by `replayeval record`."""

    @property
    def case(self) -> Case:
        return self.planned.case

    @property
    def track(self) -> Track:
        return self.project.suite.track(self.planned.track)

    @property
    def other_model(self) -> str | None:
        """The model, unless it is the suite's own."""
        return None if self.model == self.track.model else self.model

    @cached_property
    def cassette_path(self) -> Path:
        """`CASE.yaml`, or `CASE+TRACK@MODEL.yaml` for a track and another model than its own."""
        name = portable_name(self.case.name)
        for mark, variant in (("+", self.planned.track), ("@", self.other_model)):
            if variant:
                name += mark + portable_name(variant)
        path = self.project.source.cassette_folder / f"{name}.yaml"
        renamed = path.with_suffix(".yml")
        if not path.exists() and renamed.exists():
            return renamed
        return path

    @property
    def label(self) -> str:
        variants = filter(None, (self.planned.track, self.other_model))
        return " ".join([self.case.name, *(f"[{variant}]" for variant in variants)])

    @property
    def timeout(self) -> float:
        return self.case.timeout or self.project.suite.timeout or _DEFAULT_TIMEOUT

    @property
    def repeat(self) -> int | None:
        return self.project.options.repeat or self.case.repeat or self.project.suite.repeat


class Project:
    """All that the jobs of one suite share.

    A declared service is known from three sources: what the user `declared`, what its service file
    has learned, and what is `documented` in OpenAPI. `catalog` holds the adapters that follow from
    all three, and is replaced whenever `record` learns more.

    Raises `InvalidFile` for a mistake in the suite, its fixtures or its service files.
    """

    def __init__(self, source: SuiteSource, options: Options) -> None:
        self.source, self.suite, self.options = source, source.suite, options
        self.cancelled = threading.Event()
        self.endpoints = Endpoints(source)
        guard_services(self.endpoints.service_of, self.endpoints.hosts)
        self._documents = {
            name: self._document(name, service.openapi)
            for name, service in self.suite.services.items()
            if service.openapi
        }
        self.declared = {name: self._declared(name) for name in self.suite.services}
        self.documented = {name: self._documented(name) for name in self._documents}
        """By service, what its OpenAPI document says of the declared kinds."""
        self.code = UserCode(source, self.endpoints)
        self._adapter_classes = {name: self._adapter_class(name) for name in self.suite.services}
        self.catalog = self.stored_catalog()
        for name, adapter in self.catalog.adapters.items():
            self.endpoints.keep_headers(name, adapter.headers)
        named = [
            *environment.opaque_variables(self.suite),
            *environment.explicit_values(self.suite),
        ]
        self._variables = {name: os.environ[name] for name in named if name in os.environ}
        self.planner = Planner(source, self.catalog, self._variables)
        self.volatile = [re.compile(pattern) for pattern in self.suite.volatile]
        self.shared_answers = SharedAnswers(source.cassette_folder)

    @cached_property
    def cases(self) -> list[PlannedCase]:
        return self.planner.plan()

    def stored_catalog(self) -> Catalog:
        """Return what is known of the services, as their files stand now."""
        return self.catalog_with({name: self._known(name) for name in self.declared})

    def catalog_with(self, known: Mapping[str, ServiceDescription]) -> Catalog:
        """Return a catalog in which the services that learn have these rules."""
        return Catalog({name: self.new_adapter(name, known.get(name)) for name in self.declared})

    def new_adapter(self, name: str, known: ServiceDescription | None) -> Adapter:
        declared = self.declared[name]
        with self.source.at("services", name):
            service = self.suite.services[name]
            known = with_prior(known or declared, self.documented.get(name, {}))
            return service.make(self._adapter_classes[name], declared, known)

    @cached_property
    def reference_data(self) -> Given:
        """The read-only items that any case was shown. They stand in every case's state."""
        return reference_data(self.catalog, self.source.cassette_folder)

    def planner_for(self, cases: list[Case]) -> Planner:
        """Return a planner for other cases in place of the suite's own."""
        return Planner(self.source.with_cases(cases), self.catalog, self._variables)

    @cached_property
    def scrubber(self) -> Scrubber:
        """The suite's scrubber. It is made late, as importing users' code may load a .env file."""
        endpoints = list(self.endpoints.by_name.values())
        redactor = redactor_for(self.suite, endpoints, self.literals)
        return Scrubber(redactor, aliases_for(self.suite, endpoints))

    @cached_property
    def literals(self) -> Literals:
        """The text of the suite and its fixtures. What stands there is no secret."""
        return Literals(self._written_by_the_user)

    def _written_by_the_user(self) -> Json:
        return [repr(self.suite), *([planned.given, planned.history] for planned in self.cases)]

    def jobs(self) -> list[Job]:
        """Return what the options select, with the code that it needs imported."""
        jobs = []
        for planned in filter(self._is_selected, self.cases):
            self.code.prepare(planned)
            jobs += [Job(self, planned, model) for model in self._models(planned.track)]
        return jobs

    def _models(self, track_name: str | None) -> list[str | None]:
        track, chosen = self.suite.track(track_name), self.options.models
        if not chosen:
            if track.is_builtin and track.model is None:
                cause = (
                    "the suite needs a `model` (such as openai:gpt-5.4-mini), or your own `agent`"
                )
                raise self.source.error((), cause)
            return [track.model]
        if track.agent is not None and not self.code.agents[track_name].takes_model:
            raise UsageError(
                "--model cannot reach your own agent, so every model would get the same result\n"
                "  Give it a parameter `context: replayeval.Context`, and use `context.model`."
            )
        # An own agent may name models as its framework does.
        return list(dict.fromkeys(map(check_model, chosen) if track.is_builtin else chosen))

    def _is_selected(self, planned: PlannedCase) -> bool:
        options, case = self.options, planned.case
        if options.cases and not any(_selects(pattern, case.name) for pattern in options.cases):
            return False
        if options.tags and not any(tag in case.tags for tag in options.tags):
            return False
        return not options.tracks or planned.track in options.tracks

    def _adapter_class(self, name: str) -> type[Adapter]:
        def resolve(reference: object) -> object:
            with self.source.at("services", name, "adapter"):
                return self.code.value(reference)

        with self.source.at("services", name):
            return self.suite.services[name].adapter_class(resolve)

    def _document(self, name: str, file: str) -> OpenApiDocument:
        where, path = ("services", name, "openapi"), self.source.directory / file
        if self.suite.services[name].preset:
            raise self.source.error(where, "`openapi` has no effect, since a preset needs none")
        if not path.is_file():
            raise self.source.error(where, f"there is no file {file}; save the document as one")
        # Few suites name a document, so its reader is imported only where it is used.
        from replayeval.learning.openapi.document import OpenApiDocument

        return OpenApiDocument(path)

    def _declared(self, name: str) -> ServiceDescription:
        """Return what the suite and its `file` declare. Without kinds, those of `openapi` count."""
        service = self.suite.services[name]
        declared = service.declared()
        if service.file is not None:
            declared = combined(declared, load_service_file(self.source.directory / service.file))
        if not declared.resources and (document := self._documents.get(name)):
            from replayeval.learning.openapi.rules import kinds_of

            base_path = self.endpoints.by_name[name].path or document.base_path
            kinds = ServiceDescription.model_validate({"resources": kinds_of(document, base_path)})
            declared = combined(declared, kinds)
        return declared

    def _documented(self, name: str) -> JsonObject:
        from replayeval.learning.openapi.rules import documented

        return documented(self._documents[name], self.declared[name].resources)

    def _known(self, name: str) -> ServiceDescription:
        path = self.source.service_file(name)
        return combined(self.declared[name], load_service_file(path) if path.exists() else None)


def _selects(pattern: str, name: str) -> bool:
    return pattern == name or ("*" in pattern and fnmatchcase(name, pattern))


def check_selection(projects: list[Project], options: Options) -> None:
    """Refuse a name that selects nothing, so that a misspelt case is never skipped in silence."""
    cases = [case for project in projects for case in project.suite.cases]
    tags = sorted({tag for case in cases for tag in case.tags})
    tracks = [track for project in projects for track in project.suite.tracks]
    for noun, wanted, known in (
        ("case", options.cases, [case.name for case in cases]),
        ("tag", options.tags, tags),
        ("track", options.tracks, tracks),
    ):
        for pattern in wanted:
            if not any(_selects(pattern, name) for name in known):
                raise UsageError(f'there is no {noun} "{pattern}"{suggestion(pattern, known)}')


@contextlib.contextmanager
def open_project(
    reference: SuiteReference, mode: Mode = OFFLINE, options: Options | None = None
) -> Iterator[Project]:
    with open_source(reference, mode) as source:
        project = Project(source, options or Options())
        project.planner.plan()  # A mistake in any case stops the command, selected or not.
        yield project


@contextlib.contextmanager
def open_source(
    reference: SuiteReference | SuiteSource, mode: Mode = OFFLINE
) -> Iterator[SuiteSource]:
    """Read a suite, and for the length of the block set its variables and intercept traffic."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(intercept(offline=mode.offline))
        if isinstance(reference, SuiteSource):
            source = reference
        elif isinstance(reference, Suite):
            source = SuiteSource.of(reference)
        else:
            path, variable = locate(reference)
            if variable is not None:  # The suite is Python, and reading it runs the user's code.
                early = environment.stand_ins_for_code(read_text(path), mode)
                stack.enter_context(environment.filled_in(early))
            with errors_scrubbed():
                source = read_suite(path, variable)
        stack.enter_context(errors_scrubbed(source.suite))
        stack.enter_context(environment.filled_in(environment.stand_ins(source.suite, mode)))
        if mode.service_live:
            environment.require_service_variables(source, mode)
        yield source
