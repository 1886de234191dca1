"""The variables that a suite needs, and their stand-ins for whatever is not live."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping

from replayeval.core.secrets.replacing import variable_placeholder
from replayeval.runner.options import Mode
from replayeval.suite import variables
from replayeval.suite.source import SuiteSource
from replayeval.suite.suite import Suite

PROVIDER_KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AZURE_OPENAI_API_KEY", "GOOGLE_API_KEY")
# Frameworks export traces from background threads, at moments that no recording could repeat.
_NO_TRACING = {"OPENAI_AGENTS_DISABLE_TRACING": "true", "LANGSMITH_TRACING_V2": "false"}
_AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


@contextlib.contextmanager
def filled_in(values: Mapping[str, str]) -> Iterator[None]:
    """Set those of the variables that are unset or empty, for the length of the block."""
    before = {name: os.environ.get(name) for name in values if not os.environ.get(name)}
    os.environ.update({name: values[name] for name in before})
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def provider_stand_ins(mode: Mode) -> dict[str, str]:
    """Return the variables that let a provider's SDK start without a key, and keep it quiet."""
    if mode.model_live:
        return dict(_NO_TRACING)
    # A live service may be Amazon's, and these would take the place of the user's profile.
    keys = PROVIDER_KEYS if mode.service_live else (*PROVIDER_KEYS, *_AWS_KEYS)
    return _NO_TRACING | {key: variable_placeholder(key) for key in keys}


def stand_ins(suite: Suite, mode: Mode) -> dict[str, str]:
    """Return a value for each variable that this mode can do without."""
    values = provider_stand_ins(mode) | explicit_values(suite)
    if not mode.service_live:
        values = {name: variables.stand_in(name) for name in opaque_variables(suite)} | values
        for name, service in suite.services.items():
            values |= variables.url_stand_ins(name, service.url)
    return values


def stand_ins_for_code(text: str, mode: Mode) -> dict[str, str]:
    """Return stand-ins for a Python suite from its text, since importing it may read them."""
    values = provider_stand_ins(mode)
    if not mode.service_live:
        values |= {name: variables.stand_in(name) for name in variables.required(text)}
        # This finds `env=["TOKEN", "REGION=eu"]`, and the next `url="${API_URL}/v1"`.
        for listed in re.findall(r"\benv\s*=\s*\[([^\]]*)\]", text):
            for name, value in re.findall(r"""["'](\w+)(?:=([^"']*))?["']""", listed):
                values[name] = value or variables.stand_in(name)
        for url in re.findall(r"""\burl["']?\s*[=:]\s*["']([^"']+)""", text):
            values |= variables.url_stand_ins(next(variables.required(url), ""), url)
    return values


def explicit_values(suite: Suite) -> dict[str, str]:
    """Return the entries of the suite's `env` that give a value, such as `REGION=eu`."""
    pairs = (entry.partition("=") for entry in suite.env)
    return {name: value for name, equals, value in pairs if equals}


def opaque_variables(suite: Suite) -> list[str]:
    """Return the variables whose values differ between machines, and stay out of files."""
    headers = [service.headers for service in suite.services.values()]
    servers = [_mcp_entries(track.tools) for track in (suite, *suite.tracks.values())]
    listed = [entry for entry in suite.env if "=" not in entry]
    return list(dict.fromkeys([*variables.required([headers, servers]), *listed]))


def _mcp_entries(tools: object) -> list[object]:
    entries = tools if isinstance(tools, list) else [tools]
    return [entry for entry in entries if isinstance(entry, dict) and "mcp" in entry]


def require_service_variables(source: SuiteSource, mode: Mode) -> None:
    """Raise `InvalidFile` if a variable in a live service's `url` or `headers` is not set."""
    for name, service in source.suite.services.items():
        for key in ("url", "headers"):
            for variable in variables.required(getattr(service, key)):
                if not os.environ.get(variable):
                    cause = f"{variable} is not set, and the live service needs it"
                    hint = "Set it, or leave the service out: replayeval record --service mock"
                    raise source.error(
                        ("services", name, key), cause, hint if mode.model_live else ""
                    )
