"""What the mock's reads and writes share: finding a parameter, and checking arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from replayeval.adapters import Address, Document, MockState, Unknown
from replayeval.presets.aws_ssm import names
from replayeval.presets.aws_ssm.calls import CallError
from replayeval.presets.aws_ssm.parameter import Parameter
from replayeval.presets.common.paths import readable


def check_arguments(
    arguments: Document, required: Mapping[str, type], optional: Mapping[str, type] | None = None
) -> None:
    """Raise `Unknown` for arguments that are not modelled, or that an SDK would not have sent."""
    types = {**required, **(optional or {})}
    for name in {**required, **arguments}:
        if type(arguments.get(name)) is not types.get(name):
            raise Unknown(f"the argument {name} is missing, of another type, or not modelled")


def texts(values: list[Any], most: int) -> list[str]:
    if not 1 <= len(values) <= most or not all(isinstance(value, str) for value in values):
        raise Unknown(f"only a list of 1 to {most} texts is modelled here")
    return values


def placed(name: str) -> Address:
    """Return the address of a name that AWS and moto both take for an ordinary parameter's."""
    address = names.address_of(name)
    if address is None or not names.is_valid(name):
        raise Unknown(f'AWS rejects the name "{name}", with an error that is not modelled')
    if names.is_reserved(name):
        raise Unknown("names that start with aws or ssm are AWS's own, and are not modelled")
    return address


def find(state: MockState, name: str) -> Parameter | None:
    address = placed(name)
    return Parameter.of(readable(address, state[address])) if address in state else None


def existing(state: MockState, name: str) -> Parameter:
    parameter = find(state, name)
    if parameter is None:
        raise not_found(name)
    return parameter


def tagged(state: MockState, arguments: Document) -> Parameter:
    """Return the parameter that a call about tags names."""
    if arguments["ResourceType"] != "Parameter":
        raise Unknown("only the tags of parameters are modelled")
    parameter = find(state, arguments["ResourceId"])
    if parameter is None:
        raise CallError("InvalidResourceId", "Invalid Resource Id")
    return parameter


def numbered(parameter: Parameter, name: str, number: int) -> Document:
    for version in parameter.versions:
        if version["Version"] == number:
            return version
    problem = f"Systems Manager could not find version {number} of {name}."
    raise CallError("ParameterVersionNotFound", f"{problem} Verify the version and try again.")


def not_found(name: str) -> CallError:
    return CallError("ParameterNotFound", f"Parameter {name} not found.")
