"""Which item or collection a path leads to, and how kinds nest."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import unquote

from replayeval.live.layout import PARAMETER, Layout, Ref


class Routes(dict[str, Layout]):
    """A service's layouts, by kind."""

    def url(self, ref: Ref) -> str:
        return self[ref.kind].url(ref)

    def is_item(self, ref: Ref) -> bool:
        return self[ref.kind].is_item(ref)

    def match(self, path: str) -> Ref | None:
        """Return what a path names. Letter case is ignored, since some servers ignore it."""
        spelled = "/".join(
            unquote(segment, errors="surrogateescape").replace("/", "\0")
            for segment in path.rstrip("/").split("/")
        )
        matches = [
            Ref(name, tuple(id.replace("\0", "/") for id in found.groups()))
            for name, layout in self.items()
            for template in (layout.path, layout.collection_path)
            if (found := _pattern(template).fullmatch(spelled))
        ]
        return min(matches, key=lambda ref: len(ref.ids), default=None)

    def parent(self, ref: Ref) -> Ref | None:
        """Return the item that an item or a collection is nested under, if its kind is known."""
        path = _shape(self[ref.kind].path)
        outer = [
            (len(layout.parameters), name)
            for name, layout in self.items()
            if path.startswith(_shape(layout.path) + "/")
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
        or re.search(r"[\\\x00-\x1f\x7f]", decoded)
        or {".", ".."} & {segment.strip() for segment in decoded.split("/")}
    )


@lru_cache(maxsize=1024)
def _pattern(template: str) -> re.Pattern[str]:
    literals = PARAMETER.split(template.rstrip("/"))[::2]
    return re.compile("([^/]+)".join(re.escape(unquote(text)) for text in literals), re.IGNORECASE)


def _shape(path: str) -> str:
    return PARAMETER.sub("{}", path).rstrip("/")
