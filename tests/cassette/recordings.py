"""A recording of the usual kind, whose generated values can be varied."""

from replayeval.cassette.file import load_cassette, save_cassette
from replayeval.cassette.recording import Cassette, Recording, ServiceStep
from replayeval.core.http import Request, Response
from replayeval.providers.calls import CHAT
from replayeval.service.state import Address
from tests.support import wire

BILLING, ROUTE = Address("configs", ("billing",)), Address("routes", ("checkout",))
GENERATED = {"configs": frozenset({"modified"}), "routes": frozenset({"id", "modified"})}


def recording(api=CHAT, *, mark="1", route_id="r-7f3a9", clock=1700000000, weight=5, reply="Made"):
    billing = {"id": "billing", "timeout": 30, "modified": clock}
    route = {"name": "checkout", "weight": weight, "id": route_id, "modified": clock + 1}
    headers = {"etag": f'"{clock + 1}"', "location": f"http://config.invalid/routes/{route_id}"}
    calls = [(f"a{mark}", "create", {"name": "checkout"})]
    more = [(f"b{mark}", "read", {"id": route_id})]
    one = wire.user("Add a route")
    two = one + wire.said(api, "", calls) + wire.results(api, (f"a{mark}", route))
    three = two + wire.said(api, "", more) + wire.results(api, (f"b{mark}", f"Got {route!r}"))
    steps = [
        wire.step(api, wire.request(api, one), "", calls, mark),
        ServiceStep(
            "config",
            Request.of_json("POST", "/routes", {"name": "checkout"}),
            Response.of_json(201, {"data": route}, headers),
            {ROUTE: route},
            state=f"{clock:08x}",
        ),
        wire.step(api, wire.request(api, two), "", more, mark),
        ServiceStep(
            "config", Request("GET", f"/routes/{route_id}"), Response.of_json(200, route), state="1"
        ),
        ServiceStep(
            "config",
            Request("DELETE", "/configs/billing", {"if-match": f'"{clock}"'}),
            Response.of_json(
                200, {"id": "billing", "modified": clock + 9}, {"etag": f'W/"x{clock}"'}
            ),
            {BILLING: None},
            state="1",
        ),
        wire.step(api, wire.request(api, three), f"{reply} route {route_id}.", (), mark),
    ]
    return Recording(steps, {BILLING: {"timeout": 30}}, {BILLING: billing})


def stored(tmp_path, steps):
    """Return steps as they come back from a file."""
    save_cassette(tmp_path / "case.yaml", Cassette([Recording(steps)]))
    return load_cassette(tmp_path / "case.yaml").runs[0].steps
