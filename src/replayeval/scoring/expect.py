"""What a case expects, and the rubric that allows partial credit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, StrictBool, field_validator, model_validator

from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.validation import StrictModel
from replayeval.scoring.functions import NamedFunction
from replayeval.scoring.matchers import (
    MATCHERS,
    checked,
    described,
    function_name,
    is_matcher,
    matchers_in,
    with_functions,
)
from replayeval.service.state import ABSENT, EXISTS, ID_OF, Address

WRITES = "writes"

_Name: TypeAlias = Annotated[str, Field(min_length=1)]
_Limit: TypeAlias = Annotated[int, Field(ge=0, strict=True)]
_Amount: TypeAlias = Annotated[float, Field(ge=0, strict=True, allow_inf_nan=False)]
_Share: TypeAlias = Annotated[float, Field(gt=0, le=1, strict=True)]


class Rubric(StrictModel):
    """Lets a run pass on its score, where without one every check must pass."""

    fail_threshold: _Share = 0.8
    warn_threshold: _Share = 0.9
    fail_on_missing_call: StrictBool = True
    """An expected call that was never made fails the run whatever the score."""

    @model_validator(mode="after")
    def _warns_above_failing(self) -> Self:
        if "warn_threshold" in self.model_fields_set and self.warn_threshold < self.fail_threshold:
            raise InvalidValue("warn_threshold is below fail_threshold", ("warn_threshold",))
        return self


class ExpectedCall(StrictModel):
    name: _Name
    args: dict[str, Any] = Field(default_factory=dict)
    result: Any = None
    """What later cases are told that the tool returned. Never checked."""
    returns: Any = None
    """A pattern for what the tool returned. It counts only if it is set: null is a pattern."""
    id: str | None = None
    """The call's id in later cases' history. Never checked."""
    weight: Annotated[float, Field(gt=0, le=1e6, strict=True)] = 1.0

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data

    @field_validator("args")
    @classmethod
    def _check_args(cls, args: dict[str, Any]) -> Any:
        return checked(args, weights_at=1)

    @field_validator("returns")
    @classmethod
    def _check_returns(cls, returns: Any) -> Any:
        return checked(returns, weights_at=0)

    @property
    def checks_returns(self) -> bool:
        return "returns" in self.model_fields_set


class Check(StrictModel):
    """A Python function or a model that judges the whole run."""

    fn: Any = None
    """A function, or `file.py:name`."""
    judge: _Name | None = None
    """A statement about the run for a model to test."""
    model: _Name | None = None
    name: _Name | None = None
    threshold: _Share = 1.0
    """The least score that passes, for a function that returns a number."""
    weight: Annotated[float, Field(ge=0, le=1e6, strict=True)] = 1.0

    @model_validator(mode="before")
    @classmethod
    def _from_function(cls, data: Any) -> Any:
        return {"fn": data} if isinstance(data, str) or callable(data) else data

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.fn is None) == (self.judge is None):
            raise InvalidValue('a check needs either "fn" or "judge"')
        if self.judge is None and not (callable(self.fn) or isinstance(self.fn, str)):
            raise InvalidValue("fn needs a function, as file.py:name", ("fn",))
        if self.judge is None and self.model is not None:
            raise InvalidValue('"model" goes with "judge"', ("model",))
        return self


class Confirm(StrictModel):
    """The agent may act only in a turn in which the user's message matches."""

    before: list[_Name] = Field(
        [WRITES], min_length=1, description="writes, or tools' names with * as a wildcard."
    )
    user: Any = Field(description="Text or a matcher for a message that gives consent.")

    @field_validator("before", mode="before")
    @classmethod
    def _from_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("user")
    @classmethod
    def _check_user(cls, user: Any) -> Any:
        if user is None:
            raise InvalidValue('user needs text or a matcher, such as {$regex: "^Yes"}')
        return _checked_text("user", user)

    @property
    def tools(self) -> list[str]:
        return [name for name in self.before if name != WRITES]


