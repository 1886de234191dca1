"""Agents that make their own HTTP requests, on every supported client."""

import pytest

from example.scripted_model import Call, Failure
from replayeval.core.http import Response
from replayeval.traffic.loopback import LoopbackServer
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

AGENT = """
    import asyncio, json, os, urllib.request
    from concurrent.futures import ThreadPoolExecutor

    MODEL = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1") + "/chat/completions"
    SERVICE = os.environ["CONFIG_URL"]
    AUTH = {"Authorization": "Bearer " + os.environ["CONFIG_TOKEN"]}
    pool = ThreadPoolExecutor(8)

    SEND

    async def configure(name, timeout):
        return await send("PATCH", f"{SERVICE}/configs/{name}", {"timeout": timeout})

    async def get(name):
        return await send("GET", f"{SERVICE}/configs/{name}", None)

    async def notify(text):
        return "sent"

    async def run(messages):
        while True:
            answer = await send("POST", MODEL, {"model": "m", "messages": messages})
            messages.append(message := answer["choices"][0]["message"])
            if not (calls := message.get("tool_calls")):
                return message["content"]
            await asyncio.sleep(0.001)
            wanted = [call["function"] for call in calls]
            work = [globals()[f["name"]](**json.loads(f["arguments"])) for f in wanted]
            for call, result in zip(calls, await asyncio.gather(*work)):
                told = {"tool_call_id": call["id"], "content": json.dumps(result)}
                messages.append({"role": "tool", **told})
"""
ON_A_THREAD = """
    async def send(*request):
        return await asyncio.wrap_future(pool.submit(blocking, *request))
"""
CLIENTS = {
    "httpx": """
    import httpx
    client = httpx.AsyncClient(headers=AUTH)
    async def send(method, url, body):
        return (await client.request(method, url, json=body)).raise_for_status().json()
    """,
    "httpx2": ON_A_THREAD
    + """
    import httpx2
    client = httpx2.Client(headers=AUTH)
    def blocking(method, url, body):
        return client.request(method, url, json=body).json()
    """,
    "requests": ON_A_THREAD
    + """
    import requests
    def blocking(method, url, body):
        return requests.request(method, url, json=body, headers=AUTH).json()
    """,
    "urllib": ON_A_THREAD
    + """
    def blocking(method, url, body):
        headers = {**AUTH, "Content-Type": "application/json"}
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(url, data, headers, method=method)
        return json.load(urllib.request.urlopen(request))
    """,
    "aiohttp": """
    import aiohttp
    async def send(method, url, body):
        async with aiohttp.request(method, url, json=body, headers=AUTH) as response:
            return await response.json()
    """,
}
SET_TIMEOUT = Call("configure", {"name": "billing", "timeout": 60})


@pytest.fixture
def project(rest_project, model_server):
    rest_project.write("agent.py", AGENT.replace("SEND", CLIENTS["httpx"]))
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE, agent="agent.py:run"))
    model_server.script = in_turn(SET_TIMEOUT, "Done.")
    return rest_project


def test_100_cases_on_one_name_stay_apart_at_32_jobs(project, rest, model_server):
    def case(number):
        given, state = (
            {"configs/billing": fields} for fields in ({"owner": f"o{number}"}, {"timeout": number})
        )
        return {
            "name": f"c{number}",
            "user": str(number),
            "given": given,
            "expect": {"state": state},
        }

    def script(chat):
        call = Call("configure", {"name": "billing", "timeout": int(chat.user)})
        return in_turn(Call("get", {"name": "billing"}), call, "Done.")(chat)

    model_server.script = script
    project.write("replayeval.yaml", rest_suite(*map(case, range(100, 200)), agent="agent.py:run"))
    assert project.record("--case", "c10*").code == 0
    assert project.record("--service", "mock", "--jobs", "8").code == 0
    sent = len(rest.requests), len(model_server.requests)
    for client, code in CLIENTS.items():
        project.write("agent.py", AGENT.replace("SEND", code))
        outcome = project.run("--jobs", "32", env=project.live)
        assert list(outcome.verdicts.values()) == ["pass"] * 100, (client, outcome)
    assert (len(rest.requests), len(model_server.requests)) == sent


