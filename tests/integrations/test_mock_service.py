import asyncio

import httpx
import httpx2
import pytest
import respx

from replayeval import MockService, ReplayEvalError

DESCRIPTION = {
    "resources": {"configs": "/configs/{name}", "routes": {"path": "/routes/{id}", "key": "name"}}
}
URL = "https://config.test/api"


@pytest.fixture
def service():
    given = {
        "routes/pay": {"to": {"$id_of": "configs/billing"}},
        "configs/billing": {"timeout": 30},
    }
    return MockService(DESCRIPTION, given=given, url=URL)


@pytest.mark.parametrize("library", [httpx, httpx2])
def test_as_a_transport(service, library):
    options = {"base_url": URL, "transport": service.transport(library.__name__)}

    async def read():
        async with library.AsyncClient(**options) as client:
            return await client.get("/configs/billing")

    library.Client(**options).patch("/configs/billing", json={"timeout": 60})
    response = asyncio.run(read())

    assert response.json() == {"name": "billing", "timeout": 60}
    assert response.headers["Replayeval-Answer"] == "derived"


def test_mounted_in_a_respx_router(service):
    with respx.mock as router:
        router.get(f"{URL}/configs/broken").respond(500)
        route = service.mount(router)

        assert httpx.get(f"{URL}/routes/{service.id_of('routes/pay')}").json()["to"] == "billing"
        assert httpx.get(f"{URL}/configs/broken").status_code == 500
        assert route.call_count == 1


def test_own_routes_share_the_state(service):
    @service.routes.post(path__regex=r"/configs/(?P<name>\w+)/publish")
    def publish(request, name):
        service.state[f"configs/{name}"] |= {"published": True}
        return httpx.Response(202)

    client = service.client()

    assert client.post("/configs/billing/publish").status_code == 202
    assert client.get("/configs/billing").json()["published"] is True


def test_refusals_are_kept_and_reset_starts_again(service):
    del service.state["configs/billing"]
    assert service.client().get("/reports").status_code == 501
    assert "GET /reports: no kind" in service.refusals[0]

    service.reset()

    assert (service.refusals, service.state["configs/billing"]["timeout"]) == ([], 30)
    service.reset({})
    assert service.state == {}


def test_mistakes_are_named(service):
    with pytest.raises(ReplayEvalError, match='closest: "configs"'):
        service.state["config/a"] = {}
    with pytest.raises(ReplayEvalError, match="not under the service's URL"):
        service.client().get("https://config.test/other")