class Expect(StrictModel):
    calls: list[ExpectedCall] | None = None
    order: Literal["any", "in_order", "strict"] = "any"
    extra_calls: Literal["reads", "any", "none"] | None = None
    """Which unlisted calls are free. By default reads, and none under `calls: []` or `strict`."""
    forbidden: list[_Name] = Field(default_factory=list)
    """Tools that must not be called; `*` is a wildcard."""
    state: dict[str, Any] | None = None
    may_change: list[_Name] = Field(default_factory=list)
    """Addresses, or `address.field`, that may change unchecked; `*` is a wildcard."""
    reply: Any = None
    output: Any = None
    """A pattern for the data that the agent returns. It counts if it is set, even to null."""
    confirm: Confirm | None = None
    checks: list[Check] = Field(default_factory=list)
    max_calls: _Limit | None = None
    max_model_calls: _Limit | None = None
    max_tokens: _Limit | None = None
    max_cost: _Amount | None = None
    """The most that the agent's model calls may cost, in US dollars."""
    max_seconds: _Amount | None = None
    """The most time that the live model may take over the agent's calls."""

    @field_validator("calls", "state", mode="before")
    @classmethod
    def _is_not_left_blank(cls, value: Any) -> Any:
        if value is None:
            raise InvalidValue("this has no value; write calls: [] or state: {} to allow nothing")
        return value

    @field_validator("confirm", mode="before")
    @classmethod
    def _says_what_consent_is(cls, confirm: Any) -> Any:
        if not isinstance(confirm, dict | Confirm):
            raise InvalidValue('confirm must read like {before: writes, user: {$regex: "^Yes"}}')
        return confirm

    @field_validator("forbidden", "may_change", "checks", mode="before")
    @classmethod
    def _from_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) or callable(value) else value

    @field_validator("state")
    @classmethod
    def _check_state(cls, state: dict[str, Any]) -> dict[str, Any]:
        resources = {}
        for text, declared in state.items():
            try:
                address = str(Address.parse(text))
            except InvalidValue as error:
                raise InvalidValue(error.cause, (text,)) from None
            if address in resources:
                raise InvalidValue(f"{address} is listed twice", (text,))
            resources[address] = _checked_resource(declared, text)
        return resources

    @field_validator("reply")
    @classmethod
    def _check_reply(cls, reply: Any) -> Any:
        return _checked_text("reply", reply)

    @field_validator("output")
    @classmethod
    def _check_output(cls, output: Any) -> Any:
        return checked(output, weights_at=0)

    @model_validator(mode="after")
    def _options_have_an_effect(self) -> Self:
        for option in ("order", "extra_calls"):
            if self.calls is None and option in self.model_fields_set:
                raise InvalidValue(f'"{option}" needs "calls" beside it', (option,))
        if self.calls == [] and self.extra_calls == "any":
            raise InvalidValue("calls: [] with extra_calls: any checks nothing", ("extra_calls",))
        return self

    @cached_property
    def resources(self) -> dict[Address, Json]:
        """`state` by address."""
        return {Address.parse(text): declared for text, declared in (self.state or {}).items()}

    @property
    def checks_state(self) -> bool:
        return self.state is not None or bool(self.may_change)

    @property
    def checks_output(self) -> bool:
        return "output" in self.model_fields_set

    @property
    def limits_usage(self) -> bool:
        """Whether tokens, cost or time can decide the verdict."""
        limits = (self.max_tokens, self.max_cost, self.max_seconds)
        return any(limit is not None for limit in limits)

    @property
    def checks_anything(self) -> bool:
        return (
            self.calls is not None
            or self.checks_state
            or bool(self.forbidden)
            or is_matcher(self.reply)
            or self.checks_output
            or self.confirm is not None
            or any(check.weight for check in self.checks)
            or self.max_calls is not None
            or self.max_model_calls is not None
            or self.limits_usage
        )

    def patterns(self) -> Iterator[tuple[FieldPath, Json]]:
        for index, call in enumerate(self.calls or ()):
            yield ("calls", index, "args"), call.args
            yield ("calls", index, "returns"), call.returns
        for text, declared in (self.state or {}).items():
            yield ("state", text), declared
        yield ("reply",), self.reply
        yield ("output",), self.output
        if self.confirm:
            yield ("confirm", "user"), self.confirm.user

    @cached_property
    def matchers(self) -> list[tuple[FieldPath, JsonObject]]:
        return [
            found for place, pattern in self.patterns() for found in matchers_in(pattern, place)
        ]

    def addresses(self) -> Iterator[tuple[FieldPath, Address]]:
        """Yield each address under `state` or `$id_of` with its place, for checking its kind."""
        for address in self.resources:
            yield ("state", str(address)), address
        for where, matcher in self.matchers:
            if ID_OF in matcher:
                yield (*where, ID_OF), Address.parse(matcher[ID_OF])

    @property
    def runs_code(self) -> bool:
        """Whether checking calls a function or a judge."""
        return bool(self.checks) or any("$fn" in m or "$judge" in m for _, m in self.matchers)


def _checked_text(key: str, pattern: Any) -> Json:
    pattern = checked(pattern, weights_at=0)
    if pattern is None or isinstance(pattern, str) or is_matcher(pattern):
        return pattern
    hint = "; quote it"
    if isinstance(pattern, dict | list):
        first = next(iter(pattern), "") if isinstance(pattern, dict) else "contains"
        hint = suggestion(f"${first}", MATCHERS)
        hint += "; `output` or $json checks the fields of a JSON reply" if key == "reply" else ""
    raise InvalidValue(f"{key} must be text or a matcher, not {described(pattern)}{hint}")


def _checked_resource(declared: Any, address: str) -> Json:
    declared = checked(declared, (address,), weights_at=1)
    if declared in (ABSENT, EXISTS) or isinstance(declared, dict):
        return declared
    found = "nothing" if declared is None else described(declared)
    hint = suggestion(declared, (ABSENT, EXISTS)) if isinstance(declared, str) else ""
    raise InvalidValue(f"{address} must be absent, exists or fields, not {found}{hint}", (address,))


def bind_code(expect: Expect, resolve: Callable[[Any], Callable[..., Any]]) -> Expect:
    """Return `expect` with each function, or reference to one, passed through `resolve`."""
    if not expect.runs_code:
        return expect

    def bind(function: Any) -> NamedFunction:
        return NamedFunction(resolve(function), function_name(function))

    def bound_call(call: ExpectedCall) -> ExpectedCall:
        names = ("args", "returns") if call.checks_returns else ("args",)
        return call.model_copy(update={n: with_functions(getattr(call, n), bind) for n in names})

    bound = {name: getattr(expect, name) for name in expect.model_fields_set}
    bound["calls"] = expect.calls and [bound_call(call) for call in expect.calls]
    bound["state"] = with_functions(expect.state, bind)
    bound["reply"] = with_functions(expect.reply, bind)
    bound["output"] = with_functions(expect.output, bind)
    if confirm := expect.confirm:
        bound["confirm"] = confirm.model_copy(update={"user": with_functions(confirm.user, bind)})
    bound["checks"] = [
        check if check.fn is None else check.model_copy(update={"fn": bind(check.fn)})
        for check in expect.checks
    ]
    # Not model_copy, which would carry over what is cached, with its unbound functions.
    return Expect.model_construct(expect.model_fields_set, **bound)
