"""The preset's adapter. Each method hands its job to the module that does it."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from replayeval.adapters import (
    Address,
    Client,
    Document,
    Group,
    Meaning,
    MockState,
    Refused,
    Request,
    ResourceKind,
    Response,
    Scratch,
    Unknown,
    loads,
)
from replayeval.presets.aws_ssm import account, calls, exercise, names
from replayeval.presets.aws_ssm.calls import CallError
from replayeval.presets.aws_ssm.parameter import (
    GENERATED,
    SETTINGS,
    Parameter,
    fields_of,
    put_arguments,
    secrets_in,
)
from replayeval.presets.aws_ssm.reads import Reads
from replayeval.presets.aws_ssm.signing import Signer
from replayeval.presets.aws_ssm.writes import Writes
from replayeval.presets.common.key_value import KeyValueAdapter
from replayeval.presets.common.paths import named_only


class AwsSsm(KeyValueAdapter):
    """Parameter Store, in AWS Systems Manager.

    `region` and `profile` are for signing replayeval's own requests. By default the region is the
    one in the service's URL, and both are otherwise found as boto3 finds them.
    """

    kinds = {
        names.KIND: ResourceKind(slashes=True, generated=GENERATED, example={"value": "example"})
    }
    reads_may_lag = True
    advice = "The preset understands Parameter Store's calls, with names such as /configs/billing."
    headers = (calls.TARGET, "x-amzn-errortype")
    volatile = ("LastModifiedDate", "NextToken")
    settable = ("value", *SETTINGS, "tags")

    def __init__(self, region: str | None = None, profile: str | None = None) -> None:
        self._region = region
        self._signer = Signer(region, profile)

    def id_of(self, address: Address, document: Document) -> Any:
        return document.get("_name", names.name_of(address))

    def secrets(self, address: Address, document: Document) -> Iterable[str]:
        return secrets_in(document)

    def secrets_in_answer(self, request: Request, response: Response) -> Iterable[str]:
        """Yield secure values that no address holds: shared ones, and Secrets Manager's."""
        call = calls.call_of(request)
        if call is None or not call.arguments.get("WithDecryption"):
            return
        with contextlib.suppress(AttributeError, ValueError):
            body = loads(response.body)
            for shown in [body.get("Parameter", {}), *body.get("Parameters", ())]:
                yield from secrets_in(fields_of(shown))

    # What a request means.

    def meaning(self, request: Request) -> Meaning | None:
        call = calls.call_of(request)
        return calls.meaning_of(call) if call else None

    def reach(self, client: Client, request: Request) -> Meaning | None:
        meaning = self.meaning(request)
        agents_region = calls.signed_region(request)
        if meaning is not None and agents_region is not None:
            # An emulator serves every region at one URL, so the guard could look in the wrong one.
            if self._signer.last_region is None:
                # Any signed request will do to find out which region ours go to.
                self.read(client, Address(names.KIND, ("replayeval",)))
            if agents_region != self._signer.last_region:
                raise Refused(
                    f"it is for {agents_region}, so add `region: {agents_region}` to the service"
                )
        return meaning

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        call, meaning = calls.call_of(request), self.meaning(request)
        if call is None or meaning is None:
            return {}
        if not meaning.lists or not response.ok:
            return dict.fromkeys(meaning.reads)
        listed = (names.address_of(each["Name"]) for each in loads(response.body)["Parameters"])
        addresses = [address for address in listed if address]
        if call.operation == "DescribeParameters":  # It shows no values.
            return named_only(addresses)
        return dict.fromkeys(addresses)

    # How to work on the real service.

    def sign(self, request: Request) -> Request:
        return self._signer.signed(request)

    def read(self, client: Client, address: Address) -> Document | None:
        return account.read(client, address)

    def list(self, client: Client, group: Group) -> Mapping[Address, Document]:
        return {address: {} for address in account.members(client, group)}

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        self.check_fields(address, fields)
        # Overwriting would leave the old value in the history, and cannot take a setting away.
        if current is not None:
            account.delete(client, address)
        account.create(client, self.id_of(address, current or {}), fields)

    def put_back(
        self, client: Client, address: Address, saved: Document, current: Document | None
    ) -> None:
        if current is not None:
            account.delete(client, address)
        account.create(client, saved["_name"], saved)

    def remove(self, client: Client, address: Address, current: Document) -> None:
        account.delete(client, address)

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        version = Parameter.of(saved).latest["Version"]
        if version != 1 or "labels" in saved:
            raise Refused(
                "AWS cannot write a history or its labels back. "
                "Only a parameter at version 1, with no labels, can be lent"
            )
        if "tier" in saved:
            raise Refused("an advanced parameter may have policies and shares that would be lost")

    def explains(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> bool:
        has_type = fields.get("type") in (None, new.get("type"))
        return has_type and super().explains(address, old, fields, new)

    # What the service would answer.

    def answer(self, request: Request, state: MockState) -> Response:
        call = calls.call_of(request)
        if call is None:
            raise Unknown("this is not a call to AWS Systems Manager")
        region = calls.signed_region(request) or self._region or "us-east-1"
        reads = Reads(state, call.arguments, region)
        operations = reads.operations() | Writes(state, call.arguments).operations()
        if call.operation not in operations:
            raise Unknown(f"{call.operation} is not modelled")
        try:
            body = operations[call.operation]()
        except CallError as error:
            return error.response()
        headers = {"content-type": calls.CONTENT_TYPE}
        if reads.invented:
            headers["replayeval-invented"] = ", ".join(dict.fromkeys(reads.invented))
        return Response.of_json(200, body, headers)

    def complete(self, address: Address, fields: Document, state: MockState) -> Document:
        self.check_fields(address, fields)
        try:
            return Writes(state, put_arguments(names.name_of(address), fields)).seeded().document()
        except CallError as error:
            raise Refused(str(error)) from None

    def stand_ins(self, address: Address, document: Document) -> Sequence[str]:
        # The mock learns the account and the user only from a recording.
        pointers = [] if "_arn" in document else ["/_arn"]
        if any("LastModifiedUser" not in version for version in document.get("_versions", ())):
            pointers.append("/_versions/*/LastModifiedUser")
        return pointers

    # How `verify` tests all the above.

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        exercise.SsmExercise(client, random, scratch).send_one()

    def comparable(self, request: Request, response: Response, others: Collection[Address]) -> Any:
        call = calls.call_of(request)
        if call is None:
            return super().comparable(request, response, others)
        return exercise.comparable(call, response, others)

    def check_fields(self, address: Address, fields: Document) -> None:
        super().check_fields(address, fields)
        if not isinstance(fields.get("tags", {}), dict):
            raise Refused("`tags` must be a mapping, such as {team: payments}")
