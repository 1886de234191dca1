import base64
import json
import re

import pytest
from click.testing import CliRunner

from replayeval import MockService
from replayeval.cli.main import main
from replayeval.learning.files.evidence import MOST_EXCHANGES
from replayeval.service.file import load_service_file


def entry(method, url, body, status, reply, headers=()):
    request = {
        "method": method,
        "url": url,
        "headers": [{"name": n, "value": v} for n, v in headers],
    }
    if body is not None:
        request["postData"] = {"mimeType": "application/json", "text": json.dumps(body)}
    text = base64.b64encode(json.dumps(reply).encode()).decode()
    content = {"mimeType": "application/json", "encoding": "base64", "text": text}
    return {"request": request, "response": {"status": status, "content": content}}


def creations(count=3, stamp="2030-01-01T00:00:00Z", **fields):
    entries = []
    for number in range(1, count + 1):
        sent = {"name": f"team{number}", **fields}
        item = {"id": number, **sent, "tier": "free", "made": stamp}
        entries.append(entry("POST", "https://api.test/v1/teams", sent, 201, item))
        entries.append(entry("GET", f"https://api.test/v1/teams/{number}", None, 200, item))
    return entries


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(entries, *options, name="a.har"):
        (tmp_path / name).write_text(json.dumps({"log": {"entries": entries}}))
        arguments = ["learn", name, "-o", "service.yaml", *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


@pytest.fixture
def file(tmp_path):
    return tmp_path / "service.yaml"


def test_it_ends_with_what_is_known_and_open(learn, file):
    result = learn(creations())

    assert re.search(r"teams +GET POST +GET item: a missing item +6/6", result.output)
    assert "reproduce 6 of 6 exchanges" in result.output
    assert MockService(file).client().post("/v1/teams", json={"name": "x"}).json()["tier"] == "free"


def test_a_browsers_other_traffic_is_left_out_and_named(learn, file):
    bodiless = entry("GET", "https://api.test/v1/teams/1?token=hunter2hunter2", None, 200, {})
    bodiless["response"]["content"] = {"size": 40}
    beacons = [entry("POST", "https://stats.test/hit", {}, 200, {})] * 20
    socket = entry("GET", "wss://api.test/live", None, 101, {})

    result = learn(
        [*creations(), bodiless, socket, {"request": 3}, *beacons], "--url", "https://api.test/v1"
    )

    assert "entry 7 (GET /v1/teams/1) is left out: the answer's body was not saved" in result.stderr
    assert "entry 8" in result.stderr and "entry 9" in result.stderr
    assert "hunter2" not in result.output
    assert load_service_file(file).resources["teams"].path == "/teams/{id}"
    assert "not https://stats.test (20)" in learn([*creations(), *beacons]).stderr


def test_no_secret_reaches_the_file(learn, file):
    headers = [("Authorization", "Bearer planted-token-1"), ("Cookie", "sid=planted-cookie")]
    url = "https://me:planted-userinfo@api.test/v1/teams/9?api_key=planted-query"
    leak = entry("GET", url, None, 404, {"error": "planted-token-1 may not"}, headers)

    learn([*creations(password="planted-password", pin="planted-pin"), leak], "--secret", "pin")

    assert "planted" not in file.read_text()


def test_declarations_comments_and_corrections_survive(learn, file):
    learn(creations())
    text = file.read_text().replace("defaults: {tier: free}", "defaults: {tier: pro}")
    text = text.replace("      maybe_unique: [[name]]\n", "")
    file.write_text(text + "# Checked with the owners.\nresources: {teams: {required: [name]}}\n")

    for name in ("b.har", "c.har"):
        learn(creations(4), name=name)

    teams = load_service_file(file).resources["teams"]
    assert (teams.defaults, teams.maybe_unique, teams.required) == ({"tier": "pro"}, [], ["name"])
    assert "# Checked with the owners." in file.read_text()


def test_declarations_can_come_from_a_file(learn, file, tmp_path):
    (tmp_path / "more.yaml").write_text("resources: {teams: {routes: {GET item: {missing: 404}}}}")

    learn(creations(), "--declare", "more.yaml")

    assert MockService(file).client().get("/v1/teams/5").status_code == 404


def test_new_generated_values_alone_leave_the_file_untouched(learn, file):
    learn(creations())
    before = file.read_text()

    assert "Unchanged" in learn(creations(stamp="2031-05-05T05:05:05Z")).output
    assert file.read_text() == before


def test_edited_evidence_is_dropped(learn, file):
    learn(creations(colour="red"))
    file.write_text(file.read_text().replace("colour: red", "colour: blue"))

    learn(creations(), name="b.har")

    assert "colour" not in file.read_text()


def test_evidence_is_bounded(learn, file):
    output = learn(creations(400)).output

    assert "Left out 200 exchanges" in output
    assert "600 of 600" in output
    assert file.read_text().count("request: ") == MOST_EXCHANGES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "resources:\n  teams: {path: '/t/{id}', uniqe: []}\n",
            'service.yaml:2: unknown key "uniqe"',
        ),
        ("format: 2\n", "written in format 2"),
        ("- a list\n", "not a service file"),
    ],
)
def test_a_service_file_with_a_mistake_is_left_alone(learn, file, text, cause):
    file.write_text(text)

    result = learn(creations())

    assert (result.exit_code, file.read_text()) == (2, text)
    assert cause in result.stderr


def test_files_without_traffic_are_an_error(learn, file):
    assert learn([]).exit_code == 2
    assert "log.entries" in learn("text").stderr
    assert not file.exists()


def test_each_rule_shows_its_support(learn, file):
    missing = entry("GET", "https://api.test/v1/teams/9", None, 404, {"error": "no such team"})
    patch = entry("PATCH", "https://api.test/v1/teams/1", {"tier": "pro"}, 204, None)
    learn([*creations(), missing, patch])

    assert "defaults: {tier: free}  # seen " in file.read_text()
    assert "GET item: {ok: ok, missing: missing}  # ok seen 3, missing seen 1" in file.read_text()
    assert re.search(r"missing(: missing  #)? guessed", file.read_text())


def test_it_tests_itself_on_each_history_that_it_leaves_out(learn):
    assert "With a second history" in learn(creations()).output

    output = learn(creations(size=4), name="b.har").output

    # Neither history alone shows that `size` may be both given and left out.
    assert "reproduce 12 of 12 exchanges" in output
    assert "left out in turn: 6 of 12 right, 6 refused and 0 wrong" in output


def test_a_body_may_be_in_a_file_beside_the_har_file_and_nowhere_else(learn, file, tmp_path):
    entries = creations()
    for each, name in zip(entries[1::2], ("1.json", "../1.json", "none.json"), strict=True):
        each["response"]["content"] = {"mimeType": "application/json", "_file": name}
    (tmp_path / "1.json").write_text('{"id": 1, "name": "team1", "tier": "attached"}')
    (tmp_path.parent / "1.json").write_text('{"id": 2, "name": "elsewhere"}')

    output = learn(entries).output

    assert output.count("saved in a file that is not beside this one") == 2
    assert "attached" in file.read_text()
    assert "elsewhere" not in file.read_text()


def test_files_that_teach_nothing_are_an_error(learn, file):
    result = learn([entry("HEAD", "https://api.test/v1/teams", None, 200, None)])

    assert result.exit_code == 2
    assert not file.exists()
