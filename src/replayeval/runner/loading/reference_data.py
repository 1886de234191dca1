"""The items of `read_only` kinds, which are the same for every case."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from replayeval.adapters.values import ResourceKind
from replayeval.cassette.file import load_cassette
from replayeval.core.errors import ReplayEvalError
from replayeval.core.jsontext import Json
from replayeval.service.state import Address, Given, references
from replayeval.suite.catalog import Catalog


def reference_data(catalog: Catalog, cassette_folder: Path) -> Given:
    """Return the read-only items in all of a suite's cassettes."""
    if not any(kind.read_only for kind in _all_kinds(catalog)):
        return {}  # Most suites have none, and need not read every cassette.
    found: Given = {}
    for path in sorted(cassette_folder.glob("*.y*ml")):
        with contextlib.suppress(ReplayEvalError):  # Its own case reports a broken file.
            cassette = load_cassette(path)
            states: list[Mapping[Address, Json]] = [cassette.found]
            for state in states + [run.seeded for run in cassette.runs]:
                for address, document in state.items():
                    if _is_read_only(catalog, address) and isinstance(document, dict):
                        found.setdefault(address, document)
    return found


def named_in_examples(catalog: Catalog) -> list[Address]:
    """Return the read-only items that the kinds' examples refer to."""
    named: list[Address] = []
    for kind in _all_kinds(catalog):
        named += references(kind.example)
    return [address for address in named if _is_read_only(catalog, address)]


def _all_kinds(catalog: Catalog) -> Iterator[ResourceKind]:
    for adapter in catalog.adapters.values():
        yield from adapter.kinds.values()


def _is_read_only(catalog: Catalog, address: Address) -> bool:
    return catalog.knows(address) and catalog.kind(address).read_only
