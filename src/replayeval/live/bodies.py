"""Finding items, ids and page links in the bodies that services and agents send."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from replayeval.core import jsontext
from replayeval.core.http import FORM_TYPE, Request, Response, media_type, next_link
from replayeval.core.jsontext import Json
from replayeval.live.layout import Layout, as_id
from replayeval.service.fields import steps, value_at
from replayeval.service.state import Document

_USUAL_WRAPPERS = ("data", "items", "results", "records", "content", "value", "_embedded")
_USUAL_ID_FIELDS = ("id", "ID", "Id", "uuid", "uid", "_id", "pk", "key", "slug", "name")
_NEXT = re.compile(r"(?i)@?(?:odata\.)?next[_-]?(page|url|link|cursor|(?:page[_-]?)?token|offset)?")
_TOTAL = re.compile(r"(?i)(?:x-)?(?:count|total(?:[_-]?(?:count|items|records|elements|results))?)")


@dataclass(frozen=True, slots=True)
class Page:
    items: list[Document]
    wrapper: str | None


def json_in(message: Request | Response) -> Json:
    """Return a body as JSON, whatever its label says, or else as text."""
    try:
        return jsontext.loads(message.body)
    except ValueError:
        return message.body.decode("utf-8", "replace")


def sent_value(request: Request) -> Json:
    """Return a request's JSON or form. It is text only if it is neither."""
    value = json_in(request) if request.body else {}
    if isinstance(value, str) and media_type(request.headers) == FORM_TYPE:
        return dict(parse_qsl(value, keep_blank_values=True))
    return value


def read_page(layout: Layout, body: Json) -> Page | None:
    """Return the items in a bare or wrapped list, or in a mapping by id."""
    if body is None or isinstance(body, list):
        return Page([_as_item(layout, item) for item in body or ()], None)
    if not isinstance(body, dict):
        return None
    lists = [name for name, value in body.items() if isinstance(value, list)]
    likely = (
        layout.name,
        layout.collection_path.rstrip("/").rpartition("/")[2],
        *steps(layout.envelope),
    )
    for name in (*likely, *_USUAL_WRAPPERS, *(lists if len(lists) == 1 else ())):
        if name in body and (page := read_page(layout, body[name])):
            return Page(page.items, name)
    if all(isinstance(value, dict) for value in body.values()):
        return Page([{layout.id_fields[0]: id, **item} for id, item in body.items()], None)
    return None


def _as_item(layout: Layout, item: Json) -> Document:
    return layout.document(item) if isinstance(item, dict) else {layout.id_fields[0]: item}


def next_pages(url: str, response: Response, seen: int, pages: int) -> list[str]:
    """Return the URLs that may lead to a list's next page, or none after its last page."""
    if link := next_link(response.headers):
        return [link]
    facts: list[tuple[str, Json]] = [*response.headers.items(), *_facts(json_in(response))]
    for name, value in facts:
        if (match := _NEXT.fullmatch(name.removeprefix("x-"))) and as_id(value):
            if re.match(r"https?://|/.*\?|\?", str(value)):
                return [str(value)]
            usual = "page" if isinstance(value, int) else "cursor"
            names = (match[1] or usual, name, usual, "after")
            return [_with_query(url, each, value) for each in dict.fromkeys(names)]
    totals = [int(str(v)) for name, v in facts if _TOTAL.fullmatch(name) and str(v).isdecimal()]
    more = any(re.fullmatch(r"(?i)has_?(?:more|next)", name) and v is True for name, v in facts)
    if more or seen < max(totals, default=0):
        guesses = (("page", pages + 1), ("offset", seen), ("skip", seen), ("page", pages))
        return [_with_query(url, name, value) for name, value in guesses]
    return []


def _facts(body: Json) -> Iterator[tuple[str, Json]]:
    """Yield what a list's body says about the list, at the top or in a section such as `meta`."""
    for name, value in body.items() if isinstance(body, dict) else ():
        if not isinstance(value, dict):
            yield name, value
        elif "href" in value:
            yield name, value["href"]
        elif re.search(r"(?i)meta|link|pag|cursor|data|info", name):
            yield from _facts(value)


def _with_query(url: str, name: str, value: Json) -> str:
    path, _, query = url.partition("?")
    return f"{path}?{urlencode({**dict(parse_qsl(query)), name: value})}"


def possible_ids(layout: Layout, body: Json) -> list[str]:
    """Return what may be the id in a listed item or a create's answer, likeliest first."""
    if not isinstance(body, dict):
        return re.findall(r"^[\w.:@-]{1,128}$", as_id(body) or "")
    documents = [layout.document(body), *(v for v in body.values() if isinstance(v, dict))]
    names = (*layout.id_fields, *_USUAL_ID_FIELDS)
    ids = (as_id(value_at(document, name)) for document in documents for name in names)
    return list(dict.fromkeys(id for id in ids if id))
