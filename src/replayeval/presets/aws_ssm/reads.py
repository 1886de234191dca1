"""The mock's answers to the calls that only read."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from replayeval.adapters import Document, Group, MockState, Unknown
from replayeval.presets.aws_ssm import filters, names, store
from replayeval.presets.aws_ssm.calls import CallError
from replayeval.presets.aws_ssm.parameter import SECURE, Parameter, tag_list
from replayeval.presets.aws_ssm.store import check_arguments
from replayeval.presets.common.paths import readable

_Item = TypeVar("_Item")
_DECRYPTION = {"WithDecryption": bool}
_PAGING = {"MaxResults": int, "NextToken": str}
_PAGE_SIZE = 10
_HISTORY_PAGE_SIZE = 50
_SHOWN_BY_GET = ("Type", "Value", "Version", "LastModifiedDate", "DataType")
_STAND_IN_ACCOUNT = "123456789012"


class Reads:
    """One call. `invented` collects the JSON Pointers of the stand-ins in its answer."""

    def __init__(self, state: MockState, arguments: Document, region: str) -> None:
        self._state, self._arguments, self._region = state, arguments, region
        self.invented: list[str] = []

    def operations(self) -> dict[str, Callable[[], Document]]:
        return {
            "GetParameter": self._get,
            "GetParameters": self._get_several,
            "GetParametersByPath": self._get_by_path,
            "GetParameterHistory": self._history,
            "DescribeParameters": self._describe,
            "ListTagsForResource": self._tags,
        }

    def _get(self) -> Document:
        check_arguments(self._arguments, {"Name": str}, _DECRYPTION)
        return {"Parameter": self._referenced(self._arguments["Name"], "/Parameter")}

    def _get_several(self) -> Document:
        check_arguments(self._arguments, {"Names": list}, _DECRYPTION)
        references = store.texts(self._arguments["Names"], 10)
        if len(set(references)) < len(references):
            raise Unknown("asking for a name twice is not modelled")
        found, invalid = [], []
        for reference in references:
            try:
                found.append(self._referenced(reference, "/Parameters/*"))
            except CallError:
                invalid.append(reference)
        found.sort(key=lambda parameter: (parameter["Name"], parameter["Version"]))
        return {"Parameters": found, "InvalidParameters": invalid}

    def _get_by_path(self) -> Document:
        optional = {"Recursive": bool, "ParameterFilters": list, **_DECRYPTION, **_PAGING}
        check_arguments(self._arguments, {"Path": str}, optional)
        path, recursive = self._arguments["Path"], self._arguments.get("Recursive", False)
        filters.check_path(path)
        passes = filters.filter_of(self._arguments.get("ParameterFilters", []), ("Type", "KeyId"))
        below = self._all(lambda name: filters.is_below(name, path, recursive=recursive))
        page, cursor = self._page(list(filter(passes, below)), _PAGE_SIZE)
        shown = [self._with_value(each, each.latest, "/Parameters/*") for each in page]
        return {"Parameters": shown, **cursor}

    def _history(self) -> Document:
        check_arguments(self._arguments, {"Name": str}, {**_DECRYPTION, **_PAGING})
        parameter = store.existing(self._state, self._arguments["Name"])
        page, cursor = self._page(parameter.versions, _HISTORY_PAGE_SIZE)
        if cursor and page[-1] is parameter.latest:
            cursor = {}
        shown = []
        for version in page:
            described = self._described(parameter, version)
            value = self._value(parameter, version, "/Parameters/*")
            shown.append({**described, "Labels": version["Labels"], "Value": value})
        return {"Parameters": shown, **cursor}

    def _describe(self) -> Document:
        check_arguments(self._arguments, {}, {"ParameterFilters": list, **_PAGING})
        keys = ("Name", "Path", "Type", "KeyId", "tag")
        given = self._arguments.get("ParameterFilters", [])
        passes = filters.filter_of(given, keys)
        # What a name alone rules out need not have been read.
        on_names = [each for each in given if each["Key"] in ("Name", "Path")]
        by_name = filters.filter_of(on_names, keys)
        candidates = self._all(lambda name: by_name(Parameter(name, None, [], {})))
        matches = list(filter(passes, candidates))
        size = self._arguments.get("MaxResults", _PAGE_SIZE)
        if size != _PAGE_SIZE and len(matches) >= min(size, _PAGE_SIZE):
            raise Unknown("moto ignores MaxResults here, so pages of another size are not modelled")
        page, cursor = self._page(matches, _PAGE_SIZE, most=50)
        if page:
            self.invented.append("/Parameters/*/ARN")  # AWS sends it, and moto does not.
        return {"Parameters": [self._described(each, each.latest) for each in page], **cursor}

    def _tags(self) -> Document:
        check_arguments(self._arguments, {"ResourceType": str, "ResourceId": str})
        return {"TagList": tag_list(store.tagged(self._state, self._arguments).tags)}

    def _referenced(self, reference: str, pointer: str) -> Document:
        """Return what a name or an ARN, perhaps with a version or a label, stands for."""
        name, selector = names.split_reference(reference)
        parameter = store.find(self._state, name)
        is_arn = reference.startswith("arn:")
        if is_arn and (
            parameter is None or reference.removesuffix(f":{selector}") != parameter.arn
        ):
            raise Unknown("this ARN may be of another account or region")
        if parameter is None:
            raise store.not_found(reference)
        if name != parameter.name and not is_arn:
            self.invented.append(f"{pointer}/Name")
        if reference.endswith(":") or ":" in selector:
            raise Unknown("the error for this selector is not modelled")
        if selector:
            self.invented.append(f"{pointer}/Selector")  # AWS sends it, and moto does not.
        return self._with_value(parameter, _selected(parameter, name, selector), pointer)

    def _with_value(self, parameter: Parameter, version: Document, pointer: str) -> Document:
        arn = parameter.arn
        if arn is None:
            self.invented.append(f"{pointer}/ARN")
            name = parameter.name.removeprefix("/")
            arn = f"arn:aws:ssm:{self._region}:{_STAND_IN_ACCOUNT}:parameter/{name}"
        shown = {name: version[name] for name in _SHOWN_BY_GET if name in version}
        value = self._value(parameter, version, pointer)
        return {"Name": parameter.name, **shown, "Value": value, "ARN": arn}

    def _value(self, parameter: Parameter, version: Document, pointer: str) -> str:
        """Return a version's value, or a stand-in for its ciphertext if it is not decrypted."""
        if version["Type"] != SECURE or self._arguments.get("WithDecryption"):
            return str(version["Value"])
        self.invented.append(f"{pointer}/Value")
        ciphertext = hashlib.sha512(f"{parameter.name}:{version['Version']}".encode()).digest()
        return base64.b64encode(ciphertext).decode()

    def _described(self, parameter: Parameter, version: Document) -> Document:
        shown = {name: value for name, value in version.items() if name not in ("Value", "Labels")}
        if "LastModifiedUser" not in shown:
            self.invented.append("/Parameters/*/LastModifiedUser")
            shown["LastModifiedUser"] = "N/A"
        return {"Name": parameter.name, **shown}

    def _all(self, is_wanted: Callable[[str], bool]) -> list[Parameter]:
        """Return the parameters whose names are wanted, oldest first. AWS promises no order."""
        return [
            Parameter.of(readable(address, document))
            for address, document in self._state.within(Group(names.KIND)).items()
            if is_wanted(names.name_of(address)) and not names.is_reserved(address.path)
        ]

    def _page(
        self, items: Sequence[_Item], usual: int, most: int | None = None
    ) -> tuple[Sequence[_Item], Document]:
        """Return the items of the page that is asked for, and its `NextToken` if it is full."""
        size = self._arguments.get("MaxResults", usual)
        token = self._arguments.get("NextToken", "0")  # The mock's tokens are offsets.
        if not 1 <= size <= (most or usual) or not (token.isascii() and token.isdecimal()):
            raise Unknown("this MaxResults or NextToken is not modelled")
        end = int(token) + size
        page = items[int(token) : end]
        return page, {"NextToken": str(end)} if len(page) == size else {}


def _selected(parameter: Parameter, name: str, selector: str) -> Document:
    if not selector:
        return parameter.latest
    if selector.isascii() and selector.isdecimal() and not selector.startswith("0"):
        return store.numbered(parameter, name, int(selector))
    for version in parameter.versions:
        if selector in version["Labels"]:
            return version
    raise Unknown("AWS and moto give different errors for a label that no version has")
