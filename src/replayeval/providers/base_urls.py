"""The variables by which the providers' SDKs are pointed at another server."""

from __future__ import annotations

from collections.abc import Mapping
from urllib.parse import urlsplit

from replayeval.providers.calls import ANTHROPIC, CHAT, GEMINI, OLLAMA
from replayeval.providers.formats import FORMATS

# Bedrock has such a variable too, but a request that is signed for one host fails at another.
_DEFAULTS = {
    "OPENAI_BASE_URL": f"{FORMATS[CHAT].origin}/v1",
    "ANTHROPIC_BASE_URL": FORMATS[ANTHROPIC].origin,
    "GOOGLE_GEMINI_BASE_URL": FORMATS[GEMINI].origin,
    "OLLAMA_HOST": FORMATS[OLLAMA].origin,
}
_OLLAMA_PORT = 11434


def base_urls(environment: Mapping[str, str]) -> dict[str, str]:
    """Return, by variable, the URL that each SDK uses in this environment."""
    urls = {name: environment.get(name) or default for name, default in _DEFAULTS.items()}
    if "://" not in (host := urls["OLLAMA_HOST"]):
        has_port = host.rpartition(":")[2].isdecimal()
        urls["OLLAMA_HOST"] = f"http://{host}" if has_port else f"http://{host}:{_OLLAMA_PORT}"
    return urls


def provider_endpoint(url: str, environment: Mapping[str, str]) -> str:
    """Return what follows a provider's base URL, such as `/embeddings`; "" for any other URL."""
    bases = (base.rstrip("/") for base in base_urls(environment).values())
    rests = [url.removeprefix(base) for base in bases if url.startswith(f"{base}/")]
    rest = min(rests, key=len, default="").removeprefix("/v1/")
    return f"/{rest.removeprefix('/')}" if urlsplit(rest).path.strip("/") else ""
