"""What Vault does to the JSON of a secret."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Any

from replayeval.adapters import Unknown, loads


def as_stored(value: Any) -> Any:
    """Return a value as Vault gives it back: keys sorted, and each number rounded to a double."""
    if isinstance(value, dict):
        return {key: as_stored(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [as_stored(item) for item in value]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    number = float(Decimal(value))
    if not math.isfinite(number):
        raise Unknown("vault-kv2 does not model a number that is too large for a double")
    # Go writes an exponent only outside this range, and without a leading zero.
    if number and not 1e-6 <= abs(number) < 1e21:
        return loads(repr(number).replace("e-0", "e-"))
    return loads(f"{Decimal(repr(number)).normalize():f}")


def merge_patched(target: Any, patch: Any) -> Any:
    """Apply a JSON merge patch. Unlike the standard, Vault also drops nulls inside lists."""
    if isinstance(patch, list):
        return [merge_patched(None, item) for item in patch]
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patched(merged.get(key), value)
    return merged


def subkeys(value: Any, depth: int) -> Any:
    """Return the keys of a value without what they hold. A depth of zero means all levels."""
    if not isinstance(value, dict) or not value:
        return None
    return {key: None if depth == 1 else subkeys(item, depth - 1) for key, item in value.items()}
