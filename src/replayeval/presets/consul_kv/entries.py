"""A key as Consul's API shows it (an entry), and as cases see it (a document)."""

from __future__ import annotations

import base64
from typing import Any

from replayeval.adapters import Document
from replayeval.presets.common.go import to_base64
from replayeval.presets.common.key_value import (
    CREATED,
    EXACT_TEXT,
    MODIFIED,
    value_bytes,
    value_fields,
)

GENERATED = (EXACT_TEXT, CREATED, MODIFIED, "_lock_index", "_session")


def document_of(entry: dict[str, Any]) -> Document:
    document = value_fields(base64.b64decode(entry["Value"] or ""))
    document["flags"] = entry["Flags"]
    if entry.get("Session"):
        document |= {"locked": True, "_session": entry["Session"]}
    if entry["LockIndex"]:
        document["_lock_index"] = entry["LockIndex"]
    return document | {CREATED: entry["CreateIndex"], MODIFIED: entry["ModifyIndex"]}


def entry_of(key: str, document: Document) -> dict[str, Any]:
    session = {"Session": document["_session"]} if "_session" in document else {}
    return {
        "LockIndex": document.get("_lock_index", 0),
        "Key": key,
        "Flags": document["flags"],
        "Value": to_base64(value_bytes(document)) or None,
        **session,
        "CreateIndex": document[CREATED],
        "ModifyIndex": document[MODIFIED],
    }
