"""Checking a user's adapter as it runs, so that a mistake is reported where it was made.

`checked` wraps each method of the interface. A crash, a result of the wrong sort or an edit of a
stored document then becomes an `AdapterMistake` that names the user's file and line:

    flags.py:31: Flags.read returned a Response, and it must return a dict of JSON values, or None

Without this, a wrong result would travel on and fail somewhere in replayeval's own code.
"""

from __future__ import annotations

import functools
import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.checked_state import CheckedState, Misuse, thawed
from replayeval.adapters.errors import AdapterMistake, Unknown
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.results import RESULTS, check_kinds
from replayeval.core.errors import ReplayEvalError, location

AnyAdapter = TypeVar("AnyAdapter", bound=Adapter)

_PACKAGE = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(traceback.__file__).parent
_MAY_BE_UNKNOWN = ("answer", "complete")


def is_users_own(cls: type[Adapter]) -> bool:
    return cls.__module__.partition(".")[0] != "replayeval"


def checked(adapter: AnyAdapter) -> AnyAdapter:
    """Return the same adapter, with its methods wrapped unless it is one of replayeval's own."""
    cls = type(adapter)
    is_wrapped_already = "answer" in vars(adapter)
    if not is_users_own(cls) or is_wrapped_already:
        return adapter
    try:
        check_kinds(adapter)
    except Misuse as misuse:
        raise _mistake(_definition_of(cls), f"{cls.__name__}.{misuse}") from None
    for name in RESULTS:
        setattr(adapter, name, _wrapped(adapter, name))
    return adapter


def crash_in(cls: type[Adapter], name: str, error: BaseException) -> AdapterMistake:
    """Return the mistake to report for an exception, at the innermost line that the user wrote."""
    own_files = {inspect.getfile(each) for each in cls.__mro__ if _has_file(each)}
    places = [
        location(Path(frame.filename), frame.lineno)
        for frame in traceback.extract_tb(error.__traceback__)
        if _is_users_file(frame.filename, own_files)
    ]
    place = places[-1] if places else _definition_of(getattr(cls, name), cls)
    if isinstance(error, Misuse):
        return _mistake(place, f"{cls.__name__}.{name} {error}")
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return _mistake(place, f"{cls.__name__}.{name} raised {cause}")


def _wrapped(adapter: Adapter, name: str) -> Callable[..., Any]:
    cls, method = type(adapter), getattr(adapter, name)

    @functools.wraps(method)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            result = method(*(_handed_over(adapter, each) for each in arguments), **options)
            if isinstance(result, Iterator):
                result = list(result)
        except Exception as error:
            is_misplaced = isinstance(error, Unknown) and name not in _MAY_BE_UNKNOWN
            if isinstance(error, ReplayEvalError) and not is_misplaced:
                raise
            raise crash_in(cls, name, error) from None
        problem = _problem_with(result, adapter, name)
        if problem:
            raise _mistake(_definition_of(method, cls), f"{cls.__name__}.{name} {problem}")
        return thawed(result) if isinstance(result, dict) else result

    return call


def _problem_with(result: Any, adapter: Adapter, name: str) -> str | None:
    """Return what is wrong with a method's result, in words that go on from the method's name."""
    if inspect.iscoroutine(result):
        result.close()  # Or Python would also warn that it was never awaited.
        return "is `async`, and it must be a plain method"
    is_right, wanted = RESULTS[name]
    try:
        if is_right(adapter, result):
            return None
    except Misuse as misuse:
        return str(misuse)
    return f"returned {_sort_of(result)}, and it must return {wanted}"


def _handed_over(adapter: Adapter, argument: Any) -> Any:
    """Return an argument as a user's method gets it: the state checked, and a document copied.

    The journal may hold the original of a document, so an edit must not reach it.
    """
    if isinstance(argument, MockState) and not isinstance(argument, CheckedState):
        return CheckedState(argument, adapter)
    return thawed(argument) if isinstance(argument, dict) else argument


def _sort_of(value: Any) -> str:
    """Describe a result by its types alone, since its values may be secrets."""
    if value is None:
        return "None"
    name = type(value).__name__
    if isinstance(value, Mapping) and value:
        key, item = next(iter(value.items()))
        return f"a {name} of {type(key).__name__} to {type(item).__name__}"
    if isinstance(value, list | set) and value:
        return f"a {name} of {type(next(iter(value))).__name__}"
    return f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"


def _mistake(place: str, cause: str) -> AdapterMistake:
    return AdapterMistake(f"{place}: {cause}")


def _definition_of(*candidates: Any) -> str:
    """Return the file and line of the first of these functions or classes that the user wrote."""
    for each in candidates:
        try:
            path, line = Path(inspect.getfile(each)), inspect.getsourcelines(each)[1]
        except (OSError, TypeError):
            continue
        if not path.is_relative_to(_PACKAGE):
            return location(path, line)
    return "your adapter"


def _has_file(cls: type) -> bool:
    return hasattr(inspect.getmodule(cls), "__file__")


def _is_users_file(name: str, own_files: Iterable[str]) -> bool:
    """Return whether a file is the user's. An installed one is only if it defines the adapter."""
    path = Path(name)
    if path.is_relative_to(_PACKAGE) or name.startswith("<"):
        return False
    if "site-packages" in path.parts:
        return name in own_files
    return not path.is_relative_to(_STANDARD_LIBRARY)
