"""Ordinary APIs with no preset, each through record, run, probe and verify."""

import re
from dataclasses import dataclass, field, replace

import pytest

from tests.adapters.ordinary import Ordinary
from tests.support.small_services import sending, serving, small_suite

TEAMS = {
    "/teams": [{"id": 7, "name": "platform"}, {"id": 8, "name": "web"}],
    "/teams/7": {"id": 7, "name": "platform"},
    "/teams/8": {"id": 8, "name": "web"},
}
PROJECTS = {"/projects": [{"project": "shop"}, {"project": "blog"}]} | {
    f"/projects/{name}": {"project": name} for name in ("shop", "blog")
}
AUTH = """
    import httpx


    class Bearer(httpx.Auth):
        def auth_flow(self, request):
            request.headers["Authorization"] = "Bearer TOKEN"
            yield request


    AUTH = Bearer()
"""


@dataclass
class Story:
    """A colleague's item `lent` is seeded and updated, `mine` too, and `new` is created."""

    habits: dict
    kind: object
    update: str = "PATCH /configs/{}"
    create: str = "POST /configs"
    listing: str = "GET /configs"
    names: tuple = ("lent", "mine", "new")
    others: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)


PATH = "/configs/{name}"
BY_ID = {"path": "/configs/{id}", "key": "name"}
STORIES = {
    "plain": Story({}, PATH),
    "update by POST": Story(
        {"verbs": {"POST collection": "create", "POST item": "merge"}}, PATH, "POST /configs/{}"
    ),
    "create by POST to the item": Story(
        {"verbs": {"POST item": "upsert"}}, PATH, "POST /configs/{}", "POST /configs/{}"
    ),
    "create by POST to the item, declared": Story(
        {"verbs": {"POST item": "upsert"}},
        {"path": PATH, "routes": {"POST item": {}}},
        "POST /configs/{}",
        "POST /configs/{}",
    ),
    "list by POST": Story(
        {"search": "/configs/search"},
        {"path": PATH, "list": "POST /configs/search"},
        listing="POST /configs/search",
    ),
    "paged list by POST": Story(
        {"search": "/search", "page_size": 2, "id": "id"},
        {**BY_ID, "list": "POST /search"},
        listing="POST /search",
    ),
    "item beside its collection": Story(
        {"item": "/config/(?P<id>[^/]+)"},
        {"path": "/config/{name}", "collection": "/configs"},
        "PATCH /config/{}",
    ),
    "collection under a project": Story(
        {
            "collection": "/projects/(?P<project>shop|blog)/configs",
            "id": "id",
            "reference": PROJECTS,
        },
        {**BY_ID, "collection": "/projects/{project}/configs", "example": {"project": "shop"}},
        create="POST /projects/shop/configs",
        listing="GET /projects/shop/configs",
        others={"projects": {"path": "/projects/{project}", "read_only": True}},
        fields={"project": "shop"},
    ),
    "collection under what is not declared": Story(
        {"collection": "/projects/(?P<project>shop|blog)/configs", "id": "id"},
        {**BY_ID, "collection": "/projects/{project}/configs", "example": {"project": "shop"}},
        create="POST /projects/shop/configs",
        listing="GET /projects/shop/configs",
        fields={"project": "shop"},
    ),
    "ids in upper case": Story(
        {"normalise": str.upper},
        {"path": PATH, "id_pattern": "[A-Z0-9_]+"},
        names=("LENT", "MINE", "NEW"),
    ),
    "ids in lower case, undeclared": Story(
        {"normalise": lambda id: id.lower().replace("-", "_")}, PATH
    ),
    "ids in snake case": Story(
        {"normalise": lambda id: re.sub(r"\W+", "_", id.lower())},
        {"path": PATH, "id_pattern": "[a-z0-9_]+"},
        names=("l_a", "m_a", "n_a"),
    ),
    "slashes in ids": Story({}, PATH, names=("a/lent", "a/mine", "a/new")),
    "names like the cases'": Story(
        {"pattern": r"[A-Z]+_[A-Z]+"}, PATH, names=("APP_LENT", "APP_MINE", "APP_NEW")
    ),
    "short names": Story(
        {"pattern": r"[a-z]{2}-\d{3}"}, PATH, names=("aa-001", "aa-002", "aa-003")
    ),
    "names by a pattern": Story(
        {"pattern": r"svc\.[a-z]{3,30}"},
        {"path": PATH, "id_pattern": r"svc\.[a-z]{3,30}"},
        names=("svc.lent", "svc.mine", "svc.new"),
    ),
    "reference data": Story(
        {"reference": TEAMS, "id": "id", "required": ("team_id",)},
        {**BY_ID, "example": {"team_id": {"$id_of": "teams/platform"}}},
        others={"teams": {"path": "/teams/{id}", "key": "name", "read_only": True}},
        fields={"team_id": 7},
    ),
    "revisions": Story(
        {"revision": True},
        {
            "path": PATH,
            "revision": "rev",
            "routes": {
                "PATCH item?rev={revision}": {"write": "merge", "stale": 409},
                "PUT item?rev={revision}": {"write": "replace", "stale": 409},
                "DELETE item?rev={revision}": {"ok": 204, "stale": 409},
            },
        },
        "PATCH /configs/{}?rev={{rev}}",
    ),
    "derived fields": Story(
        {"derive": lambda item: {"label": item["name"].upper()}},
        {"path": PATH, "derived": {"label": "{{item.name|upper}}"}},
    ),
    "arrays of one": Story({"in_array": True}, {"path": PATH, "envelope": "0"}),
    "declared pages": Story(
        {"page_size": 2, "id": "id"},
        {**BY_ID, "listing": {"page_size": 2, "query": {"offset={value}": "offset"}}},
    ),
}


