"""Label and field selectors. One that is malformed or unusual raises `Unknown`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from replayeval.adapters import Document, Unknown
from replayeval.presets.kubernetes.objects import mapping_at, metadata_of
from replayeval.presets.kubernetes.validation import label_value_faults, qualified_name_faults

Selector = Callable[[Document], bool]

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")
_PRESENCE = re.compile(r"(!?) *([\w./-]+)")
_EQUALITY = re.compile(r"([\w./-]+) *(!=|==?) *([\w.-]*)")
_MEMBERSHIP = re.compile(r"([\w./-]+) +(in|notin) *\(((?: *[\w.-]+ *,)* *[\w.-]+ *)\)")
_FIELD = re.compile(r"([\w.]+)(!=|==?)([\w./:-]*)")
_OWN_FIELDS = {"secrets": ["type"], "namespaces": ["status.phase"], "pods": ["status.phase"]}


def selector_of(options: Mapping[str, str], kind: str) -> Selector:
    """Return a test for the objects that a request's two selectors choose."""
    labels, fields = options.get("labelSelector", "").strip(), options.get("fieldSelector", "")
    tests = []
    if labels:
        tests += [_label_test(term.strip()) for term in _COMMA_OUTSIDE_BRACKETS.split(labels)]
    if fields:
        tests += [_field_test(term, kind) for term in fields.split(",")]
    return lambda document: all(test(document) for test in tests)


def _label_test(term: str) -> Selector:
    """Return the test for one term, such as `!tier`, `tier=web` or `tier notin (web, db)`."""
    values: list[str] | None = None
    if found := _PRESENCE.fullmatch(term):
        key, wanted = found[2], not found[1]
    elif found := _EQUALITY.fullmatch(term) or _MEMBERSHIP.fullmatch(term):
        key, wanted = found[1], found[2] not in ("!=", "notin")
        values = [value.strip() for value in found[3].split(",")]
    if not found or qualified_name_faults(key) or any(map(label_value_faults, values or ())):
        raise Unknown(f'the label selector "{term}" is not modelled')

    def test(document: Document) -> bool:
        labels = mapping_at(metadata_of(document), "labels")
        matches = key in labels and (values is None or labels[key] in values)
        return matches == wanted

    return test


def _field_test(term: str, kind: str) -> Selector:
    found = _FIELD.fullmatch(term)
    fields = ["metadata.name", *_OWN_FIELDS.get(kind, ())]
    if kind not in ("namespaces", "nodes"):
        fields.append("metadata.namespace")
    if found is None or found[1] not in fields:
        raise Unknown(f'the field selector "{term}" is not modelled')
    path, operator, expected = found.groups()
    outer, _, name = path.rpartition(".")

    def test(document: Document) -> bool:
        holder = mapping_at(document, outer) if outer else document
        return bool(holder.get(name, "") == expected) == (operator != "!=")

    return test
