"""Links to the next page that stand in headers.

The mock must give such links too, or a client would take the first page for the whole list.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl

from replayeval.core.http import next_link
from replayeval.core.jsontext import JsonObject
from replayeval.learning.histories.timeline import Step


def _next_links(step: Step) -> Iterator[tuple[str, str]]:
    for name, value in step.exchange.response.headers.items():
        if name == "link" and (link := next_link({name: value})):
            yield name, link
        elif "next" in name and "?" in value:
            yield name, value


def link_parameters(steps: Sequence[Step]) -> dict[str, list[str]]:
    """Return the parameters that such links add. An opaque one holds an offset in the mock."""
    found = {}
    for step in steps:
        for _, link in _next_links(step):
            added = parse_qsl(link.partition("?")[2])
            for name, value in added:
                if name not in dict(step.call.query) and not value.isdecimal():
                    found[f"{name}={{value}}"] = ["cursor"]
    return found


def with_next_link(reply: JsonObject, steps: Sequence[Step]) -> JsonObject:
    """Return the reply to a page that has more after it, with the mock's own link to that."""
    links = {
        name: '<{{next.url}}>; rel="next"' if name == "link" else "{{next.url}}"
        for step in steps
        for name, _ in _next_links(step)
    }
    return {**reply, "headers": {**reply.get("headers", {}), **links}} if links else reply
