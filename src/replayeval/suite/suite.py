"""A suite as its author declares it."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from pydantic import Field, PositiveInt, PrivateAttr, field_validator, model_validator

from replayeval.core.diff import show
from replayeval.core.errors import InvalidValue
from replayeval.core.validation import StrictModel
from replayeval.providers.models import check_model
from replayeval.suite.case import Case, CaseSettings, Code
from replayeval.suite.service import Service, Text, Texts

SUITE_FORMAT = 1


class Track(StrictModel):
    """Who answers the user: the built-in loop, a Python callable, or a process."""

    model: str | None = Field(
        None, description="openai:NAME, openai-responses:NAME, anthropic:NAME"
    )
    system: str | None = None
    tools: Any = Field(None, description="A code reference, JSON schemas, or MCP servers.")
    params: dict[str, Any] = Field({}, description="Further fields for each model request.")
    max_steps: PositiveInt = Field(20, description="Model calls that the built-in loop may make.")
    agent: Any = Field(None, description="A code reference to your own agent.")
    deps: Code | None = Field(None, description="Makes the agent's dependencies from the context.")
    command: str | list[Text] | None = Field(None, description="An agent in any language.")

    @field_validator("model")
    @classmethod
    def _names_a_provider(cls, model: str | None) -> str | None:
        return model and check_model(model)

    @model_validator(mode="after")
    def _has_one_agent(self) -> Track:
        loop = [key for key in ("model", "system", "tools", "params") if getattr(self, key)]
        own = [key for key in ("agent", "command") if getattr(self, key) is not None]
        if own and len(keys := own + loop[:1]) > 1:
            cause = f"`{keys[0]}` stands in place of `{keys[1]}`; keep one of the two"
            raise InvalidValue(cause, (keys[1],))
        if self.deps is not None and self.agent is None:
            raise InvalidValue("`deps` needs `agent` beside it", ("deps",))
        return self

    @property
    def is_builtin(self) -> bool:
        return self.agent is None and self.command is None

    def over(self, base: Track) -> Track:
        """Return this track with what it leaves open taken from `base`."""
        own = {key: getattr(self, key) for key in self.model_fields_set}
        if not self.is_builtin or (own and not base.is_builtin):
            return self
        inherited = {key: getattr(base, key) for key in Track.model_fields}
        return Track.model_construct(**{**inherited, **own})


class Suite(Track, CaseSettings):
    """Cases, the agent that they evaluate, and the services that its tools call.

    Takes the same keys as a suite file. Paths are relative to the file that builds it.
    """

    format: Literal[1] = 1
    name: Text = Field(min_length=1)
    description: str = ""
    services: dict[str, Service] = {}
    cases: list[Case] = []
    tracks: dict[str, Track] = Field({}, description="Other prompts or tools for the same cases.")
    judge: str | None = Field(None, description="The model for $judge; by default `model`.")
    env: Texts = Field([], description="Further variables to set offline: NAME or NAME=value.")
    ignore: Texts = Field([], description="Hosts or URLs (globs) to leave out, such as telemetry.")
    volatile: Texts = Field([], description="Regular expressions for text that varies by run.")
    read_only: Texts = Field([], description="Tools whose extra calls never fail a case.")

    _path: Path = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and re.match(r"(pydantic|replayeval)\b", frame.f_globals.get("__name__", "")):
            frame = frame.f_back
        self._path = Path(frame.f_globals.get("__file__", "suite.py") if frame else "").absolute()

    @field_validator("judge")
    @classmethod
    def _judge_names_a_provider(cls, model: str | None) -> str | None:
        return model and check_model(model)

    @field_validator("volatile")
    @classmethod
    def _compile(cls, patterns: list[str]) -> list[str]:
        for index, pattern in enumerate(patterns):
            try:
                matches_nothing = re.fullmatch(pattern, "")
            except re.error as error:
                raise InvalidValue(f"not a regular expression: {error}", (index,)) from None
            if matches_nothing:
                raise InvalidValue("a volatile pattern must not match empty text", (index,))
        return patterns

    @field_validator("env")
    @classmethod
    def _can_be_set(cls, entries: list[str]) -> list[str]:
        for index, entry in enumerate(entries):
            if not re.match(r"[\w.-]+(=|\Z)", entry) or re.search("[\0\ud800-\udfff]", entry):
                raise InvalidValue(f"env takes NAME or NAME=value, not {show(entry)}", (index,))
        return entries

    @field_validator("services")
    @classmethod
    def _have_plain_names(cls, services: dict[str, Service]) -> dict[str, Service]:
        for name in services:
            if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,49}", name):
                cause = f'the service name "{name}" may hold only letters, digits, - and _'
                raise InvalidValue(cause, (name,))
        return services

    def model_for_user(self, case: Case, track: str | None) -> str | None:
        """Return the model that plays a case's simulated user. `--model` never changes it."""
        if case.simulate is None:
            return None
        return case.simulate.model or self.judge or self.track(track).model

    def track(self, name: str | None) -> Track:
        return self if name is None else self.tracks[name].over(self)
