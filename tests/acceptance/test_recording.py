"""What `record` does to the live service, to files and to secrets."""

import signal
import sys
import threading

import pytest

from example.scripted_model import Call, Failure
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

SET_TIMEOUT = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
CASSETTE = "cassettes/demo/configure.yaml"


@pytest.fixture
def project(rest_project, model_server):
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = SET_TIMEOUT
    return rest_project


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_kinto_is_as_it_was_after_a_signal(kinto_project, kinto, model_server, name):
    script, written, released = model_server.script, threading.Event(), threading.Event()

    def hang_after_the_write(conversation):
        if len(conversation.results) == 2:
            written.set()
            released.wait(120)
        return script(conversation)

    model_server.script = hang_after_the_write
    before = kinto.snapshot()
    with kinto_project.start("record", "--case", "create-route", env=kinto_project.live) as process:
        try:
            assert written.wait(120)
            assert len(kinto.snapshot()) == len(before) + 3
            process.send_signal(getattr(signal, name))
            output = process.communicate(timeout=60)[0]
        finally:
            process.kill()
            released.set()
    if name == "SIGKILL":
        blocked = kinto_project.record()
        assert blocked.code == 2 and "replayeval restore" in blocked.output
        assert kinto_project.cli("restore", env=kinto_project.live).code == 0
    else:
        assert process.returncode == 130 and "Traceback" not in output
    assert kinto.snapshot() == before
    assert not [path for path in kinto_project.files() if "create-route" in path]


def test_a_colleagues_resource_is_written_only_if_lent(project, rest):
    rest.add("/configs", name="billing", timeout=5, team="theirs")
    before = rest.snapshot()
    refused = project.record()
    assert refused.code == 2 and "borrow" in refused.output
    assert not [request for request in rest.requests if not request.startswith("GET")]

    lent = project.record("--borrow", "configs/bill*")
    assert lent.verdicts == {"configure": "pass"}, lent
    assert rest.snapshot() == before
    assert "theirs" not in project.read(CASSETTE)


def test_the_agent_cannot_write_to_what_it_found(project, rest):
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "given": {}}))
    rest.add("/configs", name="billing", timeout=5)
    outcome = project.record()
    assert outcome.verdicts == {"configure": "error"}
    assert "refused PATCH /configs/billing" in outcome.output
    assert rest.writes == []
    assert CASSETTE not in project.files()


def test_what_the_agent_met_seeds_the_mock_and_can_be_edited(project, rest, model_server):
    case = {"name": "look", "user": "What is there?", "expect": {"state": {}}}
    project.write("replayeval.yaml", rest_suite({**case, "given": {"configs/mine": "exists"}}))
    model_server.script = in_turn(Call("request", {"method": "GET", "path": "/configs"}), "Two.")
    rest.add("/configs", name="prod", timeout=10)
    assert project.record().verdicts == {"look": "pass"}
    assert project.run().verdicts == {"look": "pass"}

    cassette = project.load("cassettes/demo/look.yaml")
    cassette["found"]["configs/prod"]["timeout"] = 11
    project.write("cassettes/demo/look.yaml", cassette)
    outcome = project.run()
    assert outcome.verdicts == {"look": "stale"}, outcome
    assert "recorded 10, sent 11" in outcome.output


def test_records_only_what_is_missing_or_stale(project, model_server):
    other = {**CONFIGURE, "name": "other"}
    project.record()
    project.write("replayeval.yaml", rest_suite(CONFIGURE, other))
    assert [case["recording"] for case in project.record().cases.values()] == [None, "new"]
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "user": "Make it 60"}, other))
    assert [case["recording"] for case in project.record().cases.values()] == ["changed", None]
    assert len(model_server.requests) == 6


def test_an_error_never_replaces_a_cassette(project, model_server, rest):
    project.record()
    files = project.files()
    model_server.script = lambda _: Failure(401, "bad key")
    outcome = project.record("--force")
    assert (outcome.code, outcome.verdicts) == (1, {"configure": "error"})
    assert project.files()[CASSETTE] == files[CASSETTE]
    assert rest.snapshot() == {}


def test_a_cassette_that_does_not_load_is_named_and_left_alone(project):
    project.record()
    project.edit(CASSETTE, "runs:", "<<<<<<< HEAD\nruns:")
    broken = project.read(CASSETTE)
    for outcome in (project.run(), project.record("--force")):
        assert outcome.code == 2
        assert f"{CASSETTE}:5: an unresolved merge conflict" in outcome.output
    assert project.read(CASSETTE) == broken


def test_a_retry_starts_from_the_given_state(project, model_server):
    outages = [Failure(408, "overloaded")] * 3
    script = in_turn(
        Call("get", {"name": "billing"}),
        Call("configure", {"name": "billing", "timeout": 60}),
        "Done.",
    )
    seen = []

    def flaky(conversation):
        if len(conversation.results) == 1:
            seen.append(conversation.results[0]["body"]["timeout"])
        return outages.pop() if outages and len(conversation.results) == 2 else script(conversation)

    model_server.script = flaky
    assert project.record().verdicts == {"configure": "pass"}
    assert seen == [30, 30]


def test_an_incomplete_undo_exits_4_until_restored(project, rest):
    rest.fail("DELETE /configs/billing", 403, times=1000)
    outcome = project.record()
    assert outcome.code == 4 and "configs/billing" in outcome.output
    assert project.cli("restore", env=project.live).code == 4
    rest.faults.clear()
    assert project.cli("restore", env=project.live).code == 0
    assert rest.snapshot() == {}


