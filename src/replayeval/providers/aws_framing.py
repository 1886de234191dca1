"""Amazon's event streams, in which Bedrock sends a reply. Each event is one binary frame:

    total length | length of headers | CRC of those two | headers | payload | CRC of the frame

botocore reads such frames but cannot write them, and a replay must do both. It must also work
without botocore, for an agent in another language. The tests hold this module against botocore.
"""

from __future__ import annotations

import base64
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Final

from replayeval.core import jsontext
from replayeval.core.http import JSON_TYPE, Response, media_type
from replayeval.providers.events import Event
from replayeval.providers.framing import Framing, event_text
from replayeval.providers.shapes import mapping, string

_LENGTHS = struct.Struct(">II")
_CRC_SIZE = 4
_PRELUDE_SIZE = _LENGTHS.size + _CRC_SIZE
_STRING_TYPE = 7
# The size of a header's value, by its type. Strings and bytes state their own.
_FIXED_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}


class _AwsEvents(Framing):
    name = "aws"
    content_type = "application/vnd.amazon.eventstream"
    is_text = False

    def carries(self, response: Response) -> bool:
        is_labelled = media_type(response.headers) == self.content_type
        return is_labelled or _is_checked(response.body[:_PRELUDE_SIZE])

    def parse(self, body: bytes) -> list[Event]:
        return [_event(_headers(headers), payload) for headers, payload in _frames(body)]

    def encode(self, events: Iterable[Event]) -> bytes:
        return b"".join(map(_frame, events))


class _AwsChunks(_AwsEvents):
    """InvokeModel's stream, where each frame wraps an event of the model's own API in base64."""

    def parse(self, body: bytes) -> list[Event]:
        return [_unwrapped(event) for event in super().parse(body)]

    def encode(self, events: Iterable[Event]) -> bytes:
        return super().encode(event if is_failure(event) else _wrapped(event) for event in events)


AWS_EVENTS: Final = _AwsEvents()
AWS_CHUNKS: Final = _AwsChunks()


def is_failure(event: Event) -> bool:
    """Return whether an event is one of Bedrock's own errors, such as `throttlingException`."""
    return event.name.endswith("Exception")


def _frames(body: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield each frame's headers and payload, up to the first one that is cut or damaged."""
    start = 0
    while _is_checked(body[start : start + _PRELUDE_SIZE]):
        size, headers_size = _LENGTHS.unpack_from(body, start)
        frame = body[start : start + size]
        if len(frame) != size or size <= _PRELUDE_SIZE or not _is_checked(frame):
            return
        content = frame[_PRELUDE_SIZE:-_CRC_SIZE]
        yield content[:headers_size], content[headers_size:]
        start += size


def _headers(data: bytes) -> dict[str, str]:
    headers = {}
    while data:
        name, data = _sized(data, 1)
        kind, data = int.from_bytes(data[:1]), data[1:]
        if kind in _FIXED_SIZES:
            data = data[_FIXED_SIZES[kind] :]
        else:
            value, data = _sized(data, 2)
            headers[name] = value
    return headers


def _sized(data: bytes, size_of_length: int) -> tuple[str, bytes]:
    """Return the text that follows its own length at the start of some data, and the rest."""
    end = size_of_length + int.from_bytes(data[:size_of_length])
    return data[size_of_length:end].decode("utf-8", "replace"), data[end:]


def _event(headers: dict[str, str], payload: bytes) -> Event:
    if headers.get(":message-type") == "error":
        name = headers.get(":error-code", "").removesuffix("Exception") + "Exception"
        return Event(name, {"message": headers.get(":error-message", "")})
    data = jsontext.loads_container(payload.decode("utf-8", "replace"))
    if isinstance(data, dict):
        data.pop("p", None)  # Padding of a random length.
    return Event(headers.get(":event-type") or headers.get(":exception-type", ""), data)


def _frame(event: Event) -> bytes:
    kind = "exception" if is_failure(event) else "event"
    fields = {f":{kind}-type": event.name, ":content-type": JSON_TYPE, ":message-type": kind}
    headers = b""
    for name, text in fields.items():
        value = text.encode("utf-8", "replace")[:0xFFFF]
        headers += bytes([len(name)]) + name.encode()
        headers += bytes([_STRING_TYPE]) + len(value).to_bytes(2) + value
    payload = event_text(event.data).encode("utf-8", "backslashreplace")
    size = _PRELUDE_SIZE + len(headers) + len(payload) + _CRC_SIZE
    return _with_crc(_with_crc(_LENGTHS.pack(size, len(headers))) + headers + payload)


def _with_crc(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(_CRC_SIZE)


def _is_checked(data: bytes) -> bool:
    return len(data) >= _PRELUDE_SIZE and data == _with_crc(data[:-_CRC_SIZE])


def _wrapped(event: Event) -> Event:
    return Event("chunk", {"bytes": base64.b64encode(jsontext.dump_bytes(event.data)).decode()})


def _unwrapped(event: Event) -> Event:
    try:
        data = jsontext.loads(base64.b64decode(string(mapping(event.data).get("bytes"))))
    except ValueError:
        return event
    return Event(string(mapping(data).get("type")), data)