def prepared(story):
    """Return the service, with four items of other people's, and a case that tells the story."""
    service = Ordinary(**story.habits)
    lent, mine, new = story.names
    for number, name in enumerate([*(lent[:-1] + end for end in "789"), lent], 1):
        id = str(number) if service.id == "id" else name
        item = {"name": name, "timeout": 1, "owner": "ops", **story.fields}
        item |= {"id": number} if service.id == "id" else {}
        item |= {"rev": 4} if service.revision else {}
        service.items[id] = {**item, **service.derive(item)}

    def request(template, name, *body):
        return [*template.format(name).split(), *body]

    spelled = [name.replace("/", "%2F") for name in story.names]
    read = f"GET {story.update.split()[1].partition('?')[0]}"
    lent_id, new_id = ("4", "{id}") if service.id == "id" else (spelled[0], spelled[2])
    requests = [
        request(story.listing, "", *([{}] if story.listing.startswith("POST") else [])),
        request(read, lent_id),
        request(story.update, lent_id, {"timeout": 60}),
        request(story.create, new_id, {"name": new, "timeout": 2, **story.fields}),
        request(story.update, new_id, {"timeout": 3}),
    ]
    lent, mine, new = (f"configs/{name}" for name in spelled)
    expect = {"state": {lent: {"timeout": 60}, new: {"timeout": 3}}}
    given = {lent: {"timeout": 5}, mine: {"timeout": 6}, new: "absent"}
    return service, lent, sending(*requests, given=given, expect=expect)


# Probing takes seconds, so it is left to the stories in which it sends something of their own.
PROBED = ("collection under a project", "ids in upper case")


def passes_everything(workspace, service, probed=False):
    before = service.snapshot()
    steps = [["record"], ["run"], *[["probe"]] * probed, ["verify", "--requests", 20]]
    for step in steps:
        outcome = workspace.cli(*step, env=None if step == ["run"] else workspace.live)
        assert outcome.code == 0, (step, outcome)
        assert service.snapshot() == before, (step, outcome)
    if not probed:
        return
    # No recorded answer fits an edited fixture, so the rules must answer everything.
    workspace.edit("replayeval.yaml", "timeout: 6}", "timeout: 7}")
    outcome = workspace.run()
    assert outcome.code == 0, outcome


@pytest.mark.parametrize("name", STORIES)
@pytest.mark.slow
def test_record_run_probe_and_verify(workspace, name):
    story = STORIES[name]
    service, lent, case = prepared(story)
    settings = {"resources": {**story.others, "configs": story.kind}, "borrow": [lent]}
    with serving(service) as url:
        small_suite(workspace, url, settings, case)
        passes_everything(workspace, service, name in PROBED)


def test_auth_signs_our_own_requests_to_a_url_with_an_escaped_slash(workspace):
    service, lent, case = prepared(STORIES["plain"])
    base, token = "/projects/team%2Fapp", "planted-token-7c41d09e"

    def guarded(request):
        if request.headers.get("authorization") != f"Bearer {token}":
            return 401, {"error": "unauthorised"}
        if not request.url.startswith(base):
            return 404, None
        return service(replace(request, url=request.url.removeprefix(base)))

    settings = {"resources": {"configs": PATH}, "borrow": [lent], "auth": "auth.py:AUTH"}
    workspace.write("auth.py", AUTH.replace("TOKEN", token))
    with serving(guarded) as url:
        small_suite(workspace, url + base, settings, case)
        workspace.edit(
            "agent.py", "HEADERS = {}", f"HEADERS = {{'Authorization': 'Bearer {token}'}}"
        )
        passes_everything(workspace, service)
    assert [name for name, data in workspace.files().items() if token.encode() in data] == [
        "agent.py",
        "auth.py",
    ]
