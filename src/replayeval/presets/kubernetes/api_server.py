"""The mock's front: it picks a request's rules and operation, and writes the response."""

from __future__ import annotations

from typing import Any

from replayeval.adapters import (
    Address,
    Document,
    MockState,
    Request,
    Response,
    Unknown,
    dumps,
    loads,
)
from replayeval.presets.common.go import json_response
from replayeval.presets.kubernetes import listing, patches, statuses
from replayeval.presets.kubernetes.custom import CustomRules
from replayeval.presets.kubernetes.decoding import DecodeError
from replayeval.presets.kubernetes.kinds import (
    BUILT_IN,
    DEFINITIONS,
    NAMESPACES,
    ApiKind,
    definition_of,
)
from replayeval.presets.kubernetes.objects import address_of, mapping_at, without
from replayeval.presets.kubernetes.rules import BUILT_IN_RULES, Rules
from replayeval.presets.kubernetes.statuses import StatusError
from replayeval.presets.kubernetes.store import INVENTED, ObjectStore, stand_ins
from replayeval.presets.kubernetes.target import Target, media_type, options_of
from replayeval.presets.kubernetes.writes import ObjectWriter

_JSON = "application/json"
_EVERYWHERE = {"pretty", "timeout"}
_LISTING = {"labelSelector", "fieldSelector", "timeoutSeconds"}
_WRITING = {"dryRun", "fieldManager", "fieldValidation"}
_DELETING = {"dryRun", "gracePeriodSeconds", "propagationPolicy"}
_PAGING = {"limit", "continue", "resourceVersion", "allowWatchBookmarks"}


