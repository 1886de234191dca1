"""A request to Vault, parsed: `PUT /v1/secret/data/a/b` is a POST to the endpoint `data`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from replayeval.adapters import Address, Group, Request, Unknown, dumps, loads
from replayeval.presets.common.paths import is_plain

NAMESPACE_HEADER = "x-vault-namespace"
MERGE_PATCH = "application/merge-patch+json"
VERSION_ENDPOINTS = ("delete", "undelete", "destroy")

_HARMLESS_HEADERS = {"x-vault-token", "x-vault-request", "x-vault-index", NAMESPACE_HEADER}
_TRUE = ("1", "t", "T", "true", "True", "TRUE")
_FALSE = ("", "0", "f", "F", "false", "False", "FALSE")


@dataclass(frozen=True, slots=True)
class Mount:
    """A key-value engine, with what `GET MOUNT/config` shows of it."""

    path: str
    cas_required: bool = False
    delete_version_after: str = "0s"
    max_versions: int = 0

    @property
    def kind(self) -> str:
        """The first part of an address, which can hold no slash."""
        return self.path.replace("/", "-")

    @property
    def config(self) -> dict[str, Any]:
        return {
            "cas_required": self.cas_required,
            "delete_version_after": self.delete_version_after,
            "max_versions": self.max_versions,
        }

    def url(self, endpoint: str, path: str) -> str:
        return quote(f"/v1/{self.path}/{endpoint}/{path}")


@dataclass(frozen=True, slots=True)
class VaultCall:
    method: str
    """GET, LIST, POST, PATCH or DELETE."""
    mount: Mount
    endpoint: str
    path: str
    parameters: dict[str, Any] = field(default_factory=dict)
    """The query of a read, or the body of a write."""
    media_type: str = MERGE_PATCH

    @property
    def address(self) -> Address:
        return Address.of_path(self.mount.kind, self.path)

    @property
    def folder(self) -> Group:
        prefix = self.path.removesuffix("/") + "/" if self.path else ""
        return Group(self.mount.kind, prefix=prefix)

    @property
    def names_a_secret(self) -> bool:
        return self.path != "" and not self.path.endswith("/")

    def request(self) -> Request:
        """Return the request for a write."""
        body = dumps(self.parameters).encode("utf-8", "backslashreplace")
        url = self.mount.url(self.endpoint, self.path)
        return Request(self.method, url, {"content-type": "application/json"}, body)


def parse(request: Request, mounts: Mapping[str, Mount]) -> VaultCall:
    """Return what a request asks for, or raise `Unknown`."""
    for name in request.headers:
        if name.startswith("x-vault-") and name not in _HARMLESS_HEADERS:
            raise Unknown(f"vault-kv2 does not model the header {name}")
    whole = unquote(request.path, errors="surrogateescape")
    mount = next((each for each in mounts.values() if whole.startswith(f"/v1/{each.path}/")), None)
    if mount is None:
        known = ", ".join(each.path for each in mounts.values())
        raise Unknown(f"it is not under one of the service's `mounts` ({known})")
    rest = whole.removeprefix(f"/v1/{mount.path}/")
    if not is_plain(rest):
        raise Unknown('vault-kv2 does not model a path with "//", "." or ".."')
    endpoint, _, path = rest.partition("/")
    method, parameters = _method_and_parameters(request)
    media_type = request.headers.get("content-type", "")
    return VaultCall(method, mount, endpoint, path, parameters, media_type)


def namespace_of(headers: Mapping[str, str]) -> str:
    return headers.get(NAMESPACE_HEADER, "").strip("/") or "root"


def _method_and_parameters(request: Request) -> tuple[str, dict[str, Any]]:
    query = dict(request.query)
    if len(query) < len(request.query) or "help" in query:
        raise Unknown("vault-kv2 does not model this query")
    if request.method in ("GET", "LIST"):
        listing = query.pop("list", "")
        if listing not in (*_TRUE, *_FALSE):
            raise Unknown("`list` is neither true nor false")
        return "LIST" if listing in _TRUE else request.method, query
    if query:
        raise Unknown("vault-kv2 does not model a write with a query")
    if request.method == "DELETE":
        return "DELETE", {}
    if request.method not in ("POST", "PUT", "PATCH"):
        raise Unknown(f"vault-kv2 does not model {request.method}")
    try:
        body = loads(request.body or b"{}")
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise Unknown("the body is not a JSON object")
    return "PATCH" if request.method == "PATCH" else "POST", body
