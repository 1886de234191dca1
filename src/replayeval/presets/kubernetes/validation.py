"""What the server finds wrong with names, labels and keys, in its own words and order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from replayeval.adapters import Document, Unknown
from replayeval.presets.kubernetes.objects import is_terminating, mapping_at, metadata_of
from replayeval.presets.kubernetes.statuses import Cause, forbidden, invalid_value, quoted, required

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_NAME_PART = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
_CONFIG_KEY = "[-._a-zA-Z0-9]+"
_ENDS = "must start and end with an alphanumeric character"
_MAX_ANNOTATION_BYTES = 256 * 1024

NameCheck = Callable[[str], list[str]]


def subdomain_faults(name: str) -> list[str]:
    rule = (
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, "
        f"'-' or '.', and {_ENDS}"
    )
    return _length_faults(name, 253) + _pattern_faults(name, _SUBDOMAIN, rule, "example.com")


def dns_label_faults(name: str) -> list[str]:
    if "." in name and re.fullmatch(_SUBDOMAIN, name):
        return [*_length_faults(name, 63), "must not contain dots"]
    rule = (
        "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', "
        f"and {_ENDS}"
    )
    return _length_faults(name, 63) + _pattern_faults(name, _LABEL, rule, "my-name", "123-abc")


def qualified_name_faults(key: str) -> list[str]:
    """Check the key of a label or an annotation: a name, perhaps after a domain and a slash."""
    prefix, slash, name = key.rpartition("/")
    if not name or (slash and not prefix) or "/" in prefix:
        raise Unknown(f"the error for the key {quoted(key)} is not modelled")
    rule = f"must consist of alphanumeric characters, '-', '_' or '.', and {_ENDS}"
    in_prefix = subdomain_faults(prefix) if slash else []
    in_name = _length_faults(name, 63)
    in_name += _pattern_faults(name, _NAME_PART, rule, "MyName", "my.name", "123-abc")
    return [f"prefix part {text}" for text in in_prefix] + [f"name part {text}" for text in in_name]


def label_value_faults(value: str) -> list[str]:
    rule = (
        "a valid label must be an empty string or consist of alphanumeric characters, "
        f"'-', '_' or '.', and {_ENDS}"
    )
    examples = ("MyValue", "my_value", "12345")
    return _length_faults(value, 63) + _pattern_faults(value, f"({_NAME_PART})?", rule, *examples)


def data_key_causes(field: str, keys: Iterable[str]) -> list[Cause]:
    """Check the keys of a ConfigMap or a Secret, each of which may become a file's name."""
    rule = "a valid config key must consist of alphanumeric characters, '-', '_' or '.'"
    by_key = []
    for key in keys:
        if key == "." or key.startswith(".."):
            raise Unknown(f"the error for the key {quoted(key)} is not modelled")
        faults = _length_faults(key, 253)
        faults += _pattern_faults(key, _CONFIG_KEY, rule, "key.name", "KEY_NAME", "key-name")
        by_key.append([invalid_value(f"{field}[{key}]", key, fault) for fault in faults])
    return only_one(by_key)


def name_causes(document: Document, check: NameCheck) -> list[Cause]:
    name = metadata_of(document).get("name")
    if not name:
        return [required("metadata.name", "name or generateName is required")]
    return [invalid_value("metadata.name", name, fault) for fault in check(name)]


def label_and_annotation_causes(document: Document) -> list[Cause]:
    labels = mapping_at(metadata_of(document), "labels")
    annotations = mapping_at(metadata_of(document), "annotations")
    if size_of(annotations) + size_of({key: key for key in annotations}) > _MAX_ANNOTATION_BYTES:
        raise Unknown("the error for annotations that are too large is not modelled")
    by_label = [_label_causes(key, value) for key, value in labels.items()]
    by_annotation = [_annotation_causes(key) for key in annotations]
    return only_one(by_label) + only_one(by_annotation)


def _label_causes(key: str, value: str) -> list[Cause]:
    field = "metadata.labels"
    in_key = [invalid_value(field, key, fault) for fault in qualified_name_faults(key)]
    return in_key + [invalid_value(field, value, fault) for fault in label_value_faults(value)]


def _annotation_causes(key: str) -> list[Cause]:
    faults = qualified_name_faults(key.lower())
    return [invalid_value("metadata.annotations", key, fault) for fault in faults]


def update_causes(new: Document, old: Document) -> list[Cause]:
    """Check how an object's metadata changes."""
    after, before = metadata_of(new), metadata_of(old)
    causes = []
    added = sorted(set(after.get("finalizers", ())) - set(before.get("finalizers", ())))
    if added and is_terminating(old):
        why = "no new finalizers can be added if the object is being deleted, found new finalizers"
        names = ", ".join(map(quoted, added))
        causes.append(forbidden("metadata.finalizers", f"{why} []string{{{names}}}"))
    if after["uid"] != before["uid"]:
        causes.append(invalid_value("metadata.uid", after["uid"], "field is immutable"))
    return causes + label_and_annotation_causes(new)


def only_one(by_key: Iterable[list[Cause]]) -> list[Cause]:
    """Return the causes of the one key that has any. The server visits keys in random order."""
    faulty = [causes for causes in by_key if causes]
    if len(faulty) > 1:
        raise Unknown("several keys are invalid, and the server reports them in any order")
    return faulty[0] if faulty else []


def size_of(texts: Document) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts.values())


def _length_faults(text: str, limit: int) -> list[str]:
    too_long = len(text.encode(errors="replace")) > limit
    return [f"must be no more than {limit} characters"] if too_long else []


def _pattern_faults(text: str, pattern: str, rule: str, *examples: str) -> list[str]:
    if re.fullmatch(pattern, text):
        return []
    shown = " or ".join(f"'{example}', " for example in examples)
    return [f"{rule} (e.g. {shown}regex used for validation is '{pattern}')"]
