"""How one kind's lists are ordered, paged and filtered.

The timeline tells which items there were when a list was read. So a hypothesis is tested by letting
the mock's own `page_of` make the list, and comparing the rows. A hypothesis is a page size, an
order, and a role for each query parameter.

Say that `b`, `c` and `a` were created in that order. A plain list of `a, c, b` leaves the orders
`-$created` and `-$updated`. If `?limit=2` then gives `a, c`, the role `limit` fits and `ignore`
does not. Had it been `?limit=5`, both would have stayed.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.parameters import guess
from replayeval.learning.hints import (
    USUAL_SMALLEST_PAGE,
    last_name,
    leaf_fields,
    sounds_like_name,
    spread,
)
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


class Parameter(NamedTuple):
    """One query parameter of a list, with what parameters.py makes of it."""

    text: str
    pattern: str
    roles: list[str]


@dataclass(slots=True)
class Listed:
    """One list, with the items that it could have held."""

    step: Step
    items: list[Item]
    ageless: set[Ids]
    """Those that were there before the history began, in an unknown order."""
    query: list[Parameter] = field(default_factory=list)

    @property
    def row_count(self) -> int:
        return len(self.step.rows or ())

    def shows(self, page: Page, order: str) -> bool:
        """Return whether a page that the mock made has the rows that the service gave."""
        made = [item.ids for item in page.rows]
        real = [row.ids for row in self.step.rows or ()]
        is_sorted = any("sort" in parameter.roles[0] for parameter in self.query)
        if order == ANY_ORDER and not is_sorted:
            # The order decides which rows fall on one page of several, so only their number counts.
            return len(made) == len(real) and (page.outcome != "ok" or set(made) == set(real))
        if order.lstrip("-") in ("$created", "$updated") and not self.query:
            return self._without_ageless(made) == self._without_ageless(real)
        return made == real

    def _without_ageless(self, rows: list[Ids]) -> list[Ids]:
        return [() if ids in self.ageless else ids for ids in rows]

    def readings(self, order: str, size: int | None) -> Iterator[tuple[tuple[str, ...], Page]]:
        """Yield each choice of roles that gives the rows which were shown."""
        choices = [dict.fromkeys([*parameter.roles, "ignore"]) for parameter in self.query]
        for roles in itertools.product(*choices):
            uses: list[Use] = []
            for parameter, role in zip(self.query, roles, strict=True):
                uses += uses_of(parameter.pattern, [role], parameter.text)
            with contextlib.suppress(Refusal):
                if self.shows(page := page_of(self.items, uses, order, size), order):
                    yield roles, page


@dataclass(slots=True)
class ListFindings:
    orders: list[str]
    page_size: int | None
    roles: dict[str, list[str]]
    """By a parameter's pattern, the roles that fit."""
    explained: int
    """A score by which to compare page sizes."""


def lists_of(name: str, timelines: Sequence[Timeline]) -> list[Listed]:
    """Return a kind's lists, each with the items of its time and a guess at each parameter."""
    lists = [each for timeline in timelines for each in _lists_in(name, timeline)]
    lists = list(spread(lists, _MOST_LISTS))
    documents = [item.document for each in lists for item in each.items[:20]]
    held_fields = set(leaf_fields(documents))
    for each in lists:
        call = each.step.call
        fields = sorted(held_fields | call.kind.known_fields)
        # Few are taken, since every combination of their roles is tried.
        for parameter, value in each.step.key.for_listing(call.query[:6]):
            each.query.append(Parameter(f"{parameter}={value}", *guess(parameter, value, fields)))
    return lists


def _lists_in(name: str, timeline: Timeline) -> Iterator[Listed]:
    ageless = {effect.ids for effect in timeline.start if effect.kind == name}
    for step, store in timeline.replay():
        call = step.call
        if call.name != name or step.rows is None or step.outcome is not None:
            continue
        items = store.under(name, call.ids)
        if len(items) <= _MOST_ITEMS:
            first = store.first.get((name, call.ids), {})
            step.slots["first"] = {f: first[f] for f in call.kind.generated if f in first}
            yield Listed(step, list(in_scope(call, items)), ageless)


def examine(kind: Kind, lists: Sequence[Listed], size: int | None = None) -> ListFindings:
    """Return the page size that explains most lists, with the orders and roles that go with it."""
    answered = [each for each in lists if each.step.exchange.response.ok]
    stated = size or _stated_size(answered)
    sizes = [stated] if stated else [None, *_likely_sizes(answered)]
    findings = (_with_size(kind, answered, size) for size in dict.fromkeys(sizes))
    return max(findings, key=lambda found: found.explained)


def _likely_sizes(lists: Sequence[Listed]) -> list[int]:
    """Return the lengths of lists that left items out, and what a second page says of the first."""
    short = {each.row_count for each in lists if 0 < each.row_count < len(each.items)}
    sizes = sorted(short, reverse=True)[:3]
    second_pages = []
    for each in lists:
        if each.row_count and any(parameter.text.endswith("page=2") for parameter in each.query):
            second_pages.append(each)
    for each in second_pages[:2]:
        if len(each.items) > each.row_count:
            sizes.append(len(each.items) - each.row_count)
    return sizes


def _stated_size(lists: Sequence[Listed]) -> int | None:
    """Return the page size that an answer names, as in `"per_page": 20`, if no client chose it."""
    for each in lists:
        if not any(parameter.roles[0] == "limit" for parameter in each.query):
            for path, text in _beside_rows(each.step):
                if _PAGE_SIZE.match(last_name(path)) and text.isdecimal() and int(text):
                    return int(text)
    return None


