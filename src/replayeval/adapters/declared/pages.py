"""Finding items, ids and the next page in the bodies that services send."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from replayeval.adapters.bodies import json_in
from replayeval.adapters.declared.live_kind import LiveKind
from replayeval.core.http import Response, next_link
from replayeval.core.jsontext import Json
from replayeval.service.fields import steps, value_at
from replayeval.service.rules import Listing
from replayeval.service.state import Document, as_id

_USUAL_WRAPPERS = ("data", "items", "results", "records", "content", "value", "_embedded", "rows")
_USUAL_ID_FIELDS = ("id", "ID", "Id", "uuid", "uid", "_id", "pk", "key", "slug", "name")
_NEXT = re.compile(r"(?i)@?(?:odata\.)?next[_-]?(page|url|link|cursor|(?:page[_-]?)?token|offset)?")
_TOTAL = re.compile(r"(?i)(?:x-)?(?:count|total(?:[_-]?(?:count|items|records|elements|results))?)")


@dataclass(frozen=True, slots=True)
class ListPage:
    items: list[Document]
    wrapper: str | None


def read_page(kind: LiveKind, body: Json) -> ListPage | None:
    """Return the items in a bare or wrapped list, or in a mapping by id."""
    if body is None or isinstance(body, list):
        return ListPage([_as_item(kind, item) for item in body or ()], None)
    if not isinstance(body, dict):
        return None
    last_segment = kind.kind.collection_template.rstrip("/").rpartition("/")[2]
    for name in (kind.name, last_segment, *steps(kind.envelope), *_USUAL_WRAPPERS):
        if name in body and (page := read_page(kind, body[name])):
            return ListPage(page.items, name)
    lists = {name: value for name, value in body.items() if isinstance(value, list)}
    # Beside the rows there may be a list of words, such as the names of schemas.
    tables = [name for name in lists if lists[name] and isinstance(lists[name][0], dict)]
    if len(tables) == 1:
        return ListPage([_as_item(kind, row) for row in lists[tables[0]]], tables[0])
    if not tables and _counts_nothing(body):
        # Some services leave the rows out when there are none.
        return ListPage([], next((name for name in lists if not lists[name]), None))
    if len(lists) == 1:
        [(name, rows)] = lists.items()
        return ListPage([_as_item(kind, row) for row in rows], name)
    if all(isinstance(value, dict) for value in body.values()):
        return ListPage([{kind.id_fields[0]: id, **item} for id, item in body.items()], None)
    return None


def _counts_nothing(body: Document) -> bool:
    names = (name for name in body if _TOTAL.fullmatch(name) or name.lower().startswith("total"))
    return {str(body[name]) for name in names} == {"0"}


def _as_item(kind: LiveKind, item: Json) -> Document:
    return kind.document(item) if isinstance(item, dict) else {kind.id_fields[0]: item}


def next_pages(url: str, response: Response, seen: int, pages: int) -> list[str]:
    """Return the URLs that may lead to a list's next page, or none after its last page."""
    if link := next_link(response.headers):
        return [link]
    is_bare_list = response.body.lstrip().startswith(b"[")
    facts: list[tuple[str, Json]] = list(response.headers.items())
    facts += () if is_bare_list else _facts(json_in(response))
    for name, value in facts:
        if (match := _NEXT.fullmatch(name.removeprefix("x-"))) and as_id(value):
            if re.match(r"https?://|/.*\?|\?", str(value)):
                return [str(value)]
            usual = "page" if isinstance(value, int) else "cursor"
            names = (match[1] or usual, name, usual, "after")
            return [with_query(url, each, value) for each in dict.fromkeys(names)]
    totals = [int(str(v)) for name, v in facts if _TOTAL.fullmatch(name) and str(v).isdecimal()]
    more = any(re.fullmatch(r"(?i)has_?(?:more|next)", name) and v is True for name, v in facts)
    if more or seen < max(totals, default=0):
        guesses = (("page", pages + 1), ("offset", seen), ("skip", seen), ("page", pages))
        return [with_query(url, name, value) for name, value in guesses]
    return []


def declared_next_page(listing: Listing, url: str, seen: int, pages: int) -> str | None:
    """Return the next page by the parameter that a kind's `listing` declares for paging."""
    values = {"page": pages + 1, "page_from_0": pages, "offset": seen}
    for parameter, roles in listing.query.items():
        name, _, template = parameter.partition("=")
        if len(roles) == 1 and roles[0] in values:
            return with_query(url, name, template.replace("{value}", str(values[roles[0]])))
    return None


def _facts(body: Json) -> Iterator[tuple[str, Json]]:
    """Yield what a list's body says about the list, at the top or in a section such as `meta`."""
    for name, value in body.items() if isinstance(body, dict) else ():
        if not isinstance(value, dict):
            yield name, value
        elif "href" in value:
            yield name, value["href"]
        elif re.search(r"(?i)meta|link|pag|cursor|data|info", name):
            yield from _facts(value)


def with_query(url: str, name: str, value: Json) -> str:
    path, _, query = url.partition("?")
    return f"{path}?{urlencode({**dict(parse_qsl(query, keep_blank_values=True)), name: value})}"


def possible_ids(kind: LiveKind, body: Json) -> list[str]:
    """Return what may be the id in a listed item or a create's answer, likeliest first."""
    if not isinstance(body, dict):
        if kind.envelope == "0" and isinstance(body, list) and body:
            return possible_ids(kind, body[0])
        return re.findall(r"^[\w.:@-]{1,128}$", as_id(body) or "")
    documents = [kind.document(body), *(v for v in body.values() if isinstance(v, dict))]
    names = (*kind.id_fields, *_USUAL_ID_FIELDS)
    ids = (as_id(value_at(document, name)) for document in documents for name in names)
    return list(dict.fromkeys(id for id in ids if id))
