"""Asks a cluster which kinds it serves."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from replayeval.adapters import Client, Document, Refused, loads
from replayeval.presets.kubernetes.kinds import BUILT_IN, ApiKind, kind_name, qualified

_ALL_AT_ONCE = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"


class Served(NamedTuple):
    name: str
    """What addresses call the kind."""
    kind: ApiKind
    verbs: Sequence[str]


class Discovery:
    """It asks once, and only when a kind is not built in or a namespace is to be deleted."""

    def __init__(self, full_names: Collection[str]) -> None:
        self._full_names = full_names
        self._served: list[Served] | None = None

    def served(self, client: Client) -> Sequence[Served]:
        """Return every kind, at the version that the cluster prefers."""
        if self._served is None:
            groups = [*_groups(client, "/api"), *_groups(client, "/apis")]
            self._served = [kind for group in groups for kind in self._kinds_in(group)]
        return self._served

    def kind(self, client: Client, name: str) -> ApiKind:
        if name in BUILT_IN:
            return BUILT_IN[name]
        matches = [each.kind for each in self.served(client) if each.name == name]
        if not matches:
            names = [each.name for each in self.served(client)]
            close = difflib.get_close_matches(name.partition(".")[0], names, n=1)
            hint = f' (closest: "{close[0]}")' if close else ""
            raise Refused(f'the cluster has no kind that is called "{name}"{hint}')
        if len(matches) > 1:
            full_names = ", ".join(qualified(kind.plural, kind.group) for kind in matches)
            raise Refused(
                f'several kinds are called "{name}". Add `full_names: [{full_names}]` to the '
                "service, and use those names in addresses"
            )
        return matches[0]

    def _kinds_in(self, group: Document) -> Iterator[Served]:
        """Yield each kind of an API group once, in the first version that has it: the preferred."""
        name, seen = group["metadata"].get("name", ""), set()
        for version in group.get("versions", ()):
            api_version = f"{name}/{version['version']}" if name else version["version"]
            for resource in version.get("resources", ()):
                plural, answers_as = resource["resource"], resource.get("responseKind")
                if answers_as and plural not in seen:
                    seen.add(plural)
                    namespaced = resource["scope"] == "Namespaced"
                    kind = ApiKind(api_version, plural, answers_as["kind"], namespaced)
                    yield Served(kind_name(plural, name, self._full_names), kind, resource["verbs"])


def _groups(client: Client, url: str) -> list[Document]:
    answer = client.request("GET", url, headers={"accept": f"{_ALL_AT_ONCE},application/json"})
    groups: list[Document] | None = loads(client.require_ok(answer).body).get("items")
    if groups is None:
        raise Refused("finding a cluster's kinds needs Kubernetes 1.30 or later")
    return groups