def test_an_unset_variable_is_named_with_its_line(project):
    del project.live["CONFIG_TOKEN"]
    outcome = project.record()
    assert outcome.code == 2
    assert "replayeval.yaml:8: CONFIG_TOKEN is not set" in outcome.output


def test_no_planted_secret_reaches_a_file_or_the_terminal(project, rest, model_server):
    planted = {
        "key": "sk-planted-model-key-0123456789abcdef",
        "org": "org-planted-7781",
        "token": rest.token,
        "cookie": "planted-cookie-value-93ac",
        "password": "planted pass/word 77",
        "query": "planted-query-key-4410",
        "pin": "planted-pin-5521",
    }
    project.live |= {"OPENAI_API_KEY": planted["key"], "OPENAI_ORG_ID": planted["org"]}
    project.edit("tools.py", "headers={", f'headers={{"Cookie": "sid={planted["cookie"]}", ')
    body = {"password": planted["password"], "pin": planted["pin"]}
    path = f"/configs/billing?api_key={planted['query']}"
    model_server.script = in_turn(
        Call("request", {"method": "PATCH", "path": path, "body": body}),
        f"The password is {planted['password']}, and I used {planted['token']}.",
    )
    case = {
        **CONFIGURE,
        "user": f"Set the password to {planted['password']} please",
        "expect": {"state": {"configs/billing": body}},
    }
    project.write("replayeval.yaml", rest_suite(case, service={"secret": ["pin"]}))
    inputs = set(project.files())
    reports = ["--html", "r.html", "--junit", "r.xml", "--markdown", "r.md", "-v"]
    outcomes = [project.record(*reports), project.run(*reports)]

    assert [outcome.code for outcome in outcomes] == [0, 0], outcomes
    written = [data.decode() for name, data in project.files().items() if name not in inputs]
    everything = " ".join([*written, *(f"{o.output} {o.cases}" for o in outcomes)])
    assert [name for name, secret in planted.items() if secret in everything] == []
    assert rest.url not in " ".join(written)

    project.edit("replayeval.yaml", f"password: {planted['password']}", "password: another one")
    assert project.run().verdicts == {"configure": "fail"}


def test_server_ids_and_nested_resources_are_seeded_in_order(project, rest, model_server):
    given = {
        "configs/edge": {"route": {"$id_of": "routes/checkout"}},
        "routes/checkout": "exists",
        "flags/shop/dark mode": {"on": True},
    }
    expect = {"state": {"configs/edge": {"route": {"$id_of": "routes/checkout"}}}}
    project.write(
        "replayeval.yaml",
        rest_suite({"name": "x", "user": "Look", "given": given, "expect": expect}),
    )
    flag = {"method": "GET", "path": "/projects/shop/flags/dark mode"}
    model_server.script = in_turn([Call("get", {"name": "edge"}), Call("request", flag)], "Seen.")
    for outcome in (project.record(), project.run()):
        assert outcome.verdicts == {"x": "pass"}, outcome
        before = outcome.cases["x"]["runs"][0]["before"]
        assert before["configs/edge"]["route"] == before["routes/checkout"]["id"]
        assert before["flags/shop/dark mode"]["on"] is True
    assert rest.snapshot() == {}


def test_two_services_with_a_kind_of_the_same_name(project, rest, model_server):
    with type(rest)() as second:
        given = {
            "config.configs/billing": {"timeout": 30},
            "backup.configs/billing": {"timeout": 1},
        }
        case = {
            **CONFIGURE,
            "given": given,
            "expect": {"state": {"config.configs/billing": {"timeout": 60}}},
        }
        suite = rest_suite(case)
        suite["services"]["backup"] = {
            "url": "${BACKUP}",
            "resources": {"configs": "/configs/{name}"},
        }
        project.write("replayeval.yaml", suite)
        project.live["BACKUP"] = second.url
        read = Call("request", {"method": "GET", "path": "backup/configs/billing"})
        project.edit(
            "tools.py",
            "    response = api",
            '    path = path.replace("backup", os.environ["BACKUP"])\n    response = api',
        )
        model_server.script = in_turn(
            [Call("configure", {"name": "billing", "timeout": 60}), read], "Done."
        )
        for outcome in (project.record(), project.run()):
            assert outcome.verdicts == {"configure": "pass"}, outcome
            assert (
                outcome.cases["configure"]["runs"][0]["after"]["backup.configs/billing"]["timeout"]
                == 1
            )
        assert second.snapshot() == rest.snapshot() == {}


def test_links_in_answers_do_not_tie_a_cassette_to_one_machine(project, rest, model_server):
    rest.listing = "next"
    given = {f"configs/{name}": "exists" for name in "abc"}
    project.write(
        "replayeval.yaml", rest_suite({**CONFIGURE, "given": given, "expect": {"state": {}}})
    )

    def follow(conversation):
        results = conversation.results
        path = results[-1]["body"]["next"] if results else "/configs"
        return Call("request", {"method": "GET", "path": path}) if path else "Three."

    model_server.script = follow
    assert project.record().verdicts == {"configure": "pass"}
    assert rest.url not in project.read(CASSETTE)
    for url in ("", rest.url, "http://staging.invalid/api"):
        outcome = project.run(env={"CONFIG_URL": url})
        assert outcome.verdicts == {"configure": "pass"}, outcome
