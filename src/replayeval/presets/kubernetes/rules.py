"""What the server does to an object of each built-in kind before it stores it.

A write goes through three steps: `decode` reads the fields besides the metadata, `prepare` adds
what the server sets, and `causes` lists what is invalid. `Rules` itself stands for a kind whose
defaults and validation are not modelled, so it allows only what cannot depend on them.
"""

from __future__ import annotations

import base64
from typing import ClassVar, Literal

from replayeval.adapters import Document, Unknown, loads
from replayeval.presets.kubernetes import decoding, validation
from replayeval.presets.kubernetes.kinds import NAMESPACES, ApiKind
from replayeval.presets.kubernetes.objects import (
    is_terminating,
    mapping_at,
    metadata_of,
    with_metadata,
    with_string_data_encoded,
    without,
)
from replayeval.presets.kubernetes.statuses import Cause, forbidden, invalid_value, required

_MAX_DATA_BYTES = 1024 * 1024
_IMMUTABLE = "field is immutable when `immutable` is set"
_DELETED_AT_ONCE = (
    *("clusterrolebindings", "clusterroles", "configmaps", "cronjobs", "daemonsets", "deployments"),
    *("horizontalpodautoscalers", "ingresses", "leases", "networkpolicies", "poddisruptionbudgets"),
    *("rolebindings", "roles", "secrets", "statefulsets"),
)


class Rules:
    knows_defaults: ClassVar[bool] = False

    def __init__(self, kind: ApiKind) -> None:
        self.kind = kind
        self.dropped: list[str] = []
        """The unknown fields that `decode` has dropped. The server warns of each."""

    @property
    def list_kind(self) -> str:
        return f"{self.kind.kind}List"

    @property
    def delete_answer(self) -> Literal["status", "object"]:
        """What the server answers a delete with: a `Status`, or the deleted object."""
        if self.kind.plural in ("serviceaccounts", "services") and self.kind.built_in:
            return "object"
        if self.kind.plural in _DELETED_AT_ONCE or not self.kind.built_in:
            return "status"
        raise Unknown(f"deleting a {self.kind.kind} is not modelled")

    def decode(self, fields: Document) -> Document:
        return fields

    def prepare(self, new: Document, old: Document | None) -> Document:
        advice = "record this call"
        if not self.kind.built_in:
            advice += ", or put its CustomResourceDefinition in `given`"
        raise Unknown(f"the defaults and validation of a {self.kind.kind} are not known; {advice}")

    def causes(self, new: Document, old: Document | None) -> list[Cause]:
        changes = validation.update_causes(new, old) if old else []
        return changes + self.metadata_causes(new)

    def metadata_causes(self, new: Document) -> list[Cause]:
        is_namespace = self.kind.built_in and self.kind.plural == NAMESPACES
        check = validation.dns_label_faults if is_namespace else validation.subdomain_faults
        return validation.name_causes(new, check) + validation.label_and_annotation_causes(new)

    def _known_fields(self, fields: Document, decoded: Document) -> Document:
        """Return the decoded fields that are not empty, and note the others given as dropped."""
        self.dropped += [name for name in fields if name not in decoded]
        return {name: value for name, value in decoded.items() if value not in (None, "", {})}


class ConfigMapRules(Rules):
    knows_defaults = True

    def decode(self, fields: Document) -> Document:
        decoded = {
            "immutable": decoding.flag(fields.get("immutable"), "ConfigMap.immutable"),
            "data": decoding.text_map(fields.get("data"), "ConfigMap.data"),
            "binaryData": decoding.bytes_map(fields.get("binaryData"), "ConfigMap.binaryData"),
        }
        return self._known_fields(fields, decoded)

    def prepare(self, new: Document, old: Document | None) -> Document:
        return new

    def causes(self, new: Document, old: Document | None) -> list[Cause]:
        data, binary = mapping_at(new, "data"), mapping_at(new, "binaryData")
        _require_small(validation.size_of(data) + validation.size_of(binary))
        causes = []
        if old:
            causes += validation.update_causes(new, old)
            causes += _immutability_causes(new, old, "data", "binaryData")
        causes += self.metadata_causes(new)
        repeated = [
            [invalid_value(f"data[{key}]", key, "duplicate of key present in binaryData")]
            for key in data
            if key in binary
        ]
        causes += validation.only_one([validation.data_key_causes("data", data), *repeated])
        return causes + validation.data_key_causes("binaryData", binary)


class SecretRules(Rules):
    knows_defaults = True

    def decode(self, fields: Document) -> Document:
        decoded = {
            "immutable": decoding.flag(fields.get("immutable"), "Secret.immutable"),
            "data": decoding.bytes_map(fields.get("data"), "Secret.data"),
            "stringData": decoding.text_map(fields.get("stringData"), "Secret.stringData"),
            "type": decoding.text(fields.get("type"), "Secret.type") or "Opaque",
        }
        data = with_string_data_encoded(decoded)["data"]
        stored = {**decoded, "data": dict(sorted(data.items())), "stringData": None}
        return self._known_fields(fields, stored)

    def prepare(self, new: Document, old: Document | None) -> Document:
        return new

    def causes(self, new: Document, old: Document | None) -> list[Cause]:
        data = mapping_at(new, "data")
        _require_small(validation.size_of(data))
        causes = []
        if old:
            causes += validation.update_causes(new, old)
            if new["type"] != old["type"]:
                causes.append(invalid_value("type", new["type"], "field is immutable"))
            causes += _immutability_causes(new, old, "data")
        causes += self.metadata_causes(new) + validation.data_key_causes("data", data)
        return causes + [required(f"data[{key}]") for key in _missing_keys(new["type"], data)]


