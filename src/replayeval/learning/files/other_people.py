"""Keeping other people's items out of the evidence, which users commit.

A list on a shared service shows everybody's items. Only the rows that the history's own requests
name teach anything, so the list is rewritten as the service would give it if it held those alone:

    {"count": 3, "results": [legacy, billing, payroll]}  ->  {"count": 1, "results": [billing]}

The pages of one list become one answer. A page that stands alone cannot be rewritten, since which
rows fall on it depends on the others, and it is left out.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from replayeval.core.diff import MISSING
from replayeval.core.http import Exchange, next_link
from replayeval.core.jsontext import Json, dump_bytes
from replayeval.learning.hints import last_name, scalars
from replayeval.learning.histories.rows import RowFinder, containers
from replayeval.service.calls import Call, content
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import is_within, leaves, text_of, value_at, with_value
from replayeval.service.state import stem_of

_ABOUT_NEXT_PAGE = re.compile(r"(?i)next|more|continue|truncated")
_PAGE_SIZE = re.compile(r"(?i)per_?page|page_?size|limit|max")
_PAGE_COUNT = re.compile(r"(?i)pages|last_?page|page_?count")
_TOTAL = re.compile(r"(?i)total|count")


@dataclass(frozen=True, slots=True)
class _ListAnswer:
    exchange: Exchange
    body: Json
    place: str
    """Where the rows stand in the body."""
    size: int
    named: dict[str, Json]
    """The rows that a request names, by id."""

    def beside_rows(self) -> Iterator[tuple[str, Json]]:
        if self.place:
            yield from (leaf for leaf in leaves(self.body) if not is_within(leaf[0], self.place))

    def has_more(self, rows_so_far: int) -> bool:
        """Return whether a link, a flag or a total says that another page follows."""
        headers = self.exchange.response.headers
        if next_link(headers) or any("next" in name and value for name, value in headers.items()):
            return True
        for path, value in self.beside_rows():
            if _ABOUT_NEXT_PAGE.search(path) and value:
                return True
            if _TOTAL.search(path) and type(value) is int and value > rows_so_far:
                return True
        return False


def without_other_peoples_items(
    description: ServiceDescription, histories: Mapping[str, Sequence[Exchange]]
) -> dict[str, list[Exchange]]:
    """Return the histories with only those rows in their lists that their own requests name."""
    return {label: _cleaned(description, history) for label, history in histories.items()}


def _cleaned(description: ServiceDescription, history: Sequence[Exchange]) -> list[Exchange]:
    calls = [next(description.router.calls(exchange.request), None) for exchange in history]
    names = _names_used(description, [call for call in calls if call])
    cleaned: list[Exchange] = []
    pages: list[_ListAnswer] = []
    for call, exchange in zip(calls, history, strict=True):
        answer = _as_list(call, exchange, names[call.name]) if call else None
        if pages and not (answer and _continues(pages, answer)):
            cleaned += _joined(pages)
            pages = []
        if answer:
            pages.append(answer)
        else:
            cleaned.append(exchange)
    return cleaned + _joined(pages)


def _names_used(description: ServiceDescription, calls: Sequence[Call]) -> dict[str, set[str]]:
    """Return, by kind, the ids and keys that requests address, write or point to."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for call in calls:
        if call.is_item:
            names[call.name].add(call.ids[-1])
        for parent, ids in description.ancestors(call.name, call.ids):
            names[parent].add(ids[-1])
        if call.is_read:
            continue
        for field, text in scalars(call.sent):
            if field in (call.kind.key, call.kind.id_field):
                names[call.name].add(text)
            elif field in call.kind.references:
                names[call.kind.references[field].kind].add(text)
            else:
                for kind in description.resources:
                    if stem_of(kind) in field.lower():
                        names[kind].add(text)
    return names


