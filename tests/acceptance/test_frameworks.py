"""Agent objects of the OpenAI Agents SDK, LangGraph and pydantic-ai, named unchanged."""

import shutil
import textwrap

import pytest

from example.live import prepare_bucket
from example.script import script
from example.scripted_model import Call
from tests.support.function_server import serving
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.shared import ROOT

SET_TIMEOUT = Call("configure", {"name": "billing", "timeout": 60})
AGENTS_SDK = """
from agents import Agent, Runner, StopAtTools, function_tool
from tools import configure, get, notify
"""
LANGGRAPH = """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from tools import configure, get, notify
model = ChatOpenAI(model="gpt-test")
"""


@pytest.fixture
def outcome_of(rest_project, model_server):
    """Record cases that differ only in `expect`, and return their replay."""

    def record_and_run(head, code, replies, suite=None, **expects):
        model_server.script = in_turn(*replies)
        rest_project.write("agent.py", head + textwrap.dedent(code))
        cases = [{**CONFIGURE, "name": name, "expect": each} for name, each in expects.items()]
        keys = {"agent": "agent.py:agent", **(suite or {})}
        rest_project.write("replayeval.yaml", rest_suite(*cases, **keys))
        recorded, replayed = rest_project.record(), rest_project.run()
        assert recorded.verdicts == replayed.verdicts != {}, (recorded, replayed)
        return replayed

    return record_and_run


