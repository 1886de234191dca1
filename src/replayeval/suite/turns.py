"""The user's side of a conversation: turns that are scripted, and a user who is simulated."""

from __future__ import annotations

from typing import Any

from pydantic import Field, PositiveInt, field_validator, model_validator

from replayeval.core.validation import StrictModel
from replayeval.providers.models import check_model
from replayeval.scoring.expect import Expect
from replayeval.suite.service import Text, Texts


class ExpectOnTrack(StrictModel):
    expect: Expect


class Expecting(StrictModel):
    """A case or one of its turns. Either may expect something else on each track."""

    expect: Expect = Field(default_factory=Expect)
    tracks: dict[str, ExpectOnTrack] = Field(
        default_factory=dict, description="What differs on a track."
    )

    def expect_on(self, track: str | None) -> Expect:
        return self.tracks[track].expect if track in self.tracks else self.expect

    def expect_path(self, track: str | None) -> tuple[str, ...]:
        """Return the keys that lead to `expect_on(track)`."""
        return ("tracks", track, "expect") if track in self.tracks else ("expect",)


class ScriptedTurn(Expecting):
    """One message from the user, and what is expected of the agent's answer to it."""

    user: Text | list[dict[str, Any]] = Field(description="The user's message.")

    @model_validator(mode="before")
    @classmethod
    def _from_message(cls, data: Any) -> Any:
        return {"user": data} if isinstance(data, str | int | float) else data


class SimulatedUserSettings(StrictModel):
    """A model plays the user until the goal is reached."""

    goal: Text = Field(min_length=1, description="What the user wants to have done.")
    knows: Texts = Field([], description="The only facts that the user may state.")
    persona: Text = Field("", description="How the user writes and behaves.")
    model: str | None = Field(None, description="By default the suite's `judge`, else its `model`.")
    max_turns: PositiveInt = Field(8, description="Messages that the simulated user may send.")

    @model_validator(mode="before")
    @classmethod
    def _from_goal(cls, data: Any) -> Any:
        return {"goal": data} if isinstance(data, str) else data

    @field_validator("model")
    @classmethod
    def _names_a_provider(cls, model: str | None) -> str | None:
        return model and check_model(model)
