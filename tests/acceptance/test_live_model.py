"""A live model that leaves the recorded path gets what the real service would have said."""

from example.scripted_model import Call
from tests.support.model import in_turn

TOOL = '''

def request(method: str, path: str, data: dict | None = None, only_if_new: bool = False) -> dict:
    """Send any request."""
    headers = {"If-None-Match": "*"} if only_if_new else {}
    response = kinto.request(method, path, json=data and {"data": data}, headers=headers)
    return {"status": response.status_code, "body": response.json()}


TOOLS.append(request)
'''
CONFIGS = "/collections/configs/records"
DETOUR = [
    ("GET", CONFIGS),
    ("GET", f"{CONFIGS}/search"),
    ("PUT", f"{CONFIGS}/billing", {"timeout": 1}, True),
    ("POST", CONFIGS, {"id": "billing", "timeout": 2}),
    ("DELETE", f"{CONFIGS}/search"),
    ("PATCH", f"{CONFIGS}/billing", {"timeout": 60}),
]


def without_times(value):
    if isinstance(value, dict):
        return {k: without_times(v) for k, v in value.items() if k != "last_modified"}
    return [*map(without_times, value)] if isinstance(value, list) else value


def answers(outcome):
    turns = outcome.cases["configure"]["runs"][0]["turns"]
    return without_times([call["result"] for turn in turns for call in turn["tool_calls"]])


def test_a_look_a_duplicate_and_a_missing_delete_match_kinto(kinto_project, model_server):
    project = kinto_project
    project.write("example/tools.py", project.read("example/tools.py") + TOOL)
    project.record("--case", "configure")
    assert project.cli("probe", env=project.live).code == 0
    names = ("method", "path", "data", "only_if_new")
    calls = [Call("request", dict(zip(names, step, strict=False))) for step in DETOUR]
    model_server.script = in_turn(*calls, "Done.")

    # Kinto's URL is withheld, so no request can reach it.
    mocked = project.run("--model-live", "--case", "configure", env=model_server.env)
    real = project.record("--case", "configure")
    assert [answer["status"] for answer in answers(real)] == [200, 404, 412, 200, 404, 200]
    assert answers(mocked) == answers(real), mocked
