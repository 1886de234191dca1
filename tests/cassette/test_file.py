import codecs
import json
from dataclasses import replace

import pytest
import yaml

from replayeval.cassette.file import cassette_text, load_cassette, save_cassette, step_line
from replayeval.cassette.recording import Cassette, HttpStep, ModelStep, Recording, ServiceStep
from replayeval.core.errors import InvalidFile
from replayeval.core.http import NoResponse, Request, Response
from replayeval.providers.calls import CHAT, ModelCall
from replayeval.providers.events import Event
from replayeval.providers.replies import read_reply, reply_body
from replayeval.providers.streams import stream_of
from tests.cassette.recordings import BILLING, ROUTE, recording, stored
from tests.support import wire
from tests.support.shared import ROOT


@pytest.fixture
def path(tmp_path):
    save_cassette(tmp_path / "case.yaml", Cassette([recording()]))
    return tmp_path / "case.yaml"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return load_cassette(path)


def edited(cassette):
    run = cassette.runs[0]
    return [run.edited, *(step.edited for step in run.steps if isinstance(step, ServiceStep))]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
def test_nothing_is_said_twice_and_replies_come_back_exactly(tmp_path, api, stream):
    steps = wire.conversation(api, stream=stream)
    loaded = stored(tmp_path, steps)
    # A copy of a call has only its bytes to go by, as a client does.
    assert [reply_body(replace(s.call)) for s in loaded] == [reply_body(s.call) for s in steps]
    assert [s.seconds for s in loaded] == [s.seconds for s in steps]
    text = (tmp_path / "case.yaml").read_text()
    assert [text.count(once) for once in ("Be brief.", "Create billing", "Looking.")] == [1, 1, 1]
    assert '{"' not in text


def test_interleaved_conversations_and_a_judge_each_continue_their_own(tmp_path):
    ours, theirs = wire.conversation(CHAT), wire.conversation("anthropic-messages")
    aside = wire.step(CHAT, wire.request(CHAT, wire.user("Summarise"), tools=["other"]), "Short")
    judge = replace(
        wire.step(CHAT, {"model": "j", "messages": wire.user("Good?")}, "yes"), speaker="judge"
    )
    steps = [ours[0], theirs[0], aside, ours[1], theirs[1], ours[2], judge]
    loaded = stored(tmp_path, steps)
    assert [(s.call.api, s.speaker) for s in loaded] == [(s.call.api, s.speaker) for s in steps]
    assert loaded[-1].call.request == judge.call.request
    assert (tmp_path / "case.yaml").read_text().count("Create billing") == 2


def test_service_and_other_steps_survive(tmp_path):
    exact = Response(
        200, {"content-type": "application/json"}, b'{"v":1.10,"n":12345678901234567890123}'
    )
    steps = [
        *(step for step in recording().steps if isinstance(step, ServiceStep)),
        *(ServiceStep(name, Request("GET", "/"), exact) for name in ("model", "http", "service x")),
        ServiceStep("a", Request("PUT", "/x"), NoResponse("timeout"), {ROUTE: {}}, source="fault"),
        ServiceStep("a", Request("GET", "/x"), exact, state="0000000f", edited=True),
        HttpStep(
            Request("GET", "https://x.test/logo?a=1"), Response(200, {}, b"\xff\x00", cut=True)
        ),
    ]
    assert stored(tmp_path, steps) == steps
    assert "routes/checkout: reply.data" in (tmp_path / "case.yaml").read_text()


@pytest.mark.parametrize("api", wire.APIS)
def test_an_error_event_or_a_cut_is_replayed_as_it_was(tmp_path, api):
    start = stream_of(api, wire.body(api, "Hi"))[:-2]
    error = Event("" if api == CHAT else "error", {"type": "error", "error": {"message": "Busy"}})
    responses = [
        wire.streamed([*start, error]),
        wire.streamed(start, cut=True),
        NoResponse("dropped"),
    ]
    steps = [ModelStep(ModelCall(api, wire.request(api, [], stream=True), r)) for r in responses]
    assert [step.call.response for step in stored(tmp_path, steps)] == responses


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
def test_an_edit_to_a_reply_takes_effect(tmp_path, api, stream):
    stored(tmp_path, wire.conversation(api, stream=stream))
    edit(tmp_path / "case.yaml", "Done.", "All done.")
    steps = edit(tmp_path / "case.yaml", "{name: billing}", "{name: other}").runs[0].steps
    assert read_reply(steps[1].call).tool_calls[0].args == {"name": "other"}
    assert read_reply(steps[2].call).text == "All done."


@pytest.mark.parametrize("api", wire.APIS)
def test_a_cassette_can_be_typed_by_hand(tmp_path, api):
    (tmp_path / "typed.yaml").write_text(f"""
format: 1
state:
found:
  configs/prod: {{timeout: 10}}
runs:
  - steps:
      - model:
          api: {api}
          new_messages: [{{role: user, content: Hi}}]
          reply: {{tool_calls: [{{name: configure, args: {{timeout: 60}}}}]}}
      - config: {{request: PATCH /configs/billing, json: {{timeout: 60}}, status: 200, reply: {{}}}}
      - model: {{new_messages: [{{tool: call_1_1, result: ok}}], reply: Done}}
""")
    first, request, last = load_cassette(tmp_path / "typed.yaml").runs[0].steps
    (call,) = read_reply(first.call).tool_calls
    assert (call.id, call.args) == ("call_1_1", {"timeout": 60})
    assert (read_reply(last.call).text, request.edited) == ("Done", True)


