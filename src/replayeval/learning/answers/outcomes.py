"""The reply that each route gives in each situation.

The steps are grouped by route and outcome, such as `DELETE item` and `missing`, and one reply is
found for each group: its status, and templates for its headers and body (induction.py). Where no
reply gives all of a group's answers, the outcome is `unknown`, and the mock refuses it.
"""

from __future__ import annotations

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

from replayeval.core.diff import MISSING
from replayeval.core.http import JSON_TYPE, media_type
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.error_words import vetted
from replayeval.learning.answers.induction import Unexplained, induce
from replayeval.learning.answers.paging import with_next_link
from replayeval.learning.answers.slots import SlotSample, matching_slots, roots_of
from replayeval.learning.hints import spread, style_of
from replayeval.learning.histories.timeline import Row, Step
from replayeval.service.documents import place_context, request_context
from replayeval.service.fields import value_at
from replayeval.service.kind import Kind
from replayeval.service.reading import row_context
from replayeval.service.route import ANY_VALUE, OUTCOMES, PAGES, UNKNOWN, RouteKey
from replayeval.service.state import Address
from replayeval.service.store import Item
from replayeval.service.templates import SPREAD, VARIES, count_stand_ins, slots
from replayeval.service.world import DEFAULT_BASE_URL

Routes: TypeAlias = dict[RouteKey, JsonObject]
"""Each route's settings, with whole replies for its outcomes."""

_SHARE_FOR_USUAL_STATUS = 0.8


def context_of(kind: Kind, step: Step) -> JsonObject:
    """Return the slots that the mock would fill for a step, as far as they are known.

    For values that were never shown, `fresh`, `latest` and `unseen` hold examples, which give their
    names and types. `unseen` is there only if the step is about an item that no read has shown.
    """
    context = {**request_context(step.call), "base": DEFAULT_BASE_URL, **step.slots}
    if step.ids and (step.call.is_item or step.outcome in ("created", "ok", "duplicate")):
        context |= place_context(kind, step.ids)
    item = step.new if step.after else step.old
    if item is not None and step.outcome != "gone":
        context["item"] = item
    changed_item = step.outcome == "ok" and not step.call.is_read
    if step.old is not None and (step.outcome == "gone" or changed_item):
        context["old"] = step.old

    if step.key.method == "DELETE" and step.outcome == "ok":
        renewed = {f: rule for f, rule in kind.generated.items() if rule.when != "create"}
        context["fresh"] = {field: rule.like or "" for field, rule in renewed.items()}
    context["latest"] = {f: r.like for f, r in kind.generated.items() if r.style == "sequence"}
    context["stand_ins"] = kind.stand_ins
    if item is None and (step.after or step.before):
        context["unseen"] = _unseen(kind)

    if step.rows is not None:
        context["items"] = [] if step.rows_at is None else value_at(step.reply, step.rows_at)
        context["ids"] = [kind.typed_id(row.ids[-1]) for row in step.rows]
    if step.violation:
        context |= step.violation.context()
    return context


def _unseen(kind: Kind) -> JsonObject:
    """Return the generated fields of an item that no read has shown, each with a sample."""
    return {field: rule.like or "" for field, rule in kind.generated.items()}


def routes_of(kind: Kind, steps: Sequence[Step]) -> Routes:
    """Return a kind's routes, with a reply for each outcome that was seen.

    A list whose reply depends on its query gets a route for each set of parameters, such as
    `GET collection?page={value}`. Its steps are given those keys, and the route is marked `exact`.
    """
    routes = _routes(kind, steps)
    lists = [step for step in steps if step.rows is not None and step.outcome in PAGES]
    uneven = {step.key for step in lists if _depends_on_query(routes[step.key][step.outcome or ""])}
    if not uneven:
        return routes
    for step in lists:
        if step.key in uneven:
            names = [(f"?{name}", ANY_VALUE) for name, _ in step.key.for_listing(step.call.query)]
            step.key = replace(step.key, conditions=tuple(sorted({*step.key.conditions, *names})))
    routes = _routes(kind, steps)
    for step in lists:
        if step.key.plain in {key.plain for key in uneven}:
            routes[step.key]["exact"] = True
    return routes


def _depends_on_query(reply: JsonObject | str) -> bool:
    """Whether a list's reply repeats parameters, so that each set of them needs its own."""
    if isinstance(reply, str):
        return True
    return bool(re.search(r"[?&][\w$%\[\]]+=", canonical(reply.get("body"))))


