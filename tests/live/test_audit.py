"""Translating ids, comparing answers, and shortening a sequence."""

import pytest

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.samples import samples
from replayeval.adapters.errors import Refused
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import loads
from replayeval.live.audit.comparison import Comparison
from replayeval.live.audit.shrinking import shortest
from replayeval.live.audit.translation import Translation
from replayeval.service.description import ServiceDescription
from tests.live.harness import at
from tests.support.rest import RESOURCES

DESCRIPTION = ServiceDescription.model_validate(
    {"resources": RESOURCES, "generated": {"stamp": "sequence"}}
)


@pytest.fixture
def translation():
    """Route 1 is 7 on the live service, and route 2 is gone."""
    recorded = {at("routes/a"): {"id": 1, "stamp": 1700000001}, at("routes/b"): {"id": 2}}
    translation = Translation(DeclaredAdapter(DESCRIPTION))
    translation.expect(recorded)
    translation.pair(recorded, {at("routes/a"): {"id": 7, "stamp": 1800000009}})
    return translation


def test_a_short_id_is_translated_only_where_it_is_an_id(translation):
    body = {"id": 1, "weight": 1, "fallback_route": 1, "stamp": 1700000001}
    request = Request.of_json("POST", "/routes/1/reload?route=1&page=1", body)
    live = translation.request(request)
    assert live.url == "/routes/7/reload?route=7&page=1"
    assert loads(live.body) == {"id": 7, "weight": 1, "fallback_route": 7, "stamp": 1800000009}


@pytest.mark.parametrize(
    ("url", "body"), [("/routes/2", {}), ("/routes/99", {}), ("/configs/a", {"route_id": 2})]
)
def test_an_id_without_a_counterpart_is_refused(translation, url, body):
    with pytest.raises(Refused, match="stands for nothing"):
        translation.request(Request.of_json("PATCH", url, body))


def test_an_id_that_the_service_uses_again_no_longer_stands_for_the_old_item(translation):
    translation.pair({at("routes/c"): {"id": 3}}, {at("routes/c"): {"id": 7}})
    assert translation.request(Request("GET", "/routes/3")).url == "/routes/7"
    with pytest.raises(Refused):
        translation.request(Request("DELETE", "/routes/1"))


@pytest.mark.parametrize(
    ("expected", "live", "paths"),
    [
        ({"id": 1, "stamp": 5}, {"id": 7, "stamp": 6}, []),
        ({"error": "no route 1"}, {"error": "no route 7"}, []),
        ({"error": "no route 1"}, {"error": "no route 8"}, [("error",)]),
        ({"id": 1}, {"id": 8}, [("id",)]),
        ({"stamp": 5}, {"stamp": "5"}, [("stamp",)]),
        ({"stamp": 5}, {}, [("stamp",)]),
        ({"weight": 1}, {"weight": 7}, [("weight",)]),
        ({"on": True}, {"on": 1}, [("on",)]),
    ],
    ids=str,
)
def test_only_generated_values_may_differ(translation, expected, live, paths):
    answers = (Response.of_json(200, body) for body in (expected, live))
    found = Comparison(translation).responses(Request("GET", "/routes/1"), *answers).differences
    assert [difference.path for difference in found] == paths


@pytest.mark.parametrize("needed", [set(), {0}, {3, 4, 11}, set(range(19))], ids=str)
def test_a_sequence_is_cut_to_what_it_needs(needed):
    assert shortest(list(range(20)), lambda steps: needed <= set(steps)) == [*sorted(needed), 19]


def test_a_placeholder_is_never_a_sample():
    written = [(at("configs/a"), {"timeout": 5, "key": "redacted-0123abcd"})]
    assert samples(DeclaredAdapter(DESCRIPTION), written)["configs"].values == {"timeout": [5]}
