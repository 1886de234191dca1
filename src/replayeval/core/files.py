"""Reading files as people save them, and writing them whole or not at all."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import secrets
from pathlib import Path

from replayeval.core import limits
from replayeval.core.compression import GZIP_MAGIC, decompressed
from replayeval.core.errors import InvalidFile, InvalidValue

_PORTABLE_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe or a device has no size, and may have no end.
            data = b"" if size > limits.FILE_BYTES else file.read(size or limits.FILE_BYTES + 1)
    except OSError as error:
        raise InvalidFile(path, f"cannot be read: {error.strerror}") from None
    if max(size, len(data)) > limits.FILE_BYTES:
        raise InvalidFile(path, f"larger than {limits.FILE_BYTES >> 20} MB", hint="Split the file.")
    if data.startswith(GZIP_MAGIC):
        try:
            return decompressed(data, "gzip", limits.FILE_BYTES)
        except InvalidValue as error:
            raise InvalidFile(path, error.cause) from None
    return data


def read_text(path: Path) -> str:
    """Return a file's text with plain newlines. It may be gzipped, and UTF-8, -16 or -32."""
    return text_of_file(path, _read_bytes(path))


def text_of_file(path: Path, data: bytes) -> str:
    """Return the text in a file's bytes, with plain newlines. `path` names it in an error."""
    try:
        # YAML tells its encodings apart by the same rule as JSON.
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"byte 0x{error.object[error.start]:02x} is not valid text"
        raise InvalidFile(path, cause, line=line, hint="Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Replace a file in one step, making its folder if needed. A failure leaves the old file."""
    target = path.resolve()  # Write through a link, not over it.
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    data = text.encode(encoding, "backslashreplace")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe cannot be replaced.
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise InvalidFile(path, f"cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def portable_name(name: str) -> str:
    """Return a file name that is safe on every OS, and distinct for distinct names.

    Files are found by it: never change the recipe.
    """
    if _PORTABLE_NAME.fullmatch(name) and not _WINDOWS_DEVICE.fullmatch(name):
        return name
    readable = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:60] or "x"
    if _WINDOWS_DEVICE.fullmatch(readable):
        readable += "_"  # These are reserved with any extension.
    mark = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:8]
    return f"{readable}.{mark}"
