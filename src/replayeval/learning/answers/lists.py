"""How a kind's lists are ordered, paged and filtered."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.parameters import guess
from replayeval.learning.hints import USUAL_SMALLEST_PAGE, last_name, sounds_like_name, spread
from replayeval.learning.histories.timeline import Step, Timeline
from replayeval.service.fields import leaves, value_at
from replayeval.service.kind import Kind
from replayeval.service.listing import ANY_ORDER, Page, Use, page_of, uses_of
from replayeval.service.reading import in_scope
from replayeval.service.refusal import Refusal
from replayeval.service.store import Ids, Item

_PAGE_SIZE = re.compile(r"(?i)^(?:per_?page|page_?size|limit|max_?results)$")
_PAGING = re.compile(r"(?i)next|page|total|cursor|offset|more")
_MOST_ITEMS, _MOST_LISTS = 300, 150


@dataclass(slots=True)
class Listed:
    """One list, with the items that it could have held."""

    step: Step
    items: list[Item]
    ageless: set[Ids]
    """Those that were there before the history began, in an unknown order."""
    query: list[tuple[str, str, list[str]]] = field(default_factory=list)
    """Each parameter as text, with its pattern and likely roles."""

    def shows(self, page: Page, order: str) -> bool:
        found, wanted = [r.ids for r in page.rows], [r.ids for r in self.step.rows or ()]
        if order == ANY_ORDER and not any("sort" in roles[0] for _, _, roles in self.query):
            return len(found) == len(wanted) and (page.outcome != "ok" or {*found} == {*wanted})
        if order.lstrip("-") in ("$created", "$updated") and not self.query:
            found, wanted = (
                [() if i in self.ageless else i for i in ids] for ids in (found, wanted)
            )
        return found == wanted

    def readings(self, order: str, size: int | None) -> Iterator[tuple[tuple[str, ...], Page]]:
        """Yield each choice of roles that gives the rows which were shown."""
        choices = [dict.fromkeys([*roles, "ignore"]) for _, _, roles in self.query]
        for roles in itertools.product(*choices):
            uses: list[Use] = []
            for (text, pattern, _), role in zip(self.query, roles, strict=True):
                uses += uses_of(pattern, [role], text)
            with contextlib.suppress(Refusal):
                if self.shows(page := page_of(self.items, uses, order, size), order):
                    yield roles, page


@dataclass(slots=True)
class ListFindings:
    orders: list[str]
    page_size: int | None
    roles: dict[str, list[str]]
    explained: int


def lists_of(name: str, timelines: Sequence[Timeline]) -> list[Listed]:
    found: list[Listed] = []
    for timeline in timelines:
        old = {effect.ids for effect in timeline.start if effect.kind == name}
        for step, store in timeline.replay():
            if step.call.name == name and step.rows is not None and step.outcome is None:
                items = store.under(name, step.call.ids)
                if len(items) <= _MOST_ITEMS:
                    first = store.first.get((name, step.call.ids), {})
                    step.slots["first"] = {
                        f: first[f] for f in step.call.kind.generated if f in first
                    }
                    found.append(Listed(step, list(in_scope(step.call, items)), old))
    found = list(spread(found, _MOST_LISTS))
    fields = {
        path for each in found for item in each.items[:20] for path, _ in leaves(item.document)
    }
    for each in found:
        known = fields | each.step.call.kind.known_fields
        for parameter, value in each.step.call.query[:6]:
            if (f"?{parameter}", value) not in each.step.key.conditions:
                each.query.append((f"{parameter}={value}", *guess(parameter, value, sorted(known))))
    return found


def examine(kind: Kind, lists: Sequence[Listed], size: int | None = None) -> ListFindings:
    """Return the page size that explains most lists, with the orders and roles that go with it."""
    answered = [each for each in lists if each.step.exchange.response.ok]
    short = {len(e.step.rows) for e in answered if e.step.rows and len(e.step.rows) < len(e.items)}
    stated = size or _stated_size(answered)
    sizes = [stated] if stated else [None, *sorted(short, reverse=True)[:3]]
    sizes += [] if stated else _sizes_before_a_later_page(answered)
    findings = (_with_size(kind, answered, size) for size in dict.fromkeys(sizes))
    return max(findings, key=lambda found: found.explained)


def _sizes_before_a_later_page(lists: Sequence[Listed]) -> list[int]:
    second = [e for e in lists if e.step.rows and any(t.endswith("page=2") for t, _, _ in e.query)]
    return [size for e in second[:2] if (size := len(e.items) - len(e.step.rows or ())) > 0]


def _stated_size(lists: Sequence[Listed]) -> int | None:
    for each in lists:
        if not any(roles[0] == "limit" for _, _, roles in each.query):
            for path, text in _about(each.step):
                if _PAGE_SIZE.match(last_name(path)) and text.isdecimal() and int(text):
                    return int(text)
    return None


def _about(step: Step) -> list[tuple[str, str]]:
    """Return what a list's answer holds besides its rows."""
    if not isinstance(step.reply, dict) or not step.rows_at:
        return []
    return [(p, str(v)) for p, v in leaves(step.reply) if not p.startswith(step.rows_at)]


