"""A key as the gateway shows it (a pair), and as cases see it (a document)."""

from __future__ import annotations

import base64
from typing import Any

from replayeval.adapters import Address, Document
from replayeval.presets.common.go import to_base64
from replayeval.presets.common.key_value import (
    CREATED,
    EXACT_TEXT,
    MODIFIED,
    address_of,
    value_bytes,
    value_fields,
)

VERSION = "_version"
GENERATED = (EXACT_TEXT, CREATED, MODIFIED, VERSION, "_lease")


def key_address(key: bytes) -> Address:
    return address_of(key.decode("utf-8", "surrogateescape"))


def key_bytes(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def pair_address(pair: dict[str, Any]) -> Address:
    return key_address(base64.b64decode(pair["key"]))


def document_of(pair: dict[str, Any]) -> Document:
    document = value_fields(base64.b64decode(pair.get("value", "")))
    if "lease" in pair:
        document |= {"leased": True, "_lease": pair["lease"]}
    return document | {
        CREATED: int(pair["create_revision"]),
        MODIFIED: int(pair["mod_revision"]),
        VERSION: int(pair["version"]),
    }


def pair_of(key: bytes, document: Document) -> dict[str, Any]:
    return message(
        key=to_base64(key),
        create_revision=document[CREATED],
        mod_revision=document[MODIFIED],
        version=document[VERSION],
        value=to_base64(value_bytes(document)),
        lease=document.get("_lease"),
    )


def message(**fields: Any) -> dict[str, Any]:
    """Return fields as the gateway writes them: numbers as text, and nothing that is empty."""
    given = {name: value for name, value in fields.items() if value}
    return {name: str(value) if type(value) is int else value for name, value in given.items()}
