"""What `verify` sends to the mock and the real service, and what it compares of their answers."""

from __future__ import annotations

from collections.abc import Collection
from random import Random
from typing import Any

from replayeval.adapters import Address, Client, Document, Response, Scratch, loads
from replayeval.presets.aws_ssm import names
from replayeval.presets.aws_ssm.calls import SsmCall
from replayeval.presets.aws_ssm.parameter import SECURE, text_of

# A parameter cannot change its type, so each name keeps to one.
_TYPES = {"a": "String", "b.c": "String", "list": "StringList", "deep/a": "String", "key": SECURE}
_VALUES = ("30", "60", "a,b", '{"timeout": 1.10}', "zwölf & <more>\n")
_LABELS = ("live", "next", "v-1", "1st", "aws-own")
_MAY_BE_INVENTED = ("ARN", "Selector", "LastModifiedUser")


class SsmExercise:
    """One random call in a scratch folder."""

    def __init__(self, client: Client, random: Random, scratch: Scratch) -> None:
        self._client, self._random, self._scratch = client, random, scratch
        self._folder = f"/{scratch.group.prefix}"
        self._leaf = random.choice(list(_TYPES))
        self._name = self._folder + self._leaf
        self._held = scratch.state().get(scratch.group.item(self._leaf))

    def send_one(self) -> None:
        weights = {self._put: 8, self._get: 4, self._get_several: 1, self._history: 1}
        weights |= {self._by_path: 2, self._describe: 2, self._delete: 2, self._tag: 2}
        # Labelling a parameter that is missing leaves moto unable to read or list anything.
        if self._held:
            weights[self._label] = 3
        self._random.choices(list(weights), list(weights.values()))[0]()

    def _put(self) -> None:
        samples = [text_of(each) for each in self._scratch.samples.get(names.KIND, ())]
        values = [*_VALUES, *(sample for sample in samples if sample)]
        arguments: Document = {"Value": self._random.choice(values), "Type": _TYPES[self._leaf]}
        arguments |= self._random.choice(
            [
                *[{"Overwrite": True}] * 5,
                {"Overwrite": True, "Description": "Made by replayeval verify"},
                {"Overwrite": True, "Tags": [{"Key": "team", "Value": "a"}]},
                {"Tags": [{"Key": "team", "Value": "a"}]},
                {"Type": None, "Overwrite": bool(self._held)},
                {"Value": ""},
                {},
            ]
        )
        self._send("PutParameter", Name=self._name, **arguments)

    def _get(self) -> None:
        self._send("GetParameter", Name=self._reference(), WithDecryption=self._flag())

    def _get_several(self) -> None:
        references = [self._reference(), f"{self._folder}none", f"{self._folder}deep/none"]
        references += [self._folder + leaf for leaf in ("a", "list") if leaf != self._leaf]
        self._send("GetParameters", Names=references, WithDecryption=self._flag())

    def _history(self) -> None:
        size = self._random.choice([None, 2])
        self._pages("GetParameterHistory", Name=self._name, WithDecryption=True, MaxResults=size)

    def _by_path(self) -> None:
        self._pages(
            "GetParametersByPath",
            Path=self._random.choice([self._folder, self._folder[:-1], f"{self._folder}deep"]),
            Recursive=self._flag(),
            WithDecryption=self._flag(),
            MaxResults=self._random.choice([None, None, 2]),
            ParameterFilters=self._random.choice([None, [{"Key": "Type", "Values": ["String"]}]]),
        )

    def _describe(self) -> None:
        in_folder = [
            {"Key": "Path", "Option": "Recursive", "Values": [self._folder[:-1]]},
            {"Key": "Path", "Values": [self._folder]},
            {"Key": "Name", "Option": "BeginsWith", "Values": [self._folder]},
            {"Key": "Name", "Values": [self._name]},
        ]
        narrower = [
            {"Key": "Type", "Values": [SECURE, "StringList"]},
            {"Key": "tag:team", "Values": ["a"]},
        ]
        chosen = [self._random.choice(in_folder), *self._random.sample(narrower, self._flag())]
        self._pages("DescribeParameters", ParameterFilters=chosen)

    def _delete(self) -> None:
        if self._flag():
            self._send("DeleteParameter", Name=self._name)
        else:
            self._send("DeleteParameters", Names=[self._name, f"{self._folder}none"])

    def _tag(self) -> None:
        key, value = self._random.choice(["team", "cost centre"]), self._random.choice("ab")
        choices: list[tuple[str, Document]] = [
            ("AddTagsToResource", {"Tags": [{"Key": key, "Value": value}]}),
            ("RemoveTagsFromResource", {"TagKeys": [key]}),
            ("ListTagsForResource", {}),
        ]
        operation, arguments = self._random.choice(choices)
        self._send(operation, ResourceType="Parameter", ResourceId=self._name, **arguments)

    def _label(self) -> None:
        labels, version = self._random.sample(_LABELS, 2), self._random.randint(1, 3)
        operation, number = self._random.choice(
            [
                ("LabelParameterVersion", None),
                ("LabelParameterVersion", version),
                ("UnlabelParameterVersion", version),
            ]
        )
        self._send(operation, Name=self._name, Labels=labels, ParameterVersion=number)

    def _reference(self) -> str:
        labels = sorted((self._held or {}).get("labels", ()))
        selector = self._random.choice(["", "", "", "1", "2", *labels])
        return f"{self._name}:{selector}" if selector else self._name

    def _pages(self, operation: str, **arguments: Any) -> None:
        page = self._send(operation, **arguments)
        while page.ok and (token := loads(page.body).get("NextToken")):
            page = self._send(operation, **arguments, NextToken=token)

    def _send(self, operation: str, **arguments: Any) -> Response:
        given = {name: value for name, value in arguments.items() if value is not None}
        return self._client.send(SsmCall(operation, given).request())

    def _flag(self) -> bool:
        return self._random.random() < 0.5


def comparable(call: SsmCall, response: Response, others: Collection[Address]) -> Any:
    """Return a body in a fixed order, without stand-ins or other people's parameters."""
    try:
        body = loads(response.body)
    except ValueError:
        return response.body.decode(errors="replace")

    def known_part(parameter: Document) -> Document:
        is_ciphertext = parameter.get("Type") == SECURE and not call.arguments.get("WithDecryption")
        unknown = (*_MAY_BE_INVENTED, "Value") if is_ciphertext else _MAY_BE_INVENTED
        return {name: value for name, value in parameter.items() if name not in unknown}

    if "Parameter" in body:
        body["Parameter"] = known_part(body["Parameter"])
    if "Parameters" in body:
        own = [each for each in body["Parameters"] if names.address_of(each["Name"]) not in others]
        own.sort(key=lambda each: (each["Name"], each["Version"]))
        body["Parameters"] = [known_part(each) for each in own]
    return body
