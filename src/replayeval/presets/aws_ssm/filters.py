"""The `ParameterFilters` of the two calls that list."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from replayeval.adapters import Unknown
from replayeval.presets.aws_ssm import names
from replayeval.presets.aws_ssm.parameter import Parameter
from replayeval.presets.aws_ssm.store import check_arguments, placed, texts

TYPES = ("String", "StringList", "SecureString")
Filter = Callable[[Parameter], bool]

_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "Equals": str.__eq__,
    "BeginsWith": str.startswith,
    "Contains": str.__contains__,
}


def filter_of(filters: list[Any], keys: Collection[str]) -> Filter:
    """Return a test for all the filters. `keys` are those that the call takes."""
    tests, seen = [], set()
    for each in filters:
        if not isinstance(each, dict):
            raise Unknown("a filter that is not an object is not modelled")
        check_arguments(each, {"Key": str, "Values": list}, {"Option": str})
        key = each["Key"]
        if key in seen or key.partition(":")[0] not in keys:
            raise Unknown(f"this use of the filter {key} is not modelled")
        seen.add(key)
        tests.append(_test(key, each.get("Option"), texts(each["Values"], 50)))
    return lambda parameter: all(test(parameter) for test in tests)


def is_below(name: str, path: str, *, recursive: bool) -> bool:
    folder = f"{path.removesuffix('/')}/"
    full_name = f"/{name.removeprefix('/')}"
    return full_name.startswith(folder) and (recursive or "/" not in full_name[len(folder) :])


def check_path(path: str) -> None:
    if not path.startswith("/"):
        raise Unknown(
            "AWS rejects a path without a leading slash, with an error that is not modelled"
        )
    if path != "/":
        placed(path.removesuffix("/"))


def _test(key: str, option: str | None, values: list[str]) -> Filter:
    if key == "Path" and option in (None, "OneLevel", "Recursive"):
        for path in values:
            check_path(path)
        recursive = option == "Recursive"
        return lambda found: any(is_below(found.name, path, recursive=recursive) for path in values)
    option = option or "Equals"
    if not _is_modelled(key, option, values):
        raise Unknown(f"the filter {key} {option} {', '.join(values)} is not modelled")
    compare = _COMPARISONS[option]

    def test(parameter: Parameter) -> bool:
        if key == "Name":
            held = f"/{parameter.name.removeprefix('/')}"
        elif key.startswith("tag:"):
            held = parameter.tags.get(key.removeprefix("tag:"), "")
        else:
            held = parameter.latest.get(key, "")
        return any(compare(held, value) for value in values)

    return test


def _is_modelled(key: str, option: str, values: list[str]) -> bool:
    if key == "Name" and option == "Contains":
        return all(names.is_valid(value) and not names.is_reserved(value) for value in values)
    if option not in ("Equals", "BeginsWith") or not all(values):
        return False
    if key == "Name":
        # It is not documented whether `billing` matches `/billing`.
        return all(value.startswith("/") and not names.is_reserved(value) for value in values)
    if key == "Type":
        return set(values) <= set(TYPES)
    return key == "KeyId" or (key.startswith("tag:") and key != "tag:")
