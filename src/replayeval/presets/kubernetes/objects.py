"""Small questions about an object, which the live side and the mock both ask."""

from __future__ import annotations

import base64
from typing import Any

from replayeval.adapters import Address, Document

TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def mapping_at(document: Any, name: str) -> Document:
    """Return a field that should hold a mapping, or an empty one if it holds anything else."""
    value = document.get(name) if isinstance(document, dict) else None
    return value if isinstance(value, dict) else {}


def metadata_of(document: Any) -> Document:
    return mapping_at(document, "metadata")


def with_metadata(document: Document, **fields: Any) -> Document:
    """Return a copy with these metadata fields. None removes one."""
    metadata = {**metadata_of(document), **fields}
    kept = {name: value for name, value in metadata.items() if value is not None}
    return {**document, "metadata": kept}


def without(document: Document, *names: str) -> Document:
    return {name: value for name, value in document.items() if name not in names}


def address_of(kind: str, document: Document) -> Address:
    metadata = document["metadata"]
    namespace = (metadata["namespace"],) if metadata.get("namespace") else ()
    return Address(kind, (*namespace, metadata["name"]))


def named(document: Document, address: Address) -> Document:
    """Return a copy with the name and the namespace of an address."""
    namespace = address.keys[0] if len(address.keys) > 1 else None
    return with_metadata(document, name=address.keys[-1], namespace=namespace)


def is_terminating(document: Document) -> bool:
    return "deletionTimestamp" in metadata_of(document)


def with_string_data_encoded(secret: Document) -> Document:
    """Return a Secret as it is stored. `stringData` is only another way to write `data`."""
    encoded = {
        key: base64.b64encode(text.encode(errors="replace")).decode()
        for key, text in mapping_at(secret, "stringData").items()
        if isinstance(text, str)
    }
    stored = without(secret, "stringData")
    return {**stored, "data": {**mapping_at(secret, "data"), **encoded}} if encoded else stored
