import re
from dataclasses import replace

import pytest

from replayeval.cassette.equivalence import same_behaviour
from replayeval.cassette.file import cassette_text, load_cassette, save_cassette
from replayeval.cassette.recording import Cassette, Recording, ServiceStep
from replayeval.core.http import Request, Response
from replayeval.providers.calls import ANTHROPIC, CHAT, ModelCall
from replayeval.service.state import Address
from tests.cassette.recordings import BILLING, GENERATED, recording
from tests.support import wire

AGAIN = {"mark": "222", "route_id": "r-b81c2", "clock": 1800000000}


def same(old, new, volatile=()):
    return same_behaviour(Cassette([old]), Cassette([new]), GENERATED, volatile)


@pytest.mark.parametrize("api", wire.APIS)
@pytest.mark.parametrize("ids", [("r-7f3a9", "r-b81c2"), (1, 2), (9, 10)])
def test_only_generated_values_changed(tmp_path, api, ids):
    save_cassette(tmp_path / "old.yaml", Cassette([recording(api, route_id=ids[0])]))
    new = Cassette([recording(api, **{**AGAIN, "route_id": ids[1]})])
    assert same_behaviour(load_cassette(tmp_path / "old.yaml"), new, GENERATED)
    assert not same_behaviour(load_cassette(tmp_path / "old.yaml"), new, {})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("weight: 5", "weight: 6"),
        ("weight: 5", "weight: '5'"),
        ("Made", "Created"),
        ("Be brief.", "Be kind."),
        ("status: 201", "status: 200"),
        ("GET /routes/r-b81c2", "GET /routes/r-00000"),
        ("route r-b81c2.", "route r-b81c2x."),
        ("{id: r-b81c2}", "{id: '1800000000'}"),
        ("{id: billing, modified", "{id: legacy, modified"),
        ("timeout: 30", "timeout: 31"),
        ("model: m", "model: n"),
        ("default: 1", "default: 2"),
        ("found: {}", "found: {configs/prod: {timeout: 1}}"),
        ("- config:", "- other:"),
        ("configs/billing: absent", "configs/other: absent"),
    ],
)
def test_any_real_change_counts(tmp_path, old, new):
    def unsealed(text):
        (tmp_path / "new.yaml").write_text(text)
        cassette = load_cassette(tmp_path / "new.yaml")
        steps = [
            replace(s, edited=False) if isinstance(s, ServiceStep) else s
            for s in cassette.runs[0].steps
        ]
        return replace(cassette, runs=[replace(cassette.runs[0], steps=steps, edited=False)])

    before, text = Cassette([recording()]), cassette_text(Cassette([recording(**AGAIN)]))
    assert old in text
    assert same_behaviour(before, unsealed(text), GENERATED)
    assert not same_behaviour(before, unsealed(text.replace(old, new, 1)), GENERATED)


def test_a_setting_that_changes_like_a_short_id_counts():
    old, new = recording(route_id=5, weight=5), recording(route_id=6, weight=6)
    assert not same(old, new)


def test_parallel_requests_may_swap_but_not_change_turn():
    old, new = recording(), recording(**AGAIN)
    a, b, c, d, e, f = new.steps
    assert same(old, replace(new, steps=[a, b, c, e, d, f]))
    assert not same(old, replace(new, steps=[a, b, d, c, e, f]))
    assert not same(old, replace(new, steps=[a, b, c, d, f]))
    assert not same(old, replace(new, steps=[a, b, c, d, d, e, f]))


def test_an_edited_cassette_and_more_repeats_are_written_again():
    run = recording()
    assert not same(replace(run, edited=True), run)
    assert not same(
        replace(run, steps=[*run.steps[:3], replace(run.steps[3], edited=True), *run.steps[4:]]),
        run,
    )
    assert not same_behaviour(Cassette([run]), Cassette([run, run]), GENERATED)


def test_a_resource_that_is_addressed_by_its_generated_id():
    def run(route_id):
        route = {"id": route_id, "weight": 1}
        changes = {Address("routes", (route_id,)): route}
        return Recording(
            [ServiceStep("s", Request("POST", "/routes"), Response.of_json(201, route), changes)]
        )

    assert same(run("abc123"), run("def456"))


def test_a_reference_must_follow_its_own_resource():
    def run(first, second, chosen):
        routes = {
            Address("routes", (name,)): {"id": i} for name, i in (("a", first), ("b", second))
        }
        return Recording(seeded={**routes, BILLING: {"route": chosen}})

    assert same(run(1, 2, chosen=1), run(3, 4, chosen=3))
    assert not same(run(1, 2, chosen=1), run(3, 4, chosen=4))
    assert not same(run(1, 2, chosen=1), run(2, 1, chosen=1))


def test_signatures_and_volatile_text_do_not_count():
    def run(signature, thinking="Hm", day="1"):
        block = {"type": "thinking", "thinking": thinking, "signature": signature}
        asked = wire.request(ANTHROPIC, wire.user(f"Day {day}"))
        call = ModelCall(ANTHROPIC, asked, Response.of_json(200, {"content": [block]}))
        return Recording([replace(wire.conversation(CHAT)[0], call=call)])

    assert same(run("a"), run("b"))
    assert not same(run("a"), run("b", thinking="Aha"))
    assert same(run("a"), run("a", day="2"), [re.compile(r"Day \d")])
