"""Which items a list holds, and in what order: filters, sorting and paging.

The evidence may allow several readings of a query parameter, and several default orders. The page
is worked out under each combination, and the mock answers only if they all agree.

Say that `start` may be a `page` or an `offset`, and there are five items. `?start=1&limit=2` gives
the first and second item as a page, but the second and third as an offset, so it is refused. With
no items at all, both readings give no rows, and they agree.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.calls import Call
from replayeval.service.fields import is_within, steps, text_of, value_at
from replayeval.service.refusal import Refusal
from replayeval.service.rules import Listing
from replayeval.service.store import Item, pointed_id

FILTERS = ("filter", "filter_if_held", "contains")
NUMBERS = ("limit", "page", "page_from_0", "offset", "cursor")
ANY_ORDER = "$any"
_MOST_READINGS = 256


class Use(NamedTuple):
    """One reading of one query parameter."""

    role: str
    field: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Page:
    rows: Sequence[Item]
    total: int
    offset: int = 0
    size: int | None = None
    by_number: bool = False

    @property
    def outcome(self) -> str:
        if not self.rows:
            return "past_end" if self.offset and (self.total or self.by_number) else "empty"
        if self.offset + len(self.rows) < self.total:
            return "more"
        return "later" if self.offset else "ok"


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> re.Pattern[str]:
    text = re.escape(pattern).replace(r"\{field\}", r"(?P<field>[\w@][\w.@-]*?)")
    # Separators and quotes in a value belong to a richer syntax than was learned.
    return re.compile(text.replace(r"\{value\}", r"(?P<value>[^,\"'(){}\[\]=<>*~|]+)"))


def uses_of(pattern: str, roles: Sequence[str], parameter: str) -> list[Use]:
    """Return the readings that a pattern gives a parameter such as `owner=bo`."""
    if not (match := _compiled(pattern).fullmatch(parameter)):
        return []
    found = match.groupdict()
    parts = (role.partition(" ") for role in roles)
    return [
        Use(role, field or found.get("field", ""), found.get("value", ""))
        for role, _, field in parts
    ]


def readings(
    call: Call, query: Sequence[tuple[str, str]], items: Collection[Item]
) -> list[list[Use]]:
    """Return, for each parameter, the readings that the evidence allows."""
    if len(dict(query)) < len(query):
        raise Refusal("a repeated query parameter was never seen")
    # Patterns that name their field come before those with `{field}`, and longer ones first.
    patterns = sorted(
        call.kind.listing.query.items(), key=lambda pair: ("{field}" in pair[0], -len(pair[0]))
    )
    found = []
    for name, value in query:
        for pattern, roles in patterns:
            uses = uses_of(pattern, roles, f"{name}={value}")
            if uses and ("{field}" not in pattern or _is_field(call, uses[0].field, items)):
                found.append(uses)
                break
        else:
            setting = f"listing: {{query: {{'{name}={{value}}': ROLE}}}}"
            raise Refusal(f"what {name}={value} does to a list was never seen", setting)
    return found


def _is_field(call: Call, field: str, items: Collection[Item]) -> bool:
    known = steps(field)[0] in call.kind.known_fields and "." not in field
    return known or any(value_at(item.document, field) is not MISSING for item in items)


def agreed_page(listing: Listing, items: Collection[Item], choices: list[list[Use]]) -> Page:
    """Return the page that every reading and order leads to, or refuse."""
    pages = []
    for uses in itertools.islice(itertools.product(*choices), _MOST_READINGS):
        by_order = [page_of(items, uses, order, listing.page_size) for order in listing.order]
        if not by_order or any(page != by_order[0] for page in by_order):
            orders = ", ".join(listing.order)
            raise Refusal(f"the order of a list is open ({orders})", "listing: {order: $created}")
        pages.append(by_order[0])
    if any((page.rows, page.total) != (pages[0].rows, pages[0].total) for page in pages):
        roles = " or ".join(use.role for uses in choices if len(uses) > 1 for use in uses)
        raise Refusal(f"what a parameter does is open ({roles})", "listing: {query: {...}}")
    if pages[0].size is None and listing.longest and pages[0].total > listing.longest:
        gap = f"a list of more than {listing.longest} items was never seen, and may come in pages"
        raise Refusal(gap, "listing: {page_size: N}")
    return pages[0]


def page_of(items: Collection[Item], uses: Sequence[Use], order: str, size: int | None) -> Page:
    """Return the page under one reading of the query and one default order."""
    rows = list(items)
    for use in uses:
        if use.role in FILTERS:
            rows = _filtered(rows, use, items)
    rows = _sorted(ordered(rows, order), uses)
    numbers = {use.role: _number(use) for use in uses if use.role in NUMBERS}
    size = numbers.get("limit", size)
    before = numbers.get("page", 1) - 1 + numbers.get("page_from_0", 0)
    if before and size is None:
        raise Refusal("the size of a page was never seen", "listing: {page_size: N}")
    offset = numbers.get("offset", 0) + numbers.get("cursor", 0) + before * (size or 0)
    end = None if size is None else offset + size
    return Page(rows[offset:end], len(rows), offset, size, by_number=before > 0)


def _sorted(rows: list[Item], uses: Sequence[Use]) -> list[Item]:
    turned = any(use.role == "descending" for use in uses)
    for use in uses:
        if use.role in ("sort", "sort_descending"):
            sign = "-" if turned or use.role == "sort_descending" else ""
            return ordered(rows, sign + use.field)
    return rows[::-1] if turned else rows


def _number(use: Use) -> int:
    lowest = 1 if use.role in ("limit", "page") else 0
    if not re.fullmatch(r"[0-9]{1,9}", use.value) or int(use.value) < lowest:
        raise Refusal(f'"{use.value}" was never seen as a {use.role}')
    return int(use.value)


def _filtered(rows: list[Item], use: Use, items: Collection[Item]) -> list[Item]:
    if use.role == "filter_if_held" and all(_held(item, use) is MISSING for item in items):
        return rows
    return [row for row in rows if _passes(_held(row, use), use)]


def _held(item: Item, use: Use) -> Json:
    return _known_value(item, use.field)


def _known_value(item: Item, field: str) -> Json:
    """Return a field that a list is filtered or sorted by. Refuse if it is only a stand-in."""
    if any(is_within(field, place) for place in item.stand_ins):
        raise Refusal(f"the list depends on {field}, which no rule gives for {item.address}")
    return value_at(item.document, field)


def _passes(value: Json, use: Use) -> bool:
    """Return whether a value passes a filter. Refuse a filter that is not spelled like its type."""
    if value is MISSING:
        return False
    spelling = {bool: r"true|false", int: r"-?[1-9]\d*|0", str: r"(?s).*", type(None): r"(?s).*"}
    if not re.fullmatch(spelling.get(type(value), "(?!)"), use.value):
        raise Refusal(f'a filter that compares {use.field} with "{use.value}" was never seen')
    if use.role == "contains":
        return use.value.lower() in text_of(value).lower()
    return use.value in (text_of(value), pointed_id(value))


def ordered(rows: list[Item], order: str) -> list[Item]:
    """Sort rows by a field, `$id`, `$created` or `$updated`. A leading `-` reverses the order.

    Text is sorted without regard to letter case after `|lower`, and capitals first after `|exact`.
    """
    (field, _, casing), down = order.removeprefix("-").partition("|"), order.startswith("-")
    if len(rows) < 2 or field == ANY_ORDER:
        return rows
    if field in ("$created", "$updated"):
        return sorted(rows, key=lambda row: getattr(row, field[1:]), reverse=down)
    values = [row.ids[-1] if field == "$id" else _known_value(row, field) for row in rows]
    types = {int if isinstance(value, float) else type(value) for value in values}
    if len(types) > 1 or not types <= {int, str, bool}:
        raise Refusal(f"the order of items that lack {field}, or differ in its type, is not known")
    places = sorted(range(len(rows)), key=values.__getitem__, reverse=down)
    if types == {str} and casing != "exact":
        caseless = sorted(places, key=lambda n: values[n].lower(), reverse=down)
        if caseless != places and casing != "lower":
            gap = f"whether letter case matters to the order by {field} is not known"
            raise Refusal(gap, f"listing: {{order: '{order}|lower'}}")
        places = caseless
    return [rows[place] for place in places]


def page_context(call: Call, page: Page, listing: Listing, base: str) -> JsonObject:
    """Return the slots that describe a page, apart from its rows."""
    size = page.size or max(page.total, 1)
    has_next = page.offset + len(page.rows) < page.total
    pages = -(-page.total // size)  # This division rounds up.
    next_offset = page.offset + size if has_next else None
    previous_offset = max(page.offset - size, 0) if page.offset else None
    return {
        "total": page.total,
        "count": len(page.rows),
        "offset": page.offset,
        "size": MISSING if page.size is None else page.size,
        "page": page.offset // size + 1,
        "pages": {"exact": pages, "least_1": max(1, pages)},
        "more": has_next,
        "next": _link(call, listing, base, next_offset, size),
        "previous": _link(call, listing, base, previous_offset, size),
    }


_LINK_FORMS = ("url", "path", "sorted_url", "short_url", "full_url", "full_path", "page", "offset")


def _link(call: Call, listing: Listing, base: str, offset: int | None, size: int) -> JsonObject:
    """Return the ways in which services spell the link to another page."""
    if offset is None:
        return dict.fromkeys(_LINK_FORMS)
    places = {"page": offset // size + 1, "page_from_0": offset // size}
    places |= {"offset": offset, "cursor": offset}
    names = dict(_paging_names(listing.query))
    role = next((role for role in places if names.get(role) in dict(call.query)), None)
    if role is None:  # The request has no paging parameter, so any that the service knows will do.
        role = next((role for role in places if role in names), None)
    if role is None:
        return {"page": places["page"], "offset": offset}
    query = {**dict(call.query), names[role]: str(places[role])}
    short = {name: value for name, value in query.items() if offset or name != names[role]}
    full = {**({names["limit"]: str(size)} if "limit" in names else {}), **query}

    def path(pairs: Sequence[tuple[str, str]]) -> str:
        return f"{call.request.path}?{urlencode(pairs)}".removesuffix("?")

    return {
        "sorted_url": base + path(sorted(query.items())),
        "url": base + path([*query.items()]),
        "path": path([*query.items()]),
        "short_url": base + path(sorted(short.items())),
        "full_url": base + path(sorted(full.items())),
        "full_path": path(sorted(full.items())),
        "page": places["page"],
        "offset": offset,
    }


def _paging_names(query: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Yield each paging role with the name of its query parameter."""
    for pattern, roles in query.items():
        if roles and roles[0] in NUMBERS:
            yield roles[0], pattern.partition("=")[0]
