"""Undoing Content-Encoding, leniently: servers and recorders label plain bodies as compressed."""

from __future__ import annotations

import codecs
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from replayeval.core import limits
from replayeval.core.errors import InvalidValue

GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_CODINGS = frozenset({"gzip", "x-gzip", "deflate", "br", "zstd"})
_ZSTD_SLICE = 256  # zstandard takes no limit, and this much input gives at most 8 MB.


class BodyTooLarge(InvalidValue):
    def __init__(self, limit: int) -> None:
        super().__init__(f"has a body of more than {limit >> 20} MB")


class DamagedBody(InvalidValue):
    def __init__(self, cause: object) -> None:
        super().__init__(f"has damaged compressed data ({cause})")


class Decoder:
    """Decodes one body as it arrives. Raises `BodyTooLarge` or `DamagedBody`."""

    def __init__(self, content_encoding: str, limit: int | None = None) -> None:
        self._limit, self._size = limit or limits.BODY_BYTES, 0
        codings = [coding.strip() for coding in content_encoding.lower().split(",")]
        self._layers = [_Layer(c, self._limit) for c in reversed(codings) if c in _CODINGS]

    def feed(self, data: bytes, *, last: bool = False) -> bytes:
        for layer in self._layers:
            data = layer.feed(data, last)
        self._size += len(data)
        if self._size > self._limit:
            raise BodyTooLarge(self._limit)
        return data

    @property
    def is_mid_stream(self) -> bool:
        return any(layer.stream and not layer.stream.ended for layer in self._layers)


def decompressed(body: bytes, content_encoding: str, limit: int | None = None) -> bytes:
    """Decode a stored body, whose header may have been dropped. Raises `InvalidValue`."""
    if not content_encoding and body.startswith((GZIP_MAGIC, _ZSTD_MAGIC)):
        content_encoding = "gzip" if body.startswith(GZIP_MAGIC) else "zstd"
    decoder = Decoder(content_encoding, limit)
    plain = decoder.feed(body, last=True)
    if decoder.is_mid_stream:
        raise DamagedBody("it ends early")
    return plain


def decodable(accept_encoding: str) -> str:
    """Return an Accept-Encoding value without the codings that `Decoder` cannot undo."""
    offers = [offer.strip() for offer in accept_encoding.split(",")]
    kept = [offer for offer in offers if offer.partition(";")[0].lower() in _CODINGS]
    return ", ".join(kept) or "identity"


class _Layer:
    """One coding of a body, which is undone only if it was really applied.

    Bytes are held back until that can be told. gzip, zlib and zstd show it by their first bytes.
    Raw deflate and brotli have no header, so a body that is not text is taken to be compressed. One
    that looks like text is held to its end, and decoded only if all of it is a valid stream. So
    `{"a": 1}` labelled as gzip passes through unchanged.
    """

    def __init__(self, coding: str, limit: int) -> None:
        self._coding, self._limit = coding, limit
        self._held = bytearray()
        self._as_text = codecs.getincrementaldecoder("utf-8")()
        self._is_text, self._plain = True, False
        self.stream: _Stream | None = None

    def feed(self, data: bytes, last: bool) -> bytes:
        if self._plain:
            return data
        if self.stream:
            return self.stream.read(data)
        self._held += data
        if len(self._held) > self._limit:
            raise BodyTooLarge(self._limit)
        self._is_text = self._is_text and self._continues_text(data)
        # Text can look like the start of a format without a header, so only its end tells.
        headerless = _HEADERLESS.get(self._coding)
        is_binary = not self._is_text and len(self._held) > 1
        format = self._format_by_header()
        if format is None and is_binary:
            format = headerless
        if format:
            self.stream = _Stream(format, self._limit)
            return self.stream.read(bytes(self._held))
        if not last and (headerless or len(self._held) < len(_ZSTD_MAGIC)):
            return b""
        self._plain = True
        return self._whole(headerless) if headerless else bytes(self._held)

    def _format_by_header(self) -> _Format | None:
        start = self._held[:4]
        if self._coding == "zstd":
            return _ZSTD if start == _ZSTD_MAGIC else None
        is_zlib = start[:1] == b"\x78" and len(start) > 1 and int.from_bytes(start[:2]) % 31 == 0
        return _GZIP if self._coding != "br" and (is_zlib or start[:2] == GZIP_MAGIC) else None

    def _continues_text(self, data: bytes) -> bool:
        try:
            return "\0" not in self._as_text.decode(data)
        except UnicodeDecodeError:
            return False

    def _whole(self, format: _Format) -> bytes:
        """Return the held body decoded if it is exactly one whole stream, or else as it is."""
        stream, body = _Stream(format, self._limit), bytes(self._held)
        try:
            decoded = stream.read(body)
        except DamagedBody:
            return body
        return decoded if stream.ended and not stream.has_padding else body


class _Format(NamedTuple):
    open: Callable[[], Any]
    """Returns an object that works like `zlib.decompressobj()`."""
    magic: bytes = b""
    """How a further member starts, if the format has several."""


class _Stream:
    def __init__(self, format: _Format, limit: int) -> None:
        self._format, self._limit, self._size = format, limit, 0
        self._member = format.open()
        self.has_padding = False

    @property
    def ended(self) -> bool:
        return bool(self._member.eof)

    def read(self, data: bytes) -> bytes:
        pieces = []
        while data and not self.has_padding:
            if self.ended:
                self.has_padding = data[:1] != self._format.magic[:1]
                if self.has_padding:
                    break
                self._member = self._format.open()
            try:
                pieces.append(self._member.decompress(data, self._limit + 1 - self._size))
            except zlib.error as error:
                raise DamagedBody(error) from None
            self._size += len(pieces[-1])
            if self._size > self._limit:
                raise BodyTooLarge(self._limit)
            data = self._member.unused_data
        return b"".join(pieces)


class _Brotli:
    unused_data = b""

    def __init__(self) -> None:
        import brotli

        self._decoder, self._error = brotli.Decompressor(), brotli.error
        self.eof = False

    def decompress(self, data: bytes, most: int) -> bytes:
        try:
            plain: bytes = self._decoder.process(data, output_buffer_limit=most)
        except self._error as error:
            raise DamagedBody(error) from None
        self.eof = self._decoder.is_finished()
        return plain


class _Zstd:
    def __init__(self) -> None:
        import zstandard

        self._decoder = zstandard.ZstdDecompressor().decompressobj()
        self._error = zstandard.ZstdError
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, most: int) -> bytes:
        plain, done = bytearray(), 0
        while done < len(data) and len(plain) < most and not self.eof:
            try:
                plain += self._decoder.decompress(data[done : done + _ZSTD_SLICE])
            except self._error as error:
                raise DamagedBody(error) from None
            done += _ZSTD_SLICE
            self.eof = self._decoder.eof
        self.unused_data = self._decoder.unused_data + data[done:]
        return bytes(plain)


_GZIP = _Format(lambda: zlib.decompressobj(_GZIP_OR_ZLIB), GZIP_MAGIC)
_ZSTD = _Format(_Zstd, _ZSTD_MAGIC)
_HEADERLESS = {
    "deflate": _Format(lambda: zlib.decompressobj(-zlib.MAX_WBITS)),
    "br": _Format(_Brotli),
}
