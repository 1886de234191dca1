"""An OpenAPI document as the prior: alone, under traffic, and as the start of a project."""

import copy
import json

import pytest
import yaml
from click.testing import CliRunner

from replayeval import MockService
from replayeval.cli.main import main
from tests.learning.test_learn_command import entry

REFUSED = 501


def body(name):
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}


DOCUMENT = {
    "openapi": "3.0.3",
    "info": {"title": "Jobs"},
    "servers": [{"url": "https://api.test/v1"}],
    "paths": {
        "/jobs": {
            "get": {"responses": {"200": body("Page")}},
            "post": {"requestBody": body("Job"), "responses": {"201": body("Job")}},
        },
        "/jobs/{job_id}": {
            "get": {"responses": {"200": body("Job")}},
            "put": {"requestBody": body("Job"), "responses": {"200": body("Job")}},
        },
    },
    "components": {
        "schemas": {
            "Page": {
                "properties": {
                    "total": {"type": "integer"},
                    "jobs": {"type": "array", "items": {"$ref": "#/components/schemas/Job"}},
                }
            },
            "Job": {
                "type": "object",
                "required": ["id", "name"],
                "properties": {
                    "id": {"type": "integer", "readOnly": True},
                    "name": {"type": "string", "pattern": "^[a-z]+$"},
                    "tries": {
                        "type": "integer",
                        "default": 3,
                        "nullable": True,
                        "minimum": 0,
                        "maximum": 5000,
                        "exclusiveMaximum": True,
                    },
                    "node": {"type": "string", "readOnly": True, "example": "worker-1"},
                    "then": {"type": "array", "items": {"$ref": "#/components/schemas/Job"}},
                },
            },
        }
    },
}


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "openapi.yaml").write_text(yaml.safe_dump(DOCUMENT))
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


@pytest.fixture
def learned(cli, tmp_path):
    def client(*entries):
        (tmp_path / "a.har").write_text(json.dumps({"log": {"entries": entries}}))
        result = cli("learn", "openapi.yaml", *["a.har"] * bool(entries), "-o", "service.yaml")
        assert result.exit_code == 0, result.output
        return MockService(tmp_path / "service.yaml").client()

    return client


def created(number, name, tries):
    sent = {"name": name, "tries": tries}
    item = {"id": number, **sent, "node": "main"}
    url = "https://api.test/v1/jobs"
    return [entry("POST", url, sent, 201, item), entry("GET", f"{url}/{number}", None, 200, item)]


TRAFFIC = [*created(1, "alpha", 2), *created(2, "bravo", 4)]


def test_a_document_alone_gives_a_mock(learned):
    client = learned()

    made = client.post("/v1/jobs", json={"name": "sync"})

    assert made.json() == {"id": 1, "name": "sync", "tries": 3, "node": "worker-1"}
    assert (made.status_code, made.headers["replayeval-invented"]) == (201, "/node")
    assert client.get("/v1/jobs").json() == {"total": 1, "jobs": [made.json()]}
    assert client.get("/v1/jobs/2").status_code == 404
    assert client.delete("/v1/jobs/1").status_code == REFUSED


@pytest.mark.parametrize("traffic", [[], TRAFFIC])
@pytest.mark.parametrize(
    "fields",
    [
        {"tries": 1},
        {"name": "Sync"},
        *({"name": "sync", "tries": tries} for tries in (-1, 5000, "2")),
        {"name": "sync", "then": [{"name": "next", "then": [{"name": "NO"}]}]},
    ],
)
def test_a_value_outside_the_limits_is_never_accepted(learned, traffic, fields):
    status = learned(*traffic).post("/v1/jobs", json=fields).status_code

    assert status == (REFUSED if traffic else 400)


@pytest.mark.parametrize("fields", [{"tries": 0}, {"tries": 4999}, {"tries": None}])
def test_the_limits_settle_sorts_of_value_that_traffic_never_showed(learned, fields):
    made = learned(*TRAFFIC).post("/v1/jobs", json={"name": "sync", **fields})

    assert made.json() == {"id": 1, "name": "sync", "node": "main", **fields}


def test_a_documented_default_and_route_fill_the_gaps_in_traffic(learned):
    client = learned(*TRAFFIC)

    assert client.post("/v1/jobs", json={"name": "sync"}).json()["tries"] == 3
    assert client.put("/v1/jobs/1", json={"name": "other", "tries": 1}).json()["name"] == "other"


def test_one_rejection_answers_for_all_that_is_beyond_the_same_limit(learned):
    sent = {"name": "large", "tries": 10**6}
    too_many = entry("POST", "https://api.test/v1/jobs", sent, 422, {"tries": "is too large"})
    client = learned(*TRAFFIC, too_many)

    answers = [client.post("/v1/jobs", json={"name": "a", "tries": n}) for n in (5000, 4999)]

    assert [answer.status_code for answer in answers] == [422, 201]


def test_traffic_beats_the_document(learned, tmp_path):
    client = learned(*TRAFFIC, *created(3, "Charlie", 2))

    assert client.post("/v1/jobs", json={"name": "Sync", "tries": 2}).status_code == 201
    assert "overruled: [name pattern]  # seen 1" in (tmp_path / "service.yaml").read_text()


def test_the_file_keeps_the_document_when_it_learns_again(learned, cli, tmp_path):
    learned(*TRAFFIC)

    cli("learn", "a.har", "-o", "service.yaml")

    client = MockService(tmp_path / "service.yaml").client()
    assert "rules out" in client.post("/v1/jobs", json={"name": "A", "tries": 2}).json()["reason"]


def test_a_reference_may_lead_to_a_file_beside_the_document(learned, tmp_path):
    document = copy.deepcopy(DOCUMENT)
    (tmp_path / "parts.json").write_text(json.dumps({"components": document.pop("components")}))
    text = json.dumps(document).replace("#/components", "parts.json#/components")
    (tmp_path / "openapi.yaml").write_text(text)

    assert learned().post("/v1/jobs", json={"name": "Sync"}).status_code == 400


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("openapi: 3.0.3", "swagger: '2.0'", "a Swagger 2 document"),
        ("#/components/schemas/Page", "#/components/schemas/Pag", "leads nowhere"),
        ("#/components/schemas/Page", "https://example.com/page.json", "is a URL"),
    ],
)
def test_a_document_that_cannot_be_used(cli, tmp_path, old, new, message):
    (tmp_path / "openapi.yaml").write_text(yaml.safe_dump(DOCUMENT).replace(old, new))

    result = cli("learn", "openapi.yaml", "-o", "service.yaml")

    assert (result.exit_code, message in result.output) == (2, True), result.output


def test_init_starts_a_suite_that_loads(cli, tmp_path):
    assert cli("init", "evals", "--openapi", "openapi.yaml").exit_code == 0

    suite = yaml.safe_load((tmp_path / "evals" / "replayeval.yaml").read_text())
    jobs = {"path": "/jobs/{job_id}", "id": "id", "key": "name"}
    assert suite["services"]["api"]["url"] == "${API_URL}/v1"
    assert suite["services"]["api"]["resources"] == {"jobs": jobs}
    assert "def put_job(job_id: str, fields: dict)" in (tmp_path / "evals" / "tools.py").read_text()
    assert "0 errors" in cli("check", "evals").output
