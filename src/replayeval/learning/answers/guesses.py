"""The benefit of the doubt that a suite's kinds get.

A few recorded cases leave most questions open, and a mock that refused them all would be of no use
until `probe` had run. So where the evidence allows several answers and HTTP has a usual one, that
one is taken. It never overrules evidence, and the service file marks it as guessed.
"""

from __future__ import annotations

from collections.abc import Mapping

from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.outcomes import Routes
from replayeval.learning.knowledge import Knowledge
from replayeval.service.kind import Kind


def take_the_usual(knowledge: Knowledge, routes: Mapping[str, Routes]) -> None:
    """Narrow each open question to its usual answer, and note it in `knowledge.guessed`."""

    def choose(holder: JsonObject, usual: list[str], *place: str) -> None:
        if usual and usual != holder[place[-1]]:
            holder[place[-1]] = usual
            knowledge.guessed.add(place)

    for name, settings in knowledge.settings.items():
        if len(settings["extra_fields"]) > 1:
            choose(settings, ["keep"], name, "extra_fields")
        orders = _usual_orders(knowledge.kind(name), settings["listing"]["order"])
        if not knowledge.declared(name, "listing").get("listing", {}).get("order"):
            choose(settings["listing"], orders, name, "listing", "order")
        for key, route in routes[name].items():
            policies, place = route.get("write", []), (name, "routes", str(key))
            if policies and key.method == "PATCH":
                choose(route, [each for each in policies if each != "replace"], *place, "write")
            elif "replace" in policies and not settings["defaults"]:
                # A kind with defaults has a schema, and then a PUT may keep what it leaves out.
                choose(route, ["replace"], *place, "write")
            if route.get("unchanged") == ["keep", "touch"]:
                choose(route, ["touch"], *place, "unchanged")


def _usual_orders(kind: Kind, orders: list[str]) -> list[str]:
    """Return the likelier of the orders that only an update between two lists would tell apart."""

    def is_renewed(order: str) -> bool:
        rule = kind.generated.get(order.lstrip("-"))
        return order.endswith("$updated") or (rule is not None and rule.when != "create")

    if len({order.startswith("-") for order in orders}) != 1:
        return orders
    if not orders[0].startswith("-"):
        return [order for order in orders if not is_renewed(order)] or orders
    # Newest first takes a sort, and a service sorts by a field that it has.
    rule = kind.generated.get(kind.id_field)
    is_numbered = rule is not None and rule.style == "number"
    return [order for order in orders if "$" not in order or is_numbered] or orders
