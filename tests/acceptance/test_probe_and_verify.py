"""`probe` and `verify` as commands, against Kinto and a plain REST service."""

import re

import pytest

from example.scripted_model import Call
from tests.support.projects import rest_suite
from tests.support.rest import RESOURCES

REWEIGH = {
    "name": "reweigh",
    "given": {"configs/billing": "exists", "routes/checkout": {"weight": 2}},
    "user": "Give checkout and theirs's twin a weight of 5",
    "expect": {"state": {"routes/checkout": {"weight": 5}, "routes/cart": "exists"}},
}


def reweigh(conversation):
    """A model that takes ids from tool results, as real ones do."""
    results = conversation.results
    if not results:
        return Call("request", {"method": "GET", "path": "/routes"})
    ids = {route["name"]: route["id"] for route in results[0]["body"]}
    requests = [
        ("GET", f"/routes/{ids['theirs']}", None),
        ("PATCH", f"/routes/{ids['checkout']}", {"weight": 5}),
        ("POST", "/routes", {"name": "cart", "weight": 1, "route_id": ids["checkout"]}),
        ("GET", "/routes/404", None),
    ]
    if len(results) > len(requests):
        return "Done."
    return Call(
        "request", dict(zip(("method", "path", "body"), requests[len(results) - 1], strict=True))
    )


@pytest.fixture
def recorded(rest_project, rest, model_server):
    model_server.script = reweigh
    rest.add("/routes", name="theirs", weight=9)
    resources = {name: RESOURCES[name] for name in ("configs", "routes")}
    rest_project.write(
        "replayeval.yaml",
        rest_suite(
            REWEIGH,
            service={
                "resources": resources,
                "generated": {"updated_at": {"style": "time", "when": "write", "like": 1700000000}},
            },
        ),
    )
    assert rest_project.record().code == 0
    rest_project.live = {n: v for n, v in rest_project.live.items() if n.startswith("CONFIG_")}
    return rest_project


def live(project, *arguments):
    return project.cli(*arguments, env=project.live)


def test_verify_translates_ids_and_changes_nothing(recorded, rest):
    theirs = rest.items.pop("/routes/1")
    rest.add("/routes", name="theirs", weight=theirs["weight"])
    before, files = rest.snapshot(), recorded.files()
    outcome = live(recorded, "verify", "--requests", 0)
    assert outcome.code == 0, outcome.output
    assert "same case reweigh: 5 answers compared" in outcome.output
    assert (rest.snapshot(), recorded.files()) == (before, files)


def test_verify_refuses_an_id_that_it_cannot_translate(recorded, rest):
    rest.items["/routes/1"]["name"] = "someone-elses"
    sent = len(rest.requests)
    outcome = live(recorded, "verify", "--requests", 0)
    assert outcome.code == 1
    assert "the recorded id 1 of routes stands for nothing" in outcome.output
    assert not any(line == "PATCH /routes/1" for line in rest.requests[sent:])


def test_verify_shows_a_changed_default_by_field_with_the_shortest_sequence(recorded, rest):
    rest.defaults["configs"]["timeout"] = 45
    outcome = live(recorded, "verify", "--requests", 60)
    cassettes, mock = outcome.output.split("DIFFERS mock of config")
    assert outcome.code == 1
    assert "configs/billing.timeout: recorded 30, live 45" in cassettes
    assert re.search(r"POST /configs \{.*\}\n    timeout: mock 30, live 45\n(?!    after)", mock)
    assert list(rest.items) == ["/routes/1"]


def test_verify_exits_4_when_it_cannot_undo(recorded, rest):
    rest.fail(r"DELETE /configs/billing", 403, times=99)
    outcome = live(recorded, "verify")
    assert outcome.code == 4
    assert "NOT UNDONE: config: configs/billing" in outcome.output


def test_a_case_without_a_cassette_is_not_verified(rest_project):
    rest_project.write("replayeval.yaml", rest_suite(REWEIGH))
    outcome = live(rest_project, "verify", "--requests", 0)
    assert (outcome.code, "no cassette" in outcome.output) == (3, True)


def test_a_dry_run_lists_requests_without_a_service(rest_project, rest):
    rest_project.write("replayeval.yaml", rest_suite(REWEIGH))
    outcome = rest_project.cli("probe", "--dry-run")
    assert outcome.code == 0
    assert "  DELETE /projects/replayeval-a/flags/replayeval-x\n" in outcome.output
    assert rest.requests == []


def test_probe_settles_what_the_recording_left_open(recorded, rest):
    before = rest.snapshot()
    outcome = live(recorded, "probe")
    assert outcome.code == 0, outcome.output
    counts = re.findall(r"would have refused (\d+), and now (\d+)", outcome.output)
    assert sum(int(now) for _, now in counts) < sum(int(was) for was, _ in counts)
    assert rest.snapshot() == before
    assert rest.token.encode() not in b"".join(recorded.files().values())
    verified = live(recorded, "verify", "--requests", 100)
    assert verified.code == 0, verified.output
    assert recorded.run().code == 0


@pytest.mark.slow
def test_after_probe_the_mock_agrees_with_kinto_until_its_schema_changes(kinto_project, kinto):
    kinto.put("/collections/configs/records/prod", {"timeout": 10})
    before = kinto.snapshot(timestamps=True)
    assert kinto_project.record().code == 0
    assert live(kinto_project, "probe").code == 0
    outcome = live(kinto_project, "verify", "--requests", 100)
    assert outcome.code == 0, outcome.output
    assert int(re.search(r"mock of kinto: (\d+) answers", outcome.output)[1]) > 95
    assert kinto.snapshot(timestamps=True) == before

    kinto.put("/collections/configs", {"schema": {"properties": {"timeout": {"maximum": 50}}}})
    outcome = live(kinto_project, "verify", "--requests", 0)
    assert outcome.code == 1
    assert "status: recorded 200, live 400" in outcome.output


def test_probe_posts_no_name_that_it_could_not_delete(recorded, rest):
    rest.decodes_paths = False
    before = rest.snapshot()
    outcome = live(recorded, "probe", "--kind", "configs")
    assert (outcome.code, rest.snapshot()) == (0, before), outcome.output
    assert "configs: " in outcome.output and "routes: " not in outcome.output


def test_probe_goes_on_past_a_kind_that_it_cannot_write(recorded, rest):
    rest.fail("POST /routes", 403, times=999)
    outcome = live(recorded, "probe", "--kind", "routes", "--kind", "configs")
    assert outcome.code == 0, outcome.output
    assert "not probed: config: routes" in outcome.output
    assert re.search(r"configs: \d+ requests", outcome.output)


@pytest.fixture
def rest_with_a_default(rest):
    rest.defaults["routes"] = {"is_root": False}


def test_probe_leaves_alone_the_fields_that_only_the_service_sets(rest_with_a_default, recorded):
    assert "is_root" in recorded.read(next(name for name in recorded.files() if "reweigh" in name))
    planned = recorded.cli("probe", "--dry-run").output
    assert '"weight":-1' in planned and "is_root" not in planned
