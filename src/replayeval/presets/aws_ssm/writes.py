"""The mock's answers to the calls that write."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from replayeval.adapters import Address, Document, MockState, Unknown
from replayeval.presets.aws_ssm import store
from replayeval.presets.aws_ssm.calls import CallError
from replayeval.presets.aws_ssm.filters import TYPES
from replayeval.presets.aws_ssm.parameter import DEFAULT_KEY, SECURE, SETTINGS, Parameter
from replayeval.presets.aws_ssm.store import check_arguments

_OPTIONS_OF_PUT = {**dict.fromkeys(SETTINGS.values(), str), "Overwrite": bool, "Tags": list}
_MOST_BYTES = {"Standard": 4096, "Advanced": 8192}
_MOST_VERSIONS = 100
_MOST_LABELS = 10
_MOST_TAGS = 50
_TAG_TEXT = r"[\w .:/=+@-]"
_ALREADY_EXISTS = (
    "The parameter already exists. "
    "To overwrite this value, set the overwrite option in the request to true."
)
_TAGS_WITH_OVERWRITE = (
    "Invalid request: tags and overwrite can't be used together. To create a parameter with tags, "
    "please remove overwrite flag. To update tags for an existing parameter, please use "
    "AddTagsToResource or RemoveTagsFromResource."
)


class Writes:
    """One call. Each operation raises `CallError` or `Unknown` before it changes anything."""

    def __init__(self, state: MockState, arguments: Document) -> None:
        self._state, self._arguments = state, arguments

    def operations(self) -> dict[str, Callable[[], Document]]:
        return {
            "PutParameter": self._put,
            "DeleteParameter": self._delete,
            "DeleteParameters": self._delete_several,
            "LabelParameterVersion": self._label,
            "UnlabelParameterVersion": self._unlabel,
            "AddTagsToResource": self._add_tags,
            "RemoveTagsFromResource": self._remove_tags,
        }

    def seeded(self) -> Parameter:
        """Return the parameter that a case declares. Its KMS key and data type are trusted."""
        check_arguments(self._arguments, {"Name": str, "Value": str}, _OPTIONS_OF_PUT)
        trusted = {name: self._arguments.get(name) for name in ("KeyId", "DataType")}
        self._arguments = {
            name: value for name, value in self._arguments.items() if name not in trusted
        }
        parameter = self._created()
        latest = parameter.latest | {name: value for name, value in trusted.items() if value}
        return replace(parameter, versions=[latest])

    def _created(self) -> Parameter:
        name = self._arguments["Name"]
        address, tags = store.placed(name), _tags_in(self._arguments.get("Tags", []))
        return Parameter(name, self._arn(address), [self._version(address, {})], tags)

    def _put(self) -> Document:
        arguments = self._arguments
        check_arguments(arguments, {"Name": str, "Value": str}, _OPTIONS_OF_PUT)
        address, old = store.placed(arguments["Name"]), store.find(self._state, arguments["Name"])
        if arguments["Value"] and arguments.get("Overwrite") and arguments.get("Tags"):
            raise CallError("ValidationException", _TAGS_WITH_OVERWRITE)
        if old is None:
            new = self._created()
        elif not arguments.get("Overwrite"):
            # Invalid arguments are reported before the conflict is.
            self._version(address, {} if "Type" in arguments else old.latest)
            raise CallError("ParameterAlreadyExists", _ALREADY_EXISTS)
        else:
            is_full = len(old.versions) >= _MOST_VERSIONS
            if arguments["Name"] != old.name or (is_full and old.versions[0]["Labels"]):
                raise Unknown(
                    "overwriting under another spelling, or past a label, is not modelled"
                )
            versions = [*old.versions, self._version(address, old.latest)]
            new = replace(old, versions=versions[-_MOST_VERSIONS:])
        self._save(new)
        return {"Version": new.latest["Version"], "Tier": new.latest["Tier"]}

    def _delete(self) -> Document:
        check_arguments(self._arguments, {"Name": str})
        name = self._arguments["Name"]
        if self._state.pop(store.placed(name), None) is None:
            raise store.not_found(name)
        return {}

    def _delete_several(self) -> Document:
        check_arguments(self._arguments, {"Names": list})
        by_address = {
            store.placed(name): name for name in store.texts(self._arguments["Names"], 10)
        }
        if len(by_address) < len(self._arguments["Names"]):
            raise Unknown("deleting a name twice is not modelled")
        answer: Document = {"DeletedParameters": [], "InvalidParameters": []}
        for address, name in by_address.items():
            was_there = self._state.pop(address, None) is not None
            answer["DeletedParameters" if was_there else "InvalidParameters"].append(name)
        return answer

    def _label(self) -> Document:
        check_arguments(self._arguments, {"Name": str, "Labels": list}, {"ParameterVersion": int})
        parameter, target, labels = self._labelling()
        valid = [label for label in labels if _is_valid_label(label)]
        on_target = list(dict.fromkeys([*target["Labels"], *valid]))
        if len(on_target) > _MOST_LABELS:
            raise Unknown(f"the error for more than {_MOST_LABELS} labels is not modelled")
        self._save(_relabelled(parameter, target, on_target))
        invalid = [label for label in labels if label not in valid]
        return {"InvalidLabels": invalid, "ParameterVersion": target["Version"]}

    def _unlabel(self) -> Document:
        check_arguments(self._arguments, {"Name": str, "Labels": list, "ParameterVersion": int})
        parameter, target, labels = self._labelling()
        held = target["Labels"]
        self._save(_relabelled(parameter, target, [each for each in held if each not in labels]))
        return {
            "RemovedLabels": [label for label in labels if label in held],
            "InvalidLabels": [label for label in labels if label not in held],
        }

    def _add_tags(self) -> Document:
        check_arguments(self._arguments, {"ResourceType": str, "ResourceId": str, "Tags": list})
        parameter = store.tagged(self._state, self._arguments)
        self._save(replace(parameter, tags=parameter.tags | _tags_in(self._arguments["Tags"])))
        return {}

    def _remove_tags(self) -> Document:
        check_arguments(self._arguments, {"ResourceType": str, "ResourceId": str, "TagKeys": list})
        parameter = store.tagged(self._state, self._arguments)
        keys = store.texts(self._arguments["TagKeys"], _MOST_TAGS)
        kept = {key: value for key, value in parameter.tags.items() if key not in keys}
        self._save(replace(parameter, tags=kept))
        return {}

    def _labelling(self) -> tuple[Parameter, Document, list[str]]:
        """Return the parameter, the version and the labels that a call about labels names."""
        name, labels = self._arguments["Name"], store.texts(self._arguments["Labels"], _MOST_LABELS)
        parameter = store.existing(self._state, name)
        latest: int = parameter.latest["Version"]
        number = self._arguments.get("ParameterVersion", latest)
        if number < 1 or len(set(labels)) < len(labels):
            raise Unknown("a version below 1 and a repeated label are not modelled")
        return parameter, store.numbered(parameter, name, number), labels

    def _version(self, address: Address, previous: Document) -> Document:
        """Return the version that PutParameter adds. Settings that it omits are inherited."""
        arguments, inherited = self._arguments, SETTINGS.values()
        if not arguments["Value"]:
            problem = "Value '' at 'value' failed to satisfy constraint"
            rule = "Member must have length greater than or equal to 1."
            raise CallError(
                "ValidationException", f"1 validation error detected: {problem}: {rule}"
            )
        if not previous and "Type" not in arguments and not arguments.get("Overwrite"):
            problem = "A parameter type is required when you create a parameter."
            raise CallError("ValidationException", problem)
        version: Document = {"Tier": "Standard", "DataType": "text"}
        for source in (previous, arguments):
            version |= {name: source[name] for name in inherited if name in source}
        if version.get("Type") == SECURE:
            version.setdefault("KeyId", DEFAULT_KEY)
        for name in ("Description", "AllowedPattern"):
            if version.get(name) == "":
                del version[name]
        version |= {"Value": arguments["Value"], "Version": previous.get("Version", 0) + 1}
        _require_modelled(version, previous, arguments)
        return {**version, "Labels": [], **self._stamps(address, version["Version"])}

    def _stamps(self, address: Address, number: int) -> Document:
        """Return when and by whom a version was written, as in the recording if it has that."""
        for version in (self._state.recorded(address) or {}).get("_versions", ()):
            if version["Version"] == number:
                return {name: version[name] for name in version if name.startswith("LastModified")}
        return {"LastModifiedDate": self._state.now().timestamp()}

    def _arn(self, address: Address) -> str | None:
        """Return a new parameter's ARN, if another one shows the region and the account."""
        for document in (self._state.recorded(address) or {}, *self._state.values()):
            account, found, path = document.get("_arn", "").partition(":parameter/")
            if found and not path.startswith("aws/"):
                return f"{account}{found}{address.path}"
        return None

    def _save(self, parameter: Parameter) -> None:
        if len(parameter.tags) > _MOST_TAGS:
            raise Unknown(f"the error for more than {_MOST_TAGS} tags is not modelled")
        self._state[store.placed(parameter.name)] = parameter.document()


