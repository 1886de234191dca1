"""From a service's settings to its adapter: a preset, the user's class, or the declared one."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, model_validator

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.checked import checked, crash_in, is_users_own
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.validation import validate, without_own_keys
from replayeval.service.description import ServiceDescription
from replayeval.service.file import described, open_service_file
from replayeval.suite import code

PRESET_GROUP = "replayeval.presets"


class AdapterSettings(ServiceDescription):
    """The keys that say how a service behaves."""

    preset: str | None = Field(None, description="A well-known service, such as consul-kv.")
    adapter: Any = Field(None, description="A code reference to your own `replayeval.Adapter`.")
    options: dict[str, Any] = Field(
        {}, description="For the preset or adapter. These keys may also stand beside `url`."
    )

    @model_validator(mode="before")
    @classmethod
    def _collect_options(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not (data.get("preset") or data.get("adapter")):
            return data
        if data.get("preset") and data.get("adapter"):
            cause = (
                "give `preset` or `adapter`, not both; your adapter may extend the preset's class"
            )
            raise InvalidValue(cause, ("adapter",))
        ours = {key: value for key, value in data.items() if key in cls.model_fields}
        others = {key: value for key, value in data.items() if key not in ours}
        return {**ours, "options": {**ours.get("options", {}), **others}} if others else data

    def declared(self) -> ServiceDescription:
        """Return only the declarations."""
        names = ServiceDescription.model_fields.keys()
        values = {name: getattr(self, name) for name in names}
        return ServiceDescription.model_construct(self.model_fields_set & names, **values)

    def adapter_class(self, resolve: Callable[[Any], Any]) -> type[Adapter]:
        """Return the class. Raises `InvalidValue` if there is none that suits these settings."""
        if self.preset is None and self.adapter is None:
            found: Any = DeclaredAdapter
        else:
            found = preset_class(self.preset) if self.preset else resolve(self.adapter)
        where = ("preset" if self.preset else "adapter",)
        if not (inspect.isclass(found) and issubclass(found, Adapter)):
            raise InvalidValue(f"{self.adapter} must be a subclass of replayeval.Adapter", where)
        if missing := sorted(found.__abstractmethods__):
            raise InvalidValue(f"{found.__name__} must define {', '.join(missing)}", where)
        if not issubclass(found, DeclaredAdapter):
            for key in sorted(self.declared().model_fields_set):
                cause = (
                    f"`{key}` has no effect, since {found.__name__} describes the service itself"
                )
                raise InvalidValue(cause, (key,))
        self._check_options(found)
        return found

    def make(
        self, cls: type[Adapter], declared: ServiceDescription, known: ServiceDescription
    ) -> Adapter:
        """Return a new adapter. Only one that extends the declared one gets the descriptions."""
        descriptions = (declared, known) if issubclass(cls, DeclaredAdapter) else ()
        try:
            adapter = cls(*descriptions, **self.options)
        except (TypeError, ValueError) as error:
            where = tuple(self.options)[:1] or ("preset" if self.preset else "adapter",)
            raise InvalidValue(f"{cls.__name__} cannot be made: {error}", where) from None
        except Exception as error:
            if not is_users_own(cls):
                raise
            raise crash_in(cls, "__init__", error) from None
        return checked(adapter)

    def _check_options(self, cls: type[Adapter]) -> None:
        parameters = inspect.signature(cls).parameters
        if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
            return
        taken = [name for name in parameters if name not in ("declared", "known")]
        for key in self.options.keys() - set(taken):
            valid = [*taken, *type(self).model_fields]
            raise InvalidValue(f'unknown key "{key}"{suggestion(key, valid)}', (key,))


def preset_names() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=PRESET_GROUP).names)


def preset_class(name: str) -> Any:
    from importlib.metadata import entry_points

    for entry in entry_points(group=PRESET_GROUP, name=name):
        try:
            return entry.load()
        except ImportError as error:
            raise InvalidValue(f'the preset "{name}" does not load: {error}', ("preset",)) from None
    cause = f'there is no preset "{name}"; there are {", ".join(preset_names())}'
    raise InvalidValue(cause, ("preset",))


def standalone_adapter(source: str | os.PathLike[str] | Mapping[str, Any] | Adapter) -> Adapter:
    """Return the adapter for a service file, or for the settings that would stand in one."""
    if isinstance(source, Adapter):
        return checked(source)
    if isinstance(source, Mapping):
        return _adapter_of(dict(source), Path())
    file = open_service_file(Path(source))
    if not ({"preset", "adapter"} & file.data.keys()):
        return DeclaredAdapter(described(file))
    try:
        settings = {key: value for key, value in file.data.items() if key != "format"}
        return _adapter_of(without_own_keys(settings), file.path.parent)
    except InvalidValue as error:
        raise file.error(error.where, error.cause) from None


def _adapter_of(data: dict[str, Any], directory: Path) -> Adapter:
    def resolve(reference: Any) -> Any:
        is_text = isinstance(reference, str)
        return code.resolve(reference, directory.resolve()) if is_text else reference

    settings = validate(AdapterSettings, data)
    return settings.make(settings.adapter_class(resolve), settings.declared(), settings.declared())
