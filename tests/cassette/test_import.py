import base64
import gzip
import json
import zlib

import brotli
import pytest
import vcr
import yaml
import zstandard
from click.testing import CliRunner

from replayeval.cassette.file import load_cassette
from replayeval.cli.main import main
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES
from replayeval.providers.replies import read_reply
from tests.support import wire

URL = "https://api.test/v1/chat/completions"
ASKED = wire.request(CHAT, wire.user("Hi"))
ANSWER = wire.body(CHAT, "Héllo")
ANSWER_BYTES = json.dumps(ANSWER).encode()


def entry(request=None, response=None, **headers):
    request = {"body": json.dumps(ASKED)} if request is None else request
    response = {"body": {"string": ANSWER_BYTES.decode()}} if response is None else response
    headers = {name.replace("_", "-"): [value] for name, value in headers.items()}
    status = {} if "status_code" in response else {"status": {"code": 200, "message": "OK"}}
    return {
        "request": {"method": "POST", "uri": URL, "headers": {}, **request},
        "response": {"headers": headers, **status, **response},
    }


def cassette(*entries):
    return yaml.dump({"version": 1, "interactions": list(entries)})


def packed(body, coding):
    return cassette(entry(response={"body": {"string": body}}, Content_Encoding=coding))


@pytest.fixture
def run_import(tmp_path):
    def run(content, *options, name="in.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = ["import", str(tmp_path / name), "-o", str(tmp_path / "out.yaml"), *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def steps(tmp_path):
    return load_cassette(tmp_path / "out.yaml").runs[0].steps


def har(content):
    request = {"method": "POST", "url": URL, "headers": [], "postData": {"text": json.dumps(ASKED)}}
    response = {
        "status": 200,
        "headers": [],
        "content": {"size": 9, "mimeType": "application/json", **content},
    }
    return json.dumps(
        {"log": {"version": "1.2", "entries": [{"request": request, "response": response}]}}
    )


def wrapped(tag, fields):
    text = cassette(entry({"body": "BODY"}))
    return text.replace("BODY", f"!!python/object/{tag} " + fields % json.dumps(json.dumps(ASKED)))


BEFORE_1_0 = f"""
- request: !!python/object:vcr.request.Request
    {{method: POST, protocol: https, host: api.test, port: 443, path: /v1/chat/completions,
     body: {json.dumps(json.dumps(ASKED))},
     headers: !!python/object/apply:__builtin__.frozenset [[!!python/tuple [Accept, x]]]}}
  response:
    status: {{code: 200}}
    headers: ["Content-Type: application/json\\r\\n"]
    body: {{string: !!python/unicode {json.dumps(ANSWER_BYTES.decode())}}}
"""
TOML = f"""
[[interactions]]
response = {{status = 200, body_type = "binary", body_content = "{ANSWER_BYTES.hex()}"}}
[interactions.request]
method = "POST"
uri = "{URL}"
body_type = "json"
body_content = '{json.dumps(ASKED)}'
"""
DIALECTS = {
    "plain.yaml": cassette(entry()),
    "serializer.json": json.dumps({"version": 1, "interactions": [entry()]}, indent="\t"),
    "parsed.yaml": cassette(entry({"parsed_body": ASKED}, {"parsed_body": ANSWER})),
    "httpx.yaml": cassette(entry(response={"content": ANSWER_BYTES.decode(), "status_code": 200})),
    "aiohttp.yaml": cassette(entry({"body": ASKED})),
    "binary.yaml": cassette(entry({"body": json.dumps(ASKED).encode()})),
    "gzip.yaml": packed(gzip.compress(ANSWER_BYTES), "gzip"),
    "unlabelled.yaml": packed(gzip.compress(ANSWER_BYTES), ""),
    "deflate.yaml": packed(zlib.compress(ANSWER_BYTES), "deflate"),
    "bare-deflate.yaml": packed(zlib.compress(ANSWER_BYTES)[2:-4], "deflate"),
    "brotli.yaml": packed(brotli.compress(ANSWER_BYTES), "br"),
    "zstd.yaml": packed(zstandard.compress(ANSWER_BYTES), "zstd"),
    "decoded-gzip.yaml": packed(ANSWER_BYTES.decode(), "gzip"),
    "decoded-brotli.yaml": packed(ANSWER_BYTES.decode(), "br"),
    "bytesio.yaml": wrapped("new:_io.BytesIO", "{state: !!python/tuple [%s, 0, null]}"),
    "iterator.yaml": wrapped("apply:builtins.iter", "{args: [[%s]], state: 0}"),
    "old.yaml": BEFORE_1_0,
    "cassetter.yaml": cassette(
        entry(
            {"body": {"type": "json", "content": ASKED}},
            {"status": 200, "body": {"type": "binary", "content": ANSWER_BYTES.hex()}},
        )
    ),
    "cassetter.toml": TOML,
    "persister.yaml.gz": gzip.compress(
        yaml.dump({"requests": [entry()["request"]], "responses": [entry()["response"]]}).encode()
    ),
    "betamax.json": json.dumps(
        {
            "http_interactions": [
                entry(response={"body": {"base64_string": base64.b64encode(ANSWER_BYTES).decode()}})
            ]
        }
    ),
    "browser.har": har({"text": ANSWER_BYTES.decode()}),
    "har.json": har({"text": base64.b64encode(ANSWER_BYTES).decode(), "encoding": "base64"}),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_every_dialect_gives_the_same_call(tmp_path, run_import, name):
    assert "model calls: 1, other requests: 0" in run_import(DIALECTS[name], name=name).output
    (step,) = steps(tmp_path)
    assert (step.call.request, read_reply(step.call).text) == (ASKED, "Héllo")


@pytest.mark.parametrize("serializer", ["yaml", "json"])
def test_what_the_installed_vcrpy_writes(tmp_path, run_import, model_server, serializer):
    import requests

    url = model_server.env["OPENAI_BASE_URL"] + "/chat/completions"
    with vcr.use_cassette(str(tmp_path / "vcr"), serializer=serializer):
        requests.post(
            url, json={**ASKED, "stream": True}, headers={"Authorization": "Bearer k"}, timeout=10
        )
    assert run_import((tmp_path / "vcr").read_bytes()).exit_code == 0
    assert read_reply(steps(tmp_path)[0].call).text == "Hello!"


def test_text_that_pyyaml_leaves_unquoted_stays_text(tmp_path, run_import):
    data = {"é": "é", "zip": "08901", "id": "12e45", "small": 1e-07, "n": 10, "note": "a 08 b"}
    other = entry({"uri": "https://x.test/a", "body": None}, {"parsed_body": data})
    run_import(yaml.dump({"interactions": [other]}, allow_unicode=True, sort_keys=False))
    assert json.loads(steps(tmp_path)[0].response.body) == data


def test_secrets_are_scrubbed_wherever_they_are(tmp_path, run_import, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "planted-0-variable")
    headers = {"Authorization": ["Bearer planted-1-bearer"], "X-Api-Key": ["redacted"]}
    told = "redacted planted-0-variable planted-1-bearer planted-2-cookie planted-5-password"
    login = {
        "uri": "https://me:planted-3-userinfo@shop.test/login?api_key=planted-4-query",
        "headers": {"Content-Type": ["application/x-www-form-urlencoded"]},
        "body": "user=me&password=planted-5-password",
    }
    text = cassette(
        entry(
            {"body": json.dumps(ASKED), "headers": headers}, {"parsed_body": wire.body(CHAT, told)}
        ),
        entry(
            login,
            {"parsed_body": {"pin": "planted-6-field"}},
            Set_Cookie="sid=planted-2-cookie; Secure",
        ),
    )
    assert run_import(text, "--secret", "pin").exit_code == 0
    assert "planted" not in (tmp_path / "out.yaml").read_text()
    assert read_reply(steps(tmp_path)[0].call).text.startswith(
        "redacted redacted-var-SHOP_API_KEY "
    )


def test_a_named_service_loses_its_origin(tmp_path, run_import):
    inside = entry({"uri": "https://c.test/v1/a?b=1"}, Location="https://c.test/v1/a/1")
    run_import(
        cassette(inside, entry({"uri": "https://c.test/v10"})), "--service", "c=https://c.test/v1/"
    )
    service, other = steps(tmp_path)
    assert (service.service, service.request.url, service.edited) == ("c", "/a?b=1", False)
    assert service.response.headers["location"] == "http://c.invalid/a/1"
    assert other.request.url == "https://c.test/v10"


def test_an_object_tag_is_named_and_never_executed(tmp_path, run_import):
    tag = f"!!python/object/apply:os.mkdir [{json.dumps(str(tmp_path / 'ran'))}]"
    text = cassette(entry(), entry({"body": "BODY"})).replace("BODY", tag)
    line = text.partition(tag)[0].count("\n") + 1
    result = run_import(text)
    assert f"in.yaml:{line}: interaction 2 is left out: it holds a Python object" in result.stderr
    assert len(steps(tmp_path)) == 1
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (har({}), "entry 1"),
        (
            packed(gzip.compress(ANSWER_BYTES)[:-20], "gzip"),
            "interaction 1 is left out: it has damaged compressed data",
        ),
        (
            cassette({"request": entry()["request"]}),
            "interaction 1 is left out: it has no response",
        ),
        (cassette(), "holds no exchange"),
        ("name: suite", "neither a vcrpy cassette"),
        ("format: 1\nruns: []", "already a replayeval cassette"),
    ],
    ids=lambda value: value[:12] if len(value) < 50 else "",
)
def test_what_cannot_be_imported_is_named(run_import, content, cause):
    result = run_import(content)
    assert (result.exit_code, cause in result.output) == (2, True), result.output


