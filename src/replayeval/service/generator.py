"""Values for the fields that a service generates, such as ids, times and counters.

These values reach the model's prompt, so they must repeat on replay. The nth write to an address
therefore reuses the values that the recording saw in its nth write there. Past the recording,
random-looking ids follow from the address, and times and counters rise above every value met.

Say that a recording created `configs/a` with the counter id 7. On replay `configs/a` gets 7 again.
`configs/b`, which was never recorded, gets 8, even if it is created first.
"""

from __future__ import annotations

import contextlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json
from replayeval.service import formats
from replayeval.service.fields import text_of, value_at, with_value
from replayeval.service.kind import Kind
from replayeval.service.refusal import Refusal, agreed
from replayeval.service.rules import Generated
from replayeval.service.state import Address, Document
from replayeval.service.store import Ids, Store
from replayeval.service.templates import Context, Unfilled, render

_START = "2025-01-01T00:00:00Z"
_RISING = ("time", "sequence")


class Generator:
    def __init__(
        self,
        kinds: Mapping[str, Kind],
        store: Store,
        remembered: Mapping[Address, Sequence[Document]],
        outer_ids: Callable[[Address], Ids],
    ) -> None:
        self._outer_ids = outer_ids
        self._kinds, self._store, self._remembered = kinds, store, remembered
        self._writes: Counter[Address] = Counter()
        self._last_tokens: dict[tuple[str, str], str] = {}
        self._highest: dict[object, int] = {}
        self._counted: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        # These are read lazily, since a replay that follows its recording needs no new values.
        self._unread = [(a, document) for a, seen in remembered.items() for document in seen]

    def note(self, address: Address, document: Document) -> None:
        """Count a write to an address, and keep later values above those in its document."""
        self._writes[address] += 1
        self._unread.append((address, document))
        if any(rule.style == "counter" for rule in self._kinds[address.kind].generated.values()):
            # A counter may be per parent, so read it while the address still leads to the parent.
            self._read_up()

    def show(self, address: Address, values: Document) -> None:
        """Keep later values above these, which an answer showed although no item holds them."""
        self._unread.append((address, values))

    def latest(self, name: str) -> Document:
        """Return where each of a kind's sequences stands."""
        values: Document = {}
        for field, rule in self._kinds[name].generated.items():
            if rule.style == "sequence":
                self._read_up()
                position = self._highest.get(_clock(rule), formats.position_of(rule.like) or 0)
                values = with_value(values, field, formats.at_position(rule.like, position))
        return values

    def burn(self, address: Address, rejection: str) -> None:
        """Use up a value of each counter that a rejected create advances."""
        for field, rule in self._kinds[address.kind].generated.items():
            if rejection in rule.burnt_by:
                self._raise_counters(address, field, self._count(address, field, rule))

    def value(self, address: Address, field: str, old: Json = MISSING) -> Json:
        """Return a field's value for the next write to an address. `old` is what it holds now."""
        rule = self._kinds[address.kind].generated[field]
        seen, turn = self._remembered.get(address, ()), self._writes[address]
        if turn < len(seen) and rule.style != "version":
            value = value_at(seen[turn], field)
            if value not in (MISSING, old) and not self._is_spent_id(address, field, value):
                return value
        return self.new_value(address, field, old)

    def stand_in(self, address: Address, field: str, context: Context) -> Json:
        """Return the likeliest value of a field that no rule gives, or MISSING for none."""
        rule, item = self._kinds[address.kind].stand_ins[field], context["item"]
        seen, turn = self._remembered.get(address, ()), self._writes[address]
        if turn < len(seen):
            return value_at(seen[turn], field)
        with contextlib.suppress(Unfilled):
            if rule.follows and (value := render(rule.follows, context)) is not MISSING:
                return value
        for other, value in rule.like_with.items():
            if value_at(item, other) not in (MISSING, None):
                return value
        held = MISSING if rule.like_with or rule.when == ["update"] else value_at(item, field)
        if held is not MISSING or "like" not in rule.model_fields_set:
            return held
        if isinstance(rule.like, str) and formats.NOISE.search(rule.like):
            return formats.new_token(rule.like, f"{address} {field}", 1)
        return rule.like

    def new_value(self, address: Address, field: str, old: Json = MISSING) -> Json:
        """Return a value in the field's style, without reusing one from the recording."""
        rule = self._kinds[address.kind].generated[field]
        if rule.style == "version":
            first = 1 if rule.like is None else formats.position_of(rule.like) or 0
            count = formats.position_of(old)
            return formats.at_position(rule.like, first if count is None else count + 1)
        if rule.style == "counter":
            return formats.at_position(rule.like, self._count(address, field, rule))
        if rule.style in _RISING:
            self._read_up()
            like = _like(rule)
            floor = max(formats.position_of(like) or 0, formats.position_of(old) or 0)
            return formats.at_position(like, max(floor, self._highest.get(_clock(rule), 0)) + 1)
        if rule.ascending:
            self._read_up()
            highest = self._last_tokens.get((address.kind, field), "")
            return formats.token_after(max(highest, str(rule.like)))
        turn = self._writes[address]
        while True:
            value = _arbitrary(rule, f"{address} {field} {turn}", turn + 1)
            if not self._is_taken(address, field, value):
                return value
            turn += 1

    def _is_spent_id(self, address: Address, field: str, value: Json) -> bool:
        """Return whether a value is an id that is in use, or was until a delete.

        Reusing a deleted id would hide the mistake of a client that kept it.
        """
        if field != self._kinds[address.kind].id_field:
            return False
        place = (address.kind, (*self._outer_ids(address), text_of(value)))
        return place in self._store.deleted or self._is_taken(address, field, value)

    def _is_taken(self, address: Address, field: str, value: Json) -> bool:
        kind = self._kinds[address.kind]
        if field == kind.id_field and not kind.holds_id:
            return bool(self._store.find(address.kind, (*self._outer_ids(address), text_of(value))))
        return bool(self._store.having(address.kind, field, value))

    def _count(self, address: Address, field: str, rule: Generated) -> int:
        """Return a counter's next value, or refuse if its possible schemes disagree on it."""
        self._read_up()
        first = 1 if rule.like is None else formats.position_of(rule.like) or 0
        setting = f"generated: {{{field}: {{style: counter, after: ever}}}}"
        return agreed(
            rule.after,
            lambda scheme: max(first, self._last(address, field, scheme) + 1),
            Refusal(f"it is open which {field} comes next ({' or '.join(rule.after)})", setting),
        )

    def _last(self, address: Address, field: str, scheme: str) -> int:
        """Return the value that a counter follows under one scheme, or -1 if there is none."""
        if scheme != "highest":
            return self._highest.get(self._counters(address, field)[scheme], -1)
        # The heap holds negated values, so the highest is on top. Those of deleted items drop out.
        values = self._counted[address.kind, field]
        while values and not self._is_taken(address, field, -values[0]):
            heapq.heappop(values)
        return -values[0] if values else -1

    def _raise_counters(self, address: Address, field: str, position: int) -> None:
        for counter in self._counters(address, field).values():
            self._highest[counter] = max(position, self._highest.get(counter, position))

    def _read_up(self) -> None:
        """Raise the counters, clocks and last tokens to the values in the unread documents."""
        for address, document in self._unread:
            kind = self._kinds.get(address.kind)
            for field, rule in kind.generated.items() if kind else ():
                if rule.ascending and isinstance(token := value_at(document, field), str):
                    place = address.kind, field
                    self._last_tokens[place] = max(token, self._last_tokens.get(place, ""))
                if (position := formats.position_of(value_at(document, field))) is None:
                    continue
                if rule.style == "counter":
                    self._raise_counters(address, field, position)
                    heapq.heappush(self._counted[address.kind, field], -position)
                elif rule.style in _RISING:
                    self._highest[_clock(rule)] = max(position, self._highest.get(_clock(rule), 0))
        self._unread.clear()

    def _counters(self, address: Address, field: str) -> dict[str, object]:
        """Return, for each scheme of counting, the key of its counter in `_highest`."""
        return {
            "ever": (address.kind, field),
            "shared": field,
            "per_parent": (address.kind, field, self._outer_ids(address)),
        }


def _like(rule: Generated) -> Json:
    if rule.like is not None:
        return rule.like
    return _START if rule.style == "time" else 0


def _clock(rule: Generated) -> object:
    """Return the key of a field's clock, which fields such as `created` and `updated` share.

    Times share a clock only if their positions have as many digits, and so the same unit.
    """
    return rule.style, len(str(formats.position_of(_like(rule)))) if rule.style == "time" else 0


def _arbitrary(rule: Generated, seed: str, version: int) -> Json:
    if rule.style == "uuid":
        return formats.new_uuid(seed)
    if rule.style == "number":
        number = formats.new_number(seed)
        if isinstance(rule.like, float):
            return number / 1e9
        return str(number) if isinstance(rule.like, str) else number
    return formats.new_token(str(rule.like or ""), seed, version)