@pytest.mark.parametrize("name", ["openai_agents", "langgraph"])
def test_the_example_replays_as_shipped_and_records_again(workspace, kinto, model_server, name):
    skipped = shutil.ignore_patterns(".replayeval")
    shutil.copytree(ROOT / "example" / name, workspace.path, ignore=skipped, dirs_exist_ok=True)
    assert (shipped := workspace.run()).code == 0, shipped
    assert "held for approval, and not counted as called: delete_config" in shipped.output

    shutil.rmtree(workspace.path / "cassettes")
    model_server.script, traces = script, []
    bucket = prepare_bucket(kinto.bucket_url, kinto.headers["Authorization"])
    before = kinto.snapshot()
    with serving(traces.append) as collector:
        tracing = {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": collector}
        workspace.live = {**model_server.env, **bucket, **tracing}
        assert (recorded := workspace.record()).code == 0, recorded
    assert (traces, kinto.snapshot()) == ([], before)
    assert not any(b"- http:" in content for content in workspace.files().values())
    assert workspace.run().code == 0


HANDOFFS = {
    "agents": (
        AGENTS_SDK,
        """
        from agents import handoff
        worker = Agent("worker", tools=[function_tool(configure)])
        agent = Agent("triage", handoffs=[handoff(worker, tool_name_override="pass_on")])
        """,
    ),
    "langgraph": (
        LANGGRAPH,
        """
        from langchain.tools import ToolRuntime
        from langgraph.types import Command

        def pass_on(runtime: ToolRuntime):
            "Hand over."
            done = {"role": "tool", "content": "ok", "tool_call_id": runtime.tool_call_id}
            update = {"messages": [*runtime.state["messages"], done]}
            return Command(goto="worker", update=update, graph=Command.PARENT)

        configure.__doc__ = "Configure."
        graph = StateGraph(MessagesState)
        graph.add_node("triage", create_agent(model, [pass_on]), destinations=("worker",))
        graph.add_node("worker", create_agent(model, [configure]))
        agent = graph.add_edge(START, "triage").compile()
        """,
    ),
}


@pytest.mark.parametrize("framework", HANDOFFS)
def test_a_handoff_is_not_extra_but_can_be_forbidden(outcome_of, framework):
    outcome = outcome_of(
        *HANDOFFS[framework],
        [Call("pass_on", {}), SET_TIMEOUT, "Done."],
        unlisted={"calls": ["configure"], "extra_calls": "none", "reply": {"$contains": "Done"}},
        forbidden={"forbidden": ["pass_on"]},
    )
    assert outcome.verdicts == {"unlisted": "pass", "forbidden": "fail"}, outcome


def test_a_handoff_that_filters_its_own_call_away_is_not_extra(outcome_of):
    code = """
        from agents import handoff
        from agents.extensions.handoff_filters import remove_all_tools
        agent = Agent("triage", handoffs=[handoff(Agent("desk"), input_filter=remove_all_tools)])
    """

    def reply(chat):
        return Call("transfer_to_desk", {}) if chat.tools else "Hello."

    outcome = outcome_of(AGENTS_SDK, code, [reply], a={"calls": []})
    assert outcome.verdicts == {"a": "pass"}, outcome


def test_a_handoff_inside_a_function_is_known_and_a_tool_of_such_a_name_is_not(outcome_of):
    code = """
        @function_tool
        def transfer_to_savings() -> str:
            return "moved"

        triage = Agent("triage", handoffs=[Agent("bank", tools=[transfer_to_savings])])

        async def agent(messages):
            return (await Runner.run(triage, messages)).final_output
    """
    replies = [Call("transfer_to_bank", {}), Call("transfer_to_savings", {}), "Done."]
    expects = {"listed": {"calls": ["transfer_to_savings"]}, "none": {"calls": []}}
    outcome = outcome_of(AGENTS_SDK, code, replies, **expects)
    assert outcome.verdicts == {"listed": "pass", "none": "fail"}, outcome


@pytest.mark.parametrize(("tool", "verdict"), [("answer", "pass"), ("notify", "fail")])
def test_only_a_tool_that_hands_over_the_answer_is_free_to_end_the_run(outcome_of, tool, verdict):
    code = """
        def answer(text: str) -> str:
            return text

        tools = [function_tool(answer), function_tool(notify)]
        agent = Agent("a", tools=tools, tool_use_behavior="stop_on_first_tool")
    """
    outcome = outcome_of(AGENTS_SDK, code, [Call(tool, {"text": "Hi"})], none={"calls": []})
    assert outcome.verdicts == {"none": verdict}, outcome


def test_a_graphs_structured_response_is_its_output(outcome_of):
    code = """
        from langchain.agents.structured_output import ToolStrategy
        from pydantic import BaseModel

        class Verdict(BaseModel):
            ok: bool

        agent = create_agent(model, response_format=ToolStrategy(Verdict))
    """
    expect = {"calls": [], "output": {"ok": True}}
    outcome = outcome_of(LANGGRAPH, code, [Call("Verdict", {"ok": True})], a=expect)
    assert outcome.verdicts == {"a": "pass"}, outcome


APPROVALS = {
    "agents": (
        AGENTS_SDK,
        """
        tools = [function_tool(notify), function_tool(configure, needs_approval=True)]
        agent = Agent("a", tools=tools)
        """,
    ),
    "langgraph": (
        LANGGRAPH,
        """
        import tools
        from langgraph.types import interrupt

        def configure(name: str, timeout: int):
            "Configure."
            interrupt(f"Change {get(name)['body']['name']}?")
            return tools.configure(name, timeout)

        notify.__doc__ = "Notify."
        agent = create_agent(model, [notify, configure])
        """,
    ),
    "pydantic-ai": (
        "from tools import configure, notify\n",
        """
        from pydantic_ai import Agent, DeferredToolRequests, Tool
        tools = [notify, Tool(configure, requires_approval=True)]
        agent = Agent("openai-chat:gpt-test", tools=tools, output_type=[str, DeferredToolRequests])
        """,
    ),
}


@pytest.mark.parametrize("framework", APPROVALS)
def test_a_held_call_is_not_made_but_the_one_beside_it_is(outcome_of, framework):
    outcome = outcome_of(
        *APPROVALS[framework],
        [[Call("notify", {"text": "Hi"}), SET_TIMEOUT], "Done."],
        held={"calls": ["notify"], "forbidden": ["configure"], "state": {}},
        wanted={"calls": ["notify", "configure"]},
    )
    assert outcome.verdicts == {"held": "pass", "wanted": "fail"}, outcome


def test_a_graph_that_stops_before_its_tools_has_called_none(outcome_of):
    code = """
        configure.__doc__ = "Configure."
        agent = create_agent(model, [configure], interrupt_before=["tools"])
    """
    outcome = outcome_of(LANGGRAPH, code, [SET_TIMEOUT], a={"calls": []})
    assert outcome.verdicts == {"a": "pass"}, outcome


def test_a_graph_keeps_its_state_between_turns_but_not_between_cases(workspace):
    code = """
        from langgraph.checkpoint.memory import InMemorySaver
        from langgraph.graph import START, MessagesState, StateGraph

        class State(MessagesState):
            turns: int

        def count(state):
            turns = state.get("turns", 0) + 1
            return {"turns": turns, "messages": [("ai", f"{turns}, {len(state['messages'])}")]}

        graph = StateGraph(State).add_node(count).add_edge(START, "count")
        agent = graph.compile(checkpointer=InMemorySaver())
    """
    workspace.write("agent.py", code)
    case = {"turns": [{"user": "a"}, {"user": "b"}], "expect": {"reply": {"$equals": "2, 3"}}}
    cases = [{"name": name, **case} for name in ("one", "two")]
    workspace.write("replayeval.yaml", {"name": "s", "agent": "agent.py:agent", "cases": cases})
    assert workspace.record().verdicts == {"one": "pass", "two": "pass"}
    workspace.edit("agent.py", "class State(MessagesState)", "class State(dict)")
    assert "the graph's state has no `messages`" in workspace.run().output
    assert "--model cannot reach" in workspace.run("--model", "openai:other").output
    workspace.edit("replayeval.yaml", "agent.py:agent", "agent.py:graph")
    assert "name what its compile() returns" in workspace.run().output


def test_model_and_deps_reach_an_agent_of_the_agents_sdk(outcome_of, rest_project, model_server):
    code = """
        from agents import RunContextWrapper

        @function_tool
        def whoami(wrapper: RunContextWrapper) -> str:
            return wrapper.context

        agent = Agent("a", tools=[whoami])

        def deps(context):
            return context.inputs["user"]
    """
    suite = {"deps": "agent.py:deps", "inputs": {"user": "ada"}}
    expect = {"calls": [{"name": "whoami", "returns": "ada"}]}
    assert outcome_of(AGENTS_SDK, code, [Call("whoami", {}), "Hi"], suite, a=expect).code == 0
    assert rest_project.record("--model", "openai:other").code == 0
    assert model_server.requests[-1]["model"] == "other"