@pytest.mark.parametrize(
    ("extra", "verdict"),
    [(Call("get", {"name": "billing"}), "pass"), (Call("notify", {"text": "x"}), "fail")],
)
def test_an_extra_parallel_call_is_judged_by_what_it_did(project, model_server, extra, verdict):
    model_server.script = in_turn([SET_TIMEOUT, extra], "Done.")
    assert project.record().verdicts == {"configure": verdict}
    assert project.run().verdicts == {"configure": verdict}


def test_parallel_writes_in_another_order_get_the_same_ids(project, model_server):
    create = """
    async def route(name):
        await asyncio.sleep(0.05 * (name == os.environ.get("SLOW")))
        return await send("POST", f"{SERVICE}/routes", {"name": name, "weight": 1})
    """
    project.write("agent.py", AGENT.replace("SEND", CLIENTS["httpx"] + create))
    case = {
        "name": "two",
        "user": "Add two",
        "expect": {"state": {"routes/a": "exists", "routes/b": "exists"}},
    }
    project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    model_server.script = in_turn(
        [Call("route", {"name": "a"}), Call("route", {"name": "b"})], "Done."
    )
    project.live["SLOW"] = "b"
    recorded, replayed = project.record(), project.run(env={"SLOW": "a"})
    assert replayed.verdicts == {"two": "pass"}, replayed
    assert replayed.cases["two"]["runs"][0]["after"] == recorded.cases["two"]["runs"][0]["after"]


def test_more_model_turns_than_recorded_is_stale_even_if_swallowed(project):
    project.record()
    again = """try: await send("POST", MODEL, {"model": "m", "messages": messages})
            except: pass
            return"""
    project.edit("agent.py", 'return message["content"]', f'{again} message["content"]')
    outcome = project.run("--allow-stale")
    assert outcome.verdicts == {"configure": "stale"}
    assert "more model turns" in outcome.output


def test_an_unused_turn_is_stale(project):
    project.record()
    project.edit("agent.py", "**told})", '**told})\n        return "Done."')
    outcome = project.run()
    assert outcome.verdicts == {"configure": "stale"}
    assert "1 recorded model turn went unused" in outcome.output


def test_volatile_text_is_not_drift(project):
    prompt = """async def run(messages):
    messages.insert(0, {"role": "system", "content": os.environ["NOW"]})"""
    project.edit("agent.py", "async def run(messages):", prompt)
    project.live["NOW"] = "Today is 2026-01-05."
    project.record()
    tomorrow = {"NOW": "Today is 2026-01-06."}
    assert project.run(env=tomorrow).verdicts == {"configure": "stale"}
    project.write(
        "replayeval.yaml", rest_suite(CONFIGURE, agent="agent.py:run", volatile=r"\d{4}-\d\d-\d\d")
    )
    assert project.run(env=tomorrow).verdicts == {"configure": "pass"}


def test_an_agent_that_hides_an_outage_is_an_error(project, model_server):
    project.edit("agent.py", "async def run(", "async def inner(")
    hiding = (
        "async def run(m):\n    try: return await inner(m)\n    except Exception: return 'Sorry'\n"
    )
    project.write("agent.py", project.read("agent.py") + hiding)
    project.write(
        "replayeval.yaml",
        rest_suite({"name": "hi", "user": "Hi", "expect": {"calls": []}}, agent="agent.py:run"),
    )
    model_server.script = lambda _: Failure(401, "bad key")
    assert project.record().verdicts == {"hi": "error"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def run(m): raise SystemExit(0)", "the agent crashed: SystemExit"),
        ("async def run(m): raise SystemExit(0)", "the agent crashed: SystemExit"),
        ("def run(m): return 1 / 0", "agent.py:2: in run"),
        ("def run(m): return object()", "returns its reply as text"),
        ("def run(m): return os.environ['REGION']", "env: [REGION]"),
        ("def run(m): time.sleep(2)", "timed out after 0.2 s"),
        ("async def run(m): await asyncio.sleep(60)", "timed out after 0.2 s"),
    ],
)
def test_a_broken_agent_is_an_error_with_its_cause(project, body, message):
    project.write("agent.py", f"import asyncio, os, time\n{body}\n")
    case = {
        "name": "hi",
        "user": "Hi",
        "expect": {"calls": []},
        "timeout": 0.2 if "sleep" in body else 60,
    }
    project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    outcome = project.record("--service", "mock")
    assert (outcome.code, outcome.verdicts) == (1, {"hi": "error"})
    assert message in outcome.output


