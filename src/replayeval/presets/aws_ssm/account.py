"""Reads, lists, creates and deletes parameters on the real service."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from replayeval.adapters import Address, Client, Document, Group, Response, loads
from replayeval.presets.aws_ssm import names
from replayeval.presets.aws_ssm.calls import SsmCall, error_code
from replayeval.presets.aws_ssm.parameter import Parameter, put_arguments

_PAUSES = (0.2, 0.5, 1, 2, 4, 8, 16)
"""The seconds to wait while AWS says that calls come too fast, which it does with a 400."""
_TOO_FAST = ("ThrottlingException", "TooManyUpdates")


def read(client: Client, address: Address) -> Document | None:
    """Return a parameter with its history and its tags, each of which takes a call of its own."""
    name = names.name_of(address)
    response = _send(client, "GetParameter", Name=name)
    code = error_code(response)
    if code == "ParameterNotFound" or (code == "ValidationException" and not names.is_valid(name)):
        return None
    found = loads(client.require_ok(response).body)["Parameter"]
    if name.startswith("/aws/"):  # AWS's public parameters have no history or tags to read.
        history, tags = [found], []
    else:
        history = list(_pages(client, "GetParameterHistory", Name=name, WithDecryption=True))
        resource = {"ResourceType": "Parameter", "ResourceId": found["Name"]}
        tags = _call(client, "ListTagsForResource", **resource).get("TagList", [])
    versions: list[Document] = []
    for entry in sorted(history, key=lambda entry: entry["Version"]):
        own_fields = {key: value for key, value in entry.items() if key not in ("Name", "ARN")}
        versions.append({"Labels": [], **own_fields})
    by_key = {tag["Key"]: tag["Value"] for tag in tags}
    return Parameter(found["Name"], found.get("ARN"), versions, by_key).document()


def members(client: Client, group: Group) -> list[Address]:
    folder = group.prefix.rpartition("/")[0]
    if folder and not names.is_valid(f"/{folder}"):
        return []
    listed = _pages(client, "GetParametersByPath", Path=f"/{folder}", Recursive=True)
    addresses = (names.address_of(parameter["Name"]) for parameter in listed)
    return [address for address in addresses if address and group.holds(address)]


def create(client: Client, name: str, fields: Document) -> None:
    _call(client, "PutParameter", **put_arguments(name, fields))


def delete(client: Client, address: Address) -> None:
    response = _send(client, "DeleteParameter", Name=names.name_of(address))
    if error_code(response) != "ParameterNotFound":
        client.require_ok(response)


def _pages(client: Client, operation: str, **arguments: Any) -> Iterator[Document]:
    while True:
        page = _call(client, operation, **arguments)
        yield from page.get("Parameters", ())
        if not page.get("NextToken"):
            return
        arguments["NextToken"] = page["NextToken"]


def _call(client: Client, operation: str, **arguments: Any) -> Any:
    return loads(client.require_ok(_send(client, operation, **arguments)).body)


def _send(client: Client, operation: str, **arguments: Any) -> Response:
    request = SsmCall(operation, arguments).request()
    response = client.send(request)
    for seconds in _PAUSES:
        if error_code(response) not in _TOO_FAST:
            break
        client.pause(seconds)
        response = client.send(request)
    return response