def _with_size(kind: Kind, lists: Sequence[Listed], size: int | None) -> ListFindings:
    likely = [each for each in lists if any(each.readings(ANY_ORDER, size))]
    orders = (
        _plausible(kind, _fitting(_usual_fields(kind, lists), likely, size))
        or _fitting(_all_fields(lists), likely, size)
        or [ANY_ORDER]
    )
    roles, explained = {}, 0
    seen: defaultdict[str, list[set[str]]] = defaultdict(list)
    for each in lists:
        choices = [found for order in orders for found, _ in each.readings(order, size)]
        # A page size that makes a parameter seem ignored explains less than one that does not.
        natural = tuple(likely_roles[0] for _, _, likely_roles in each.query)
        explained += bool(choices) + (natural in choices)
        for place, (_, pattern, likely_roles) in enumerate(each.query):
            seen[pattern].append({found[place] for found in choices})
            roles[pattern] = [*likely_roles, "ignore"]
    for pattern, sets in seen.items():
        # A list that no reading explains is the fault of its least familiar parameter.
        fitting_roles = set.intersection(*[each for each in sets if each] or [set()])
        roles[pattern] = [role for role in dict.fromkeys(roles[pattern]) if role in fitting_roles]
    return ListFindings(orders, size, {p: found for p, found in roles.items() if found}, explained)


def _fitting(fields: Sequence[str], lists: Sequence[Listed], size: int | None) -> list[str]:
    orders = [sign + name for name in fields for sign in ("", "-")]
    for each in sorted(lists, key=lambda each: len(each.query)):
        fitting = [order for order in orders if any(each.readings(order, size))]
        if fitting or not each.query:  # Otherwise a parameter may be to blame.
            orders = fitting
    return orders


def _all_fields(lists: Sequence[Listed]) -> list[str]:
    documents = [item.document for each in lists for item in each.items[:3]]
    return sorted({path for document in documents for path, _ in leaves(document)})[:50]


def _usual_fields(kind: Kind, lists: Sequence[Listed]) -> list[str]:
    """Return what services sort by unasked: age, id, or a name that the rows show."""
    rows = [each.step.rows[0].value for each in lists if each.step.rows]
    shown = [{last_name(path) for path, _ in leaves(row)} for row in rows if isinstance(row, dict)]
    names = [
        path
        for path in _all_fields(lists)
        if sounds_like_name(path)
        and path != kind.id_field
        and value_at(kind.defaults, path) is MISSING
        and all(last_name(path) in names for names in shown)
    ]
    rising = [f for f, rule in kind.generated.items() if rule.style in ("time", "sequence")]
    own_id = kind.id_field if kind.typed_id("1") == 1 else "$id"
    return ["$created", "$updated", own_id, *rising, *names]


def _plausible(kind: Kind, orders: list[str]) -> list[str]:
    """Drop the orders that fit by chance, or that say the same as a better one."""
    fitting = list(orders)
    for order in fitting:
        sign, name = order[: order.startswith("-")], order.lstrip("-")
        if (rule := kind.generated.get(name)) and rule.style != "number":
            twin = sign + ("$created" if rule.when == "create" else "$updated")
            # A coarse clock fits any order, and only its twin can tell.
            is_by_chance = rule.style == "time" and twin not in fitting
            orders = [other for other in orders if other != (order if is_by_chance else twin)]
        elif rule and f"{sign}$created" in orders:
            orders.remove(order)  # The mock's own numbers are arbitrary.
    return orders


def size_settings(lists: Sequence[Listed], size: int | None) -> JsonObject:
    if size:
        return {"page_size": size}
    if any(_PAGING.search(path) for each in lists for path, _ in _about(each.step)):
        return {"longest": max(USUAL_SMALLEST_PAGE, *(len(e.step.rows or ()) for e in lists))}
    return {}
