"""The stage that finds how a service answers: routes, lists, write policies and replies.

Each kind is first learned from its own traffic. Kinds that answered alike are then peers, and each
fills its gaps from the others: if only `teams` was ever asked for a missing item, `users` borrows
that 404.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers import analogy, listings, sharing
from replayeval.learning.answers.lists import lists_of
from replayeval.learning.answers.outcomes import Routes, rejection_replies, routes_of
from replayeval.learning.answers.policies import Policies, family_of, policies
from replayeval.learning.fields.update_fields import UpdateFields
from replayeval.learning.fields.validation import Validation
from replayeval.learning.knowledge import Knowledge
from replayeval.service.route import RouteKey

_RENEWALS = ("write", "update")


class Behaviour:
    def __init__(self, knowledge: Knowledge, validations: Mapping[str, Validation]) -> None:
        self._knowledge, self._validations = knowledge, validations
        self._kinds = {name: knowledge.kind(name) for name in knowledge.settings}
        self._routes: dict[str, Routes] = {}
        self._writes: dict[str, Policies] = {}
        for name, kind in self._kinds.items():
            self._routes[name] = routes_of(kind, knowledge.steps(name))
            self._writes[name] = policies(kind, knowledge.steps(name))
        self._peers = {name: self._alike(name) for name in self._kinds}

    def routes(self) -> dict[str, Routes]:
        """Return each kind's routes, and add the settings that go with them to the knowledge."""
        self._find_lists()
        seen_empty = [route["empty"] for route in self._list_routes() if "empty" in route]
        self._share_routes()
        self._doubt_unseen_empty_lists(seen_empty)
        for name in self._kinds:
            self._settle_writes(name)
        return self._routes

    def _doubt_unseen_empty_lists(self, seen_empty: list[Json]) -> None:
        """Make a stand-in of the rows in each reply to an empty list that was only borrowed."""
        if seen_empty and all("{{items}}" in canonical(reply) for reply in seen_empty):
            return  # This service is known to spell an empty list like any other.
        for route in self._list_routes():
            if "empty" in route and route["empty"] not in seen_empty:
                route["empty"] = sharing.with_doubtful_rows(route["empty"])

    def _settle_writes(self, name: str) -> None:
        settings, kind = self._knowledge.settings[name], self._kinds[name]
        for peer in self._peers[name]:
            self._share_settings(name, peer)
        peers_nulls = [self._writes[peer].nulls for peer in self._peers[name]]
        settings["nulls"] = analogy.narrowed(self._writes[name].nulls, peers_nulls)
        # A kind with defaults has a schema, which may drop or reject a field that it does not know.
        has_schema = bool(settings["defaults"])
        settings.setdefault("extra_fields", ["keep", "drop", "reject"] if has_schema else ["keep"])
        for key, route in self._routes[name].items():
            updates = key.method not in ("GET", "DELETE") and "ok" in route and not kind.lists(key)
            if updates:
                route.update(self._write_settings(name, key))

    def _list_routes(self) -> Iterator[JsonObject]:
        for name, kind in self._kinds.items():
            yield from (route for key, route in self._routes[name].items() if kind.lists(key))

    def _alike(self, name: str) -> list[str]:
        kind, routes = self._kinds[name], self._routes[name]
        return [
            other
            for other, peer in self._kinds.items()
            if other != name and analogy.are_alike(kind, routes, peer, self._routes[other])
        ]

    def _find_lists(self) -> None:
        knowledge = self._knowledge
        lists = {name: lists_of(name, knowledge.timelines) for name in self._kinds}
        for name, listing in listings.listings(self._kinds, lists, self._peers).items():
            knowledge.settle(name, {"listing": listing})
            kind = self._kinds[name] = knowledge.kind(name)
            # Only now can a list be told to be a first or a later page, which have other replies.
            listings.classify(kind, lists[name])
            self._routes[name] = routes_of(kind, knowledge.steps(name))
            knowledge.settings[name]["replies"] = rejection_replies(kind, knowledge.steps(name))

    def _share_routes(self) -> None:
        shares_404 = not any(map(sharing.words_each_404_anew, self._routes.values()))
        for name, kind in self._kinds.items():
            for peer in self._peers[name]:
                analogy.fill_in_links(kind, self._routes[name], self._routes[peer])
            sharing.within_kind(kind, self._routes[name], shares_404=shares_404)
        # What one kind borrows, a third must not take for evidence.
        own: dict[str, Routes] = {}
        for name, routes in self._routes.items():
            own[name] = {key: dict(route) for key, route in routes.items()}
        for name, kind in self._kinds.items():
            for peer in self._peers[name]:
                analogy.fill_in_routes(kind, self._routes[name], self._kinds[peer], own[peer])
            sharing.within_kind(kind, self._routes[name], shares_404=shares_404)

    def _share_settings(self, name: str, peer: str) -> None:
        """Narrow what is still open about a kind's fields by what a peer showed."""
        ours, theirs = self._knowledge.settings[name], self._knowledge.settings[peer]
        if theirs.get("extra_fields") in (["drop"], ["reject"]):
            ours.setdefault("extra_fields", theirs["extra_fields"])
        if "client_ids" in ours and "client_ids" in theirs:
            ours["client_ids"] = analogy.narrowed(ours["client_ids"], [theirs["client_ids"]])
        was_updated = any(s.wrote and s.old and s.new for s in self._knowledge.steps(name))
        for field, rule in theirs["generated"].items():
            own = ours["generated"].get(field, {})
            may_be_renewed = not was_updated and (own or field in ours["defaults"])
            if "after" in own and "after" in rule:
                own["after"] = analogy.narrowed(own["after"], [rule["after"]])
            elif rule.get("when") == "write" and may_be_renewed:
                # Only an update tells a version from a default of 1.
                ours["generated"][field] = {**rule, **own, "when": "write"}
                ours["defaults"].pop(field, None)
        for cause in theirs["replies"].keys() & {"required", "extra_field"}:
            reply = analogy.renamed(theirs["replies"][cause], self._kinds[peer], self._kinds[name])
            ours["replies"].setdefault(cause, reply)

    def _write_settings(self, name: str, key: RouteKey) -> JsonObject:
        """Return how a route updates an item: its `write`, `unchanged` and the like."""
        found = []  # The kind's own findings come first, if it has any.
        for source in (name, *self._peers[name]):
            if family_of(key) in self._writes[source].families:
                found.append(self._writes[source].families[family_of(key)])
        if not found:
            return {"write": []}

        write = analogy.narrowed(found[0]["write"], [each["write"] for each in found[1:]])
        is_partial = self._validations[name].is_partial(key.method)
        if key.method == "PATCH" and is_partial:
            write = [policy for policy in write if policy != "replace"] or write
        route: JsonObject = {"write": write}
        if is_partial and key.method != "PATCH":
            route["partial"] = True
        kind = self._kinds[name]
        # These may be those of a kind that is like this one, with other fields.
        repeats = [f for f in found[0].get("repeats", ()) if f in (kind.id_field, *kind.example)]
        own = self._validations[name].update_fields.get(key.plain, UpdateFields())
        if repeats or own.repeats:
            route["repeats"] = list(dict.fromkeys([*repeats, *own.repeats]))
        if own.without:
            route["without"] = list(own.without)

        generated = self._knowledge.settings[name]["generated"].values()
        renewed_styles = [rule["style"] for rule in generated if rule.get("when") in _RENEWALS]
        seen = [each["unchanged"] for each in found if "unchanged" in each]
        if renewed_styles and seen:
            route["unchanged"] = seen[0]
        elif "version" in renewed_styles:  # Other generated values are arbitrary: either will do.
            route["unchanged"] = ["keep", "touch"]
        return route
