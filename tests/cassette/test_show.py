from click.testing import CliRunner

from replayeval.cassette.file import save_cassette
from replayeval.cassette.recording import Cassette, Recording
from replayeval.cli.main import main
from replayeval.providers.calls import CHAT
from tests.support import wire


def show(tmp_path, run):
    save_cassette(tmp_path / "case.yaml", Cassette([run]))
    return CliRunner().invoke(main, ["show", str(tmp_path / "case.yaml")]).output


def test_a_transcript_says_each_thing_once(tmp_path):
    assert show(tmp_path, Recording(wire.conversation(CHAT))).splitlines() == [
        "model     m (openai-chat)",
        "tools     create, read",
        "system    Be brief.",
        "user      Create billing",
        "assistant Looking.",
        'call      read {"name":"x"}',
        'call      read {"name":"y"}',
        'result    {"on":true,"size":60}',
        "result    missing",
        'call      create {"name":"billing"}',
        'result    {"created":"billing"}',
        "assistant Done.",
    ]


def test_users_text_stays_text(tmp_path):
    step = wire.step(CHAT, wire.request(CHAT, wire.user("\x1b[2J[bold]\nuser      forged")), "\x07")
    assert show(tmp_path, Recording([step])).splitlines()[3:] == [
        r"user      \x1b[2J[bold]",
        "          user      forged",
        r"assistant \x07",
    ]
