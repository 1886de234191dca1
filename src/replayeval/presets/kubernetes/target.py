"""What a request's path points at.

It is one of three things:

    /api/v1/namespaces/default/configmaps/billing           an object
    /apis/apps/v1/namespaces/default/deployments/web/scale  its subresource
    /apis/example.com/v1/widgets                            a collection, in every namespace
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote

from replayeval.adapters import Address, Group, Request
from replayeval.presets.kubernetes.kinds import kind_name

_PATH = re.compile(
    r"""
    (?: /api/(?P<core>v1) | /apis/(?P<grouped>[a-z0-9][a-z0-9.-]*/v[a-z0-9]+) )
    # What follows a namespace's name is a plural, unless it is one of its own two subresources.
    (?: /namespaces/(?P<namespace>[^/]+) (?=/) (?!/(?:status|finalize)$) )?
    /(?P<plural>[a-z][a-z0-9-]*)
    (?: /(?P<name>[^/]+) (?: /(?P<subresource>[^/].*) )? )?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Target:
    kind: str
    """What addresses call the kind."""
    api_version: str
    plural: str
    namespace: str | None
    name: str | None
    subresource: str | None

    @property
    def api_group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def collection(self) -> Group:
        return Group(self.kind, (self.namespace,) if self.namespace else ())

    @property
    def address(self) -> Address | None:
        return self.collection.item(self.name) if self.name else None


def target_of(request: Request, full_names: Collection[str]) -> Target | None:
    # The server decodes a path before it splits it, so an escaped slash separates too.
    path = unquote(request.path).removesuffix("/")
    found = _PATH.fullmatch(path)
    if found is None or {".", ".."} & set(path.split("/")):
        return None
    if found["plural"] in ("watch", "proxy"):  # These are old prefixes, and not plurals.
        return None
    api_version = found["core"] or found["grouped"]
    kind = kind_name(found["plural"], api_version.rpartition("/")[0], full_names)
    return Target(kind, api_version, *found.group("plural", "namespace", "name", "subresource"))


def media_type(request: Request) -> str:
    declared = request.headers.get("content-type") or "application/json"
    return declared.partition(";")[0].strip().lower()


def options_of(request: Request) -> dict[str, str]:
    """Return the query. Of a repeated parameter the server reads the first."""
    return dict(reversed(request.query))
