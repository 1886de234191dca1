"""A reply's envelope: its body without what the model said.

A cassette holds only how each envelope differs from the expected one, which follows from the
request, the reply and the envelope before. These expectations are therefore part of the format.
"""

from __future__ import annotations

from replayeval.core.jsontext import JsonObject
from replayeval.providers.shapes import value_at, with_value
from replayeval.providers.wire_format import WireFormat


def token_counts(wire: WireFormat, envelope: JsonObject) -> tuple[int, int]:
    sent, received = (value_at(envelope, path) for path in wire.token_paths)
    return (sent, received) if type(sent) is int and type(received) is int else (0, 0)


def expected_envelope(
    wire: WireFormat,
    request: JsonObject,
    parts: list[JsonObject],
    tokens: tuple[int, int],
    before: JsonObject | None,
) -> JsonObject:
    envelope = wire.first_envelope(request) if before is None else before
    counts = dict(zip(wire.token_paths, tokens, strict=True))
    if wire.total_tokens_path:
        counts[wire.total_tokens_path] = sum(tokens)
    for path, number in counts.items():
        # A server that reported no usage before is not expected to report it now.
        if isinstance(value_at(envelope, path[:-1]), dict):
            envelope = with_value(envelope, path, number)
    return wire.usual_envelope(envelope, request, parts, is_first=before is None)
