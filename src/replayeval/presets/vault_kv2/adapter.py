"""The adapter for Vault: what requests mean, and how to work on the real engine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any
from urllib.parse import quote

from replayeval.adapters import (
    UNREAD,
    Adapter,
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
    Workbench,
    dumps,
    loads,
    values_in,
)
from replayeval.presets.common.paths import named_only, stay_in_one_namespace
from replayeval.presets.vault_kv2 import calls, mock
from replayeval.presets.vault_kv2.calls import Mount, VaultCall, namespace_of
from replayeval.presets.vault_kv2.exercise import VaultExercise
from replayeval.presets.vault_kv2.secret import (
    DEFAULT_SETTINGS,
    METADATA,
    Secret,
    data_of,
    fields_of,
)
from replayeval.presets.vault_kv2.seeding import writes_for
from replayeval.presets.vault_kv2.values import as_stored, merge_patched

_CAPABILITIES = "/v1/sys/capabilities-self"


class VaultKv2(Adapter):
    """Vault's key-value engines of version 2.

    `mounts` lists their paths, or maps each path to its configuration where that is not the
    default: `{secret: {cas_required: true}}`.
    """

    headers = (calls.NAMESPACE_HEADER, "x-vault-wrap-ttl")
    volatile = (
        *("request_id", "created_time", "updated_time", "deletion_time"),
        *("actor", "client_id", "entity_id"),
    )
    advice = "If it writes to a key-value engine of version 2, add its path to `mounts`."

    def __init__(
        self, mounts: Sequence[str] | Mapping[str, Mapping[str, Any] | None] = ("secret",)
    ) -> None:
        self._mounts = {mount.kind: mount for mount in _mounts_of(mounts)}
        kind = ResourceKind(keys=("path",), slashes=True, generated=(METADATA,))
        self.kinds = dict.fromkeys(self._mounts, kind)

    def secrets(self, address: Address, document: Document) -> Iterator[str]:
        yield from values_in(data_of(document))
        if METADATA in document:
            yield from values_in(Secret.of(document).data)

    def secrets_in_answer(self, request: Request, response: Response) -> Iterator[str]:
        """Yield the data that other mounts, engines and namespaces answer with."""
        try:
            data = loads(response.body)["data"]
        except (ValueError, LookupError, TypeError):
            return
        if not isinstance(data, dict) or request.path.startswith(("/v1/sys/", "/v1/auth/")):
            return
        # The first is a secret of version 2. Any other answer counts unless it is a list or
        # metadata.
        if data.keys() == {"data", "metadata"}:
            yield from values_in(data["data"])
        elif self.meaning(request) is None and "keys" not in data and "versions" not in data:
            yield from values_in(data)

    # What a request means.

    def meaning(self, request: Request) -> Meaning | None:
        try:
            call = calls.parse(request, self._mounts)
        except Unknown:
            return Meaning() if request.method == "LIST" or request.url == _CAPABILITIES else None
        if call.method == "LIST":
            return Meaning(lists=[call.folder] if call.endpoint == "metadata" else [])
        if call.method == "GET":
            is_of_secret = call.names_a_secret and call.endpoint in ("data", "metadata", "subkeys")
            return Meaning(reads=[call.address] if is_of_secret else [])
        if call.endpoint not in ("data", "metadata", *calls.VERSION_ENDPOINTS):
            return None
        if not call.names_a_secret:
            return None
        if (call.method, call.endpoint) == ("DELETE", "metadata"):
            return Meaning(deletes=[call.address])
        return Meaning(writes={call.address: _fields_written(call)})

    def reach(self, client: Client, request: Request) -> Meaning | None:
        if namespace_of(request.headers) != namespace_of(client.headers):
            raise Refused(
                "it goes to another namespace than replayeval's own requests. "
                "Set X-Vault-Namespace to match under the service's `headers`"
            )
        meaning = self.meaning(request)
        if meaning and meaning.writes and not _may_create(calls.parse(request, self._mounts)):
            (address,) = meaning.writes
            # Vault takes such a write to a missing secret and does nothing, as it does a delete.
            if self.read(client, address) is None:
                return Meaning(deletes=[address])
        return meaning

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        meaning = self.meaning(request)
        if meaning is None or namespace_of(request.headers) != namespace_of(client.headers):
            return {}
        if not meaning.lists or not response.ok:
            return dict.fromkeys(meaning.reads)
        (folder,) = meaning.lists
        addresses = []
        for name in loads(response.body)["data"]["keys"]:
            # A folder is there only while a secret is in it, so one secret stands for each.
            path = next(self._paths(client, folder.kind, folder.prefix + name), None)
            if path is not None:
                addresses.append(Address.of_path(folder.kind, path))
        return named_only(addresses)

    # How to work on the real engine.

    def read(self, client: Client, address: Address) -> Document | None:
        mount = self._mounts[address.kind]
        metadata = _data_or_none(client, mount.url("metadata", address.path))
        if metadata is None:
            return None
        secret = Secret(metadata)
        for number in secret.versions:
            response = client.get(f"{mount.url('data', address.path)}?version={number}")
            if response.status != 404:
                secret.data[number] = loads(client.require_ok(response).body)["data"]["data"]
        return secret.document()

    def list(self, client: Client, group: Group) -> Mapping[Address, Document]:
        folder, slash, _ = group.prefix.rpartition("/")
        paths = self._paths(client, group.kind, folder + slash)
        addresses = (Address.of_path(group.kind, path) for path in paths)
        return {
            address: self._outline(client, address) for address in filter(group.holds, addresses)
        }

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        writes = writes_for(self._mounts[address.kind], address.path, fields)
        # One more version would keep the old ones readable, which no case has declared.
        if current is not None:
            self.remove(client, address, current)
        for write in writes:
            client.require_ok(client.send(write.request()))

    def remove(self, client: Client, address: Address, current: Document) -> None:
        url = self._mounts[address.kind].url("metadata", address.path)
        client.require_ok(client.request("DELETE", url))

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        secret = Secret.of(saved)
        if secret.current != 1:
            raise Refused(
                f"it is at version {secret.current}, and Vault cannot write a history back with "
                "its times and authors. Only a secret at version 1 can be lent"
            )
        version = secret.versions[1]
        if version["deletion_time"] or version["destroyed"] or secret.data[1] is None:
            raise Refused("it is deleted or due to be, so it could not be written again as it is")
        self._check_rights(client, address)

    def check(self, bench: Workbench, group: Group, sample: Document) -> None:
        client, mount = bench.client, self._mounts[group.kind]
        # Vault shows a mount here to any token that may use it.
        described = client.get(quote(f"/v1/sys/internal/ui/mounts/{mount.path}"))
        if described.ok and (loads(described.body)["data"]["options"] or {}).get("version") != "2":
            raise Refused(f"the mount {mount.path} is not a key-value engine of version 2")
        response = client.get(quote(f"/v1/{mount.path}/config"))
        config = mount.config | (loads(response.body)["data"] if response.ok else {})
        changed = {
            name: config[name] for name in mount.config if config[name] != mount.config[name]
        }
        if changed:
            raise Refused(
                f"the mount {mount.path} has a configuration that the mock must know. Declare "
                f"`mounts: {dumps({mount.path: changed})}` on the service"
            )
        super().check(bench, group, sample)

    def explains(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> bool:
        # Markers are left out, since `put` writes them after the data, and some hide the data.
        if new.keys() & {"_deleted", "_destroyed", "_empty"}:
            return True
        return super().explains(address, old, fields_of(as_stored(data_of(fields))), new)

    def _paths(self, client: Client, kind: str, path: str) -> Iterator[str]:
        """Yield the path of a secret, or those of all the secrets below a folder."""
        if path and not path.endswith("/"):
            yield path
            return
        listed = _data_or_none(client, self._mounts[kind].url("metadata", path) + "?list=true")
        for name in listed["keys"] if listed else ():
            yield from self._paths(client, kind, path + name)

    def _outline(self, client: Client, address: Address) -> Document:
        """Return enough to notice that a secret has changed, without reading its data."""
        response = client.get(self._mounts[address.kind].url("metadata", address.path))
        if not response.ok:
            return {UNREAD: True}
        secret = Secret(loads(response.body)["data"])
        versions = {
            str(number): "destroyed" if version["destroyed"] else version["deletion_time"]
            for number, version in secret.versions.items()
        }
        settings = {name: secret.metadata.get(name) for name in DEFAULT_SETTINGS}
        return {UNREAD: True, "versions": versions, **settings}

    def _check_rights(self, client: Client, address: Address) -> None:
        """Refuse a loan if the token could delete the secret and then not write it again."""
        mount = self._mounts[address.kind]
        needed = {
            f"{mount.path}/data/{address.path}": {"create"},
            f"{mount.path}/metadata/{address.path}": {"update", "delete"},
        }
        response = client.request("POST", _CAPABILITIES, json={"paths": [*needed]})
        granted = loads(client.require_ok(response).body)["data"]
        for path, rights in needed.items():
            lacking = rights - set(granted[path])
            if lacking and "root" not in granted[path]:
                raise Refused(f"to put it back, the token needs to {min(lacking)} {path}")

    # What Vault would answer.

    def answer(self, request: Request, state: MockState) -> Response:
        call = calls.parse(request, self._mounts)
        stay_in_one_namespace(state, namespace_of(request.headers))
        return mock.answer(call, state)

    def complete(self, address: Address, fields: Document, state: MockState) -> Document:
        return mock.seeded(writes_for(self._mounts[address.kind], address.path, fields), state)

    # How `verify` tests all the above.

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        VaultExercise(client, random, scratch, self._mounts[scratch.group.kind]).send_one()


def _mounts_of(setting: object) -> Iterator[Mount]:
    """Yield the mounts that a service's `mounts` setting names, or raise ValueError."""
    if isinstance(setting, list | tuple) and all(isinstance(path, str) for path in setting):
        setting = dict.fromkeys(setting)
    if not isinstance(setting, Mapping) or not setting:
        raise ValueError("`mounts` must be a list of paths, such as [secret, team/kv]")
    defaults = Mount("").config
    for path, config in setting.items():
        config = config or {}
        if not isinstance(config, Mapping) or any(
            type(value) is not type(defaults.get(name)) for name, value in config.items()
        ):
            raise ValueError(
                f"the configuration of the mount {path} must be like {dumps(defaults)}"
            )
        yield Mount(str(path).strip("/"), **config)


def _may_create(call: VaultCall) -> bool:
    """Return whether a write would make its secret if that were missing."""
    if call.method != "POST" or call.endpoint in calls.VERSION_ENDPOINTS:
        return False
    return call.endpoint == "data" or bool(call.parameters)


def _fields_written(call: VaultCall) -> Document:
    data = call.parameters.get("data")
    if call.endpoint != "data" or not isinstance(data, dict):
        return {}
    return fields_of(merge_patched(None, data) if call.method == "PATCH" else data)


def _data_or_none(client: Client, url: str) -> Any:
    """Return the data of an answer, or None if Vault says that nothing is there."""
    response = client.get(url)
    try:
        body = loads(response.body)
    except ValueError:
        body = None
    if response.status == 404 and body == {"errors": []}:
        return None
    if response.status == 404 or (response.ok and not isinstance(body, dict)):
        raise Refused(
            f"{client.describe(response)}. The service's `url` must be Vault's address, without "
            "/v1, and its `mounts` must name key-value engines of version 2"
        )
    client.require_ok(response)
    return body["data"]