def _routes(kind: Kind, steps: Sequence[Step]) -> Routes:
    routes: Routes = {}
    groups: dict[tuple[RouteKey, str], list[Step]] = {}
    for step in steps:
        if step.outcome in OUTCOMES:
            groups.setdefault((step.key, step.outcome), []).append(step)
        if step.outcome in OUTCOMES or step.violation:
            routes.setdefault(step.key, {})
    groups = {group: _with_usual_status(found) for group, found in groups.items()}

    # More examples tell a slot from a coincidence, so routes that answer alike learn together.
    pools: defaultdict[object, list[Step]] = defaultdict(list)
    for (key, outcome), found in groups.items():
        pools[_pool(key, outcome, found[0])] += found
    pooled = {pool: reply_of(kind, found) for pool, found in pools.items()}

    for (key, outcome), found in groups.items():
        reply = _better_reply(kind, found, pooled[_pool(key, outcome, found[0])])
        is_read = (key.method, key.target, outcome) == ("GET", "item", "ok")
        if is_read and not roots_of(reply) & {"item", "id"}:
            reply = None  # It merely repeats the one item that was seen.
        if any(step.rows for step in found) and "items" not in roots_of(reply):
            reply = None  # A list whose rows are made up would be wrong in all that matters.
        if reply and outcome == "more":
            reply = with_next_link(reply, found)
        routes[key][outcome] = reply or UNKNOWN

    for key, route in routes.items():
        pages = [step for outcome in PAGES for step in groups.get((key, outcome), ())]
        if listed := [step for step in pages if step.rows]:
            others = [step for step in steps if step.rows and _view(step.key) == _view(key)]
            route.update(_row_settings(kind, listed, others, route))
    return routes


def _better_reply(
    kind: Kind, steps: Sequence[Step], pooled: JsonObject | None
) -> JsonObject | None:
    """Return the reply that was learned with other routes, unless these steps alone do better."""
    can_confirm = any("unseen" not in context_of(kind, step) for step in spread(steps))
    if pooled is None or not can_confirm:
        return reply_of(kind, steps)
    if count_stand_ins(pooled) and (own := reply_of(kind, steps)):
        return min(pooled, own, key=count_stand_ins)
    return pooled


def _view(key: RouteKey) -> object:
    """Return what is equal for the routes into which `routes_of` has split one list."""
    return key.target, [pair for pair in key.conditions if pair[1] != ANY_VALUE]


def _pool(key: RouteKey, outcome: str, first: Step) -> object:
    """Return what is equal for groups that probably share a reply, such as all the 404s."""
    if first.rows is not None:
        return key, first.status
    if outcome in ("ok", "created"):
        read_conditions = key.conditions if key.method == "GET" else ()
        return key.method == "DELETE", first.status, type(first.reply), read_conditions
    return "missing" if outcome == "gone" else outcome, first.status


def _with_usual_status(steps: list[Step]) -> list[Step]:
    """Return the steps with the usual status, or all of them if there is no such."""
    status, count = Counter(step.status for step in steps).most_common(1)[0]
    is_usual = count >= _SHARE_FOR_USUAL_STATUS * len(steps)
    return [step for step in steps if step.status == status] if is_usual else steps


def _row_settings(
    kind: Kind, steps: Sequence[Step], others: Sequence[Step], route: JsonObject
) -> JsonObject:
    """Return how a list shows each item or, if nothing explains that, make its pages unknown.

    `others` are all lists at the same path. They serve if this route's own items were never read.
    """
    rows = _rows(steps)
    if any(isinstance(row.value, dict) for row in rows):
        rows = _of_known_items(rows) or _of_known_items(_rows(others)) or rows
    samples = []
    for row in rows:
        item = Item(Address("", row.ids), row.ids, row.version.best)
        context = row_context(kind, item, DEFAULT_BASE_URL)
        context |= {**row.slots, "stand_ins": kind.stand_ins}
        if row.version.document is None:
            context["unseen"] = _unseen(kind)
        samples.append(SlotSample(context, row.value))

    with contextlib.suppress(Unexplained):
        if samples and (each := induce(samples)):
            settings: JsonObject = {} if each == "{{item}}" else {"each": each}
            if isinstance(value_at(steps[0].reply, steps[0].rows_at or ""), dict):
                settings["keyed"] = True
            return settings
    return {outcome: UNKNOWN for outcome in PAGES if outcome in route and outcome != "empty"}


def _of_known_items(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.version.document]


def _rows(steps: Sequence[Step]) -> list[Row]:
    return [row for step in spread(steps, 20) for row in (step.rows or [])[:6]]


def rejection_replies(kind: Kind, steps: Sequence[Step]) -> JsonObject:
    """Return the replies to invalid writes, each under the most general name that fits.

    One reply serves for a cause such as `required` if it can name any field. Failing that, each
    field gets its own, and failing that too, each method for that field.
    """
    rejected = [step for step in steps if step.violation]
    replies = _by_cause(kind, rejected)
    if not any(name.split()[0].isupper() for name in replies):
        return replies
    # The service words one fault differently in a create and an update, so it may do so with all.
    replies = {}
    for method in dict.fromkeys(step.key.method for step in rejected):
        own = _by_cause(kind, [step for step in rejected if step.key.method == method])
        replies |= {f"{method} {name.removeprefix(method + ' ')}": own[name] for name in own}
    return replies


