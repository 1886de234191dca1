"""The kinds of object that an API server serves, and what addresses call them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote

from replayeval.adapters import Address

NAMESPACES = "namespaces"
DEFINITIONS = "customresourcedefinitions"


@dataclass(frozen=True, slots=True)
class ApiKind:
    api_version: str
    """`v1`, or a group and a version such as `apps/v1`."""
    plural: str
    kind: str
    namespaced: bool = True

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]

    @property
    def built_in(self) -> bool:
        return BUILT_IN.get(self.plural) == self

    def url(self, keys: tuple[str, ...], *, collection: bool = False) -> str:
        """Return the URL of the object with these keys, or of the collection under them."""
        keys = tuple(quote(key, safe=":") for key in keys)
        namespace, name = (keys, ()) if collection else (keys[:-1], keys[-1:])
        root = f"/apis/{self.api_version}" if self.group else f"/api/{self.api_version}"
        scope = (NAMESPACES, *namespace) if namespace else ()
        return "/".join((root, *scope, self.plural, *name))


def qualified(name: str, group: str) -> str:
    """Return a plural or a kind as the server's messages spell it: `deployments.apps`."""
    return f"{name}.{group}" if group else name


def kind_name(plural: str, group: str, full_names: Collection[str]) -> str:
    """Return what addresses call a kind.

    That is its plural, unless a built-in kind has the same one or the suite asks for the group.
    """
    full_name = qualified(plural, group)
    taken = plural in BUILT_IN and BUILT_IN[plural].group != group
    return full_name if taken or full_name in full_names else plural


def definition_of(plural: str, group: str) -> Address:
    return Address(DEFINITIONS, (qualified(plural, group),))


BUILT_IN = {
    kind.plural: kind
    for kind in [
        ApiKind("v1", "configmaps", "ConfigMap"),
        ApiKind("v1", "endpoints", "Endpoints"),
        ApiKind("v1", "events", "Event"),
        ApiKind("v1", "limitranges", "LimitRange"),
        ApiKind("v1", NAMESPACES, "Namespace", namespaced=False),
        ApiKind("v1", "nodes", "Node", namespaced=False),
        ApiKind("v1", "persistentvolumeclaims", "PersistentVolumeClaim"),
        ApiKind("v1", "persistentvolumes", "PersistentVolume", namespaced=False),
        ApiKind("v1", "pods", "Pod"),
        ApiKind("v1", "resourcequotas", "ResourceQuota"),
        ApiKind("v1", "secrets", "Secret"),
        ApiKind("v1", "serviceaccounts", "ServiceAccount"),
        ApiKind("v1", "services", "Service"),
        ApiKind("apiextensions.k8s.io/v1", DEFINITIONS, "CustomResourceDefinition", False),
        ApiKind("apps/v1", "daemonsets", "DaemonSet"),
        ApiKind("apps/v1", "deployments", "Deployment"),
        ApiKind("apps/v1", "replicasets", "ReplicaSet"),
        ApiKind("apps/v1", "statefulsets", "StatefulSet"),
        ApiKind("autoscaling/v2", "horizontalpodautoscalers", "HorizontalPodAutoscaler"),
        ApiKind("batch/v1", "cronjobs", "CronJob"),
        ApiKind("batch/v1", "jobs", "Job"),
        ApiKind("coordination.k8s.io/v1", "leases", "Lease"),
        ApiKind("discovery.k8s.io/v1", "endpointslices", "EndpointSlice"),
        ApiKind("networking.k8s.io/v1", "ingresses", "Ingress"),
        ApiKind("networking.k8s.io/v1", "networkpolicies", "NetworkPolicy"),
        ApiKind("policy/v1", "poddisruptionbudgets", "PodDisruptionBudget"),
        ApiKind("rbac.authorization.k8s.io/v1", "clusterrolebindings", "ClusterRoleBinding", False),
        ApiKind("rbac.authorization.k8s.io/v1", "clusterroles", "ClusterRole", namespaced=False),
        ApiKind("rbac.authorization.k8s.io/v1", "rolebindings", "RoleBinding"),
        ApiKind("rbac.authorization.k8s.io/v1", "roles", "Role"),
        ApiKind("storage.k8s.io/v1", "storageclasses", "StorageClass", namespaced=False),
    ]
}
"""The kinds that need no discovery. Any other is found by asking the server."""