def test_seals_show_hand_edits(path):
    assert edited(load_cassette(path)) == [False] * 4
    assert edited(edit(path, "status: 201", "status: 200")) == [False, True, False, False]
    assert edited(edit(path, "timeout: 30", "timeout: 31")) == [True, True, False, False]


def test_an_edit_that_removes_the_changed_document_still_loads(path):
    assert edit(path, "{data: {", "{other: {").runs[0].steps[1].edited


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: yaml.safe_dump(yaml.safe_load(text), sort_keys=True).encode(),
        lambda text: json.dumps(yaml.safe_load(text), indent=1).encode(),
        lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
        lambda text: text.replace("state: {}\n", "").encode() + b"state: {}\n",
    ],
)
def test_reformatting_is_no_edit(path, rewrite):
    before = load_cassette(path).runs[0]
    path.write_bytes(rewrite(path.read_text()))
    after = load_cassette(path)
    assert edited(after) == [False] * 4
    assert after.runs[0].steps[0].call.request == before.steps[0].call.request


def test_state_and_its_comments_survive_recording_again(path):
    mine = "# why\nstate:\n  # slow on purpose\n  configs/billing: {timeout: 1}  # seconds\n"
    path.write_text("# About this case.\n" + path.read_text().replace("state: {}\n", mine))
    state = load_cassette(path).state
    save_cassette(path, Cassette([recording(mark="22")], state))
    text = path.read_text()
    assert text.startswith("# About this case.\nformat: 1\n")
    assert (f"\n{mine}found:" in text, text.count("Yours to edit")) == (True, 1)
    save_cassette(path, Cassette([], {BILLING: "absent"}))
    assert load_cassette(path).state == {BILLING: "absent"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2", "written in format 2"),
        ("state: {}", "sate: {}", 'unknown key "sate" in a cassette (closest: "state")'),
        ("state: {}", "state: {configs/x: }", "configs/x has no value"),
        ("found: {}", "found: {configs/x: gone}", 'configs/x is "gone"; write absent, exists'),
        ("state: {}", "state: {a/x: absent, a/x/: exists}", "a/x is listed twice"),
        ("state: {}", "<<<<<<< HEAD\nstate: {}\n=======\n>>>>>>> b", "merge conflict"),
        ("status: 201", "staus: 201", '(closest: "status")'),
        ("{tool_calls:", "{tool_call:", 'unknown key "tool_call" in a reply'),
        ("api: openai-chat", "api: openai", 'unknown api "openai"'),
        ("{user:", "{usr:", '(closest: "user")'),
        ("text: Made route r-7f3a9.", "text: 42", "text must be text, not 42; quote it"),
        ("[create, read]", "[create, raed]", 'the tool "raed" is not under tools'),
        ("reply.data", "7", "routes/checkout must be absent, its fields"),
    ],
)
def test_a_mistake_names_its_line_and_cause(path, old, new, cause):
    line = path.read_text().partition(old)[0].count("\n") + 1
    with pytest.raises(InvalidFile) as raised:
        edit(path, old, new)
    assert cause in raised.value.cause
    assert (raised.value.path, raised.value.line) == (path, line)


def test_a_file_that_is_cut_short_does_not_load(path):
    text = path.read_text()
    for end in range(0, text.index("\ntools:"), 97):
        path.write_text(text[:end])
        try:
            runs = load_cassette(path).runs
        except InvalidFile:
            continue
        assert not any(isinstance(step, ModelStep) for run in runs for step in run.steps)


def test_step_line(path):
    assert path.read_text().splitlines()[step_line(path, 0, 1) - 1].strip() == "- config:"


def test_repeats_share_their_tools_and_two_versions_of_a_tool_stay_apart(tmp_path):
    changed = wire.request(CHAT, wire.user("Hi"))
    changed["tools"][0]["function"]["description"] = "New"
    runs = [recording(), recording(), Recording([wire.step(CHAT, changed, "Hi")])]
    assert list(yaml.safe_load(cassette_text(Cassette(runs)))["tools"]) == [
        "create",
        "read",
        "create#2",
    ]
    save_cassette(tmp_path / "case.yaml", Cassette(runs))
    assert load_cassette(tmp_path / "case.yaml").runs[2].steps[0].call.request == changed


def test_the_documented_cassette_is_what_would_be_written(tmp_path):
    page = (ROOT / "docs" / "cassettes.md").read_text(encoding="utf-8")
    text = page.partition("```yaml\n")[2].partition("```")[0]
    (tmp_path / "case.yaml").write_text(text)
    cassette = load_cassette(tmp_path / "case.yaml")
    assert edited(cassette) == [False, False]
    assert yaml.safe_load(cassette_text(cassette)) == yaml.safe_load(text)


def test_a_cassette_that_would_not_load_replaces_nothing(path):
    deep = Response(200, {"content-type": "application/json"}, b"[" * 99 + b"]" * 99)
    before = path.read_text()
    with pytest.raises(InvalidFile, match="not written, since it would not load: nested"):
        stored(path.parent, [HttpStep(Request("GET", "https://x.test/"), deep)])
    assert path.read_text() == before
