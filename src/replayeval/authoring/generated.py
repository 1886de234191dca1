"""Telling the values that a service generated from those that a case can expect.

An expectation must not pin a value that will differ in the next recording. An id is written as the
resource that it belongs to, and other generated values are left out.

A long id is recognised anywhere, but a short one needs a field name that fits. If `routes/home` has
the id 3, `route_id: 3` becomes `{$id_of: routes/home}`, while `retries: 3` stays as it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from replayeval.core.diff import MISSING, same
from replayeval.core.generated import is_distinctive
from replayeval.core.jsontext import Json, dumps
from replayeval.scoring.outcome import Observation
from replayeval.service.fields import steps, text_of
from replayeval.service.state import ID_OF, Address
from replayeval.suite.catalog import Catalog

_ID_WORDS = {"id", "ids", "pk", "uid", "ref", "parent"}
_REVISION_WORDS = {"etag", "revision", "rev", "version", "match"}


class ValuePlace(NamedTuple):
    """Where a value stands: a field's name, and the tool or the kind that has the field."""

    name: str
    owner: str


class GeneratedValues:
    """The values that the services generated in one run."""

    def __init__(
        self,
        observation: Observation,
        catalog: Catalog,
        answers: Iterable[Json],
        volatile: Sequence[re.Pattern[str]],
    ) -> None:
        """`answers` are the service's, which also show values that did not last until the end."""
        self._catalog, self._volatile = catalog, volatile
        self._conversation = dumps([m for m in observation.messages if m.get("role") == "user"])
        self._ids: dict[str, list[tuple[Address, Json]]] = {}
        """By its text, each id that is not simply the end of its resource's address."""
        for address, id in observation.ids.items():
            if catalog.knows(address) and text_of(id) != address.keys[-1]:
                self._ids.setdefault(text_of(id), []).append((address, id))
        self._made = _generated_values(observation, catalog, answers)
        texts = {*self._ids, *(text for _, text in self._made)}
        self._distinctive = [text for text in texts if is_distinctive(text)]

    def expected(self, value: Json, place: ValuePlace) -> Json:
        """Return a plain value as it can be expected: itself, its `$id_of`, or else MISSING."""
        if value is None or isinstance(value, bool):
            return value
        text = text_of(value)
        owners = self._owners(text, place)
        if len(owners) == 1 and same(owners[0][1], value):
            return {ID_OF: str(owners[0][0])}
        if owners or (text in self._ids and _ID_WORDS.intersection(_words(place.name)[-1:])):
            return MISSING
        if isinstance(value, str) and any(pattern.search(value) for pattern in self._volatile):
            return MISSING
        # An id that the user gave in a message will be the same in the next recording.
        is_generated = any(
            made in text and made not in self._conversation for made in self._distinctive
        )
        return MISSING if is_generated or self._is_revision(text, place) else value

    def _owners(self, text: str, place: ValuePlace) -> list[tuple[Address, Json]]:
        """Return the resources that a value may be the id of."""
        owners = self._ids.get(text, [])
        if is_distinctive(text):
            return owners
        words = _words(place.name)
        # `route` and `route_id` point to a route; `route_weight` does not.
        noun = next((word for word in reversed(words) if word not in _ID_WORDS), "")
        named = [
            (address, own_id)
            for address, own_id in owners
            if _is_noun_for(noun, address) or self._points(place, address)
        ]
        if named:
            return named
        if noun or not words:
            return []
        hints = _words(place.owner)  # A bare `id` is explained by its tool, as in delete_route.
        hinted = []
        for address, own_id in owners:
            if any(_is_noun_for(hint, address) for hint in hints):
                hinted.append((address, own_id))
        return hinted or owners

    def _points(self, place: ValuePlace, target: Address) -> bool:
        """Return whether the service's description has this field refer to the target's kind."""
        holder = Address(place.owner, ())
        if not self._catalog.knows(holder):
            return False
        reference = self._catalog.kind(holder).references.get(place.name)
        return reference == self._catalog.locate(target)[1].kind

    def _is_revision(self, text: str, place: ValuePlace) -> bool:
        """Return whether this is a generated value, in its own field or a revision field."""
        if (place.name, text) in self._made:
            return True
        is_named_so = not _REVISION_WORDS.isdisjoint(_words(place.name))
        return is_named_so and any(made == text.strip('W/"') for _, made in self._made)


def _generated_values(
    observation: Observation, catalog: Catalog, answers: Iterable[Json]
) -> set[tuple[str, str]]:
    """Return the name and text of each value in a generated field that is in no address."""
    names: set[str] = set()
    for paths in catalog.generated_fields.values():
        names.update(steps(path)[-1] for path in paths)
    keys = {key for address in observation.ids for key in address.keys}
    documents = [*observation.before.values(), *observation.after.values(), *answers]
    made = set()
    for name, value in named_values(documents):
        if name in names and text_of(value) not in keys:
            made.add((name, text_of(value)))
    return made


def named_values(value: Json, name: str = "") -> Iterator[tuple[str, Json]]:
    """Yield each plain value inside another, with the name of the field that holds it."""
    if isinstance(value, list):
        for item in value:
            yield from named_values(item, name)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from named_values(item, key)
    else:
        yield name, value


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)]


def _is_noun_for(word: str, address: Address) -> bool:
    forms = (word, f"{word}s", f"{word}es", f"{word[:-1]}ies")
    return bool(word) and "".join(_words(address.kind)[-1:]) in forms
