"""One module for each model API, and beside it one that turns its stream into a body and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from replayeval.providers.calls import Api
from replayeval.providers.formats.anthropic import AnthropicFormat
from replayeval.providers.formats.bedrock import BedrockFormat
from replayeval.providers.formats.chat import ChatFormat
from replayeval.providers.formats.gemini import GeminiFormat
from replayeval.providers.formats.ollama import OllamaFormat
from replayeval.providers.formats.responses import ResponsesFormat
from replayeval.providers.wire_format import WireFormat

FORMATS: Final[Mapping[Api, WireFormat]] = {
    wire.api: wire
    for wire in (
        ChatFormat(),
        ResponsesFormat(),
        AnthropicFormat(),
        GeminiFormat(),
        BedrockFormat(),
        OllamaFormat(),
    )
}
