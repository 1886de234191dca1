"""PyYAML's event parsers, and what they need in order to read all of JSON."""

from __future__ import annotations

import re
from typing import Any

import yaml
from yaml.events import (
    ScalarEvent,
)

from replayeval.core.jsontext import loads_container

FastParser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
# JSON text may hold these as they are; YAML refuses them, or takes them for line breaks.
JSON_ONLY = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def json_as_yaml(text: str) -> str:
    """Return JSON respelled, line for line, so that YAML reads it the same; other text as it is."""
    if text[:200].lstrip()[:1] not in ("{", "["):
        return text
    respelled = JSON_ONLY.sub(lambda match: f"\\u{ord(match[0]):04x}", text).replace("\t", " ")
    return text if respelled == text or isinstance(loads_container(text), str) else respelled


class SurrogateParser(yaml.BaseLoader):
    def get_event(self) -> Any:
        event = super().get_event()  # type: ignore[no-untyped-call]
        if isinstance(event, ScalarEvent):
            units = event.value.encode("utf-16", "surrogatepass")
            event.value = units.decode("utf-16", "surrogatepass")
        return event
