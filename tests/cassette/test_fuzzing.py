"""Damaged input gives a result or a clear error, and whatever is stored comes back."""

import contextlib
import copy
import json
import os
import random
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.cassette.equivalence import same_behaviour
from replayeval.cassette.file import cassette_text
from replayeval.cassette.importing import imported, read_exchanges
from replayeval.cassette.layout import cassette_data, read_cassette
from replayeval.cassette.patches import patch_between, patched
from replayeval.cassette.recording import Cassette, ModelStep, Recording, ServiceStep
from replayeval.cassette.replay import ModelReplay
from replayeval.cassette.spelling import spelled, spelling_of
from replayeval.cassette.steps import scrubbed_call
from replayeval.cassette.transcript import model_calls, run_lines
from replayeval.core import jsontext
from replayeval.core.diff import same
from replayeval.core.errors import InvalidFile, InvalidValue
from replayeval.core.http import Request, Response
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.yaml.reader import YamlFile
from replayeval.providers.calls import ModelCall
from replayeval.providers.events import Event
from replayeval.providers.replies import read_reply
from replayeval.providers.requests import tool_defaults, tool_results
from replayeval.providers.streams import stream_of
from tests.cassette.recordings import BILLING, recording
from tests.cassette.test_import import DIALECTS
from tests.core.strategies import quick, texts, values
from tests.support import wire

ROUNDS = int(os.environ.get("REPLAYEVAL_FUZZ", 40))
ODD = [
    None,
    True,
    0,
    -1,
    1.5,
    "",
    "x",
    "{",
    "[]",
    "text",
    "tool_use",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"type": []},
    {"$drop": 1},
]
KEYS = [
    "type",
    "role",
    "content",
    "index",
    "error",
    "id",
    "tool",
    "user",
    "function",
    "usage",
    "$set",
    "keeps",
    "echo",
    "extra",
]


def damaged(value, rng):
    """Return a copy in which a few values are replaced, dropped, added or doubled."""
    root = [copy.deepcopy(value)]
    for _ in range(rng.randint(1, 3)):
        holder, key = rng.choice(list(places(root)))
        action, odd = rng.randrange(5), copy.deepcopy(rng.choice(ODD))
        if action > 1 or holder is root:
            holder[key] = odd
        elif action:
            del holder[key]
        elif isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        else:
            holder[rng.choice(KEYS)] = odd
    return root[0]


def places(holder):
    for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(item, dict | list):
            yield from places(item)


def use(cassette):
    model_calls(cassette)
    for run in cassette.runs:
        list(run_lines(run))
    same_behaviour(cassette, read_cassette(cassette_data(cassette)), {})


@pytest.mark.parametrize("api", wire.ALL_APIS)
def test_any_reply_is_stored_and_reads_the_same(api):
    body = wire.body(api, "Hi", [("a", "read", {"n": 1}), ("b", "read", {})])
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        events = stream_of(api, body)
        data = damaged([data for _, data in events], rng)
        stream = wire.streamed(
            map(Event, [n for n, _ in events], data if isinstance(data, list) else []), api=api
        )
        cut = Response(200, {}, stream.body[: rng.randrange(len(stream.body) + 1)], cut=True)
        for response in (stream, cut, Response.of_json(200, damaged(body, rng))):
            call = ModelCall(api, wire.request(api, []), response)
            steps = [ModelStep(scrubbed_call(call, Redactor().scrub))] * 2
            cassette = read_cassette(cassette_data(Cassette([Recording(steps)])))
            assert read_reply(cassette.runs[0].steps[1].call) == read_reply(call), seed
            use(cassette)


@pytest.mark.parametrize("api", wire.ALL_APIS)
def test_any_request_is_stored_and_replays_without_drift(api):
    steps = wire.conversation(api)
    for seed in range(ROUNDS):
        body = damaged(steps[2].call.request, random.Random(seed))
        if not isinstance(body, dict):
            continue
        tool_results(api, body), tool_defaults(api, body)
        run = Recording([steps[1], wire.step(api, body, "Done")])
        cassette = read_cassette(cassette_data(Cassette([run])))
        replay = ModelReplay(cassette.runs[0].steps, Redactor())
        assert all(replay.answer(api, step.call.request) for step in run.steps)
        assert replay.drift == [], seed
        ModelReplay(steps, Redactor()).answer(api, body)
        use(cassette)


@pytest.mark.parametrize("api", wire.ALL_APIS)
def test_a_damaged_cassette_loads_or_is_refused(api):
    data = cassette_data(Cassette([recording(api), Recording(wire.conversation(api, stream=True))]))
    refused = 0
    for seed in range(ROUNDS):
        try:
            cassette = read_cassette(damaged(data, random.Random(seed)))
        except InvalidValue:
            refused += 1
        else:
            use(cassette)
    assert 0 < refused < ROUNDS


def test_a_damaged_recording_imports_or_is_refused(tmp_path):
    names = ("plain.yaml", "parsed.yaml", "cassetter.yaml", "betamax.json", "har.json")
    sources = [yaml.safe_load(DIALECTS[name]) for name in names]
    made = 0
    for seed in range(ROUNDS * 2):
        rng = random.Random(seed)
        name, content = rng.choice(list(DIALECTS.items()))
        data = bytearray(content if isinstance(content, bytes) else content.encode())
        start = rng.randrange(len(data))
        data[start : start + rng.randrange(9)] = rng.choice(
            [b"", b"[", b"\n", b"\xff", b"!!x ", b"0"]
        )
        if seed % 2:
            name, data = "in.json", json.dumps(damaged(rng.choice(sources), rng)).encode()
        (tmp_path / name).write_bytes(data)
        with contextlib.suppress(InvalidFile):
            use(imported(read_exchanges(tmp_path / name, lambda _: None), Redactor(), {}))
            made += 1
    assert made


shapes = st.recursive(
    st.sampled_from([None, True, 1, "a"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["a", "$drop", "$set"]), inner)
    ),
    max_leaves=6,
)


@quick
@given(shapes, shapes)
def test_a_patch_gives_the_value_back(expected, actual):
    assert same(patched(expected, patch_between(expected, actual)), actual)


@quick
@given(values, st.sampled_from([None, 0, 2, 3, "\t"]), st.booleans())
def test_arguments_keep_their_spelling(value, indent, escaped):
    text = json.dumps({"a": value}, indent=indent, ensure_ascii=escaped).replace("Infinity", "0")
    parsed = jsontext.loads(text)
    spelling = spelling_of(text, parsed)
    assert spelled(parsed, spelling) == text
    assert spelling != text or indent in (3, "\t") or "\\u007f" in text


@settings(quick, max_examples=60)
@given(values, texts, st.sampled_from(wire.ALL_APIS))
def test_any_value_survives_the_file(value, text, api):
    document = {"value": value}
    service = ServiceStep(
        "s", Request("GET", "/"), Response.of_json(200, document), {BILLING: document}
    )
    asked = wire.request(
        api, wire.user(text) + wire.results(api, ("a", jsontext.dumps([value]))), text
    )
    model = wire.step(api, asked, text, [("b", "create", document)])
    written = cassette_text(Cassette([Recording([service, model], {BILLING: document})]))
    (run,) = read_cassette(YamlFile(Path(), written).data).runs
    assert (run.edited, run.steps[0].edited) == (False, False)
    assert same(run.steps[0].changes[BILLING], document)
    assert read_reply(run.steps[1].call) == read_reply(model.call)
    replay = ModelReplay(run.steps[1:], Redactor())
    assert replay.answer(api, asked)
    assert replay.drift == []
