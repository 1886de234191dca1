"""A case as its author declares it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

from pydantic import Field, PositiveInt, WithJsonSchema, field_validator, model_validator

from replayeval.core.diff import as_found
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.validation import StrictModel
from replayeval.scoring.expect import Rubric
from replayeval.scoring.statistics import PassRule
from replayeval.suite.fault import Fault
from replayeval.suite.service import Text, Texts
from replayeval.suite.turns import Expecting, ScriptedTurn, SimulatedUserSettings

Code = Annotated[
    str | Callable[..., Any],
    WithJsonSchema({"type": "string", "description": "file.py:name or package.module:name"}),
]

_ROLES = ("system", "developer", "user", "assistant", "tool")


class CaseSettings(StrictModel):
    """What a suite sets for all its cases, and a case for itself."""

    setup: Code | None = Field(None, description="Runs before the agent, after seeding.")
    teardown: Code | None = Field(None, description="Runs last, whatever happened.")
    timeout: float | None = Field(None, gt=0, le=86_400, description="Seconds; 120 by default.")
    repeat: PositiveInt | None = Field(None, description="Runs to record and require.")
    pass_rule: PassRule | None = Field(None, description="How several runs decide; all by default.")
    rubric: Rubric | None = Field(None, description="Thresholds that turn on partial credit.")
    inputs: dict[str, Any] = Field({}, description="For your code, as `context.inputs`.")


class Dataset(StrictModel):
    """The rows of `for_each`, and the case that they fill in."""

    rows: str | list[Any]
    """A file's name, or the rows themselves."""
    template: dict[str, Any]
    """The case as it was written. It is validated for each row, once its slots are filled."""


_DATASET_SCHEMA = {
    "description": "Rows, or a JSON, JSONL or YAML file of them. Each fills the case's {{slots}}.",
    "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}],
}


class Case(CaseSettings, Expecting):
    """What the user says, the state that the agent meets, and what is expected of it."""

    name: Text = Field(min_length=1)
    user: Text | list[dict[str, Any]] | None = Field(None, description="The user's message.")
    turns: list[ScriptedTurn] | None = Field(None, description="Messages, in place of `user`.")
    simulate: SimulatedUserSettings | None = Field(
        None, description="A model plays the user from here on."
    )
    after: Text | None = Field(None, description="The case whose conversation this continues.")
    history: list[dict[str, Any]] | None = Field(
        None, description="Earlier messages, in Chat Completions style."
    )
    given: Any = Field(None, description="A fixture's name, addresses with their state, or a list.")
    faults: list[Fault] = Field(default_factory=list)
    for_each: Annotated[Dataset | None, WithJsonSchema(_DATASET_SCHEMA)] = None
    description: str = ""
    tags: Texts = Field(default_factory=list)
    metadata: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _sets_a_template_aside(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "for_each" not in data:
            return data
        template = dict(data)
        rows = template.pop("for_each")
        if isinstance(rows, str | os.PathLike) and rows:
            rows = os.fspath(rows)
        elif isinstance(rows, Iterable) and not isinstance(rows, Mapping | str):
            rows = list(rows)
        else:
            cause = f"for_each takes a list of rows, or a file's name, not {as_found(rows)}"
            raise InvalidValue(cause, ("for_each",))
        name = {"name": data["name"]} if "name" in data else {}
        return {**name, "user": "", "for_each": Dataset(rows=rows, template=template)}

    @field_validator("history")
    @classmethod
    def _holds_messages(cls, history: list[dict[str, Any]] | None) -> list[dict[str, Any]] | None:
        for index, message in enumerate(history or ()):
            if (role := message.get("role")) not in _ROLES:
                problem = f'unknown role "{role}"' if role else "a message needs a role"
                raise InvalidValue(problem + suggestion(str(role or ""), _ROLES), (index, "role"))
            if role == "tool" and "tool_call_id" not in message:
                raise InvalidValue("a tool message needs its tool_call_id", (index,))
            calls = message.get("tool_calls") or []
            if not isinstance(calls, list) or not all(map(_is_tool_call, calls)):
                cause = "tool_calls must read like [{id: ID, function: {name: N, arguments: A}}]"
                raise InvalidValue(cause, (index, "tool_calls"))
        return history

    @model_validator(mode="after")
    def _says_something(self) -> Case:
        if self.turns == []:
            raise InvalidValue("`turns` is empty; list the user's messages under it", ("turns",))
        if self.user is not None and self.turns:
            cause = "`turns` stands in place of `user`; make that message the first turn"
            raise InvalidValue(cause, ("user",))
        if self.user is None and not (self.history or self.turns or self.simulate):
            raise InvalidValue(f'case "{self.name}" needs `user`, the message for the agent')
        return self


def _is_tool_call(call: Any) -> bool:
    function = call.get("function") if isinstance(call, dict) and "id" in call else None
    return isinstance(function, dict) and "name" in function
