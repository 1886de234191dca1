"""The wire format. Every call is a POST to `/`, with its operation's name in a header."""

from __future__ import annotations

import re
from typing import NamedTuple

from replayeval.adapters import Address, Document, Group, Meaning, Request, Response, dumps, loads
from replayeval.presets.aws_ssm import names
from replayeval.presets.aws_ssm.parameter import fields_of

CONTENT_TYPE = "application/x-amz-json-1.1"
TARGET = "x-amz-target"
_PREFIX = "AmazonSSM."
_TAGGING = ("AddTagsToResource", "RemoveTagsFromResource")
_LABELLING = ("LabelParameterVersion", "UnlabelParameterVersion")


class SsmCall(NamedTuple):
    operation: str
    arguments: Document

    def request(self) -> Request:
        headers = {"content-type": CONTENT_TYPE, TARGET: _PREFIX + self.operation}
        return Request("POST", "/", headers, dumps(self.arguments).encode(errors="replace"))


class CallError(Exception):
    """Ends a call to the mock with an error. It is raised before anything has changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def response(self) -> Response:
        body = {"__type": self.code, "Message": str(self)}
        if self.code.startswith("Parameter"):  # These have the message in both spellings.
            body["message"] = str(self)
        return Response.of_json(
            400, body, {"content-type": CONTENT_TYPE, "x-amzn-errortype": self.code}
        )


def call_of(request: Request) -> SsmCall | None:
    target = request.headers.get(TARGET, "")
    if request.method != "POST" or request.url not in ("", "/") or not target.startswith(_PREFIX):
        return None
    try:
        arguments = loads(request.body)
    except ValueError:
        return None
    if not isinstance(arguments, dict):
        return None
    given = {name: value for name, value in arguments.items() if value is not None}
    return SsmCall(target.removeprefix(_PREFIX), given)


def error_code(response: Response) -> str:
    """Return the code of an error, such as `ParameterNotFound`, or "" for any other answer."""
    if response.ok:
        return ""
    try:
        return str(loads(response.body)["__type"]).rpartition("#")[2]
    except (KeyError, TypeError, ValueError):
        return ""


def signed_region(request: Request) -> str | None:
    """Return the region that a request's signature was made for, if it is signed."""
    found = re.search(
        r"/\d{8}/([a-z0-9-]+)/ssm/aws4_request", request.headers.get("authorization", "")
    )
    return found[1] if found else None


def meaning_of(call: SsmCall) -> Meaning | None:
    operation, arguments = call
    if operation in ("GetParameter", "GetParameterHistory", "GetParameters"):
        references = [text for text in _names_in(call) if isinstance(text, str)]
        addresses = [names.address_of(names.split_reference(text)[0]) for text in references]
        return Meaning(reads=[address for address in addresses if address])
    if operation == "GetParametersByPath":
        folder = names.folder_of(arguments.get("Path"))
        return Meaning(lists=[folder] if folder else [])
    if operation == "DescribeParameters":
        return Meaning(lists=[Group(names.KIND)])
    written = _plain_addresses(call)
    if operation == "ListTagsForResource":
        return Meaning(reads=written or ())
    if written is None:
        return None
    if operation in ("DeleteParameter", "DeleteParameters"):
        return Meaning(deletes=written)
    if operation == "PutParameter":
        return Meaning(writes=dict.fromkeys(written, fields_of(arguments)))
    if operation in (*_TAGGING, *_LABELLING):
        return Meaning(writes={address: {} for address in written})
    return None


def _names_in(call: SsmCall) -> list[object]:
    """Return the names that a call gives, with None where one is missing or is no parameter's."""
    if call.operation in ("GetParameters", "DeleteParameters"):
        listed = call.arguments.get("Names")
        return listed if isinstance(listed, list) else [None]
    if call.operation.endswith("Resource"):
        is_parameter = call.arguments.get("ResourceType") == "Parameter"
        return [call.arguments.get("ResourceId") if is_parameter else None]
    return [call.arguments.get("Name")]


def _plain_addresses(call: SsmCall) -> list[Address] | None:
    """Return the parameters that a call names, or None if any of them is in doubt."""
    addresses = [names.address_of(name) for name in _names_in(call)]
    known = list(dict.fromkeys(address for address in addresses if address))
    return known if known and None not in addresses else None