def test_the_source_is_never_overwritten(tmp_path, run_import):
    assert run_import(DIALECTS["plain.yaml"], name="out.yaml").exit_code == 2
    assert (tmp_path / "out.yaml").read_text() == DIALECTS["plain.yaml"]


@pytest.mark.parametrize("compress", [bytes, gzip.compress, brotli.compress])
@pytest.mark.parametrize("api", [CHAT, RESPONSES, ANTHROPIC])
def test_a_recording_whose_url_and_headers_were_masked(tmp_path, run_import, api, compress):
    mask = "**REDACTED**"
    request = {"uri": mask, "body": json.dumps(wire.request(api, wire.user("Hi")))}
    response = {"body": {"string": compress(json.dumps(wire.body(api, "Héllo")).encode())}}
    run_import(cassette(entry(request, response, Content_Type=mask, Content_Encoding=mask)))
    (step,) = steps(tmp_path)
    assert (step.call.api, read_reply(step.call).text) == (api, "Héllo")


@pytest.mark.parametrize(("text", "kept"), [("Hello there", True), ("sk-" + "a1" * 12, False)])
def test_logprobs_stay_unless_they_spell_a_secret(tmp_path, run_import, text, kept):
    answer = wire.body(CHAT, text)
    tokens = [{"token": token, "logprob": -0.5} for token in (text[:5], text[5:])]
    answer["choices"][0]["logprobs"] = {"content": tokens}
    run_import(cassette(entry(response={"body": {"string": json.dumps(answer)}})))
    stored = json.loads(steps(tmp_path)[0].call.response.body)
    assert stored["choices"][0]["logprobs"]["content"] == (tokens if kept else [])