class NamespaceRules(Rules):
    knows_defaults = True

    def decode(self, fields: Document) -> Document:
        if fields.get("spec") not in (None, {}, {"finalizers": ["kubernetes"]}):
            raise Unknown("a namespace with finalizers of its own is not modelled")
        return self._known_fields(fields, {"spec": None, "status": None})

    def prepare(self, new: Document, old: Document | None) -> Document:
        if old and is_terminating(old):
            raise Unknown("the namespace is being deleted, and controllers are not modelled")
        metadata = metadata_of(new)
        labels = dict(mapping_at(metadata, "labels"))
        if any(key.startswith("pod-security.kubernetes.io/") for key in labels):
            raise Unknown("the checks on a namespace's pod security labels are not modelled")
        if "name" in metadata:
            labels["kubernetes.io/metadata.name"] = metadata["name"]
        fresh = {"spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}}
        kept = {name: (old or fresh)[name] for name in fresh}
        return {**with_metadata(new, labels=dict(sorted(labels.items()))), **kept}

    def causes(self, new: Document, old: Document | None) -> list[Cause]:
        return self.metadata_causes(new) + (validation.update_causes(new, old) if old else [])


class ServiceAccountRules(Rules):
    knows_defaults = True

    def decode(self, fields: Document) -> Document:
        if fields.get("secrets") or fields.get("imagePullSecrets"):
            raise Unknown("the secrets of a ServiceAccount are not modelled")
        name = "automountServiceAccountToken"
        mount = decoding.flag(fields.get(name), f"ServiceAccount.{name}")
        return self._known_fields(fields, {"secrets": None, "imagePullSecrets": None, name: mount})

    def prepare(self, new: Document, old: Document | None) -> Document:
        return new


class WorkloadRules(Rules):
    """A Deployment or a StatefulSet, whose metadata and number of replicas may change."""

    def prepare(self, new: Document, old: Document | None) -> Document:
        if old is None or _fixed_part(new) != _fixed_part(old):
            return super().prepare(new, old)
        replicas = mapping_at(new, "spec").get("replicas")
        if type(replicas) is not int or not 0 <= replicas < 2**31:
            return super().prepare(new, old)
        annotated = metadata_of(new).get("annotations") != metadata_of(old).get("annotations")
        generation = metadata_of(old).get("generation", 1)
        if new["spec"] != old["spec"] or (annotated and self.kind.plural == "deployments"):
            generation += 1
        stored = {**old, "metadata": new["metadata"], "spec": {**old["spec"], "replicas": replicas}}
        return with_metadata(stored, generation=generation)

    def causes(self, new: Document, old: Document | None) -> list[Cause]:
        return validation.update_causes(new, old) if old else []


BUILT_IN_RULES: dict[str, type[Rules]] = {
    "configmaps": ConfigMapRules,
    "deployments": WorkloadRules,
    NAMESPACES: NamespaceRules,
    "secrets": SecretRules,
    "serviceaccounts": ServiceAccountRules,
    "statefulsets": WorkloadRules,
}


def _fixed_part(workload: Document) -> Document:
    """Return the part of a workload in which a change is not modelled."""
    spec = without(mapping_at(workload, "spec"), "replicas")
    return {**without(workload, "metadata", "status"), "spec": spec}


def _require_small(size: int) -> None:
    if size > _MAX_DATA_BYTES:
        raise Unknown("data of about a mebibyte or more is not modelled")


def _immutability_causes(new: Document, old: Document, *names: str) -> list[Cause]:
    if not old.get("immutable"):
        return []
    changed = [name for name in ("immutable", *names) if new.get(name) != old.get(name)]
    return [forbidden(name, _IMMUTABLE) for name in changed]


def _missing_keys(secret_type: str, data: Document) -> list[str]:
    """Return the keys that a Secret of some type lacks."""
    if secret_type == "kubernetes.io/basic-auth":
        return [] if "username" in data or "password" in data else ["username", "password"]
    if secret_type == "kubernetes.io/ssh-auth":
        return [] if data.get("ssh-privatekey") else ["ssh-privatekey"]
    if secret_type == "kubernetes.io/tls":
        return [key for key in ("tls.crt", "tls.key") if key not in data]
    if secret_type == "kubernetes.io/dockerconfigjson":
        if ".dockerconfigjson" not in data:
            return [".dockerconfigjson"]
        if _is_json_object(data[".dockerconfigjson"]):
            return []
    if secret_type.startswith("kubernetes.io/"):
        raise Unknown(f"this Secret of type {secret_type} is not modelled")
    return []


def _is_json_object(encoded: str) -> bool:
    try:
        return isinstance(loads(base64.b64decode(encoded)), dict)
    except ValueError:
        return False
