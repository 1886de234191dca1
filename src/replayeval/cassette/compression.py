"""Undoing the compression of stored bodies. Tools often decode a body and leave its header."""

from __future__ import annotations

import contextlib
import gzip
import io
import zlib
from collections.abc import Callable

from replayeval.core import limits
from replayeval.core.errors import InvalidValue

GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def decompressed(body: bytes, content_encoding: str, limit: int = limits.BODY_BYTES) -> bytes:
    """Raises `InvalidValue` for a body that is damaged, or larger than `limit`."""
    codings = [coding.strip() for coding in content_encoding.lower().split(",")]
    for coding in reversed(codings):
        decode = _decoder(body, coding)
        if decode is None:
            continue
        try:
            body = decode(body, limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            if not _is_text(body):
                raise InvalidValue(f"damaged compressed data ({error})") from None
        if len(body) > limit:
            raise InvalidValue(f"more than {limit >> 20} MB once decompressed")
    return body


def _decoder(body: bytes, coding: str) -> Callable[[bytes, int], bytes] | None:
    if coding in ("", "gzip", "x-gzip") and body.startswith(GZIP_MAGIC):
        return _gzip
    if coding in ("", "zstd") and body.startswith(_ZSTD_MAGIC):
        return _zstd
    return {"deflate": _deflate, "br": _brotli}.get(coding) if body else None


def _is_text(body: bytes) -> bool:
    with contextlib.suppress(UnicodeDecodeError):
        return "\0" not in body.decode()
    return False


def _gzip(body: bytes, most: int) -> bytes:
    with gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
        return file.read(most)


def _deflate(body: bytes, most: int) -> bytes:
    has_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
    inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    plain = inflater.decompress(body, most)
    if len(plain) < most and (not inflater.eof or inflater.unused_data):
        raise EOFError("it does not end where it should")
    return plain


def _brotli(body: bytes, most: int) -> bytes:
    import brotli

    decoder = brotli.Decompressor()
    try:
        plain: bytes = decoder.process(body, output_buffer_limit=most)
    except brotli.error as error:
        raise OSError(error) from None
    if len(plain) < most and not decoder.is_finished():
        raise EOFError("it ends early")
    return plain


def _zstd(body: bytes, most: int) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True).read(most)
    except zstandard.ZstdError as error:
        raise OSError(error) from None
