"""`Context`: what hooks, agents and tools are told about the run that they are part of."""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace, UnionType
from typing import TYPE_CHECKING, Any

from replayeval.core.errors import UsageError, suggestion
from replayeval.runner.loading.endpoints import Endpoint
from replayeval.runner.options import Mode
from replayeval.runner.result import RunResult
from replayeval.suite.case import Case

if TYPE_CHECKING:
    import httpx

_SPELLED_OUT = re.compile(r"""["']?(replayeval\.)?(Hook)?Context["']?( \| None)?""")


@dataclass
class Context:
    """Given to a hook that takes an argument, and to any parameter annotated with this class."""

    case: Case
    mode: Mode
    """`mode.service_live` and `mode.model_live`."""
    _endpoints: Mapping[str, Endpoint] = field(repr=False)
    value: Any = None
    """What setup returned or yielded; the case's, if both it and the suite have one."""
    result: RunResult | None = None
    """Set before teardown."""
    inputs: dict[str, Any] = field(default_factory=dict)
    """The suite's `inputs`, with the case's on top. Each run has its own copy."""
    model: str | None = None
    """The model that `--model` or the suite names. None if the agent is left to choose."""
    _clients: dict[str, httpx.Client] = field(default_factory=dict, repr=False)

    def client(self, service: str) -> httpx.Client:
        """Return a client with the service's URL and headers. Offline, it reaches the mock."""
        import httpx

        if service not in self._endpoints:
            raise UsageError(f'unknown service "{service}"{suggestion(service, self._endpoints)}')
        if service not in self._clients:
            endpoint = self._endpoints[service]
            self._clients[service] = httpx.Client(base_url=endpoint.url, headers=endpoint.headers)
        return self._clients[service]


HookContext = Context
"""The name under which hooks first knew it."""


def own_copy(value: Any) -> Any:
    """Copy the mappings and lists in some inputs. Other objects, such as clients, stay shared."""
    if type(value) is dict:
        return {key: own_copy(item) for key, item in value.items()}
    return [own_copy(item) for item in value] if type(value) is list else value


def context_parameters(function: Callable[..., Any]) -> list[str]:
    """Return the names of a function's parameters that are annotated `Context`."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []  # Some built-in callables have no signature.
    return [p.name for p in parameters if _is_context(p.annotation, namespace_of(function))]


def namespace_of(function: Callable[..., Any]) -> dict[str, Any]:
    """Return the globals in which a function's annotations were written."""
    inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
    written = inner if inspect.isroutine(inner) else type(inner).__call__
    return getattr(written, "__globals__", {})


def resolved_annotation(annotation: Any, namespace: dict[str, Any]) -> Any:
    """Evaluate one annotation. The others may name what is imported only for type checkers."""
    holder: Any = SimpleNamespace(__annotations__={"hint": annotation})
    return typing.get_type_hints(holder, namespace, include_extras=True)["hint"]


def _is_context(annotation: Any, namespace: dict[str, Any]) -> bool:
    try:
        hint = resolved_annotation(annotation, namespace)
    except (NameError, AttributeError, SyntaxError, TypeError):
        # An agent's own code may well import replayeval only under TYPE_CHECKING.
        return bool(_SPELLED_OUT.fullmatch(str(annotation)))
    is_wrapped = typing.get_origin(hint) in (typing.Union, UnionType, typing.Annotated)
    return hint is Context or (is_wrapped and Context in typing.get_args(hint))
