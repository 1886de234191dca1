"""How suites and reports name a model: `PROVIDER:NAME`."""

from __future__ import annotations

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, Api
from replayeval.providers.formats import FORMATS

_SPOKEN_BY_THE_LOOP: tuple[Api, ...] = (CHAT, RESPONSES, ANTHROPIC)
_APIS = {FORMATS[api].provider: api for api in _SPOKEN_BY_THE_LOOP}


def api_and_name(model: str) -> tuple[Api, str]:
    """Return the API and the bare name of `openai:gpt-5.4-mini`. Raises `InvalidValue`."""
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
    return f"{FORMATS[api].provider}:{name}"
