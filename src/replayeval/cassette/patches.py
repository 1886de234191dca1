"""Saying only how a value differs from what a reader already expects.

Mappings merge, and `$drop` lists keys to remove. Lists of mappings that are equally long merge
item by item. Anything else replaces, as does the value under `$set`.

    expected: {model: a, seed: 1, top_p: 1}
    actual:   {model: b, top_p: 1}
    patch:    {model: b, $drop: [seed]}
"""

from __future__ import annotations

from replayeval.core.diff import same
from replayeval.core.jsontext import Json

_DROP, _SET = "$drop", "$set"


def patch_between(expected: Json, actual: Json) -> Json:
    """Return the patch that turns one value into the other: `{}` for equal mappings."""
    if _line_up(expected, actual):
        return [patch_between(*pair) for pair in zip(expected, actual, strict=True)]
    if not (isinstance(expected, dict) and isinstance(actual, dict)):
        return actual
    if _DROP in actual or _SET in actual:
        return {_SET: actual}
    # Keys come in the order in which `patched` gives them back, so that a cassette that is read
    # and written again stays the same text.
    keys = [key for key in {**expected, **actual} if key in actual]
    patch = {
        key: patch_between(expected.get(key), actual[key])
        for key in keys
        if key not in expected or not same(expected[key], actual[key])
    }
    dropped = [key for key in expected if key not in actual]
    return {**patch, _DROP: dropped} if dropped else patch


def patched(expected: Json, patch: Json) -> Json:
    """Return a value with a patch applied. Neither is changed, and parts may be shared."""
    if not isinstance(patch, dict):
        return list(map(patched, expected, patch)) if _line_up(expected, patch) else patch
    if not isinstance(expected, dict):
        return patch
    if _SET in patch:
        return patch[_SET]
    result = dict(expected)
    for key, value in patch.items():
        if key != _DROP:
            result[key] = patched(expected.get(key), value)
    dropped = patch.get(_DROP, [])
    for key in dropped if isinstance(dropped, list) else [dropped]:
        result.pop(str(key), None)
    return result


def _line_up(left: Json, right: Json) -> bool:
    """Return whether both values are lists of mappings, and equally long."""
    if not (isinstance(left, list) and isinstance(right, list) and len(left) == len(right)):
        return False
    return all(isinstance(item, dict) for item in (*left, *right))
