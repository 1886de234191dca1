"""A parameter with its history, and the document that cases see of it.

A document has these fields:

    value: {timeout: 30}        the latest version's fields, without those that have their default
    type: String
    tags: {team: payments}
    labels: {live: 2}           each label, with the version that it is on
    _name: /configs/billing
    _arn: arn:aws:ssm:...
    _versions: [...]            as GetParameterHistory gives them, the latest without its value
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from replayeval.adapters import Document, values_in
from replayeval.presets.common.key_value import EXACT_TEXT, value_bytes, value_fields

SECURE = "SecureString"
DEFAULT_KEY = "alias/aws/ssm"
GENERATED = ("_name", "_arn", "_versions", EXACT_TEXT)
SETTINGS = {
    "type": "Type",
    "description": "Description",
    "key_id": "KeyId",
    "allowed_pattern": "AllowedPattern",
    "tier": "Tier",
    "data_type": "DataType",
}
"""The fields that a case may give besides `value` and `tags`, with their names in the API."""
_DEFAULTS = {"KeyId": DEFAULT_KEY, "Tier": "Standard", "DataType": "text"}


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    arn: str | None
    """None for a parameter that the mock has made, if nothing has shown the account."""
    versions: list[Document]
    """Oldest first, with the API's field names. Each has its `Value` and its `Labels`."""
    tags: dict[str, str]

    @classmethod
    def of(cls, document: Document) -> Parameter:
        *earlier, latest = document["_versions"]
        versions = [*earlier, {**latest, "Value": text_of(document)}]
        return cls(document["_name"], document.get("_arn"), versions, document.get("tags", {}))

    @property
    def latest(self) -> Document:
        return self.versions[-1]

    def document(self) -> Document:
        latest = dict(self.latest)
        fields = fields_of(latest)
        del latest["Value"]
        labels = {label: each["Version"] for each in self.versions for label in each["Labels"]}
        optional = {"tags": self.tags, "labels": labels, "policies": latest.get("Policies")}
        optional |= {"_name": self.name, "_arn": self.arn}
        fields |= {name: value for name, value in optional.items() if value}
        return {**fields, "_versions": [*self.versions[:-1], latest]}


def fields_of(version: Document) -> Document:
    """Return the fields that a version, or the arguments of PutParameter, give a parameter."""
    value = version.get("Value")
    fields = value_fields(value.encode(errors="replace")) if isinstance(value, str) else {}
    for field, name in SETTINGS.items():
        if version.get(name) not in (None, "", _DEFAULTS.get(name)):
            fields[field] = version[name]
    return fields


def put_arguments(name: str, fields: Document) -> Document:
    """Return the arguments with which PutParameter creates a parameter that has these fields."""
    arguments: Document = {"Name": name, "Value": text_of(fields), "Type": "String"}
    arguments |= {SETTINGS[field]: value for field, value in fields.items() if field in SETTINGS}
    if fields.get("tags"):
        arguments["Tags"] = tag_list(fields["tags"])
    return arguments


def tag_list(tags: dict[str, str]) -> list[Document]:
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def text_of(fields: Document) -> str:
    return value_bytes(fields).decode(errors="replace")


def secrets_in(document: Document) -> Iterator[str]:
    """Yield the values of the secure versions. Of a value that is JSON, yield what it holds."""
    if document.get("type") == SECURE:
        yield from values_in(document.get("value"))
    for version in document.get("_versions", ())[:-1]:
        if version["Type"] == SECURE:
            yield from values_in(fields_of(version)["value"])
