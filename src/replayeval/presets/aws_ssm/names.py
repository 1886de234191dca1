"""Parameters' names, and their addresses."""

from __future__ import annotations

import re

from replayeval.adapters import Address, Group

KIND = "parameters"

# Outside a hierarchy the leading slash is optional: `billing` and `/billing` are one parameter.
_PLACEABLE = re.compile(r"[^/:]+|(/[^/:]+)+")
_VALID = re.compile(r"[\w.-]+|(/[\w.-]+){1,15}", re.ASCII)
_RESERVED = re.compile(r"/?(aws|ssm)", re.IGNORECASE)
_SURELY_SHORT_ENOUGH = 950
"""AWS allows 1,011 characters, of which the ARN's beginning takes a share that varies."""


def address_of(name: object) -> Address | None:
    """Return the address of a name, or None unless it is certain which parameter is meant."""
    if not isinstance(name, str) or not _PLACEABLE.fullmatch(name) or name != name.strip():
        return None
    return Address.of_path(KIND, name.removeprefix("/"))


def name_of(address: Address) -> str:
    return f"/{address.path}"


def folder_of(path: object) -> Group | None:
    """Return the group of all the parameters below a path."""
    if not isinstance(path, str) or not path.startswith("/"):
        return None
    return Group(KIND, prefix=f"{path.strip('/')}/".removeprefix("/"))


def is_valid(name: str) -> bool:
    return _VALID.fullmatch(name) is not None and len(name) <= _SURELY_SHORT_ENOUGH


def is_reserved(name: str) -> bool:
    return _RESERVED.match(name) is not None


def split_reference(reference: str) -> tuple[str, str]:
    """Return the name in a name or an ARN, and the version or label that follows it, if any."""
    if reference.startswith("arn:"):
        reference = reference.partition(":parameter")[2]
    name, _, selector = reference.partition(":")
    return name, selector