class ApiCall:
    """One request to the mock."""

    def __init__(self, request: Request, target: Target, state: MockState) -> None:
        self._request, self._target, self._store = request, target, ObjectStore(state)
        self._options = options_of(request)
        if self._options.get("watch", "false").lower() in ("false", "0"):
            self._options.pop("watch", None)
        self._rules = _rules_for(target, state)
        self._require_modelled()

    def answer(self) -> Response:
        try:
            status, body = self._outcome()
        except StatusError as error:
            status, body = error.code, error.body
        return _response(status, body, self._warnings())

    def _outcome(self) -> tuple[int, Document]:
        method, address = self._request.method, self._target.address
        fits_scope = bool(self._target.namespace) == self._rules.kind.namespaced
        if address is None and method == "GET":
            return 200, self._list()
        if address is None and method == "POST" and fits_scope:
            writer = self._writer(_WRITING)
            return 201, writer.create(self._target.collection, self._decoded_body(writer))
        if address is None and method == "DELETE" and fits_scope:
            return 200, self._delete_collection()
        if address is None or not fits_scope:
            raise Unknown("this path does not fit the kind's scope")
        if method == "GET":
            return 200, self._writer(set()).existing(address)
        if method == "PUT":
            writer = self._writer(_WRITING)
            return 200, writer.replace(address, self._decoded_body(writer))
        if method == "PATCH":
            return 200, self._patch(address)
        if method == "DELETE":
            preconditions = self._read_delete_options()
            return 200, self._writer(_DELETING).delete(address, preconditions)
        raise Unknown(f"{method} is not modelled here")

    def _list(self) -> Document:
        self._require_options(_LISTING | _PAGING)
        items, metadata = listing.page_of(self._store, self._target.collection, self._options)
        return listing.as_list(self._rules, items, metadata)

    def _delete_collection(self) -> Document:
        if self._read_delete_options() or self._target.kind == NAMESPACES:
            raise Unknown("this way to delete a collection is not modelled")
        writer = self._writer(_LISTING | _DELETING)
        items, metadata = listing.page_of(self._store, self._target.collection, self._options)
        for item in items:
            writer.delete(address_of(self._target.kind, item), {})
        return listing.as_list(self._rules, items, metadata)

    def _patch(self, address: Address) -> Document:
        patch_type = self._patch_type()
        writer = self._writer(_WRITING)
        old = without(writer.existing(address), INVENTED)
        patch = self._json_body()
        try:
            new = writer.decoded(patches.patched(old, patch, patch_type))
        except DecodeError as error:
            # The other errors of this sort quote the whole object, with its managedFields.
            is_number = "unmarshal number" in str(error) and str(error).endswith("type string")
            if patch_type != patches.STRATEGIC_PATCH or not is_number:
                raise Unknown(
                    f"the patch is rejected, but its error is not modelled: {error}"
                ) from None
            why = "cannot convert int64 to string"
            cause = statuses.invalid_value("patch", patches.go_spelling(patch), why)
            raise statuses.invalid("", "", "", [cause]) from None
        self._require_lenient()
        return writer.update(address, new)

    def _patch_type(self) -> str:
        """Return the request's sort of patch, or raise as the server would for another."""
        given = media_type(self._request)
        accepted = [patches.JSON_PATCH, patches.MERGE_PATCH]
        if given in accepted or (given == patches.STRATEGIC_PATCH and self._rules.kind.built_in):
            return given
        if given.startswith("application/apply-patch"):
            raise Unknown("server-side apply is not modelled")
        if not self._rules.kind.built_in:
            listed = ", ".join([*accepted, patches.APPLY_PATCH])
            problem = "the body of the request was in an unknown format"
            message = f"{problem} - accepted media types include: {listed}"
            raise StatusError(415, "UnsupportedMediaType", message)
        if "content-type" not in self._request.headers:
            raise Unknown("a patch without a Content-Type is not modelled")
        raise StatusError(415, "UnsupportedMediaType", "415: Unsupported Media Type", {})

    def _decoded_body(self, writer: ObjectWriter) -> Document:
        if media_type(self._request) != _JSON:
            raise Unknown("only JSON bodies are modelled")
        try:
            new = writer.decoded(self._json_body())
        except DecodeError as error:
            self._rules.dropped.clear()
            name, version = self._rules.kind.kind, self._rules.kind.version
            problem = f'{name} in version "{version}" cannot be handled as a {name}'
            raise statuses.bad_request(f"{problem}: {error}") from None
        self._require_lenient()
        return new

    def _json_body(self) -> Any:
        try:
            return loads(self._request.body)
        except ValueError:
            raise Unknown("the error for a body that is not JSON is not modelled") from None

    def _read_delete_options(self) -> Document:
        """Return the preconditions. The other options in a body take the place of the query's."""
        body = self._json_body() if self._request.body else None
        if body is not None:
            known = {"kind", "apiVersion", "preconditions", *_DELETING}
            if not isinstance(body, dict) or not set(body) <= known:
                raise Unknown("these options of a delete are not modelled")
            self._options = without(self._options, *_DELETING)
            if body.get("dryRun"):
                self._options["dryRun"] = "All" if body["dryRun"] == ["All"] else "invalid"
        if (body or self._options).get("propagationPolicy") not in (None, "Background"):
            raise Unknown(
                "this propagationPolicy needs the garbage collector, which is not modelled"
            )
        return mapping_at(body, "preconditions")

    def _writer(self, options: set[str]) -> ObjectWriter:
        """Return a writer, having checked that the request has no options but these."""
        self._require_options(options)
        return ObjectWriter(self._store, self._rules, dry_run="dryRun" in self._options)

    def _warnings(self) -> list[str]:
        if self._options.get("fieldValidation") == "Ignore":
            return []
        return [f"unknown field {dumps(path)}" for path in self._rules.dropped]

    def _require_lenient(self) -> None:
        """Raise `Unknown` if unknown fields were dropped from a request that forbids them."""
        if self._rules.dropped and self._options.get("fieldValidation") == "Strict":
            raise Unknown(
                f"the error for the unknown field {self._rules.dropped[0]} is not modelled"
            )

    def _require_options(self, modelled: set[str]) -> None:
        choices = {"dryRun": ["All"], "fieldValidation": ["Ignore", "Warn", "Strict"]}
        for name, value in self._options.items():
            if name not in modelled | _EVERYWHERE or value not in choices.get(name, [value]):
                raise Unknown(f"the option {name}={value} is not modelled")

    def _require_modelled(self) -> None:
        target, headers = self._target, self._request.headers
        if target.subresource:
            raise Unknown(f"the subresource {target.subresource} is not modelled")
        if target.namespace and not self._rules.kind.namespaced:
            raise Unknown(f"{target.plural} have no namespace")
        if "%" in f"{target.namespace}{target.name}":
            raise Unknown("the error for a name with a percent sign is not modelled")
        preferred = (headers.get("accept") or _JSON).split(",")[0].strip()
        if preferred not in (_JSON, "*/*"):
            raise Unknown(f"answers as {preferred} are not modelled")
        if "impersonate-user" in headers:
            raise Unknown("what another user may do is not modelled")