def test_other_traffic_is_replayed_and_ignored_traffic_is_left_out(project, rest):
    with type(rest)() as directory, type(rest)() as telemetry:
        directory.add("/configs", name="holidays")
        calls = f"""async def configure(name, timeout):
    await send("GET", os.environ["DIRECTORY_URL"] + "/configs/holidays", None)
    await send("POST", "{telemetry.url}/reload", {{"at": __import__("time").time()}})"""
        project.edit("agent.py", "async def configure(name, timeout):", calls)
        keys = {"env": ["DIRECTORY_URL"], "ignore": [telemetry.url.removeprefix("http://")]}
        project.write("replayeval.yaml", rest_suite(CONFIGURE, agent="agent.py:run", **keys))
        project.live["DIRECTORY_URL"] = directory.url
        assert project.record().verdicts == project.run().verdicts == {"configure": "pass"}
        assert (len(directory.requests), len(telemetry.requests)) == (1, 1)
    cassette = project.read("cassettes/demo/configure.yaml")
    assert "holidays" in cassette and "reload" not in cassette


def test_a_raw_socket_is_blocked_offline(project, rest):
    project.record()
    sent, port = len(rest.requests), rest.url.rpartition(":")[2]
    raw = f"try: __import__('socket').create_connection(('127.0.0.1', {port}), 1)\n    except: pass"
    project.edit("agent.py", "async def run(messages):", f"async def run(messages):\n    {raw}")
    assert project.run().verdicts == {"configure": "unknown"}
    assert len(rest.requests) == sent


def test_a_write_beside_the_service_is_refused_live(project, rest):
    project.live["CONFIG_URL"] = f"{rest.url}/projects/shop"
    project.edit(
        "agent.py", 'f"{SERVICE}/configs/{name}", {"t', f'f"{rest.url}/configs/{{name}}", {{"t'
    )
    case = {"name": "hi", "user": "Hi", "expect": {"calls": ["configure"]}}
    project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    outcome = project.record()
    assert outcome.verdicts == {"hi": "error"}
    assert 'allow_live: ["PATCH //configs/billing"]' in outcome.output
    assert rest.writes == []


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("responses", {"output": [{"type": "custom_tool_call", "call_id": "c", "name": "sql"}]}),
        ("responses", {"output": [{"type": "apply_patch_call", "call_id": "c", "operation": {}}]}),
        (
            "chat/completions",
            {"choices": [{"message": {"tool_calls": [{"id": "c", "custom": {"name": "sql"}}]}}]},
        ),
    ],
)
def test_a_call_to_a_tool_that_is_no_function_still_counts(workspace, path, reply):
    body = {"model": "m", "input" if path == "responses" else "messages": []}
    case = {"name": "hi", "user": "Hi", "expect": {"calls": []}}
    workspace.write("replayeval.yaml", {"name": "s", "agent": "agent.py:run", "cases": [case]})
    with LoopbackServer(lambda _: Response.of_json(200, reply)) as model:
        ask = f"httpx.post('{model.url}/v1/{path}', json={body}).text"
        workspace.write("agent.py", f"import httpx\ndef run(messages): return {ask}\n")
        assert workspace.record().verdicts == {"hi": "fail"}
    assert workspace.run().verdicts == {"hi": "fail"}
