"""Replacing methods of other libraries, without importing a library that nobody uses."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Method = Callable[..., Any]
Patcher = Callable[[Any], None]

_INHERITED = object()
_replaced: list[tuple[Any, str, Any, Any]] = []
"""Each owner and name, with what stood there and what stands there now."""


def replace_attribute(owner: Any, name: str, replacement: Any) -> None:
    """Set an attribute of a class or module until the patches are taken out again."""
    original = vars(owner).get(name, _INHERITED)
    if original is not replacement:
        _replaced.append((owner, name, original, replacement))
        setattr(owner, name, replacement)


def _restore_attributes() -> None:
    while _replaced:
        owner, name, original, replacement = _replaced.pop()
        if vars(owner).get(name) is not replacement:
            continue  # Another library has patched it since, and would lose its own patch.
        if original is _INHERITED:
            delattr(owner, name)
        else:
            setattr(owner, name, original)


def wrap(owner: Any, name: str) -> Callable[[Callable[[Method], Method]], None]:
    """Decorate a function that takes `owner.name` and returns what is to stand in its place.

    Nothing happens if the attribute is missing, or is already a patch of ours.
    """

    def replace(make: Callable[[Method], Method]) -> None:
        original = getattr(owner, name, None)
        if original is not None and not hasattr(original, "_replayeval_patch"):
            replacement: Any = functools.wraps(original)(make(original))
            replacement._replayeval_patch = True
            replace_attribute(owner, name, replacement)

    return replace


class ImportWatcher:
    """Calls a patcher with its module, now if that is imported and otherwise once it is."""

    def __init__(self, patchers: Mapping[str, Patcher]) -> None:
        self._patchers = patchers

    def install(self) -> None:
        """May be repeated, and then restores what another mocking library has undone."""
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        for name, patch in self._patchers.items():
            if sys.modules.get(name):
                __import__(name)  # Waits, if another thread is half way through importing it.
                patch(sys.modules[name])

    def uninstall(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        _restore_attributes()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Have the other finders find a module, and wrap its loader so that it is then patched."""
        if name not in self._patchers:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if spec.loader is not None:
                    loader: Any = _PatchingLoader(spec.loader, self._patchers[name])
                    spec.loader = loader
                return spec
        return None


class _PatchingLoader:
    def __init__(self, loader: Any, patch: Patcher) -> None:
        self._loader, self._patch = loader, patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        # The module keeps its real loader, so nothing shows that this one was in between.
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._patch(module)