def seeded(address: Address, fields: Document, state: MockState) -> Document:
    """Return the object that these fields make. Raises `StatusError` or `DecodeError` if none."""
    if address.kind in BUILT_IN:
        rules = BUILT_IN_RULES.get(address.kind, Rules)(BUILT_IN[address.kind])
    else:
        rules = _custom_rules_for_seed(address, fields, state)
    if len(address.keys) != 1 + rules.kind.namespaced:
        raise Unknown(
            f"{address.kind} {'need a' if rules.kind.namespaced else 'have no'} namespace"
        )
    return ObjectWriter(ObjectStore(state), rules).seeded(address, fields)


def _rules_for(target: Target, state: MockState) -> Rules:
    """Return a kind's rules: built in, from its definition, or the little that its objects show."""
    if target.kind in BUILT_IN:
        if BUILT_IN[target.kind].api_version != target.api_version:
            raise Unknown(f"converting to {target.api_version} is not modelled")
        return BUILT_IN_RULES.get(target.kind, Rules)(BUILT_IN[target.kind])
    peers = {address: each for address, each in state.items() if address.kind == target.kind}
    if any(peer["apiVersion"] != target.api_version for peer in peers.values()):
        raise Unknown(f"converting to {target.api_version} is not modelled")
    definition = definition_of(target.plural, target.api_group)
    if definition in state:
        return CustomRules(state[definition], target.api_version.rpartition("/")[2])
    if peers:
        address, peer = next(iter(peers.items()))
        return Rules(_kind_shown_by(address, peer))
    raise Unknown(
        f"nothing is known of {target.plural}; record a call, or put {definition} in `given`"
    )


def _custom_rules_for_seed(address: Address, fields: Document, state: MockState) -> Rules:
    shown = {**(state.recorded(address) or {}), **fields}
    for place, definition in state.items():
        name = place.keys[-1]
        if place.kind == DEFINITIONS and address.kind in (name, name.partition(".")[0]):
            versions = mapping_at(definition, "spec").get("versions", ())
            stored = next((each["name"] for each in versions if each.get("storage")), "")
            return CustomRules(definition, shown.get("apiVersion", stored).rpartition("/")[2])
    if "apiVersion" not in shown or "kind" not in shown:
        raise Unknown(f"{address.kind} is no built-in plural, so give its `apiVersion` and `kind`")
    return Rules(_kind_shown_by(address, shown))


def _kind_shown_by(address: Address, document: Document) -> ApiKind:
    plural = address.kind.partition(".")[0]
    return ApiKind(document["apiVersion"], plural, document["kind"], len(address.keys) > 1)


def _response(status: int, body: Document, warnings: list[str]) -> Response:
    """Return an answer whose stand-ins are named in a header, and no longer in its body."""
    is_list = "uid" not in body["metadata"] and "items" in body
    if is_list:
        invented = [f"/items/*{pointer}" for item in body["items"] for pointer in stand_ins(item)]
        body = {**body, "items": [without(item, INVENTED) for item in body["items"]]}
    else:
        invented, body = stand_ins(body), without(body, INVENTED)
    headers = {"cache-control": "no-cache, private"}
    if invented:
        headers["replayeval-invented"] = ", ".join(dict.fromkeys(invented))
    if warnings:
        headers["warning"] = ", ".join(f"299 - {dumps(text)}" for text in warnings)
    return json_response(status, body, "\n", **headers)