def _by_cause(kind: Kind, steps: Sequence[Step]) -> JsonObject:
    by_cause: dict[str, dict[str, list[Step]]] = {}
    for step in steps:
        if step.violation:
            names = step.violation.reply_names
            by_cause.setdefault(names[-1], {}).setdefault(names[0], []).append(step)
    replies = {}
    for cause, by_field in by_cause.items():
        general = reply_of(kind, list(chain(*by_field.values())))
        suits_any_field = cause in by_field or "field" in roots_of(general)
        if general and suits_any_field and not count_stand_ins(general):
            replies[cause] = general
            continue
        for name, found in by_field.items():
            if reply := reply_of(kind, found):
                replies[name] = reply
                if not count_stand_ins(reply):
                    continue
            for method in dict.fromkeys(step.key.method for step in found):
                own = reply_of(kind, [step for step in found if step.key.method == method])
                if own and (reply is None or count_stand_ins(own) < count_stand_ins(reply)):
                    replies[f"{method} {name}"] = own
    return replies


def reply_of(kind: Kind, steps: Sequence[Step]) -> JsonObject | None:
    """Return the reply that gives all of these answers, or None."""
    if len({step.status for step in steps}) != 1:
        return None
    pairs = [(context_of(kind, step), step) for step in spread(steps)]
    # What is not known of an item's content cannot confirm a slot, nor rule one out. So the body is
    # also learned from just the steps whose item is known, and those whose old item is known too.
    with_item = [(context, step) for context, step in pairs if "unseen" not in context]
    with_old = [pair for pair in with_item if not pair[1].before or pair[1].old is not None]
    subsets = [pairs]
    for subset in (with_item, with_old):
        if 0 < len(subset) < len(subsets[-1]):
            subsets.append(subset)

    bodies = []
    for chosen in subsets:
        with contextlib.suppress(Unexplained):
            body = _body(chosen)
            # Only a body that shows the old item may leave out the steps where that is unknown.
            is_excused = len(chosen) >= len(with_item) or "old" in roots_of(body)
            if is_excused and all(_outline_fits(body, step) for _, step in pairs):
                bodies.append(body)
    if not bodies:
        return None
    body = min(bodies, key=lambda body: (count_stand_ins(body), canonical(body).count(VARIES)))
    return {"status": steps[0].status, **_headers(with_item or pairs), **body}


def _outline_fits(body: JsonObject, step: Step) -> bool:
    """Whether an answer whose item was never shown has at least the keys that a reply spells."""
    template = body.get("body")
    if isinstance(template, dict) and isinstance(step.reply, dict):
        has_open_keys = SPREAD in template or "{{" in "".join(template)
        return has_open_keys or step.reply.keys() <= template.keys()
    return bool(body) == bool(step.exchange.response.body)


def _body(pairs: Sequence[tuple[JsonObject, Step]]) -> JsonObject:
    responses = [step.exchange.response for _, step in pairs]
    if not any(response.body for response in responses):
        return {}

    def template_of(samples: Sequence[SlotSample]) -> Json:
        template = induce(samples)
        return template if responses[0].ok else vetted(template, seen_once=len(samples) == 1)

    values = [SlotSample(context, step.reply) for context, step in pairs]
    is_json = all(media_type(response.headers).endswith("json") for response in responses)
    if is_json and all(response.body for response in responses):
        return {"body": template_of(values)}
    texts = [
        SlotSample(c, step.exchange.response.body.decode("utf-8", "replace")) for c, step in pairs
    ]
    # JSON under another label, unless it is a stored text that happens to be JSON.
    if all(isinstance(v, dict | list) for _, v in values) and not matching_slots(texts, ""):
        return {"body": template_of(values)}
    text = template_of(texts)
    if count_stand_ins(text):
        raise Unexplained("text")  # Only a field can be named as a stand-in.
    return {"text": text[VARIES] if isinstance(text, dict) else text}


def _headers(pairs: Sequence[tuple[JsonObject, Step]]) -> JsonObject:
    """Return the headers worth giving: an unusual type, an ETag, and those that slots explain."""
    headers: JsonObject = {}
    all_headers = [step.exchange.response.headers for _, step in pairs]
    for name in sorted({name for found in all_headers for name in found}):
        samples = [
            SlotSample(c, step.exchange.response.headers.get(name, MISSING)) for c, step in pairs
        ]
        template = None
        with contextlib.suppress(Unexplained):
            template = induce(samples, name)
        if name == "content-type":
            if (first := all_headers[0].get(name, JSON_TYPE)) != JSON_TYPE:
                headers[name] = first
        elif isinstance(template, str) and (any(slots(template)) or _is_plain(name, template)):
            headers[name] = template
        elif name == "etag" and all(step.before or step.after for _, step in pairs):
            headers[name] = "{{etag}}"
    return {"headers": headers} if headers else {}


def _is_plain(name: str, text: str) -> bool:
    """Whether a header that never varied can be trusted not to."""
    return name == "location" and not style_of(text)
