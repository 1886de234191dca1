from urllib.parse import quote

import httpx
import pytest

from replayeval.core.http import Response
from replayeval.runner.agents.case_server import CaseServer
from replayeval.traffic.outcomes import Forward
from tests.traffic.parts import RawServer, answer

ORIGIN = "https://config.invalid"
PROVIDERS = {
    "OPENAI_BASE_URL": "https://openai.invalid/v1",
    "ANTHROPIC_BASE_URL": "https://anthropic.invalid",
}


@pytest.fixture
def client():
    with httpx.Client(trust_env=False, verify=False) as made:
        yield made


def serving(handler, origin=ORIGIN):
    variables = {"CONFIG_HOST": origin, "CONFIG_TOKEN": "not a URL"}
    return CaseServer(handler, {"my-config": f"{origin}/v1"}, variables, PROVIDERS)


def test_each_variable_leads_to_its_real_url(client):
    with serving(lambda request: Response(200, {}, request.url[::-1].encode())) as server:
        reached = {
            name: client.get(f"{url}/a%2Fb?q=1").text[::-1]
            for name, url in server.environment.items()
            if name.lower() != "no_proxy"
        }
    assert reached == {
        "REPLAYEVAL_SERVICE_MY_CONFIG_URL": f"{ORIGIN}/v1/a%2Fb?q=1",
        "CONFIG_HOST": f"{ORIGIN}/a%2Fb?q=1",
        "GOOGLE_GEMINI_BASE_URL": "https://generativelanguage.googleapis.com/a%2Fb?q=1",
        "OLLAMA_HOST": "http://localhost:11434/a%2Fb?q=1",
        **{name: f"{url}/a%2Fb?q=1" for name, url in PROVIDERS.items()},
    }


def test_links_lead_back_to_the_server_and_the_handler_never_sees_its_port(client):
    requests = []
    others = f"{ORIGIN}:8443/ {ORIGIN}.other.invalid/"
    page = f"{ORIGIN}/v1/next https:\\/\\/config.invalid\\/v1 {others}"

    def handler(request):
        requests.append(request)
        return Response(200, {"location": f"{ORIGIN}/v1/x"}, page.encode())

    with serving(handler) as server:
        local = server.environment["CONFIG_HOST"]
        got = client.get(local)
        model = server.environment["ANTHROPIC_BASE_URL"]
        client.post(f"{model}/?from={quote(local, safe='')}", content=got.content)
    escaped = local.replace("/", "\\/")
    assert got.headers["location"] == f"{local}/v1/x"
    assert got.text == server.with_local_links(page) == f"{local}/v1/next {escaped}\\/v1 {others}"
    assert requests[1].body.decode() == server.with_real_links(got.text) == page
    assert requests[1].query == [("from", ORIGIN)]


def test_a_forwarded_answer_is_recorded_with_its_real_links(client):
    recorded = []
    with RawServer() as live, serving(lambda _: Forward(recorded.append), live.url) as server:
        live.script = answer(f"{live.url}/next".encode())
        local = server.environment["CONFIG_HOST"]
        assert client.get(f"{local}/x").text == f"{local}/next"
    assert [response.body for response in recorded] == [f"{live.url}/next".encode()]


def test_credentials_in_a_url_stay_and_proxies_are_kept_away(monkeypatch):
    monkeypatch.setenv("no_proxy", "intranet.invalid")
    with serving(pytest.fail, "https://ann:pw@config.invalid") as server:
        assert server.environment["CONFIG_HOST"].startswith("http://ann:pw@127.0.0.1:")
        assert server.environment["NO_PROXY"] == "127.0.0.1,intranet.invalid"