def _require_modelled(version: Document, previous: Document, arguments: Document) -> None:
    """Raise `Unknown` for a version that moto would take and AWS may not."""
    value, tier, pattern = version["Value"], version["Tier"], version.get("AllowedPattern")
    key = arguments.get("KeyId", DEFAULT_KEY)
    doubts = {
        "its type is missing, invalid or changed": (
            version.get("Type") not in TYPES or previous.get("Type") not in (None, version["Type"])
        ),
        "its tier is unusual or lowered": (
            tier not in _MOST_BYTES or previous.get("Tier") not in (None, "Standard", tier)
        ),
        "its value is too long": len(value.encode(errors="replace")) > _MOST_BYTES.get(tier, 0),
        "its value has double braces": re.search(r"\{\{.*\}\}", value, re.DOTALL),
        "its value does not fit its pattern": pattern and not _fits(pattern, value),
        "its description is too long": len(version.get("Description", "")) > 1024,
        "it has a data type or policies": (
            {version["DataType"], previous.get("DataType", "text")} != {"text"}
            or previous.get("Policies")
        ),
        "the KMS key is not known to fit it": (
            key != previous.get("KeyId", DEFAULT_KEY)
            or ("KeyId" in arguments and version.get("Type") != SECURE)
        ),
    }
    for doubt, applies in doubts.items():
        if applies:
            raise Unknown(f"what AWS does with this parameter is not modelled, since {doubt}")