def _beside_rows(step: Step) -> list[tuple[str, str]]:
    """Return what a list's answer holds besides its rows."""
    if not isinstance(step.reply, dict) or not step.rows_at:
        return []
    return [(p, str(v)) for p, v in leaves(step.reply) if not p.startswith(step.rows_at)]


def _with_size(kind: Kind, lists: Sequence[Listed], size: int | None) -> ListFindings:
    """Return the orders and roles that fit, supposing that pages have this size."""
    explicable = [each for each in lists if any(each.readings(ANY_ORDER, size))]
    orders = (
        _plausible(kind, _fitting_orders(_usual_fields(kind, lists), explicable, size))
        or _fitting_orders(_all_fields(lists), explicable, size)
        or [ANY_ORDER]
    )

    explained = 0
    candidates: dict[str, list[str]] = {}
    allowed: defaultdict[str, list[set[str]]] = defaultdict(list)
    for each in lists:
        choices = [roles for order in orders for roles, _ in each.readings(order, size)]
        # A page size that makes a parameter seem ignored explains less than one that does not.
        natural = tuple(parameter.roles[0] for parameter in each.query)
        explained += bool(choices) + (natural in choices)
        for place, parameter in enumerate(each.query):
            candidates[parameter.pattern] = [*parameter.roles, "ignore"]
            # A list that nothing explains counts against none of its parameters, since any one of
            # them may be to blame. One that occurs only in such lists is left with no role.
            if choices:
                allowed[parameter.pattern].append({roles[place] for roles in choices})

    fitting = {}
    for pattern, roles in candidates.items():
        in_all = set.intersection(*allowed[pattern]) if allowed[pattern] else set()
        if kept := [role for role in dict.fromkeys(roles) if role in in_all]:
            fitting[pattern] = kept
    return ListFindings(orders, size, fitting, explained)


def _fitting_orders(fields: Sequence[str], lists: Sequence[Listed], size: int | None) -> list[str]:
    orders = [sign + name for name in fields for sign in ("", "-")]
    for each in sorted(lists, key=lambda each: len(each.query)):
        fitting = [settled for order in orders for settled in _as_shown(order, each, size)]
        if fitting or not each.query:  # Otherwise a parameter may be to blame.
            orders = fitting
    return orders


def _as_shown(order: str, listed: Listed, size: int | None) -> list[str]:
    """Return an order if it gives a list, or else those of its ways with capitals that do."""
    if any(listed.readings(order, size)):
        return [order]
    if "|" in order or order.endswith(("$created", "$updated")):
        return []
    ways = (f"{order}|lower", f"{order}|exact")
    return [way for way in ways if any(listed.readings(way, size))]


def _all_fields(lists: Sequence[Listed]) -> list[str]:
    documents = [item.document for each in lists for item in each.items[:3]]
    return sorted(leaf_fields(documents))[:50]


def _usual_fields(kind: Kind, lists: Sequence[Listed]) -> list[str]:
    """Return what services sort by unasked: age, id, or a name that the rows show."""
    rows = [each.step.rows[0].value for each in lists if each.step.rows]
    shown = [set(map(last_name, leaf_fields([row]))) for row in rows if isinstance(row, dict)]
    names = []
    for path in filter(sounds_like_name, _all_fields(lists)):
        is_given = path != kind.id_field and value_at(kind.defaults, path) is MISSING
        if is_given and all(last_name(path) in row_names for row_names in shown):
            names.append(path)
    rising = [f for f, rule in kind.generated.items() if rule.style in ("time", "sequence")]
    # `$id` sorts ids as text, which would put 10 before 9.
    own_id = kind.id_field if kind.typed_id("1") == 1 else "$id"
    return ["$created", "$updated", own_id, *rising, *names]


def _plausible(kind: Kind, orders: list[str]) -> list[str]:
    """Drop the orders that fit by chance, or that say the same as a better one."""
    fitting = list(orders)
    for order in fitting:
        sign = "-" if order.startswith("-") else ""
        rule = kind.generated.get(order.lstrip("-"))
        if order.lstrip("-") == "$id" and _is_numbered(kind):
            rule = kind.generated[kind.id_field]  # Its numbers are written as text.
        if rule and rule.style != "number":
            # To sort by `created_at` is to sort by age, so one of the two is enough.
            twin = sign + ("$created" if rule.when == "create" else "$updated")
            # A coarse clock fits any order, and only its twin can tell.
            is_by_chance = rule.style == "time" and twin not in fitting
            needless = order if is_by_chance else twin
            orders = [other for other in orders if other != needless]
        elif rule and f"{sign}$created" in orders:
            orders.remove(order)  # The mock's own numbers are arbitrary.
    return orders


def _is_numbered(kind: Kind) -> bool:
    rule = kind.generated.get(kind.id_field)
    return rule is not None and rule.style == "number"


def size_settings(lists: Sequence[Listed], size: int | None) -> JsonObject:
    """Return the page size or, if answers only hint at paging, the longest list that is whole."""
    if size:
        return {"page_size": size}
    if any(_PAGING.search(path) for each in lists for path, _ in _beside_rows(each.step)):
        return {"longest": max(USUAL_SMALLEST_PAGE, *(each.row_count for each in lists))}
    return {}
