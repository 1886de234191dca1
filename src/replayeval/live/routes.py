"""Which item or collection a path leads to, and how kinds nest."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from replayeval.live.layout import Layout, Ref
from replayeval.service.description import ServiceDescription
from replayeval.service.kind import PARAMETER, path_shape


class Routes(dict[str, Layout]):
    """A service's layouts, by kind."""

    @classmethod
    def of(cls, description: ServiceDescription) -> Routes:
        return cls((name, Layout.of(name, kind)) for name, kind in description.resources.items())

    def url(self, ref: Ref) -> str:
        return self[ref.kind].url(ref)

    def is_item(self, ref: Ref) -> bool:
        return self[ref.kind].is_item(ref)

    def match(self, url: str) -> Ref | None:
        """Return what a URL names. Letter case is ignored, since some servers ignore it."""
        matches = [
            # Of several, the one that spells out the most is the one that a router takes.
            (len(PARAMETER.sub("", template)), Ref(name, ids))
            for name, layout in self.items()
            for template in (layout.collection_path.partition("?")[0], layout.path)
            if (ids := _ids(template, url)) is not None
        ]
        return max(matches, key=lambda match: match[0])[1] if matches else None

    def parent(self, ref: Ref) -> Ref | None:
        """Return the item that an item or a collection is nested under, if its kind is known."""
        path = path_shape(self[ref.kind].path)
        depth = len(self[ref.kind].parameters)
        outer = [
            (len(layout.parameters), name)
            for name, layout in self.items()
            if path.startswith(path_shape(layout.path) + "/") and len(layout.parameters) < depth
        ]
        depth, name = max(outer, default=(0, ""))
        return Ref(name, ref.ids[:depth]) if outer else None

    def ancestors(self, ref: Ref) -> list[Ref]:
        """Return the items that this is nested under, outermost first."""
        parent = self.parent(ref)
        return [*self.ancestors(parent), parent] if parent else []

    def collections_under(self, item: Ref | None) -> list[Ref]:
        """Return the collections directly under an item, or those at the top."""
        ids = item.ids if item else ()
        candidates = (Ref(name, ids) for name in self if len(self[name].parameters) == len(ids) + 1)
        return [collection for collection in candidates if self.parent(collection) == item]


def is_ambiguous(path: str) -> bool:
    """Whether servers, proxies and clients disagree on where a path leads."""
    decoded = unquote(path)
    return bool(
        re.search(r"//|[;#]", path)
        or re.search(r"[\\\x00-\x1f\x7f\ufffd]", decoded)
        or {".", ".."} & {segment.strip() for segment in decoded.split("/")}
    )


def _ids(template: str, url: str) -> tuple[str, ...] | None:
    (template, _, wanted), (path, _, query) = template.partition("?"), url.partition("?")
    segments = (unquote(part).replace("/", "\0") for part in path.rstrip("/").split("/"))
    found = _pattern(template).fullmatch("/".join(segments))
    given = dict(parse_qsl(query))
    in_query = [given.get(name, "") for name, value in parse_qsl(wanted) if PARAMETER.search(value)]
    if found is None or not all(in_query):
        return None
    return (*(id.replace("\0", "/") for id in found.groups()), *in_query)


@lru_cache(maxsize=1024)
def _pattern(template: str) -> re.Pattern[str]:
    parts = PARAMETER.split(template.rstrip("/"))
    groups = ["(.+)" if spans_segments else "([^/]+)" for spans_segments in parts[2::3]]
    pairs = zip(parts[::3], [*groups, ""], strict=True)
    return re.compile("".join(re.escape(unquote(text)) + group for text, group in pairs), re.I)
