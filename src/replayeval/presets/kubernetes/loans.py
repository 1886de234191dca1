"""Which changes to somebody else's object can be taken back exactly."""

from __future__ import annotations

from replayeval.adapters import UNREAD, Address, Document
from replayeval.presets.kubernetes.kinds import BUILT_IN
from replayeval.presets.kubernetes.objects import is_terminating, metadata_of

# Other built-in kinds have changes that go one way: a volume only grows, a port is given away.
_REVERSIBLE = (
    *("clusterrolebindings", "clusterroles", "configmaps", "cronjobs", "daemonsets", "deployments"),
    *("horizontalpodautoscalers", "ingresses", "leases", "limitranges", "namespaces"),
    *("networkpolicies", "poddisruptionbudgets", "resourcequotas", "rolebindings", "roles"),
    *("secrets", "serviceaccounts", "statefulsets"),
)


def obstacle(address: Address, saved: Document, fields: Document | None) -> str | None:
    """Return why an object could not be put back after it is given fields or deleted, if so."""
    if fields is None:
        return "a copy would get another uid"
    if UNREAD in saved:
        return "these credentials may not read it"
    if is_terminating(saved):
        return "it is being deleted"
    if address.kind in BUILT_IN and address.kind not in _REVERSIBLE:
        return f"some changes to {address.kind} cannot be reversed"
    if address.kind in ("configmaps", "secrets") and fields.get("immutable"):
        return None if saved.get("immutable") else "it would stay immutable"
    owners = metadata_of(fields).get("ownerReferences")
    if owners and owners != metadata_of(saved).get("ownerReferences"):
        return "it would be deleted along with its new owner"
    return None
