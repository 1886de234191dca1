"""How suites and reports name a model: `PROVIDER:NAME`."""

from __future__ import annotations

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, Api

_APIS: dict[str, Api] = {"openai": CHAT, "openai-responses": RESPONSES, "anthropic": ANTHROPIC}
_PROVIDERS = {api: provider for provider, api in _APIS.items()}


def api_and_name(model: str) -> tuple[Api, str]:
    """Raises `InvalidValue`."""
    provider, _, name = model.partition(":")
    if not name:
        raise InvalidValue(f'the model "{model}" needs a provider, as in openai:gpt-5.4-mini')
    if provider not in _APIS:
        raise InvalidValue(f'unknown provider "{provider}"{suggestion(provider, _APIS)}')
    return _APIS[provider], name


def check_model(model: str) -> str:
    api_and_name(model)
    return model


def model_label(api: Api, name: str) -> str:
    return f"{_PROVIDERS[api]}:{name}"
