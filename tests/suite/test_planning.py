import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval import Conversation, ReplayEvalError, Suite
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.runner.loading.project import open_project
from replayeval.service.description import ServiceDescription
from replayeval.service.state import Address, references
from replayeval.suite.catalog import Catalog
from replayeval.suite.messages import for_agent
from replayeval.suite.seeding import seeding_order
from tests.support.projects import rest_suite
from tests.support.rest import RESOURCES


@pytest.fixture
def plan(workspace):
    def planned(*cases):
        workspace.write("replayeval.yaml", rest_suite(*cases))
        with workspace.entered(), open_project(None) as project:
            return {planned.case.name: planned for planned in project.cases}

    return planned


def state_of(planned):
    return {str(address): value for address, value in planned.given.items()}


def test_after_inherits_what_is_declared(plan):
    first = {
        "name": "first",
        "user": "Go",
        "given": {"configs/a": {"x": 1, "old": 1}, "flags/shop/dark": "exists"},
        "expect": {
            "calls": [
                {
                    "name": "go",
                    "args": {"n": {"$regex": "a.", "$example": "ab"}},
                    "result": {"id": {"$id_of": "configs/a"}},
                }
            ],
            "state": {"configs/a": {"y": 2, "old": {"$absent": True}}, "projects/shop": "absent"},
            "reply": "Gone.",
        },
    }
    second = plan(
        {"name": "second", "after": "first", "user": "On", "given": {"configs/a": {"x": 3}}}, first
    )["second"]
    assert state_of(second) == {"configs/a": {"x": 3, "y": 2}, "projects/shop": "absent"}
    call = {
        "id": "call_1",
        "type": "function",
        "function": {"name": "go", "arguments": '{"n":"ab"}'},
    }
    assert for_agent(
        [*second.history, {"role": "user", "content": second.case.user}], lambda _: 7
    ) == [
        {"role": "user", "content": "Go"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": '{"id":7}'},
        {"role": "assistant", "content": "Gone."},
        {"role": "user", "content": "On"},
    ]


def test_a_fixture_that_two_others_need_goes_on_once(plan, workspace):
    workspace.write("fixtures/base.yaml", {"state": {"configs/a": {"x": 1, "y": 1}}})
    workspace.write("fixtures/x.yaml", {"needs": "base", "state": {"configs/a": {"x": 2}}})
    workspace.write("fixtures/y.json", '{"needs": ["base"], "state": {"configs/a": {"y": 2}}}')
    planned = plan({"name": "c", "user": "Hi", "given": ["x", "y", {"configs/a": "exists"}]})
    assert state_of(planned["c"]) == {"configs/a": {"x": 2, "y": 2}}


def test_a_long_chain_needs_no_deep_recursion(plan):
    chain = [{"name": n, "user": "Hi", "after": n + 1} for n in range(1100)]
    assert len(plan(*chain, {"name": 1100, "user": "Hi"})["0"].history) == 1100


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(0, 50), max_size=12), st.randoms())
def test_seeding_puts_every_dependency_first(targets, random):
    catalog = Catalog({"config": DeclaredAdapter(ServiceDescription(resources=RESOURCES))})
    flags = [Address("flags", (f"p{n % 3}", f"f{n}")) for n in range(len(targets) + 1)]
    declared = [
        (flags[n + 1], {"on": {"$id_of": str(flags[t % (n + 1)])}}) for n, t in enumerate(targets)
    ]
    declared.append((flags[0], "exists"))
    random.shuffle(declared)
    seen = set()
    for address, value in seeding_order(catalog, dict(declared)).items():
        assert {*references(value), *catalog.ancestors(address)} <= seen
        seen.add(address)
    assert seen >= set(flags)


def test_a_case_keeps_the_conversation_as_it_was():
    chat, args = Conversation(), {"name": "a"}
    early = chat.user("One").case("early", calls=[], description="d", metadata={"k": 1})
    chat.tool_call("get", args, id="x").tool_call("list").tool_result([1], id="call_2").tool_result(
        "A"
    )
    late, twin = chat.assistant("Two").user("Three").case("late"), chat.case("twin")
    args["name"] = "changed"
    assert (early.history, early.user, early.expect.calls) == ([], "One", [])
    assert late.after == twin.after == "early"
    assert [call["function"]["arguments"] for call in late.history[1]["tool_calls"]] == [
        {"name": "a"},
        {},
    ]
    assert [message.get("tool_call_id") for message in late.history[2:4]] == ["call_2", "x"]
    assert Suite(name="s", cases=chat.cases).cases == [early, late, twin]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda chat: chat.tool_result("x"), "no tool call is waiting"),
        (lambda chat: chat.tool_call("get").user("Hi"), "needs a tool_result"),
        (lambda chat: chat.user("Hi").case("c", gven={}), 'closest: "given"'),
    ],
)
def test_a_conversation_refuses_what_no_provider_would_take(mistake, message):
    with pytest.raises(ReplayEvalError, match=message):
        mistake(Conversation())
