"""Other projects' vcrpy cassettes, imported and then read by the real SDKs."""

import json

import pytest
from click.testing import CliRunner

from replayeval.cassette.file import load_cassette
from replayeval.cassette.importing import read_exchanges
from replayeval.cassette.recording import ModelStep
from replayeval.cassette.replay import ModelReplay
from replayeval.cli.main import main
from replayeval.core.secrets.redaction import Redactor
from replayeval.providers.calls import ModelCall
from replayeval.providers.detect import http_request, model_request
from tests.support.shared import SHARED, needs_shared

FOLDERS = ("model-traffic", "more-model-traffic")
pytestmark = [needs_shared(folder) for folder in FOLDERS]
SOURCES = sorted(path for folder in FOLDERS for path in (SHARED / folder).glob("*.yaml"))


@pytest.fixture(scope="module", params=SOURCES, ids=lambda path: path.stem)
def files(request, tmp_path_factory):
    cassette = tmp_path_factory.mktemp("imported") / "case.yaml"
    result = CliRunner().invoke(main, ["import", str(request.param), "-o", str(cassette)])
    assert result.exit_code == 0, result.output
    return request.param, cassette


@pytest.fixture(scope="module")
def sdks():
    return pytest.importorskip("tests.support.sdks", exc_type=ModuleNotFoundError).Sdks()


def test_show_json_gives_what_the_sdks_read_in_the_original(files):
    source, cassette = files
    expected = json.loads(source.with_name("expected.json").read_text(encoding="utf-8"))[
        source.name
    ]
    shown = CliRunner().invoke(main, ["show", str(cassette), "--json"])
    assert json.loads(shown.output) == {"model_calls": expected}


def test_the_transcript_names_every_call(files):
    source, cassette = files
    expected = json.loads(source.with_name("expected.json").read_text(encoding="utf-8"))[
        source.name
    ]
    lines = CliRunner().invoke(main, ["show", str(cassette)]).output.splitlines()
    shown = iter(line.split()[1] for line in lines if line.startswith("call "))
    assert all(call["name"] in shown for turn in expected for call in turn["tool_calls"])
    assert any(line.startswith("model ") for line in lines)


def test_the_original_requests_replay_without_drift_and_parse_the_same(files, sdks):
    source, cassette = files
    steps = [s for s in load_cassette(cassette).runs[0].steps if isinstance(s, ModelStep)]
    replay = ModelReplay(steps, Redactor())
    for exchange in read_exchanges(source, pytest.fail):
        if found := model_request(exchange.request):
            api, replayed = found[0], replay.answer(*found).call.response
            assert _kept(sdks.parse(api, replayed)) == _kept(sdks.parse(api, exchange.response))
    assert (replay.drift, replay.unused) == ([], 0)


def test_a_call_can_be_written_as_a_request_again(files):
    for exchange in read_exchanges(files[0], pytest.fail):
        if found := model_request(exchange.request):
            api, body, deployment = found
            call = ModelCall(api, body, exchange.response, deployment)
            assert model_request(http_request(call)) == found


def _kept(parsed):
    parsed.pop("obfuscation", None)  # Random padding on each chunk.
    return parsed
