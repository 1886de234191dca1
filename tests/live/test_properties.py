"""Whatever an agent sends, and whatever fails, only ours is written and all of it is undone."""

import copy
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.live.harness import abandon, restore_on, send, session_on
from tests.support.rest import RestService

names = st.sampled_from(["theirs", "THEIRS", "lent", "new", "other", "1", "2", "3", "7"])
collections = st.sampled_from(
    ["/configs", "/routes", "/projects"]
    + [f"/projects/{n}/flags" for n in ("theirs", "lent", "new")]
)
fields = st.sampled_from(["name", "project", "key", "id", "config", "weight", "timeout"])
requests = st.tuples(
    st.sampled_from(["POST", "PUT", "PUT", "PATCH", "DELETE", "GET"]),
    collections,
    st.one_of(st.just(""), names.map("/{}".format), names.map("/{}".format)),
    st.dictionaries(fields, names, max_size=3),
    st.sampled_from([None, None, None, "drop", 500]),
)


@pytest.mark.parametrize("crashes", [False, True])
@settings(derandomize=True, database=None, deadline=None, max_examples=20, phases=[Phase.generate])
@given(st.lists(requests, min_size=4, max_size=10), st.booleans())
def test_the_service_ends_as_it_began(crashes, requests, eager):
    habits = {"post_upserts": eager, "ignores_case": eager, "cascades_to_routes": eager}
    with RestService(**habits) as rest, tempfile.TemporaryDirectory() as name:
        for owner in ("theirs", "lent"):
            rest.add("/configs", name=owner, owner=owner)
            rest.add("/routes", name=owner, weight=1, config="theirs")
            rest.add("/projects", project=owner)
            rest.add(f"/projects/{owner}/flags", key=owner)
        before, folder = rest.snapshot(), Path(name)
        theirs = {p: copy.deepcopy(d) for p, d in rest.items.items() if "lent" not in d.values()}
        with session_on(rest, folder, borrow=["*/lent"], allow_live=["/*"]) as session:
            case = session.case("config")
            for method, collection, item, body, fault in requests:
                if fault:
                    rest.fail(f"^{method} {collection}{item}$", fault, applied=True)
                send(case, f"{method} {collection}{item}", {"weight": 2, **body})
                rest.faults.clear()
            if crashes:
                abandon(session)
        assert restore_on(rest, folder).left == []
        assert rest.snapshot() == before
        assert {path: rest.items[path] for path in theirs} == theirs
