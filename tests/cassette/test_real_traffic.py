"""Other projects' vcrpy cassettes, imported and then read by the real SDKs."""

import json

import pytest
from click.testing import CliRunner

from replayeval.cassette.file import load_cassette
from replayeval.cassette.importing import read_exchanges
from replayeval.cassette.recording import ModelStep
from replayeval.cassette.replay import ModelReplay
from replayeval.cli.main import main
from replayeval.core.redaction import Redactor
from replayeval.providers.detect import model_request
from tests.support.shared import SHARED, needs_shared
from tests.support.wire import Sdks

pytestmark = needs_shared("model-traffic")
TRAFFIC = SHARED / "model-traffic"


@pytest.fixture(scope="module", params=sorted(TRAFFIC.glob("*.yaml")), ids=lambda path: path.stem)
def files(request, tmp_path_factory):
    cassette = tmp_path_factory.mktemp("imported") / "case.yaml"
    result = CliRunner().invoke(main, ["import", str(request.param), "-o", str(cassette)])
    assert result.exit_code == 0, result.output
    return request.param, cassette


@pytest.fixture(scope="module")
def sdks():
    return Sdks()


def test_show_json_gives_what_the_sdks_read_in_the_original(files):
    source, cassette = files
    expected = json.loads((TRAFFIC / "expected.json").read_text(encoding="utf-8"))[source.name]
    shown = CliRunner().invoke(main, ["show", str(cassette), "--json"])
    assert json.loads(shown.output) == {"model_calls": expected}


def test_the_transcript_names_every_call(files):
    source, cassette = files
    expected = json.loads((TRAFFIC / "expected.json").read_text(encoding="utf-8"))[source.name]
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
            replayed = replay.answer(*found).call.response
            assert _kept(sdks.parse(found[0], replayed)) == _kept(
                sdks.parse(found[0], exchange.response)
            )
    assert (replay.drift, replay.unused) == ([], 0)


def _kept(parsed):
    parsed.pop("obfuscation", None)  # Random padding on each chunk.
    return parsed
