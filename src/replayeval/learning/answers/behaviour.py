"""The stage that finds how a service answers: routes, lists, write policies and replies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from replayeval.core.jsontext import JsonObject, canonical
from replayeval.learning.answers import analogy, listings, sharing
from replayeval.learning.answers.lists import lists_of
from replayeval.learning.answers.outcomes import Routes, rejection_replies, routes_of
from replayeval.learning.answers.policies import family_of, policies
from replayeval.learning.fields.validation import Validation
from replayeval.learning.knowledge import Knowledge
from replayeval.service.route import RouteKey

_RENEWALS = ("write", "update")


class Behaviour:
    def __init__(self, knowledge: Knowledge, validations: Mapping[str, Validation]) -> None:
        self._knowledge, self._validations = knowledge, validations
        self._kinds = {name: knowledge.kind(name) for name in knowledge.settings}
        self._routes = {
            name: routes_of(k, knowledge.steps(name)) for name, k in self._kinds.items()
        }
        self._writes = {name: policies(k, knowledge.steps(name)) for name, k in self._kinds.items()}
        self._peers = {name: self._alike(name) for name in self._kinds}

    def routes(self) -> dict[str, Routes]:
        """Return each kind's routes. The settings that go with them are added to the study."""
        self._find_lists()
        seen_empty = [route["empty"] for route in self._list_routes() if "empty" in route]
        self._share_routes()
        if not seen_empty or not all("{{items}}" in canonical(reply) for reply in seen_empty):
            for route in self._list_routes():
                if "empty" in route and route["empty"] not in seen_empty:
                    route["empty"] = sharing.with_doubtful_rows(route["empty"])
        for name, settings in self._knowledge.settings.items():
            for peer in self._peers[name]:
                self._share_settings(name, peer)
            peers_nulls = [self._writes[peer].nulls for peer in self._peers[name]]
            settings["nulls"] = analogy.narrowed(self._writes[name].nulls, peers_nulls)
            is_open = bool(settings["defaults"])  # Defaults betray a schema.
            settings.setdefault("extra_fields", ["keep", "drop", "reject"] if is_open else ["keep"])
            for key, route in self._routes[name].items():
                if (
                    key.method not in ("GET", "DELETE")
                    and "ok" in route
                    and not self._kinds[name].lists(key)
                ):
                    route.update(self._write_settings(name, key))
        return self._routes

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
            listings.classify(kind, lists[name])
            self._routes[name] = routes_of(kind, knowledge.steps(name))
            knowledge.settings[name]["replies"] = rejection_replies(kind, knowledge.steps(name))

    def _share_routes(self) -> None:
        for name, kind in self._kinds.items():
            for peer in self._peers[name]:
                analogy.fill_in_links(kind, self._routes[name], self._routes[peer])
            sharing.within_kind(kind, self._routes[name])
        # What one kind borrows, a third must not take for evidence.
        own = {
            name: {key: dict(route) for key, route in routes.items()}
            for name, routes in self._routes.items()
        }
        for name, kind in self._kinds.items():
            for peer in self._peers[name]:
                analogy.fill_in_routes(kind, self._routes[name], self._kinds[peer], own[peer])
            sharing.within_kind(kind, self._routes[name])

    def _share_settings(self, name: str, peer: str) -> None:
        ours, theirs = self._knowledge.settings[name], self._knowledge.settings[peer]
        if theirs.get("extra_fields") in (["drop"], ["reject"]):
            ours.setdefault("extra_fields", theirs["extra_fields"])
        if "client_ids" in ours and "client_ids" in theirs:
            ours["client_ids"] = analogy.narrowed(ours["client_ids"], [theirs["client_ids"]])
        was_updated = any(s.wrote and s.old and s.new for s in self._knowledge.steps(name))
        for field, rule in theirs["generated"].items():
            own = ours["generated"].get(field, {})
            if "after" in own and "after" in rule:
                own["after"] = analogy.narrowed(own["after"], [rule["after"]])
            elif (
                rule.get("when") == "write"
                and not was_updated
                and (own or field in ours["defaults"])
            ):
                # Only an update tells a version from a default of 1.
                ours["generated"][field] = {**rule, **own, "when": "write"}
                ours["defaults"].pop(field, None)
        for cause in theirs["replies"].keys() & {"required", "extra_field"}:
            reply = analogy.renamed(theirs["replies"][cause], self._kinds[peer], self._kinds[name])
            ours["replies"].setdefault(cause, reply)

    def _write_settings(self, name: str, key: RouteKey) -> JsonObject:
        families = (self._writes[each].families for each in (name, *self._peers[name]))
        found = [family[family_of(key)] for family in families if family_of(key) in family]
        if not found:
            return {"write": []}
        settings = self._knowledge.settings[name]
        write = analogy.narrowed(found[0]["write"], [each["write"] for each in found[1:]])
        is_partial = self._validations[name].is_partial(key.method)
        if key.method == "PATCH" and is_partial:
            write = [policy for policy in write if policy != "replace"] or write
        route: JsonObject = {"write": write}
        if is_partial and key.method != "PATCH":
            route["partial"] = True
        renewed = [r["style"] for r in settings["generated"].values() if r.get("when") in _RENEWALS]
        if renewed and (seen := [each["unchanged"] for each in found if "unchanged" in each]):
            route["unchanged"] = seen[0]
        elif "version" in renewed:  # Other generated values are arbitrary, so either will do.
            route["unchanged"] = ["keep", "touch"]
        return route