def _as_list(call: Call, exchange: Exchange, names: set[str]) -> _ListAnswer | None:
    if call.is_item or not call.is_read or not exchange.response.ok:
        return None
    body = content(exchange.response)
    place, rows = RowFinder.learned(call.kind, [body], names).find(body) or (None, [])
    # An empty array, such as one of warnings, may stand beside rows in which no id is known.
    other_place, other_rows = _rows_without_ids(body)
    if place is None or (not rows and any(isinstance(row, dict) for _, row in other_rows)):
        place, rows = other_place, other_rows
    asked_for = {value for _, value in call.query if not value.isdecimal()}
    asked_for.update(text for _, text in scalars(call.body) if not text.isdecimal())
    named = {}
    for own_id, row in rows:
        key = value_at(row, call.kind.key) if call.kind.key else MISSING
        key_text = own_id if key is MISSING else text_of(key)
        if any(name in names or name in asked_for for name in (own_id, key_text)):
            named[own_id] = row
    return _ListAnswer(exchange, body, place, len(rows), named)


def _rows_without_ids(body: Json) -> tuple[str, list[tuple[str, Json]]]:
    """Return the place and rows of a list in which no id is known.

    They are its longest array. But an array of words may be about the list itself, as the names of
    its columns are, so objects come first, and words are no rows where the total is 0.
    """
    arrays = [(place, values) for place, values in containers(body) if values]
    totals = {value for path, value in leaves(body) if _TOTAL.search(path) and type(value) is int}
    if totals == {0}:
        arrays = [(place, values) for place, values in arrays if isinstance(values[0], dict)]
    arrays.sort(key=lambda found: (not isinstance(found[1][0], dict), -len(found[1])))
    place, values = arrays[0] if arrays else ("", [])
    if not values and isinstance(body, dict) and all(isinstance(v, dict) for v in body.values()):
        return place, list(body.items())
    return place, [(f"#{number}", value) for number, value in enumerate(values)]


def _continues(pages: Sequence[_ListAnswer], answer: _ListAnswer) -> bool:
    first, request = pages[0].exchange.request, answer.exchange.request
    is_same_list = request.path == first.path and request.url != first.url
    return is_same_list and pages[-1].has_more(sum(page.size for page in pages))


def _joined(pages: Sequence[_ListAnswer]) -> list[Exchange]:
    """Return what takes the place of one list's pages."""
    if all(len(page.named) == page.size for page in pages):
        return [page.exchange for page in pages]
    first, last, size = pages[0], pages[-1], sum(page.size for page in pages)
    asks_for_a_page = any(value.isdecimal() for _, value in first.exchange.request.query)
    if asks_for_a_page or last.has_more(size):
        return []
    named = {own_id: row for page in pages for own_id, row in page.named.items()}
    is_keyed = isinstance(value_at(first.body, first.place), dict)
    rows = named if is_keyed else list(named.values())
    body = _with_rows(first, rows)
    kept_ids = {text_of(value_at(row, "id")) for row in named.values() if _has_id(row)}
    # The links and counts beside the rows must now describe one whole page.
    for path, value in first.beside_rows():
        if _ABOUT_NEXT_PAGE.search(path):
            body = with_value(body, path, value_at(last.body, path))
        elif isinstance(value, list) and list(map(text_of, value)) == _ids_of(first):
            body = with_value(body, path, [each for each in value if text_of(each) in kept_ids])
        elif type(value) is int and _PAGE_COUNT.search(last_name(path)):
            body = with_value(body, path, 1)
        elif type(value) is int and value in (size, first.size) and not _PAGE_SIZE.search(path):
            body = with_value(body, path, len(rows))
    headers = {
        name: str(len(rows)) if _TOTAL.search(name) and value == str(size) else value
        for name, value in last.exchange.response.headers.items()
        if name != "link"
    }
    response = replace(first.exchange.response, headers=headers, body=dump_bytes(body))
    return [Exchange(first.exchange.request, response)]


def _has_id(row: Json) -> bool:
    return value_at(row, "id") is not MISSING


def _ids_of(answer: _ListAnswer) -> list[str]:
    """Return the ids in a page's rows, which some services list again beside them."""
    rows = value_at(answer.body, answer.place)
    return [text_of(value_at(row, "id")) for row in rows if _has_id(row)]


def _with_rows(answer: _ListAnswer, rows: Json) -> Json:
    return with_value(answer.body, answer.place, rows) if answer.place else rows