def _fits(pattern: str, value: str) -> bool:
    with contextlib.suppress(re.error):
        return re.fullmatch(pattern, value, re.ASCII) is not None
    return False


def _is_valid_label(label: str) -> bool:
    is_reserved = label.startswith(("aws", "ssm"))
    if not 1 <= len(label) <= 100 or is_reserved != label.lower().startswith(("aws", "ssm")):
        raise Unknown(f'AWS and moto differ on the label "{label}"')
    return not is_reserved and re.fullmatch(r"(?!\d)[\w.-]+", label, re.ASCII) is not None


def _relabelled(parameter: Parameter, target: Document, labels: list[str]) -> Parameter:
    """Return a parameter in which one version has exactly these labels, and no other has them."""
    versions = [
        {**version, "Labels": [label for label in version["Labels"] if label not in labels]}
        for version in parameter.versions
    ]
    versions[parameter.versions.index(target)]["Labels"] = labels
    return replace(parameter, versions=versions)


def _tags_in(entries: list[Any]) -> dict[str, str]:
    tags = {}
    for entry in entries:
        check_arguments(entry if isinstance(entry, dict) else {}, {"Key": str, "Value": str})
        key, value = entry["Key"], entry["Value"]
        is_plain = re.fullmatch(f"{_TAG_TEXT}{{1,128}}", key) and not key.lower().startswith("aws:")
        if key in tags or not is_plain or not re.fullmatch(f"{_TAG_TEXT}{{0,256}}", value):
            raise Unknown(f'AWS rejects the tag "{key}", with an error that is not modelled')
        tags[key] = value
    return tags
